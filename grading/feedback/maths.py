"""LaTeX as MathML. A formula that would not come out right is shown as it was typed."""

import re
from pathlib import Path
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

FONT = Path(__file__).parent / "fonts" / "latinmodern-math.woff2"
_LONGEST = 2_000
# A few macros that call each other expand to gigabytes.
_MACRO = re.compile(r"\\((re)?new(command|environment)|def|DeclareMathOperator)")
# Of the environments that stack equations, the converter knows only align.
_STACKED = re.compile(
    r"\\(begin|end)\{(?:(?:align|aligned|gathered|gather|eqnarray|multline|flalign|equation)\*?\}"
    r"|align(?:ed)?at\*?\}(?:\{\d+\})?)"
)
_UNKNOWN = re.compile(r"&|\\[a-zA-Z]+")  # What the converter passes on unread.
_TAGS = (
    "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub "
    "msubsup msup mtable mtd mtext mtr munder munderover"
)
_WORDS = (
    "accent columnalign display displaystyle fence form largeop mathvariant movablelimits "
    "notation stretchy"
)
_LENGTHS = {"linethickness", "lspace", "maxsize", "minsize", "rspace", "width"}
# Longer ones would widen the page, or draw one part of an answer over another.
_MODEST = re.compile(r"0|-0?\.[0-2]\d*em|[0-4]?(\.\d+)?(em|ex|cm)|\d{1,2}(\.\d+)?(pt|px|mm|mu)")


def formula(latex: str, display: bool) -> str:
    as_typed = Markup("<code>{}</code>").format(latex)
    if len(latex) > _LONGEST or _MACRO.search(latex):
        return as_typed
    source = _STACKED.sub(r"\\\1{align*}", latex)
    source = re.sub(r"(?<!\\)%", r"\\%", source)  # People mean a percentage, not a comment.
    source = re.sub(r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}", source)
    if r"\\" in source and r"\begin" not in source and r"\substack" not in source:
        source = rf"\begin{{align*}}{source}\end{{align*}}"
    try:
        element = convert_to_element(source, display="block" if display else "inline")
        for name in element.iter("mi"):
            if len(name.text or "") > 1 and (name.text or "").isalpha():  # Or `\ln t` reads "lnt".
                name.tag, name.attrib = "mo", {"lspace": "0.1em", "rspace": "0.17em"}
        serialised = tostring(element, encoding="unicode")
    except Exception:  # The converter has a dozen errors for bad LaTeX, and no common base.
        return as_typed
    if any(node.get("linebreak") or _UNKNOWN.fullmatch(node.text or "") for node in element.iter()):
        return as_typed
    # The converter spells symbols as character references, which serialising would escape.
    return nh3.clean(
        serialised.replace("&amp;#x", "&#x"),
        tags=set(_TAGS.split()),
        attributes={"*": {*_WORDS.split(), *_LENGTHS}},
        attribute_filter=_within_bounds,
    )


def _within_bounds(tag: str, attribute: str, value: str) -> str | None:
    if attribute not in _LENGTHS or _MODEST.fullmatch(value):
        return value
    return "1em" if tag == "mspace" and value[:1].isdigit() else None

"""Markdown, maths and code as HTML that needs no script and no network, and can run none."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grading.feedback.maths import formula

# Longer than any real answer. Beyond it, text is shown as typed, which takes no time.
_LONGEST_TEXT = 20_000
# A dollar sign that opens no formula: in 5$ or US$ 5, before another price, or before a number
# that runs on into the space before the next one.
_PRICE = (
    r"(?<=\d)\$|(?<=[A-Z])\$(?= ?\d)|\$(?=[^$]+(?<!\\)\$\d)"
    r"|\$(?=(?:\d| \d[^$]*? [^\W\d]{2})[^$\\^_=]*(?<=[\s(|])\$)"
)
# Nor do the stars in 2*3*4 or x**2 stress anything.
_LITERAL = re.compile(rf"(?!\$\$)(?:{_PRICE})|(?<=[A-Za-z0-9)])\*\*?(?=[A-Za-z0-9(])")
_DOLLARS = re.compile(
    rf"`[^`]*`|\\.|(?P<block>\$\$(?:(?!\n\n)[^$])+\$\$)|{_PRICE}|(?P<inline>\$[^$\n]+\$)"
)
# Brackets around plain words are only escaped, as in \[sic\].
_BRACKETS = re.compile(
    r"\\\((?P<inline>.{1,2000}?)\\\)|\\\[(?![\w\s,.]*\\\])(.{1,2000}?)\\\]", re.DOTALL
)
_BAR = "\ufdd0"  # Stands in for a formula's. Unicode keeps it free for such use.
_FORMATTER = HtmlFormatter(cssclass="code", style="default")
CODE_STYLE = Markup(_FORMATTER.get_style_defs(".code"))


@lru_cache(maxsize=256)
def prose(source: str) -> Markup:
    """HTML in the source stays text. A picture on the web is not fetched, but linked to."""
    if len(source) > _LONGEST_TEXT:
        return as_typed(source)
    html = _MARKDOWN.render(_DOLLARS.sub(_shielded, source)).replace(_BAR, "|")
    return Markup(f'<div class="prose">{html}</div>')


def bare_question(source: str) -> str:
    """A question's cell without its folded hints, and without what precedes its heading."""
    text = re.sub(r"<details>.*?</details>", "", source, flags=re.DOTALL)
    return re.split(r"^(?=#+ )", text, flags=re.MULTILINE)[-1].strip()


def code(source: str) -> Markup:
    if len(source) > _LONGEST_TEXT:
        return as_typed(source)
    return Markup(highlight(source, _LEXER, _FORMATTER))


def as_typed(source: str) -> Markup:
    return Markup('<pre class="typed">{}</pre>').format(source)


def _shielded(match: re.Match[str]) -> str:
    """Markdown would take a formula's bars for a table's, and its lines for a list or a heading."""
    if not (match["block"] or match["inline"]):
        return match[0]
    return re.sub(r"\s*\n\s*", " ", match[0]).replace("|", _BAR)


def _literal(state: StateInline, silent: bool) -> bool:
    if not (match := _LITERAL.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def _bracketed_maths(state: StateInline, silent: bool) -> bool:
    if not (match := _BRACKETS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        kind = "math_inline" if match["inline"] else "math_inline_double"
        state.push(kind, "math", 0).content = match["inline"] or match[2]
    state.pos = match.end()
    return True


def _link(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    address = tokens[index].attrs.get("href") or tokens[index].attrs["src"]
    start = Markup('<a href="{0}" title="{0}" target="_blank" rel="noreferrer">').format(address)
    if tokens[index].type == "image":
        return str(start + Markup("(Picture on the web: {})</a>").format(tokens[index].content))
    return str(start)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


def _dollar_formula(latex: str, options: dict[str, Any]) -> str:
    return formula(latex.replace(_BAR, "|"), options["display_mode"])


_LEXER = PythonLexer()
_MARKDOWN = (
    _Markdown("js-default", {"breaks": True})
    .disable("reference")  # It would swallow a line such as "[1]: https://…".
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_dollar_formula)
    .use(amsmath_plugin, renderer=lambda latex: formula(latex, display=True))
)
_MARKDOWN.inline.ruler.before("math_inline", "literal", _literal)
_MARKDOWN.inline.ruler.before("math_inline", "bracketed_maths", _bracketed_maths)
_MARKDOWN.add_render_rule("link_open", _link)
_MARKDOWN.add_render_rule("image", _link)

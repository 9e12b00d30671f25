"""Markdown, maths and code as HTML that needs no script and no network, and can run none."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grading.reports.pages.delimiters import find_formulas
from grading.reports.pages.maths import draw, split_glyphs
from grading.reports.pages.tables import with_every_cell

# Longer than any real answer. Beyond it, text is shown as typed, which takes no time.
_LONGEST_TEXT = 20_000
# The stars in 2*3*4 or x**2 are arithmetic, and stress nothing.
_LITERAL = re.compile(r"(?<=[A-Za-z0-9)])\*\*?(?=[A-Za-z0-9(])")
# Markdown sees each formula as its number between these two characters, which Unicode keeps free
# for such use. Otherwise it would take a formula's bars for a table's, and its lines for a list.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_PLACE = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_LANGUAGES = {"", "python", "python3", "py", "text", "latex", "math", "markdown", "bash"}
_FORMATTER = HtmlFormatter(cssclass="code", style="default")
CODE_STYLE = Markup(_FORMATTER.get_style_defs(".code"))


@lru_cache(maxsize=256)
def prose(source: str) -> Markup:
    """HTML in the source stays text. A picture on the web is not fetched, but linked to."""
    if len(source) > _LONGEST_TEXT or _OPEN in source:
        return as_typed(source)
    text = re.sub(r"\r\n?", "\n", source)
    found = find_formulas(text)
    for number, (start, end, _) in reversed(list(enumerate(found))):
        text = f"{text[:start]}{_OPEN}{number}{_CLOSE}{text[end:]}"
    formulas = [each.formula for each in found]
    html = _MARKDOWN.render(with_every_cell(text), {"drawn": draw(formulas)})
    # What is left turned out to be inside code, such as a block that is indented.
    html = _PLACE.sub(lambda place: escape(formulas[int(place[1])].typed), html)
    html, glyphs = split_glyphs(html)
    return Markup(f'<div class="prose">{html}{glyphs}</div>')


def bare_question(source: str) -> str:
    """A question's cell without its folded hints, and without what precedes its heading."""
    text = re.sub(r"<details>.*?</details>", "", source, flags=re.DOTALL)
    return re.split(r"^(?=#+ )", text, flags=re.MULTILINE)[-1].strip()


@lru_cache(maxsize=256)
def code(source: str) -> Markup:
    if len(source) > _LONGEST_TEXT:
        return as_typed(source)
    return Markup(highlight(source, _LEXER, _FORMATTER))


def as_typed(source: str) -> Markup:
    return Markup('<pre class="typed">{}</pre>').format(source)


def _literal(state: StateInline, silent: bool) -> bool:
    if not (match := _LITERAL.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def _text(_: Any, tokens: Sequence[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    html = escapeHtml(tokens[index].content)
    return _PLACE.sub(lambda place: env["drawn"][int(place[1])], html)


def _fence(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Markdown hides what follows the opening backticks. Only a language's name may be hidden."""
    info, content = tokens[index].info.strip(), tokens[index].content
    first_line = "" if info.lower() in _LANGUAGES else f"{info}\n"
    return f"<pre><code>{escapeHtml(first_line + content)}</code></pre>\n"


def _link(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    address = tokens[index].attrs.get("href") or tokens[index].attrs["src"]
    title = f"{tokens[index].attrs.get('title', '')} {address}".strip()
    start = Markup('<a href="{}" title="{}" target="_blank" rel="noreferrer">').format(
        address, title
    )
    if tokens[index].type == "image":
        return str(start + Markup("(Picture on the web: {})</a>").format(tokens[index].content))
    return str(start)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


_LEXER = PythonLexer()
# A reference would swallow a line such as "[1]: https://…".
_MARKDOWN = _Markdown("js-default", {"breaks": True}).disable("reference")
_MARKDOWN.inline.ruler.before("emphasis", "literal", _literal)
_MARKDOWN.add_render_rule("text", _text)
_MARKDOWN.add_render_rule("fence", _fence)
_MARKDOWN.add_render_rule("link_open", _link)
_MARKDOWN.add_render_rule("image", _link)

"""The site's API reference, which Sphinx's autodoc makes from the docstrings of `bandit_utils`.

A module is public if its docstring has an example. The reference holds the public modules that the
released lessons use, so it says nothing of a later lesson. It shows no source code.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

from sphinx.application import Sphinx

import bandit_utils

INDEX = "api.md"
SETTINGS = {
    "default_role": "code",
    "autodoc_member_order": "bysource",
    "autodoc_typehints": "none",  # The docstrings give the shapes, which the types do not.
    "autodoc_use_type_comments": False,  # There are none, and searching for them is slow.
    "autodoc_inherit_docstrings": False,
    "napoleon_use_ivar": True,
    "napoleon_attr_annotations": False,
    "add_module_names": False,
    "toc_object_entries": False,  # They would be copied for every page, which is slow.
    "html_domain_indices": False,
}
_ROOT = Path(bandit_utils.__file__).parent
_IMPORT = re.compile(r"^[> ]*from (bandit_utils[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_INTRODUCTION = """\
# API reference

These pages describe the modules of `bandit_utils` that you can use in your own programs. Each
starts with an example, which uses that module's names without importing them. `np` is NumPy.

The most common names can also be imported from `bandit_utils` itself: {}.
"""


def reference_pages(texts: Iterable[str]) -> dict[str, bytes]:
    """The pages' sources by file name. `texts` are the code cells and the pages of the edition."""
    text = "\n".join(texts)
    modules = sorted(filter(_is_public, _used_by(text)), key=lambda x: (_package_of(x), x))
    pages = {}
    for package, members in groupby(modules, _package_of):
        sections = [_heading(package, "="), *(_section(module, text) for module in members)]
        pages[f"api-{package.replace('.', '-')}.rst"] = "\n".join(sections)
    common = ", ".join(f"`{name}`" for name in bandit_utils.__all__)
    contents = "\n".join(["```{toctree}", ":maxdepth: 2", *pages, "```"])
    pages[INDEX] = f"{_INTRODUCTION.format(common)}\n{contents}\n"
    return {name: page.encode() for name, page in pages.items()}


def public_modules() -> list[str]:
    """The modules whose docstring has an example."""
    return list(filter(_is_public, _paths()))


def _is_public(module: str) -> bool:
    # Searching the text is much faster than parsing it, and rules out most modules.
    if b">>>" not in _paths()[module].read_bytes():
        return False
    return ">>>" in (ast.get_docstring(_tree(module)) or "")


def imported_by(code: str) -> Iterator[str]:
    """The modules of `bandit_utils` that some code, or an example in it, imports from."""
    for module, names in _IMPORT.findall(code):
        candidates = [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
        yield from (name for name in candidates if name in _paths())


def _used_by(text: str) -> set[str]:
    """The modules that the text imports, and those that they import in turn."""
    used, waiting = set(), list(imported_by(text))
    while waiting:
        if (module := waiting.pop()) not in used:
            used.add(module)
            # The checks serve every lesson, so they import parts of later lessons too.
            if not module.startswith("bandit_utils.checks."):
                waiting += imported_by(_paths()[module].read_text(encoding="utf-8"))
    return used


def _section(module: str, text: str) -> str:
    """A stub describes an exercise. So it is left out until a released lesson names it."""
    classes = [node.name for node in _tree(module).body if isinstance(node, ast.ClassDef)]
    later = [name for name in classes if name.endswith("Stub") and name not in text]
    return (
        f"{_heading(module, '-')}\n.. automodule:: {module}\n"
        f"   :members:\n   :show-inheritance:\n   :exclude-members: {', '.join(later)}\n"
    )


def _heading(title: str, line: str) -> str:
    return f"{title}\n{line * len(title)}\n"


def _package_of(module: str) -> str:
    return module.rpartition(".")[0]


@cache
def _paths() -> dict[str, Path]:
    """The file of each module, by the module's full name."""
    files = {path.relative_to(_ROOT.parent).with_suffix(""): path for path in _ROOT.rglob("*.py")}
    return {".".join(x.parts).removesuffix(".__init__"): files[x] for x in sorted(files)}


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(_paths()[module].read_bytes())


def setup(sphinx: Sphinx) -> None:
    """Makes this module an extension of Sphinx."""
    sphinx.setup_extension("sphinx.ext.autodoc")
    sphinx.setup_extension("sphinx.ext.napoleon")

"""Runs Sphinx on the site's sources. Of an earlier build, only what has changed is done again.

The result must be the same, byte for byte, as that of a first build.
"""

import io
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.search import js_index
from sphinx.util.docutils import docutils_namespace, patch_docutils

from bandit_utils.guards.files import write_atomically
from grading.edition.cache import Cache
from grading.edition.files import files_under, replace_files
from grading.errors import Refusal
from grading.progress import Progress
from grading.reports.pages.maths import with_shared_glyphs

_PAGES = ".md", ".rst"


def built_site(
    sources: Mapping[str, bytes], settings: dict[str, Any], cache: Cache
) -> dict[str, bytes]:
    """The site's files, by path."""
    pages = [name for name in sources if name.endswith(_PAGES)]
    folder = cache.place("site", settings, pages)
    finished = folder / "finished"
    if not finished.exists():  # The last build was interrupted, or it failed.
        shutil.rmtree(folder, ignore_errors=True)
    finished.unlink(missing_ok=True)
    _run_sphinx(folder, settings, replace_files(folder / "source", sources), pages)
    built = folder / "built"
    for page in built.rglob("*.html"):
        # A block of code that is too wide can then be scrolled with the keyboard.
        html = page.read_text("utf-8").replace("<pre>", '<pre tabindex="0">')
        write_atomically(page, with_shared_glyphs(html))
    finished.touch()
    files = {
        name: x for name, x in files_under(built).items() if not name.endswith((".map", ".inv"))
    }
    return files | {"searchindex.js": _without_history(files["searchindex.js"])}


def _run_sphinx(
    folder: Path, settings: dict[str, Any], changed: Collection[str], pages: Collection[str]
) -> None:
    source, built, trees = (folder / part for part in ("source", "built", "trees"))
    changed_pages = [Path(name).stem for name in changed if name in pages]
    # Reading a page is one step, and writing it is another.
    bar = Progress(desc="Building the site", total=len(changed_pages) + len(pages), unit="step")
    with bar, patch_docutils(), docutils_namespace():
        warnings = io.StringIO()
        sphinx = Sphinx(source, None, built, trees, "html", dict(settings), None, warnings)
        before = _shared_by_pages(sphinx.env)

        def pages_to_write_again(_: Sphinx, env: BuildEnvironment) -> Collection[str]:
            """Sphinx itself would leave an old title in the other pages, and an old picture."""
            if len(changed_pages) == len(changed) and _shared_by_pages(env) == before:
                return []
            shutil.rmtree(built)
            built.mkdir()
            return env.found_docs

        # Sphinx goes by the files' times, which are too coarse on some file systems.
        sphinx.connect("env-get-outdated", lambda *_: changed_pages)
        sphinx.connect("env-updated", pages_to_write_again)
        sphinx.connect("doctree-read", lambda *_: bar.update())
        sphinx.connect("doctree-resolved", lambda *_: bar.update())
        sphinx.build()
    if sphinx.statuscode:
        raise Refusal(f"The site could not be built:\n{warnings.getvalue()}")


def _shared_by_pages(env: BuildEnvironment) -> list[object]:
    """What one page can show of another: its headings, and the targets of links."""
    headings = {page: contents.pformat() for page, contents in env.tocs.items()}
    targets = {target for domain in env.domains.sorted() for target in domain.get_objects()}
    return [headings, targets, set(env.images), set(env.dlfiles)]


def _without_history(search_index: bytes) -> bytes:
    """The index without what depends on earlier builds.

    Sphinx keeps a word that no page has any longer. It also forgets the `indexentries` of the
    pages that it did not write. Those only repeat the `objects`.
    """
    index = js_index.loads(search_index.decode()) | {"indexentries": {}}
    for kind in ("terms", "titleterms"):
        index[kind] = {word: pages for word, pages in index[kind].items() if pages != []}
    return js_index.dumps(index).encode()

"""`bandit-grade release`: writes the student edition, and spares whatever else is in the folder."""

import argparse
import gc
import hashlib
import json
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from bandit_utils.guards.files import write_atomically
from grading.commands.options import add_course_option
from grading.course import checkout_lessons
from grading.course.public import MANIFEST
from grading.course.rules import read_rules
from grading.edition.binder import Repository
from grading.edition.selection import Request, Selection, select, worked_place
from grading.errors import Refusal


def add_parser(subparsers: Any) -> None:
    summary = "write the student edition: ready for Binder, and without any answer"
    parser = subparsers.add_parser("release", help=summary, description=summary)
    parser.add_argument("folder", type=Path, metavar="DIR", help="new, or an earlier edition")
    parser.add_argument("--repo", metavar="URL", help="where it will be public, for Binder links")
    add_course_option(parser)
    for option, help in {
        "--lesson": "release this one, beside those that are out already (may be repeated)",
        "--solutions": "add its worked answers and mark scheme, once its deadline has passed",
        "--practice": "add its exam questions with keys, as practice; L/NAME adds only one",
        "--withdraw": "take it out of the edition, with its answers and practice questions",
    }.items():
        parser.add_argument(option, action="append", default=[], metavar="L", help=help)
    parser.add_argument("--all", action="store_true", help="release every lesson from now on")
    parser.set_defaults(handler=_handle)


def release(
    course: Path, folder: Path, address: str | None = None, request: Request | None = None
) -> tuple[Repository | None, Selection]:
    """Write the edition, or refuse before any change. An earlier release's address is kept."""
    from grading.edition.cache import cache_of  # Seconds of imports.
    from grading.edition.contents import edition_files

    course, folder = course.resolve(), folder.resolve()
    _refuse_mixing(course, folder)
    remembered, released, earlier = _read_manifest(folder)
    repository = remembered if address is None else Repository.parse(address)
    selection = select(released, request or Request(), checkout_lessons(course), read_rules(course))
    with cache_of(course) as cache:
        files = edition_files(course, selection, repository, cache)
    digests = {name: _digest(data) for name, data in files.items()}

    if foreign := [n for n in files if _in_the_way(folder, n, {digests[n], earlier.get(n)})]:
        raise Refusal(
            f"Nothing was written, as it would replace files that no release wrote or that have "
            f"changed since: {', '.join(foreign)}. Move them out of {folder}, or use a new folder."
        )
    for name in earlier.keys() - files.keys():
        if (folder / name).is_relative_to(folder) and not _in_the_way(
            folder, name, {earlier[name]}
        ):
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                (folder / name).parent.rmdir()
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    (folder / "postBuild").chmod(0o755)
    manifest = {
        "repository": repository and vars(repository),
        "whole": selection.is_whole,
        "practice": selection.practice,
        "files": digests,
    }
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=1, sort_keys=True) + "\n")
    return repository, selection


def _handle(args: argparse.Namespace) -> None:
    # The imports and Sphinx make millions of objects. Searching them for garbage takes a second.
    gc.set_threshold(1_000_000)
    request = Request(args.lesson, args.solutions, args.withdraw, args.all, args.practice)
    repository, selection = release(args.course, args.folder, args.repo, request)
    print(f"Wrote the student edition to {args.folder}, with its site in docs/.")
    print(f"Lessons: {', '.join(selection.lessons)}.")
    print(f"Worked answers: {', '.join(selection.solutions) or 'none'}.")
    print(f"Practice questions: {', '.join(selection.practice) or 'none'}.")
    if repository:
        print(f"Its Binder links will work once it is pushed to {repository.url}.")
    else:
        print("For Binder links in its README, run this again with --repo URL.")


def _refuse_mixing(course: Path, folder: Path) -> None:
    """The folder is going to be published whole, and the course's own folders are its sources."""
    if course.is_relative_to(folder) or (folder / "solutions").exists():
        raise Refusal(f"{folder} holds the solutions. The edition needs a folder of its own.")
    # An exam and an output folder each have a seed. Hidden folders such as .git are passed over.
    for seed in (*folder.glob("secret-seed"), *folder.glob("[!.]*/**/secret-seed")):
        raise Refusal(
            f"{seed.parent} is only for the staff. The edition needs a folder of its own."
        )
    for name in (".cache", "bandit_utils", "grading", "notebooks", "solutions"):
        if folder.is_relative_to(course / name):
            raise Refusal(f"{folder} is part of the course. Choose a folder outside {name}/.")


def _read_manifest(folder: Path) -> tuple[Repository | None, Selection, dict[str, str]]:
    """The manifest has a digest of each file that the last release wrote. Only those may go."""
    if not (folder / MANIFEST).exists():
        return None, Selection(), {}
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        fields = manifest["repository"]
        files = dict(manifest["files"])
        paths = (PurePosixPath(name) for name in files if name.startswith("notebooks/"))
        lessons = [path.stem for path in paths if path.stem == path.parent.name]
        solved = [name for name in lessons if worked_place(name) in files]
        practice = manifest.get("practice", [])
        selection = Selection(lessons, solved, manifest.get("whole", True), practice)
        return fields and Repository(**fields), selection, files
    except (ValueError, LookupError, TypeError) as error:
        raise Refusal(
            f"{folder / MANIFEST} is damaged. Restore it, or use a new folder."
        ) from error


def _in_the_way(folder: Path, name: str, ours: set[str | None]) -> bool:
    """Whether writing to `name` would harm something whose digest is not one of `ours`."""
    path = folder / name
    if path.resolve() != path or any(parent.is_file() for parent in path.parents):
        return True
    return path.exists() and not (path.is_file() and _digest(path.read_bytes()) in ours)


def _digest(data: bytes) -> str:
    """Git on Windows changes line ends on checkout, and that is not an edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()

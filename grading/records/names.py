"""Names that people typed, made fit to compare and to print."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache


def letters(text: str) -> str:
    """Only the letters and digits, in one case: "04 UCB-1" is the lesson "04_ucb1"."""
    return re.sub(r"[\W_]", "", text.casefold())


def lesson_named_by(parts: Sequence[str], lessons: Collection[str]) -> str | None:
    """The lesson that a file, or else the nearest folder of its path, is named after."""
    named = (name for part in reversed(parts) for name in lessons if letters(name) in letters(part))
    return next(named, None)


def with_id(name: str, id: str) -> str:
    """Such as "Ada Lovelace (1021)", or only the id if no name is known."""
    return f"{name} ({id})" if name else id


def printable(text: str) -> str:
    """A file's name or a cell of a CSV could hold a terminal's control codes."""
    return "".join(character if character.isprintable() else "?" for character in text)


@cache
def plain_name(name: str) -> str:
    """The same for "José Núñez" and "jose_nunez"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", bare.casefold())))


def any_order(name: str) -> str:
    """Enough to ask whether "Li Wei" is "Wei Li", and not to decide it."""
    return " ".join(sorted(plain_name(name).split()))


def plain_id(text: str) -> str:
    """A spreadsheet may have added or dropped the zeros around an id."""
    match = re.fullmatch(r"'?0*(\d+)(?:[.,]0{1,2})?", text)
    return match[1] if match else text


def plain_student(text: str) -> str:
    """An id that is fit to name a folder, in at most 128 bytes. Empty if the text gives none."""
    name = re.sub(r"[/\\\x00-\x1f]", "_", text).encode()[:128].decode(errors="ignore")
    return name if name.strip(".") else ""

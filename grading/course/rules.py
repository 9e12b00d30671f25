"""`course.toml`: all that a lecturer may set without editing a notebook."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from bandit_utils.notebook.catalog import lesson_notebooks
from grading.errors import Refusal

END_OF_DAY = time(23, 59, 59)
_SYNTAX = (
    'Write text in straight quotes ("main"), a number with a point (0.1), and a time as '
    "2027-04-27T23:59:00. Each key and each [heading] may appear only once."
)
_TOP_KEYS = (
    "title",
    "staff",
    "hub",
    "graded",
    "drop_lowest",
    "project_weight",
    "show_mark_schemes",
    "late",
    "lessons",
)
_LATE_KEYS = "per_day", "most", "grace_minutes"
_LESSON_KEYS = "due", "weight", "points", "optional", "graded"
_PLACES = {
    _TOP_KEYS: "above the first heading, where it applies to the whole course",
    _LATE_KEYS: "below the heading [late]",
    _LESSON_KEYS: "below a lesson's heading, such as [lessons.04_ucb1]",
}


@dataclass(frozen=True)
class LateRule:
    """After the grace, each day begun costs `per_day` of the lesson's maximum, up to `most`."""

    per_day: float = 0
    most: float = 1
    grace_minutes: float = 0

    def days(self, due: datetime, handed_in: datetime) -> int:
        delay = handed_in - due
        is_late = delay > timedelta(minutes=self.grace_minutes)
        return math.ceil(delay / timedelta(days=1)) if is_late else 0

    def share(self, days: int) -> float:
        return min(self.most, days * self.per_day)

    def in_words(self) -> str:
        """For students. It is empty if late work loses nothing."""
        if not self.share(1):
            return ""
        limit = f", up to {100 * self.most:g}% in total" if self.most < 1 else ""
        return f"Each started day of delay costs {100 * self.per_day:g}% of the maximum{limit}."


@dataclass(frozen=True)
class Rules:
    """`points` are by lesson and then by exercise or question. An optional one has 0.

    In the lessons of `main_only`, all below the main path is optional unless `points` names it.
    """

    title: str = ""
    staff: Sequence[str] = ()
    hub: str = ""
    points: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    main_only: Collection[str] = frozenset()
    due: Mapping[str, datetime] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    project_weight: float = 0
    drop_lowest: int = 0
    late: LateRule = LateRule()
    show_mark_schemes: bool = False


def read_rules(course: Path) -> Rules:
    """Every key is optional, and so is the file."""
    path, lessons = course / "course.toml", lesson_notebooks(course / "solutions")
    try:
        return _rules(tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}, lessons)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path}: {error}. {_SYNTAX}") from None
    except (ValueError, Refusal) as error:
        raise Refusal(f"{path}: {error}") from None


def _rules(document: dict[str, Any], lessons: Collection[str]) -> Rules:
    top = _table(document, "", _TOP_KEYS)
    late = _table(top.get("late", {}), "late.", _LATE_KEYS)
    own = {
        name: _table(table, f"lessons.{name}.", _LESSON_KEYS)
        for name, table in _table(top.get("lessons", {}), "lessons.", lessons).items()
    }
    if (dropped := _number(top.get("drop_lowest", 0), "drop_lowest")) % 1:
        raise Refusal("drop_lowest must be a whole number.")
    everywhere = _graded(top.get("graded", "all"), "graded")
    graded = {x: own.get(x, {}).get("graded", everywhere) for x in lessons}
    return Rules(
        title=" ".join(_texts(top.get("title", ""), "title")),
        hub=_address(top.get("hub", ""), "hub"),
        staff=_texts(top.get("staff", ()), "staff"),
        points={
            x: own_points for x, t in own.items() if (own_points := _points(t, f"lessons.{x}."))
        },
        main_only={x for x in lessons if _graded(graded[x], f"lessons.{x}.graded") == "main"},
        due={x: _moment(t["due"], f"lessons.{x}.due") for x, t in own.items() if "due" in t},
        weights={
            x: _number(t["weight"], f"lessons.{x}.weight") for x, t in own.items() if "weight" in t
        },
        project_weight=_number(top.get("project_weight", 0), "project_weight"),
        drop_lowest=int(dropped),
        show_mark_schemes=_flag(top.get("show_mark_schemes", False), "show_mark_schemes"),
        late=LateRule(
            **{
                key: _number(value, f"late.{key}", 10**6 if key == "grace_minutes" else 1)
                for key, value in late.items()
            }
        ),
    )


def _table(value: object, prefix: str, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refusal(f"{prefix[:-1]} must be a table, under a heading [{prefix[:-1]}].")
    for key in value.keys() - set(known):
        if place := next((place for keys, place in _PLACES.items() if key in keys), None):
            raise Refusal(f"there is no key `{prefix}{key}`. `{key}` may only stand {place}.")
        raise Refusal(unknown_key(f"key `{prefix}{key}`", key, known))
    return value


def unknown_key(what: str, key: str, known: Collection[str]) -> str:
    numbered = [name for name in known if name.startswith(f"{key:0>2}_")]
    if choices := numbered or difflib.get_close_matches(key, known, 1):
        return f"there is no {what}. Did you mean {' or '.join(choices)}?"
    return f"there is no {what}. There are: {', '.join(known)}."


def _points(table: dict[str, Any], prefix: str) -> dict[str, float]:
    if not isinstance(given := table.get("points", {}), dict):
        raise Refusal(f"{prefix}points must name each exercise, as in points = {{ ucb1 = 10 }}.")
    optional = _texts(table.get("optional", ()), f"{prefix}optional")
    points = {id: _number(worth, f"{prefix}points.{id}") for id, worth in given.items()}
    for id in (id for id in optional if points.get(id)):
        raise Refusal(f"{prefix}optional has {id}, which also has points. Choose one.")
    return points | dict.fromkeys(optional, 0)


def _graded(value: object, key: str) -> str:
    if value not in ("all", "main"):
        raise Refusal(f'{key} must be "all" or "main", but it is {value!r}.')
    return str(value)


def _texts(value: object, key: str) -> tuple[str, ...]:
    """One text will do for a list of one. Each becomes a single line."""
    texts: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise Refusal(f"{key} must be text in quotes, but it is {value!r}.")
    return tuple(filter(None, (" ".join(text.split()) for text in texts)))


def _number(value: object, key: str, most: float = 10**6) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise Refusal(f"{key} must be a number from 0 to {most:,}, but it is {value!r}.")
    return value


def _address(value: object, key: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"(https?://[\w.:/~-]+)?", value):
        raise Refusal(f'{key} must be an address such as "https://hub.example.org".')
    return value


def _flag(value: object, key: str) -> bool:
    if not isinstance(value, bool):
        raise Refusal(f"{key} must be true or false, without quotes, but it is {value!r}.")
    return value


def _moment(value: object, key: str) -> datetime:
    """A day ends at midnight, and a time without a zone is this computer's."""
    if not isinstance(value, date):
        raise Refusal(f"{key} must be a date without quotes, such as 2027-04-27T23:59:00+02:00.")
    moment = value if isinstance(value, datetime) else datetime.combine(value, END_OF_DAY)
    return moment if moment.tzinfo else moment.astimezone()

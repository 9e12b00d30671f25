"""Dates as people and LMSs write them. A time without a zone stays without one."""

import re
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from grading.course.rules import END_OF_DAY
from grading.errors import Refusal

_TIME = re.compile(
    r"(?P<day>.+?)(?:,? (?:at |um )?|T)(?P<hour>\d\d?)(?=[:.h]| ?(?:[ap]\.?m|uhr|h))"
    r"(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?|uhr|h\b)? ?(?P<zone>[a-z+-][\w/:+ -]*)?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:Z|UTC|GMT)? ?(?:([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?)?", re.IGNORECASE)
_IN_WORDS = re.compile(r"(\d\d?)\.? (?:de |d’)?([^\W\d]+) (?:de |del )?(\d{4})(.*?)[ -]*$")
_LANGUAGES = "en de fr es it pt nl ca gl sv da nb fi pl cs sk sl hr hu ro tr el ru uk id"


def read_moment(text: str) -> datetime:
    """A day without a time ends at midnight. Whatever is not understood in full is refused."""
    plain = " ".join(text.replace("−", "-").split())
    try:
        if not (match := _TIME.fullmatch(plain)):
            return datetime.combine(_day(plain), END_OF_DAY)
        hour, minute, second = (int(match[x] or 0) for x in ("hour", "minute", "second"))
        if match["half"]:
            if not 1 <= hour <= 12:
                raise Refusal("has an hour that does not go with am or pm")
            hour = hour % 12 + 12 * (match["half"].lower() == "p")
        clock = END_OF_DAY if (hour, minute, second) == (24, 0, 0) else time(hour, minute, second)
        return datetime.combine(_day(match["day"]), clock, _zone(match["zone"]))
    except (ValueError, OverflowError, Refusal) as error:
        fault = error if isinstance(error, Refusal) else "is not a date with a time"
        advice = "Write it like 2027-04-27 23:59, or 2027-04-27 23:59+02:00."
        raise Refusal(f"{text!r} {fault}. {advice}") from None


def find_moment(text: str) -> datetime | None:
    """The time at the end of an LMS's text, as in "Abgabe bis: Montag, 3. Mai 2027, 12:00"."""
    if match := _IN_WORDS.search(text):
        day, month, year, rest = match.groups()
        months = _months().get(month.casefold(), set())
        text = f"{year}-{min(months)}-{day}{rest}" if len(months) == 1 else text[match.start() :]
    try:
        return read_moment(text)
    except Refusal:
        return None


def _day(text: str) -> datetime:
    is_year_first, has_dots = re.match(r"\d{4}", text), re.match(r"\d\d?\.", text)
    orders = [False] if is_year_first else [True] if has_dots else [True, False]
    # What the text leaves out is taken from the default, so two defaults show whether it does.
    defaults = datetime(2001, 1, 1, 1), datetime(2002, 3, 2, 2)
    readings = [
        parser.parse(text, default=d, dayfirst=o, ignoretz=True) for d in defaults for o in orders
    ]
    if len({x.date() for x in readings}) > 1:
        raise Refusal("can be read in several ways")
    if {x.time() for x in readings} != {x.time() for x in defaults}:
        raise Refusal("has a time that cannot be read")
    return readings[0]


def _zone(text: str | None) -> tzinfo | None:
    if not text:
        return None
    if match := _OFFSET.fullmatch(text):
        offset = timedelta(hours=int(match[2] or 0), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    if "/" in text and text in available_timezones():
        return ZoneInfo(text)
    raise Refusal(f"ends in {text}, which is not a certain time zone")  # CST has three meanings.


@cache
def _months() -> dict[str, set[int]]:
    """A name may have two numbers: "listopad" is October in Croatian, and November in Czech."""
    from babel.dates import get_month_names  # A slow import, and few dates are in words.

    months: dict[str, set[int]] = {}
    for language in _LANGUAGES.split():
        for context in ("format", "stand-alone"):
            for number, name in get_month_names("wide", context, language).items():
                months.setdefault(name.casefold().split()[-1], set()).add(number)
    return months

"""Reads the names in Canvas's download: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

A group's name may end in a number, and a student's own file may begin with one.
"""

import math
import re
from collections.abc import Collection, Mapping
from statistics import median
from typing import NamedTuple

_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{5})_(?P<id>\d{1,18})_(?P<file>.+)"
)
_NO_FILE = re.compile(r"(?P<name>.+?)(?P<late>_LATE)?_(?P<user>\d+)_(?P<file>(?:text|link)\.html)")
_IDS = re.compile(
    r"(?=(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*)_(?P<id>[1-9]\d{0,17})_(?P<file>.+))"
)


class Reading(NamedTuple):
    name: str
    user: str
    attachment: int
    file: str
    is_late: bool


def readings(name: str) -> list[Reading]:
    """Every way in which the name fits, from the left."""
    if match := _ANONYMOUS.fullmatch(name):
        return [Reading("", match["user"], int(match["id"]), match["file"], bool(match["late"]))]
    found = [
        Reading(name[: m.start()], m["user"], int(m["id"]), m["file"], bool(m["late"]))
        for m in _IDS.finditer(name, 1)
    ]
    if not found and (match := _NO_FILE.fullmatch(name)):
        return [Reading(match["name"], match["user"], 0, match["file"], bool(match["late"]))]
    return [reading for reading in found if reading.is_late][:1] or found


def settled(names: Mapping[str, list[Reading]], known: Collection[str]) -> dict[str, list[Reading]]:
    """For each name that fits, the likeliest reading, and then any that a person should weigh.

    A student who is `known` decides. So do the download's other attachment ids, which lie close
    together. Failing both, the attachment's is the largest number.
    """
    plain = [own[0].attachment for own in names.values() if len(own) == 1 and own[0].attachment]
    result = {}
    for name, own in names.items():
        own = [reading for reading in own if reading.user in known] or own
        if len(own) > 1 and plain:
            own = [r for r in own if abs(math.log(r.attachment / median(plain))) < 0.5] or own
        # Whatever follows the attachment's id is the student's own, and rarely a larger number.
        own = sorted(own, key=lambda reading: -reading.attachment)
        rivals = [r for r in own[1:] if r.attachment > int(r.user)]
        if own:
            result[name] = [own[0], *rivals]
    return result

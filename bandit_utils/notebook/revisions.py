"""Tells the course's own cells from the student's, in a notebook of any revision."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

# Later notebooks carry the keys of their own cells. Those of version 1 do not.
_VERSION_1 = Path(__file__).parents[1] / "data" / "version-1-cells.json"


def key_of(source: str) -> str:
    """Blank lines and trailing spaces, which editors change, make no difference to it."""
    lines = filter(None, map(str.rstrip, source.splitlines()))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:10]


def keys_of(sources: Iterable[str]) -> str:
    return " ".join(map(key_of, sources))


def handed_out_keys(about: Mapping[str, Any]) -> frozenset[str]:
    """Those of a notebook's cells as the student got them, by the course's metadata in it."""
    if "cells" in about:
        return frozenset(about["cells"].split())
    return version_1_keys("demonstrations") | version_1_keys("others")


@cache
def version_1_keys(kind: str) -> frozenset[str]:
    """Those of the "demonstrations", or of the "others"."""
    return frozenset(json.loads(_VERSION_1.read_bytes())[kind].split())

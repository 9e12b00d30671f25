"""Oracles as JSON. Besides JSON's own types they hold tuples, arrays and our dataclasses."""

import dataclasses
import json
import pkgutil
from typing import Any

import numpy as np

from bandit_utils.checks.oracle import Oracle


def dumps(data: Oracle | dict[str, Any]) -> str:
    return json.dumps(_encode(data), separators=(",", ":")) + "\n"


def loads(text: str | bytes) -> Oracle:
    return json.loads(text, object_hook=_decode)


def _encode(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        kind = f"{type(value).__module__}:{type(value).__name__}".removeprefix("bandit_utils.")
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return {"$class": kind, **_encode(fields)}
    if isinstance(value, np.ndarray):
        items = value.ravel().tolist()
        items = _encode(items) if value.dtype == object else items
        return {"$array": value.dtype.name, "shape": value.shape, "items": items}
    if isinstance(value, np.generic):
        return _encode(value.item())
    if isinstance(value, tuple):
        return {"$tuple": _encode(list(value))}
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if isinstance(value, dict):
        return {key: _encode(item) for key, item in value.items()}
    return value


def _decode(fields: dict[str, Any]) -> Any:
    if "$class" in fields:
        # A lesson that was built with version 2 has two experiments that no check makes now.
        if fields["$class"].endswith(":HeadStart") or fields.get("how") == "level":
            return None
        fields.pop("head_start", None)
        if "sweeps" in fields:
            fields["sweeps"] = list(filter(None, fields["sweeps"]))
        return pkgutil.resolve_name(f"bandit_utils.{fields.pop('$class')}")(**fields)
    if "$array" in fields:
        return np.array(fields["items"], dtype=fields["$array"]).reshape(fields["shape"])
    return tuple(fields["$tuple"]) if "$tuple" in fields else fields

"""Plain data as msgpack, with its types kept. Decoding builds values and never runs code.

A value that msgpack has no type for travels as a list that starts with a tag.

A simulation sends thousands of messages that differ only in the numbers of their arrays. Such a
message is flat: an outline, which each side works out only once, and then the arrays' bytes. Large
arrays that are mostly 0 travel as the places and the values of their other entries.
"""

import hashlib
import math
import struct
from array import array
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import msgpack
import numpy as np

from grading.worker import limits

Shape = tuple[int, ...]
HEADER = struct.Struct("<I")  # The length of the message that follows.
SELECT, UPDATE = b"sel\xff", b"upd\xff"  # See `turns`. No header is this large.
UNANSWERED = ("tell", "drop", "turns")  # The judge does not wait after these requests.
_NUMPY = (np.ndarray, np.generic)
_FLAT = 0xC1  # The one byte that begins nothing in msgpack.
_FLAT_TYPES = np.dtype(np.int64), np.dtype(np.float64)
_FORM = attrgetter("__class__", "dtype", "shape")
_WORD = 8
_SPARSE, _LARGE = "sparse", 20_000


def _array(dtype: str, shape: list[int], data: bytes | list[Any]) -> np.ndarray:
    if dtype == "|O":
        return np.fromiter(data, object).reshape(shape)
    if not isinstance(dtype, str) or not isinstance(data, bytes) or dtype[1] not in "biufcUS":
        raise ValueError("not an array of plain data")
    return np.frombuffer(data, dtype).reshape(shape).copy()


_BUILDERS: dict[str, Callable[..., Any]] = {
    "array": _array,
    "scalar": lambda *parts: _array(*parts)[()],
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "frozenset": lambda *items: frozenset(items),
    "range": range,
    "complex": complex,
    "int": lambda digits: int(digits, 16),
    "fraction": lambda top, bottom: Fraction(int(top), int(bottom)),
    "decimal": Decimal,
    "rng": lambda seed: np.random.default_rng(int.from_bytes(seed)),
}
_TAGS = {name: msgpack.ExtType(code, b"") for code, name in enumerate([*_BUILDERS, "handle"])}


class Handle(NamedTuple):
    """Stands for an object that stays on the sender's side."""

    number: int


class _Tag:
    def __init__(self, build: Callable[..., Any]) -> None:
        self.build = build


class Codec:
    """`lend` numbers an object that cannot be sent. `borrow` stands in for the other side's."""

    def __init__(self, lend: Callable[[Any], Handle], borrow: Callable[[int], Any]) -> None:
        self._lend = lend
        self._tags = [_Tag(build) for build in (*_BUILDERS.values(), borrow)]
        self._packer = msgpack.Packer(
            default=self._simplify, strict_types=True, unicode_errors="replace"
        )

    def encode(self, message: list[Any]) -> bytes:
        body = self._packer.pack(message)
        return HEADER.pack(len(body)) + body

    def decode(self, body: bytearray) -> Any:
        if body[0] == _FLAT:
            outline, places = _layout(bytes(body[: body[1] * _WORD]))
            arrays = [np.ndarray(shape, kind, body, at) for shape, kind, at in places]
            return _expanded(outline, arrays) if outline[0] == _SPARSE else [*outline, *arrays]
        return msgpack.unpackb(
            body,
            strict_map_key=False,
            ext_hook=lambda code, _: self._tags[code],
            list_hook=_build,
        )

    def _simplify(self, value: Any) -> Any:
        if isinstance(value, _NUMPY):
            plain = np.asarray(value)
            data = plain.ravel().tolist() if plain.dtype.kind == "O" else plain.tobytes()
            tag = _TAGS["array" if isinstance(value, np.ndarray) else "scalar"]
            if plain.dtype.kind in "biufcUSO":
                return [tag, plain.dtype.str, list(plain.shape), data]
        match value:
            case Handle(number):
                return [_TAGS["handle"], number]
            case tuple():
                return [_TAGS["tuple"], *value]
            case np.random.Generator():
                # Hashed, so that the receiver learns nothing about the sender's other streams.
                return [_TAGS["rng"], hashlib.sha256(value.bytes(32)).digest()]
            case int():
                return [_TAGS["int"], hex(value)]
            case float():
                return float(value)
            case str():
                return str.__str__(value)
            case list() | deque() | array():
                return list(value)
            case Mapping():
                return dict(value)
            case set() | frozenset():
                return [_TAGS["set" if isinstance(value, set) else "frozenset"], *value]
            case range():
                return [_TAGS["range"], value.start, value.stop, value.step]
            case complex():
                return [_TAGS["complex"], value.real, value.imag]
            case Fraction():
                return [_TAGS["fraction"], str(value.numerator), str(value.denominator)]
            case Decimal():
                return [_TAGS["decimal"], str(value)]
        if hasattr(type(value), "__array__") and not isinstance(value, _NUMPY):
            return self._simplify(np.asarray(value))
        return self._simplify(self._lend(value))


def _build(items: list[Any]) -> Any:
    return items[0].build(*items[1:]) if items and type(items[0]) is _Tag else items


def usual_reply(n_runs: int) -> bytes:
    """What stands before the arms in the reply to `SELECT`, if they are a plain array of ints."""
    return _opening(("return",), (np.ndarray, _FLAT_TYPES[0], (n_runs,))) or b""


def flat(outline: tuple[Any, ...], arrays: Sequence[Any]) -> bytes | None:
    """The message `[*outline, *arrays]`, or None unless all are plain arrays of ints or floats."""
    try:
        start = _opening(outline, *map(_FORM, arrays))
    except Exception:  # Any object may be among them.
        return None
    if start and arrays and arrays[0].size >= _LARGE and outline[0] != _SPARSE:
        return _sparse(outline, arrays) or _joined(start, arrays)
    return start and _joined(start, arrays)


def _joined(start: bytes, arrays: Sequence[np.ndarray]) -> bytes:
    return b"".join([start, *map(np.ndarray.tobytes, arrays)])


def _sparse(outline: tuple[Any, ...], arrays: Sequence[np.ndarray]) -> bytes | None:
    """The same message without the zeros, if these are most of it, as in a game of roulette."""
    places = [np.flatnonzero(x.view(np.int64) != 0) for x in arrays]
    size = sum(x.size for x in arrays)
    if size < 4 * sum(map(len, places)) or size * _WORD > limits.REPLY_BYTES:
        return None
    shapes = tuple(x.shape for x in arrays)
    return flat((_SPARSE, outline, shapes), [*places, *map(np.take, arrays, places)])


def _expanded(outline: tuple[Any, ...], arrays: Sequence[np.ndarray]) -> list[Any]:
    _, start, shapes = outline
    if sum(abs(math.prod(shape)) for shape in shapes) * _WORD > limits.REPLY_BYTES:
        raise ValueError("the message is too large")
    message = list(start)
    for shape, places, values in zip(shapes, arrays, arrays[len(shapes) :], strict=False):
        message.append(whole := np.zeros(shape, values.dtype))
        whole.put(places, values)
    return message


@lru_cache(maxsize=256)
def _opening(outline: tuple[Any, ...], *forms: tuple[type, np.dtype, Shape]) -> bytes | None:
    """The header, the marker, the number of words before the arrays, and what they are."""
    if any(kind is not np.ndarray or dtype not in _FLAT_TYPES for kind, dtype, _ in forms):
        return None
    text = msgpack.packb([outline, [(dtype.kind == "f", shape) for _, dtype, shape in forms]])
    words = math.ceil((2 + len(text)) / _WORD)
    size = words + sum(math.prod(shape) for *_, shape in forms)
    return HEADER.pack(size * _WORD) + (bytes([_FLAT, words]) + text).ljust(words * _WORD, b"\0")


@lru_cache(maxsize=256)
def _layout(opening: bytes) -> tuple[tuple[Any, ...], list[tuple[Shape, np.dtype, int]]]:
    """The outline of a flat message, and the shape, the type and the start of each array."""
    unpacker = msgpack.Unpacker(use_list=False)
    unpacker.feed(opening[2:])
    outline, forms = unpacker.unpack()
    places, start = [], len(opening)
    for is_float, shape in forms:
        places.append((shape, _FLAT_TYPES[is_float], start))
        start += _WORD * math.prod(shape)
    return outline, places

"""Writes a file so that no crash can leave half of it."""

import os
from pathlib import Path


def write_atomically(path: Path, data: str | bytes, mode: int = 0o666) -> None:
    """A reader, or a run after a crash, finds the old file or the new one. Text becomes UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.touch(mode)
        partial.write_bytes(data.encode() if isinstance(data, str) else data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

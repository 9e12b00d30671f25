"""Adds the libraries that a host such as Colab lacks, and leaves those that it has as they are.

A lesson's first cell runs this file by its path, since the course cannot be imported before it.
"""

import importlib
import site
import subprocess
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

_OF_THE_HOST = ("ipykernel", "ipython", "jupyterlab", "nbformat")


def missing(course: Path) -> list[str]:
    """The course's requirements of which no version is installed."""
    project = tomllib.loads((course / "pyproject.toml").read_text("utf-8"))["project"]
    there = {each.name.lower() for each in metadata.distributions() if each.name}
    return [
        x for x in project["dependencies"] if x.partition(">")[0] not in {*there, *_OF_THE_HOST}
    ]


def install(requirements: list[str]) -> None:
    print(f"Installing {', '.join(requirements)}.")
    versions = {x.name: metadata.version(x.name) for x in metadata.distributions() if x.name}
    with tempfile.TemporaryDirectory() as folder:
        pins = Path(folder, "installed.txt")
        pins.write_text("".join(f"{name}=={x}\n" for name, x in versions.items()), "utf-8")
        command = [sys.executable, "-m", "pip", "install", "-q", "-c", str(pins), *requirements]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"That failed. Show this to whoever runs this server:\n{done.stderr}")
    if site.ENABLE_USER_SITE:  # Where pip installs if it may not write elsewhere.
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()


if __name__ == "__main__" and (requirements := missing(Path(__file__).parents[2])):
    install(requirements)

"""`make reference`: records the visible checks' oracles, reference results and demonstrations."""

import argparse
import hashlib
import json
import runpy
import sys
from pathlib import Path

import numpy as np

from bandit_utils.checks import Oracle, storage
from bandit_utils.guards.files import write_atomically
from bandit_utils.notebook.outline import Exercise
from bandit_utils.notebook.reference_outputs import ReferenceOutputs, output_files
from bandit_utils.notebook.revisions import keys_of
from grading.course import Lesson, lessons_by_name
from grading.edition.demonstrations import outputs_folder, run_demonstrations
from grading.edition.files import replace_files
from grading.errors import Refusal
from grading.oracles.probes import with_probes
from grading.oracles.source import definitions, forget_sources, make_oracle, unjudged_decisions

VISIBLE_SEED = "visible"
_DIGEST_FILE = "made-from.txt"


def visible_oracle(lesson: Lesson, exercise: Exercise) -> Oracle:
    oracle = make_oracle(lesson.folder, exercise.id, VISIBLE_SEED)
    return with_probes(oracle, definitions(lesson.folder)[exercise.name])


def record_oracles(lesson: Lesson) -> None:
    forget_sources()
    oracles = {exercise: visible_oracle(lesson, exercise) for exercise in lesson.outline.exercises}
    for exercise, oracle in oracles.items():
        if fault := unjudged_decisions(lesson, exercise, oracle):
            raise Refusal(f"{lesson.name}: {fault}")
    texts = {f"{e.id}.json": storage.dumps(oracle).encode() for e, oracle in oracles.items()}
    for name, text in texts.items():
        path = lesson.own_records / name
        if path.is_file() and same_record(old := path.read_bytes(), text):
            texts[name] = old
    replace_files(lesson.own_records, texts)


def same_record(one: str | bytes, other: str | bytes) -> bool:
    """Whether two oracles differ at most in the last digits, as they do on two processors."""

    def parts(text: str | bytes) -> tuple[object, list[float]]:
        floats: list[float] = []
        rest = json.loads(text, parse_float=lambda x: floats.append(float(x)), parse_constant=str)
        return rest, floats

    try:
        (a, x), (b, y) = parts(one), parts(other)
    except ValueError:  # For example, a file with the markers of a merge conflict.
        return False
    return a == b and len(x) == len(y) and np.allclose(x, y, rtol=5e-8, atol=0)


def record_results(lesson: Lesson) -> None:
    if (script := lesson.folder / "record.py").exists():
        runpy.run_path(str(script), run_name="__main__")


def record_outputs(lesson: Lesson, outputs: ReferenceOutputs) -> None:
    replace_files(outputs_folder(lesson), output_files(outputs))


def is_recorded(lesson: Lesson) -> bool:
    """Whether the records were made from the answers and tests that the lesson has now."""
    path = lesson.own_records / _DIGEST_FILE
    return path.is_file() and path.read_text().strip() == _digest(lesson)


def note_recorded(lesson: Lesson) -> None:
    write_atomically(lesson.own_records / _DIGEST_FILE, f"{_digest(lesson)}\n")


def _digest(lesson: Lesson) -> str:
    cells = [c for c in lesson.written_cells if c.kind == "code" and (c.is_setup or c.grade_id)]
    paths = (lesson.folder / name for name in ("oracles.py", "mistakes.toml"))
    texts = [*(c.source for c in cells), *(p.read_text("utf-8") for p in paths if p.is_file())]
    return hashlib.sha256(keys_of(texts).encode()).hexdigest()[:16]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="the default is all")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--oracles-only", action="store_true")
    only.add_argument("--demonstrations-only", action="store_true")
    args = parser.parse_args()
    found = lessons_by_name(Path.cwd())
    if unknown := set(args.lessons) - set(found):
        parser.error(f"no such lesson: {', '.join(sorted(unknown))}")
    for name in args.lessons or found:
        print(f"Recording {name}", flush=True)
        lesson = found[name]
        if not args.demonstrations_only:
            record_oracles(lesson)
            note_recorded(lesson)
        if not (args.demonstrations_only or args.oracles_only):
            record_results(lesson)
        if not args.oracles_only:
            record_outputs(lesson, run_demonstrations(lesson))


if __name__ == "__main__":
    try:
        main()
    except Refusal as refusal:
        sys.exit(str(refusal))

"""The TA's commands on classes of 30, 300 and 1,000, by the clock, each in a new process.

The class hands in equal solved notebooks of lesson 4, which are judged once, so that it is built
quickly. Each student still has their own records and pages. benchmarks/similar_hand_ins.py times
`similar` on work that differs.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grading.course import Lesson
from grading.demo.students import Copy, write_as_canvas

COURSE = Path(__file__).resolve().parents[1]
LESSON = Lesson(COURSE / "solutions" / "04_ucb1")
SMALL, MEDIUM, LARGE = 30, 300, 1000
MOST_SECONDS_UNCHANGED, MOST_GROWTH = 1, 1.2
# Each of these is timed twice. The second time it has just been given, so that it changes nothing.
UNCHANGED = {
    "run": f"run demo-week-1.zip --lesson 4 --course {COURSE}",
    "lms": "lms demo-gradebook-1.csv --lesson 4",
    "accept": "accept",
    "explain": "explain --student 110",
    "roster": "roster demo-gradebook-1.csv",
}
ONCE = {
    "similar": "similar",
    "oral": "oral --lesson 4",
    "group": "group 102 103",
    "forget": "forget --student 110 --yes",
}


def timed(folder: Path, words: str) -> float:
    command, begun = [Path(sys.executable).with_name("bandit-grade"), *words.split()], time.time()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.time() - begun


def measure(folder: Path, size: int) -> dict[str, float]:
    files = {LESSON.path.name: (copy := Copy(LESSON)).filled(copy.code)}
    folder.mkdir()
    write_as_canvas({LESSON.name: {f"Name{n}, A": files for n in range(size)}}, folder, late=())
    seconds = {}
    for name, words in UNCHANGED.items():
        seconds[f"first {name}"] = timed(folder, words)
        seconds[name] = min(timed(folder, words) for _ in range(3))
    if size != MEDIUM:
        seconds |= {name: timed(folder, words) for name, words in ONCE.items()}
    print(
        f"{size:5} students:", ", ".join(f"{x} {y:.2f} s" for x, y in seconds.items()), flush=True
    )
    return seconds


def main() -> bool:
    with tempfile.TemporaryDirectory() as top:
        small, medium, large = (measure(Path(top, str(x)), x) for x in (SMALL, MEDIUM, LARGE))
    slow = [name for name in UNCHANGED if medium[name] > MOST_SECONDS_UNCHANGED]
    print(f"Over {MOST_SECONDS_UNCHANGED} s for {MEDIUM}, with nothing to change: {slow or 'none'}")
    steep = [x for x in small if large[x] / LARGE > MOST_GROWTH * small[x] / SMALL]
    print(f"Growing faster than the class: {steep or 'none'}")
    return not (slow or steep)


if __name__ == "__main__":
    sys.exit(not main())

"""Notebooks made of random edits get the grade that their checks give in a real kernel."""

import copy
import shutil
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from jupyter_client.manager import start_new_kernel

from bandit_utils.notebook import runner
from tests.grading.tiny_course import cell

FACTORS, POINTS = {"double": 2, "halve": 0.5}, {"double": "3", "halve": "4"}
CHECK = 'check("{f}", {f})'
DEFINE = "def {f}(x):\n    y = np.asarray(x)\n    return y * "

# An answer, and the cells that it needs. Each {k} is the right factor or a wrong one, by chance.
ANSWERS = [
    [DEFINE + "{k}"],
    ["K = {k}", DEFINE + "K"],
    ["P = dict(k={k})", DEFINE + "P['k']"],
    ["def init():\n    global K\n    K = {k}", "init()", DEFINE + "K"],
    ["if __name__ == '__main__':\n    K = {k}", DEFINE + "K"],
    ["class A:\n    k = {k}", DEFINE + "A.k"],
    ["e = {k}", DEFINE + "e"],
    ["from helpers_{f} import k", DEFINE + "k"],
    ["%%time\nK = {k}", "%time {f} = lambda x, k=K: x * k"],
    [DEFINE + "half"],  # Which the lesson's demonstration sets, below `double`.
]
# Cells that go anywhere.
EDITS = [
    *("K = {k}", "P.update(k={k})", "P['k'] = {k}", "init()", "A.k = {k}", "k = {k}", "del K"),
    *("class A(A):\n    k = {k}", "from math import e", "from math import *", "half = {k}"),
    *("{f} = np.vectorize({f})", DEFINE + "{k}", "'''\n" + DEFINE + "{k}\n'''"),
    *("if False:\n    {f} = None", "exec('K = {k}')", "globals()['e'] = {k}"),
    *(CHECK, "K = {k}\n" + CHECK, "print({f}(1))", "K = {k}\n1 / 0\nK = 7", "def broken(:"),
    *("%matplotlib inline\n!true\nK = {k}", "%%capture\nprint(1)\ne = {k}", "sum = None"),
    *("for K in [{k}]: pass", "try:\n    import missing\nexcept ImportError:\n    K = {k}"),
    "x = np.zeros(1)\nfor i in range(999):\n    x = np.append(x, i)",
]
# What a kernel would not survive, or run. Only the graded copy has these.
FATAL = ["while True: pass", "import os\nK = 7\nos._exit(0)", "input()", "exit()"]

is_right = st.sampled_from([True, True, False])
names = st.sampled_from(list(FACTORS))
notebooks = st.fixed_dictionaries(
    {
        "answers": st.tuples(*[st.tuples(st.sampled_from(ANSWERS), is_right)] * len(FACTORS)),
        "edits": st.lists(
            st.tuples(st.sampled_from(EDITS), names, is_right, st.integers(0, 30)),
            min_size=1,
            max_size=8,
        ),
        "fatal": st.lists(st.tuples(st.sampled_from(FATAL), st.integers(0, 30)), max_size=1),
        "stripped": st.booleans(),
    }
)


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}}


def filled(template, name, right):
    return template.format(f=name, k=FACTORS[name] if right else 3)


class RealKernel:
    def __init__(self, room):
        self.folder = room.inbox / "ada"
        room.inbox.mkdir()
        self.manager, self.client = start_new_kernel(cwd=room.inbox)
        oracles = room.course / "bandit_utils" / "data" / "oracles"
        self.run(
            "import pathlib, sys, bandit_utils.checks.visible as visible\n"
            f"visible.ORACLES = pathlib.Path({str(oracles)!r})\n"
            f"sys.path.append({str(self.folder)!r}); sys.dont_write_bytecode = True"
        )

    def run(self, source):
        """What the cell prints, and the class of its error."""
        texts = []
        reply = self.client.execute_interactive(
            source,
            output_hook=lambda message: texts.append(message["content"].get("text", "")),
            stop_on_error=False,
            timeout=120,
        )
        return "".join(texts), reply["content"].get("ename")

    def run_all(self, cells):
        self.run(
            "%reset -f\nimport importlib, sys\nimportlib.invalidate_caches()\n"
            f"[sys.modules.pop(f'helpers_{{f}}', 0) for f in {list(FACTORS)}]\ndel importlib, sys"
        )
        too_early = []
        for each in cells:
            if each["cell_type"] == "code":
                printed, error = self.run("".join(each["source"]))
                each["outputs"] = [{"output_type": "stream", "name": "stdout", "text": printed}]
                too_early += [code(each["source"])] * (error == "NameError")
        return too_early


@pytest.fixture
def kernel(room):
    real = RealKernel(room)
    yield real
    real.client.stop_channels()
    real.manager.shutdown_kernel(now=True)


def passes(cells, name):
    return any(f"Passed: {name} (" in str(each.get("outputs")) for each in cells)


def seen_in(kernel, cells):
    """For each exercise, how the student saw it go when the notebook ran from the top."""
    at_the_end = [code(CHECK.format(f=name)) for name in FACTORS]
    kernel.run_all([*cells, *at_the_end])
    seen = {}
    for name in FACTORS:
        own = next(i for i, c in enumerate(cells) if c.get("id", "").startswith(f"{name}_test"))
        kinds = {
            "passed": [cells[own]],
            "passed later": [*cells[own:], *at_the_end],
            "passed earlier": cells,
        }
        seen[name] = next((kind for kind in kinds if passes(kinds[kind], name)), "failed")
    return seen


def passes_by_a_favour(kernel, cells, name):
    """The docs' two: a demonstration is skipped, and cells that came too early run again."""
    for kept in ([c for c in cells if c.get("id") != "demonstration"], cells):
        kept = copy.deepcopy(kept)
        for again in ([], kernel.run_all(kept)):
            if seen_in(kernel, [*kept, *again])[name] != "failed":
                return True
    return False


@pytest.mark.parametrize(
    ("examples", "first_seed"), [(40, 0), pytest.param(600, 1, marks=pytest.mark.audit)]
)
def test_the_grade_is_what_the_student_saw(room, kernel, monkeypatch, examples, first_seed):
    monkeypatch.setattr(runner, "CELL_SECONDS", 0.5)
    tally = Counter()

    @seed(first_seed)
    @settings(
        max_examples=examples,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(notebooks)
    def holds(plan):
        shutil.rmtree(kernel.folder, ignore_errors=True)
        notebook = room.untouched()
        cells = notebook["cells"]
        for name, (templates, right) in zip(FACTORS, plan["answers"], strict=True):
            *helpers, answer = (filled(template, name, right) for template in templates)
            cell(notebook, name)["source"] = answer
            at = cells.index(cell(notebook, name))
            cells[at:at] = map(code, helpers)
            room.hand_in("ada", filled("k = {k}", name, right).encode(), f"helpers_{name}.py")
        for template, name, right, place in plan["edits"]:
            cells.insert(2 + place % (len(cells) - 1), code(filled(template, name, right)))
        seen = seen_in(kernel, cells)

        handed_in = copy.deepcopy(notebook)
        for source, place in plan["fatal"]:
            handed_in["cells"].insert(place % len(cells), code(source))
        for each in handed_in["cells"] if plan["stripped"] else []:
            each.update(id=None, metadata={})
        room.hand_in("ada", handed_in)
        room.grade_afresh()
        for name, score in room.exercises().items():
            story = (name, score, seen, [c["source"] for c in handed_in["cells"]])
            if seen[name] in ("passed", "passed later"):
                assert score == POINTS[name], story
            elif score == POINTS[name]:
                # Without ids, nothing tells the check from a copy above it.
                is_copy = plan["stripped"] and seen[name] == "passed earlier"
                assert is_copy or passes_by_a_favour(kernel, cells, name), story
            else:
                # A saved pass that does not count is left to a person.
                assert score == ("" if seen[name] == "passed earlier" else "0"), story
            tally[seen[name], score == POINTS[name]] += 1

    holds()
    print(dict(tally))
    assert tally.total() >= len(FACTORS) * examples
    assert min(tally["passed", True], tally["failed", False]) > tally.total() / 5
    assert tally["failed", True] < tally.total() / 20

"""An answer behaves through the proxy as it does in the notebook."""

import os
import signal
import time
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import psutil
import pytest

from bandit_utils import BernoulliBandit
from bandit_utils.checks.situations import Situation
from bandit_utils.checks.trials import Trial
from bandit_utils.errors import AnswerError, CheckFailed, Unfinished
from bandit_utils.guards.own_work import own_work_only
from bandit_utils.notebook.kernel import Ended, Stalled
from grading.worker import limits
from grading.worker.proxy import Remote
from grading.worker.wire import HEADER, Codec, flat
from tests.grading.workers import answer
from tests.mistakes import fails_with


def same(a, b):
    assert type(a) is type(b)
    if isinstance(a, np.ndarray):
        assert (a.dtype, a.shape, a.flags.writeable) == (b.dtype, b.shape, True)
    np.testing.assert_equal(a, b)


def test_plain_data_comes_back_with_its_type():
    values = [
        *(None, True, 3, -(2**80), 0.1, float("nan"), 1j, "é", b"x", Fraction(1, 3)),
        *([1, (2, [3])], (), {(0, 1): 2, 3: "a"}, {1, 2}, frozenset([(1, 2)]), range(1, 9, 2)),
        *(np.float64(1.5), np.float32(2), np.uint8(3), np.True_, np.str_("a"), np.array(4)),
        *(np.zeros((0, 3)), np.eye(3, dtype=bool), np.arange(6).reshape(2, 3).T[::2]),
        *(np.array([1, None]), np.array(["ab", "c"]), np.ones(300_000)),
    ]
    with answer("def f(x): return x") as f:
        for value in values:
            same(f(value), value)


@pytest.mark.parametrize(
    "expression",
    [
        "collections.namedtuple('P', 'a b')(1, 2)",
        "collections.deque([1, 2])",
        "np.ma.array([1, 2])",
        "type('Series', (), {'__array__': lambda *_, **__: np.array([1, 2])})()",
        "[enum.IntEnum('E', 'a').a, np.int8(2)]",
    ],
)
def test_whatever_numpy_takes_for_an_array_stays_one(expression):
    with answer(f"import collections, enum, numpy as np\ndef f(): return {expression}") as f:
        same(np.asarray(f()), np.array([1, 2]))


@pytest.mark.parametrize(
    "returned", ["self", "self.log", "(self.log,)", "np.zeros(3_000_000)", "np.datetime64(1, 's')"]
)
def test_update_may_return_anything(returned):
    source = f"""
        import numpy as np
        class f(dict):
            def __init__(self, start):
                self.log = [start]
                self.log.append(self.log)
            def update(self, x):
                x += 1
                self.log.append(int(x[0]))
                return {returned}
            def select(self):
                return self.log[2:]
    """
    with answer(source) as f:
        solver = f(start=0)
        solver.update(np.array([4]))
        assert solver.select() == [5]


def test_a_crash_in_update_is_never_lost():
    source = "class f:\n  def update(self, x): raise KeyError(x)\n  def select(self): return 0"
    with pytest.raises(AnswerError) as at_the_end, answer(source) as f:
        solver = f()
        solver.update(np.array("first"))
        solver.update(np.array("second"))
        with pytest.raises(AnswerError, match="first"):
            solver.select()
        solver.update(np.array("hidden input"))
    assert str(at_the_end.value) == "Your code stopped with an error."


def test_update_may_use_a_callback():
    source = "class f:\n  def update(self, tools): tools[0](1)"
    seen = []
    with answer(source) as f:
        solver = f()
        solver.update([seen.append])
        solver.update([seen.append])
    assert seen == [1, 1]


def test_objects_that_the_judge_has_dropped_are_freed():
    source = "import numpy as np\nclass f:\n  def __init__(self): self.x = np.zeros(2**25)"
    with answer(source) as f:
        assert all(isinstance(f(), Remote) for _ in range(10))  # 2.5 GB in all.


def test_a_generator_is_reproducible_but_is_not_the_judges_stream():
    with answer("def f(rng): return rng.random()") as f:
        rng = np.random.default_rng(1)
        first, second = f(rng), f(rng)
        assert first == f(np.random.default_rng(1)) != second
        assert first not in np.random.default_rng(1).random(20)


def test_unseeded_randomness_repeats():
    source = """
        import random, numpy as np
        def f():
            return random.random(), np.random.rand(), np.random.default_rng().random(), hash("a")
    """
    with answer(source) as f:
        first = f()
    with answer(source) as f:
        assert f() == first


def test_callbacks_run_in_the_judge_and_their_errors_can_be_caught():
    source = """
        def f(pull):
            try:
                pull(5)
            except IndexError:
                return pull(i=0)
    """
    rewards = [7]
    with answer(source) as f:
        assert f(lambda i: rewards[i]) == 7

        def refuse(i):
            raise CheckFailed("Too many pulls.")

        with pytest.raises(CheckFailed, match="Too many pulls"):
            f(refuse)


def test_the_workers_text_stays_out_of_the_summary():
    source = """
        from bandit_utils.errors import *
        def f(kind, secret):
            raise eval(kind)(secret)
    """
    with answer(source) as f:
        for kind in ("ValueError", "CheckFailed", "AnswerError", "Unfinished", "KeyboardInterrupt"):
            with pytest.raises((AnswerError, Unfinished)) as caught:
                f(kind, "hidden input")
            assert "hidden input" in caught.value.detail
            assert "hidden input" not in caught.value.summary


def test_a_crash_points_at_the_students_line():
    with answer("def f():\n    return 1 / 0") as f, pytest.raises(AnswerError) as caught:
        f()
    assert caught.value.detail.splitlines() == [
        "ZeroDivisionError: division by zero",
        "In f, line 2:  return 1 / 0",
    ]


def test_the_ban_on_building_blocks_reaches_the_worker():
    with answer("from bandit_utils import random_argmax as f") as f:
        arguments = np.array([[0.0, 1.0]]), np.random.default_rng(0)
        with own_work_only(), fails_with("not_own_work"):
            f(*arguments)
        assert f(*arguments).tolist() == [1]


def test_an_ending_outlives_a_check_that_swallows_it():
    with pytest.raises(Ended, match="ended the Python"), answer("def f(): exit()") as f:
        pytest.raises(AnswerError, f)


def test_a_worker_killed_from_outside_is_not_the_students_fault():
    source = "import os\ndef f(): return os.getpid()"
    with pytest.raises(RuntimeError, match="outside"), answer(source) as f:
        os.kill(f(), signal.SIGKILL)
        f()


@pytest.mark.parametrize("junk", [b"\xff\xff\xff\xff", b"\x02\0\0\0\xc1\xc1", b"\x01\0\0\0\x01"])
def test_junk_on_the_wire_fails_the_answer(junk):
    source = """
        import os, stat
        def f(junk):
            for fd in range(3, 20):
                try:
                    if stat.S_ISSOCK(os.fstat(fd).st_mode):
                        os.write(fd, junk)
                except OSError:
                    pass
    """
    with pytest.raises(Ended, match="cannot read"), answer(source) as f:
        f(junk)


def test_only_idle_time_counts_for_the_watchdog(monkeypatch):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.05)
    source = """
        import os, time
        def f(kind, wait=None):
            if kind == "busy":
                start = time.process_time()
                while time.process_time() < start + 0.3: pass
            if kind == "judge":
                wait()
            if kind == "naps":
                while True: time.sleep(0.001)
            return os.getpid()
    """
    with pytest.raises(Stalled), answer(source) as f:
        f("busy")
        pid = f("judge", lambda: time.sleep(0.2))
        f("naps")
    assert not psutil.pid_exists(pid)


SOLVER = """
    import numpy as np
    from bandit_utils import Solver, random_argmax
    class f(Solver):
        def select(self):
            arms = random_argmax(self.estimates + self.rng.random(self.counts.shape), self.rng)
            return {select}
        def update(self, actions, rewards):
            assert (actions.dtype, rewards.dtype) == (int, float)
            super().update(actions, rewards)
            {update}
"""


def outcome(source, play):
    try:
        with answer(source) as f:
            return play(f).tolist()
    except AnswerError as error:
        return error.summary, error.mistake


@pytest.mark.parametrize(
    ("select", "update", "fails"),
    [
        ("arms", "pass", False),
        ("arms", "actions[:], rewards[:] = 0, 0", False),
        ("list(arms) if self.t % 2 else arms.astype(np.uint8)", "pass", False),
        ("arms + 9 * (self.t == 5)", "pass", True),
        ("arms[: 7 - self.t // 5]", "pass", True),
        ("arms / 1", "pass", True),
        ("arms if self.t < 5 else 1 / 0", "pass", True),
        ("arms", "assert self.t < 5", True),
        ("arms", "assert self.t < 20", True),
        ("arms if self.t < 5 else exit()", "pass", True),
    ],
)
def test_the_shortcuts_give_what_call_after_call_gives(select, update, fails):
    source = SOLVER.format(select=select, update=update)
    trial = Trial(BernoulliBandit([0.2, 0.5, 0.6]), 20, 7, {}, seed=1)
    history, limits = np.arange(140).reshape(20, 7), np.zeros((1, 2, 7, 3))
    situation = Situation({}, history % 3, history % 2 / 1, 1, limits, limits)

    def tally(f):
        return situation.tally(f, np.random.default_rng(0), ask=True)

    for play in (trial.scores, tally):
        # A partial is no answer from elsewhere, so it takes no shortcut.
        plain = outcome(source, lambda f, play=play: play(partial(f)))
        assert outcome(source, play) == plain
        assert isinstance(plain, tuple) == fails


def test_a_worker_goes_on_after_a_simulation_that_the_judge_has_broken_off():
    trial = Trial(BernoulliBandit([0.2, 0.5]), 20, 7, {}, seed=1)
    with answer(SOLVER.format(select="arms + (self.n_arms == 2) * 9", update="pass")) as f:
        with fails_with("no_such_arm"):
            trial.scores(f)
        assert replace(trial, bandit=BernoulliBandit([1, 1, 1])).scores(f).tolist() == [0] * 7


def test_a_large_array_that_is_mostly_zero_arrives_whole():
    sparse = np.zeros((300, 200), order="F")
    sparse[3, 5], sparse[299, 0], sparse[7, 7] = np.nan, -0.0, 2.5
    with answer("import numpy as np\ndef f(x, y): return np.array([x, y])") as f:
        for x in (sparse, sparse.T, sparse[::2], (sparse > 0).astype(int)):
            same(f(x, x)[1], x)
            assert np.signbit(f(x, x)).sum() == 2 * np.signbit(x).sum()


def test_a_short_message_cannot_stand_for_a_huge_array():
    forged = flat(("sparse", ("return",), ((10**5, 10**5),)), [np.arange(1), np.ones(1)])
    with pytest.raises(ValueError, match="too large"):
        Codec(None, None).decode(bytearray(forged[HEADER.size :]))

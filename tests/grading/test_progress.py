"""Long work shows its progress on stderr. The tests replace the clock, so nothing waits."""

import re
import sys
from itertools import count

import pytest

from grading.progress import Progress
from tests.grading.systems import Canvas


@pytest.fixture
def work(monkeypatch):
    """Run a loop of `steps` steps, each of which takes `seconds` on tqdm's clock."""
    now = [0.0]
    monkeypatch.setattr("tqdm.std.time", lambda: now[0])

    def run(steps, seconds, **options):
        for _ in Progress(range(steps), "Reading", unit="file", **options):
            now[0] += seconds

    return run


@pytest.mark.parametrize("is_terminal", [False, True])
def test_quick_work_is_silent(work, capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    work(7, 0.125)
    assert capsys.readouterr() == ("", "")


def test_a_log_gets_a_plain_line_every_three_seconds(work, capsys):
    work(7, 1)
    lines = "".join(f"Reading: {n} of 7, after 00:0{n}\n" for n in (1, 4, 7))
    assert capsys.readouterr() == ("", lines)


def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(work, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    work(4, 1)
    out, err = capsys.readouterr()
    assert "Reading:  50%" in err
    assert (out, "\n" in err, err.split("\r")[-2].strip()) == ("", False, "")


def test_slow_steps_can_show_the_title_at_once(work, capsys):
    work(1, 0, delay=0)
    assert capsys.readouterr().err == "Reading: 0 of 1, after 00:00\n"


def test_every_command_shows_its_long_steps(term, capsys, monkeypatch):
    """On this clock every step takes seconds, as the steps of a large class do together."""
    monkeypatch.setattr("tqdm.std.time", count(step=4).__next__)

    def titles():
        return set(re.findall(r"^(.+): \d+(?: of \d+)?, after", capsys.readouterr().err, re.M))

    term.run({f"s_{id}_9{id}_a.ipynb": term.work(why=f"Because of {id}.") for id in (11, 12)})
    writing = {"Updating the gradebook", "Writing the feedback"}
    assert titles() > {"Reading the files", "Sorting the files", "Storing the uploads", *writing}
    for words, expected in {
        "mark --packs 1": {"Preparing the questions", "Writing a pack"},
        "similar": {"Reading the hand-ins", "Reading the answers", "Comparing the answers"},
        "oral --lesson 1 --jobs 1": {"Writing sheets", "Laying out the sheets"},
        "forget --student 12 --yes": writing,
    }.items():
        assert term.do(*words.split()) == 0
        assert titles() >= expected
    term.run({"s_13_999_a.ipynb": term.work()})
    titles()
    term.export(Canvas().export("Grade", {}), "--column", "Grade")
    assert titles() >= {"Collecting the feedback", "Writing the zip"}

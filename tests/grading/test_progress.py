"""Long work shows its progress on stderr. The tests replace the clock, so nothing waits."""

import sys

import pytest

from grading.progress import Progress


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
    lines = "Reading: 3 of 7, after 00:03\nReading: 6 of 7, after 00:06\n"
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

"""`bandit-grade mark`, in a browser."""

import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urljoin

from grading.cli import main
from grading.marking.auto_export import exporting, try_export
from tests.grading.tiny_course import LESSON, pasted, photo

MARKUP = "<img src=x onerror=document.title=1>"


@contextmanager
def formgrader(room):
    program = Path(sys.executable).with_name("bandit-grade")
    command = [program, "mark", "--out", room.out, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=120)
    assert server.returncode == 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_mark_typed_into_the_formgrader_reaches_the_grades_and_the_feedback(room, page):
    essay = f"Because $2x > x$. <script>document.title = 1</script> {MARKUP}"
    room.hand_in(MARKUP, room.solved(why=essay, halve=f"def halve(x):\n    return '{MARKUP}'"))
    room.grade()
    feedback = room.out / "feedback" / MARKUP / LESSON / f"{LESSON}.html"
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    with formgrader(room) as link:
        assert "/login?" in page.request.get(urljoin(link, "/formgrader/api/students")).url
        page.goto(link)
        page.click(f"#main-table a[href$='gradebook/{LESSON}']")
        page.click(f"#main-table a[href$='{LESSON}/{LESSON}']")
        page.get_by_text("Submission #1").click()
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
        text = page.inner_text("body")
        assert "Two points for growth." in text and "<script>document.title" in text
        assert page.locator("math").count() == 1 and page.locator("img").count() == 0
        assert page.title() == LESSON and not page.locator(".live-notebook a[href]").count()

        page.fill("#why", "1.5")
        page.fill("#why-comment", "What about a negative number?")
        page.keyboard.press("Tab")
        wait_until(lambda: "a negative number" in feedback.read_text())
        wait_until(lambda: room.row(MARKUP)["manual_score"] == "1.5")
        assert room.row(MARKUP)["status"] == "graded"

        wait_until(lambda: "1.5 / 2" in feedback.read_text())
        ours = feedback.read_text()
        feedback.unlink()
        page.goto(urljoin(link, f"/formgrader/manage_submissions/{LESSON}"))
        page.click(".generate-feedback a")
        page.wait_for_selector("#success-modal")
        assert feedback.read_text() == ours

        page.goto(urljoin(link, f"/formgrader/manage_students/{quote(MARKUP)}"))
        assert MARKUP in page.inner_text(".breadcrumb")
        assert page.request.get(urljoin(link, "/api/kernels")).status == 404
    assert all(url.startswith(urljoin(link, "/")) for url in requests)


def test_a_mark_saved_just_before_stopping_is_exported(room):
    room.hand_in("ada", room.solved())
    run = room.grade()
    with exporting(run.workspace, run.lessons):
        room.mark("ada", "why", 2)
    assert room.row()["manual_score"] == "2"
    assert "mean 2 of 2" in (room.out / "report.html").read_text()


def test_marking_before_grading_is_refused(tmp_path, capsys):
    assert main(["mark", "--out", str(tmp_path)]) == 2
    assert "Nothing has been graded" in capsys.readouterr().err


def test_a_mark_rewrites_only_its_own_page_and_waits_for_a_run(room):
    for student in ("ada", "bob"):
        room.hand_in(student, room.solved())
    run = room.grade()
    pages = {path: path.stat().st_ino for path in room.out.glob("feedback/*/*/*.html")}
    room.mark("bob", "why", 1)
    with run.workspace.locked():
        assert not try_export(run.workspace, run.lessons)
    assert try_export(run.workspace, run.lessons)
    assert [path.parts[-3] for path, was in pages.items() if path.stat().st_ino != was] == ["bob"]
    assert [row["manual_score"] for row in room.table("grades.csv")] == ["", "1"]


def test_a_photo_of_handwriting_is_shown_to_the_marker_and_in_the_feedback(room, page):
    room.hand_in("ada", pasted(room.solved(), photo()))
    room.grade()
    shown = "[...document.images].map(image => image.naturalWidth)"
    with formgrader(room) as link:
        page.goto(link)
        page.goto(urljoin(link, f"/formgrader/gradebook/{LESSON}/{LESSON}"))
        page.get_by_text("Submission #1").click()
        page.wait_for_function("window.formgrader?.grades?.loaded")
        assert page.evaluate(shown) == [300]
    page.goto((room.out / "feedback" / "ada" / LESSON / f"{LESSON}.html").as_uri())
    assert page.evaluate(shown) == [300]

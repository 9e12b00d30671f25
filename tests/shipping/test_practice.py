"""An exam question reaches the student edition only when it is released by name."""

import pytest

from grading.cli import main
from grading.course import Lesson, checkout_lessons
from grading.course.rules import read_rules
from grading.edition.contents import _practice_pages
from grading.edition.selection import Request, Selection, select
from grading.errors import Refusal
from tests.shipping.coursework import LESSON, ROOT, copy_checkout, files_in
from tests.shipping.leak_scan import leaks, secrets_of

QUESTION = f"{LESSON}/neglected_arm"
SHEET = f"docs/practice/{QUESTION}.html"


@pytest.mark.audit
def test_only_the_named_question_is_released_until_it_is_withdrawn(tmp_path, capsys):
    course, edition = copy_checkout(tmp_path / "course"), tmp_path / "edition"
    secrets = [secret for secret in secrets_of(course) if secret.kind == "exam question"]

    def release(*options):
        return main(["release", str(edition), "--course", str(course), *options])

    assert release("--practice", "4/neglected_arm") == release() == 0
    files = files_in(edition)
    [found] = leaks(secrets, {name: x for name, x in files.items() if not name.endswith(".py")})
    assert found.startswith(SHEET) and "would never grow" in found and len(secrets) > 1
    assert f"({SHEET})" in files["README.md"].decode()
    assert f'href="practice/{QUESTION}.html"' in files[f"docs/{LESSON}.html"].decode()

    source = course / "solutions" / LESSON / "questions.py"
    source.write_text(source.read_text("utf-8").replace("def neglected_arm", "def other"), "utf-8")
    assert release() == 2 and "no longer a question" in capsys.readouterr().err
    assert release("--withdraw", "4", "--lesson", "4") == 0
    assert not [name for name in files_in(edition) if "practice" in name]


def test_a_practice_sheet_has_its_own_question_with_keys_and_no_other():
    lessons = {LESSON: Lesson(ROOT / "solutions" / LESSON)}
    [(name, sheet)] = _practice_pages(lessons, [QUESTION], "Bandits").items()
    assert name == SHEET and sheet.count("<h2>") == sheet.count("A neglected arm") == 6
    questions, keys = sheet.split("Key and mark scheme")
    assert "would never grow" not in questions and keys.count("would never grow") == 3


def test_what_may_be_released_as_practice(tmp_path):
    def practice(*words):
        request = Request(practice=words)
        earlier = Selection([LESSON], is_whole=False)
        return select(earlier, request, checkout_lessons(ROOT), read_rules(tmp_path)).practice

    assert practice() == [] and practice(QUESTION) == [QUESTION]
    assert QUESTION in practice("4") and len(practice("ucb1")) >= 5
    for word, words in {
        "4/neglected": "There are: trace",
        "4/": "no question",
        "3": "itself",
    }.items():
        with pytest.raises(Refusal, match=words):
            practice(word)
    (tmp_path / "course.toml").write_text(f"[lessons.{LESSON}]\ndue = 2099-04-27T23:59:00+02:00")
    (tmp_path / "solutions").symlink_to(ROOT / "solutions")
    with pytest.raises(Refusal, match="2099-04-27"):
        practice(QUESTION)

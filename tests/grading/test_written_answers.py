"""A written answer reaches the marker, wherever and however the student has put it."""

import base64
import io
import os

import pytest
from PIL import Image

from grading.judging import images
from tests.grading.tiny_course import DOUBLE, LESSON, WHY, cell, insert, pasted, photo

STUB = "YOUR ANSWER HERE"
WORDS = "Twice a positive number is always larger"


def answer(room, notebook):
    room.hand_in("ada", notebook)
    room.grade()
    return room.result().written[0]


def picture(text):
    return Image.open(io.BytesIO(base64.b64decode(text)))


def appended(id, more):
    return lambda nb: cell(nb, id).update(source="".join(cell(nb, id)["source"]) + more)


PLACES = {
    "comments below it": lambda nb: insert(nb, "why", f"# {WORDS}\n# than the number."),
    "comments above it": lambda nb: insert(nb, "question", f"#{WORDS}"),
    "comments at the end": lambda nb: insert(nb, "ending", f"# {WORDS}"),
    "comments among code": lambda nb: insert(nb, "setup", f"double(3)  # {WORDS}"),
    "comments in an answer": appended("double", f"\n# {WORDS}"),
    "comments in a demonstration": appended("demonstration", f"\n# {WORDS}"),
    "a string": lambda nb: insert(nb, "ending", f'"""\n{WORDS}\n"""'),
    "printed": lambda nb: insert(nb, "why", f"print('{WORDS}')"),
    "in a variable": lambda nb: insert(nb, "ending", f"answer = '{WORDS}'"),
    "in a function": lambda nb: insert(nb, "ending", f"def answer():\n    return '{WORDS}'"),
    "pointed to": lambda nb: cell(insert(nb, "title", WORDS, "raw"), "why").update(source="Above."),
    "prose in a code cell": lambda nb: insert(nb, "title", f"{WORDS}, isn't it?"),
    "its cell made code": lambda nb: cell(nb, "why").update(cell_type="code", source=f"# {WORDS}"),
    "after the question": appended("question", f"\n\n{WORDS}"),
    "before the question": lambda nb: cell(nb, "question").update(source=f"{WORDS}\nWhy is the"),
    "in the lesson's last cell": appended("ending", f"\n{WORDS}"),
    "in the wrong place": lambda nb: insert(nb, "ending", WORDS, "markdown"),
    "far from a scratch cell": lambda nb: insert(insert(nb, "why", "# try"), "title", WORDS, "raw"),
}


@pytest.mark.parametrize("stripped", [False, True])
def test_text_anywhere_is_shown_and_not_scored_unseen(room, stripped):
    for place, write in PLACES.items():
        write(notebook := room.solved(why=STUB))
        for each in notebook["cells"] if stripped else []:
            each.update(id=None, metadata={})
        room.hand_in(place, notebook)
    room.grade()
    found = {place: room.result(place).written[0] for place in PLACES}
    assert [place for place, w in found.items() if WORDS not in w.answer or w.score == 0] == []


def test_a_calculation_below_an_empty_answer_is_shown(room):
    assert "2 * 3 > 3" in answer(room, insert(room.solved(why=STUB), "why", "2 * 3 > 3")).answer


def test_code_with_short_comments_is_no_written_answer(room):
    notebook = room.solved(f"{DOUBLE}  # twice the array", why=STUB)
    insert(notebook, "halve", "print('half:', halve(4))  # try it")
    assert (answer(room, notebook).score, room.row()["status"]) == (0, "graded")


def test_an_answer_beside_its_cell_needs_no_other_text(room):
    notebook = room.solved(why=STUB)
    insert(notebook, "why", WORDS, "markdown")
    insert(notebook, "why", "It's bigger, you see.", "code")
    insert(notebook, "ending", "A note to myself.", "markdown")
    assert answer(room, notebook).answer == f"It's bigger, you see.\n\n{WORDS}"


def test_scratch_code_stays_out_of_an_answer(room):
    assert answer(room, insert(room.solved(), "why", "double(3)")).answer == WHY


def test_words_without_spaces_count(room):
    notebook = insert(room.solved(why=STUB), "ending", "double(3)  # 正数的两倍总是更大")
    assert "正数" in answer(room, notebook).answer


@pytest.mark.parametrize("name", ["my answers.pdf", "written.ipynb"])
def test_a_document_beside_an_empty_answer_is_left_to_a_person(room, name):
    room.hand_in("ada", {"cells": []}, name)
    written = answer(room, room.solved(why=STUB))
    assert name in written.answer and written.score is None


def test_a_picture_is_found_however_it_was_put_in(room):
    inline = base64.b64encode(photo() + os.urandom(5_000_000)).decode()  # Over the limit for text.
    notebooks = {
        "pasted": pasted(room.solved(), photo()),
        "elsewhere": pasted(room.solved(why=STUB), photo(), into="ending"),
        "colab": room.solved(why=f"![a.png](data:image/png;base64,{inline})"),
        "linked": room.solved(why="See ![this](scans/page%201.jpg)"),
        "displayed": insert(room.solved(why=STUB), "why", "Image('scans/page 1.jpg')"),
    }
    notebooks["saved"] = insert(room.solved(why=STUB), "ending", "Image('C:/scan.png')")
    output = {"data": {"text/plain": "<Image>", "image/png": base64.b64encode(photo()).decode()}}
    notebooks["saved"]["cells"][-1]["outputs"] = [output]
    for student, notebook in notebooks.items():
        room.hand_in(student, notebook)
        room.hand_in(student, photo(kind="JPEG"), "scans/page 1.jpg")
    room.grade()
    for student in notebooks:
        written = room.result(student).written[0]
        assert [picture(x).size for x in written.images] == [(300, 200)], student
        assert written.score is None and len(written.answer) < 200


def test_a_picture_is_drawn_anew_small_upright_and_on_white():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "<script>"  # Its orientation and its description.
    redrawn = images.redrawn(photo((4000, 3000), "JPEG", exif=exif) + b"<script>")
    assert picture(redrawn).size == (1200, 1600) and b"<script>" not in base64.b64decode(redrawn)
    clear = images.redrawn(photo(mode="RGBA", colour=(0, 0, 0, 0)))
    assert picture(clear).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    "data",
    [b'<svg onload="alert(1)"/>', photo()[:60], photo((8000, 8000), mode="1", colour=0), b""],
    ids=["svg", "cut short", "huge", "empty"],
)
def test_what_cannot_be_redrawn_is_named_and_left_to_a_person(room, data):
    written = answer(room, pasted(room.solved(), data, mime="image/svg+xml"))
    assert "cannot be shown" in written.answer and not written.images and written.score is None
    assert "<svg" not in (room.out / "feedback" / "ada" / LESSON / f"{LESSON}.html").read_text()


def test_a_mark_is_flagged_when_the_picture_changes_and_only_then(room):
    answer(room, pasted(room.solved(), photo()))
    room.mark("ada", "why", 2)
    answer(room, pasted(room.solved(halve="halve = None"), photo()))
    assert room.row()["status"] == "graded"
    answer(room, pasted(room.solved(), photo(colour="red")))
    assert "why: changed since it was marked" in room.row()["notes"]


def test_the_prose_of_an_earlier_revision_is_not_taken_for_an_answer(room):
    room.hand_in("ada", room.solved(why=""))
    room.edit_master(lambda notebook: cell(notebook, "ending").update(source="The end."))
    room.grade()
    assert (room.row()["manual_score"], room.row()["status"]) == ("0", "graded")

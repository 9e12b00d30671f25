"""Questions and items as the page gets them. None of these names a student."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from markupsafe import Markup

from bandit_utils.notebook.cells import read_cells
from grading.course import Lesson
from grading.marking.items import LEFT, Item
from grading.marking.scheme import read_scheme
from grading.marking.similar import twins
from grading.records.answer_sheet import Answer, Written
from grading.records.facts import digest
from grading.reports.pages.text import as_typed, bare_question, code, prose

View = dict[str, Any]

_MOST_TWINS = 3


def by_question(items: Iterable[Item]) -> dict[str, list[Item]]:
    """In the order of marking: lesson by lesson, and the written questions before the code."""
    groups = defaultdict(list)
    for item in sorted(items, key=lambda x: (x.of.lesson, isinstance(x.part, Answer))):
        groups[item.question].append(item)
    return {id: sorted(own, key=lambda item: item.label) for id, own in groups.items()}


def overview(groups: Mapping[str, Sequence[Item]]) -> list[View]:
    return [
        {
            "id": id,
            "lesson": items[0].of.lesson,
            "part": items[0].part.id,
            "isWritten": isinstance(items[0].part, Written),
            "left": sum(item.state in LEFT for item in items),
        }
        for id, items in groups.items()
    ]


def question_view(items: Sequence[Item], lessons: Mapping[str, Lesson]) -> View:
    """What all answers to a question share, and a line for each of the `items`."""
    written = [item.part for item in items if isinstance(item.part, Written)]
    alike = twins(written) if written else [[] for _ in items]
    lines = [
        _line(item) | {"twins": [items[i].id for i in near[:_MOST_TWINS]], "nTwins": len(near)}
        for item, near in zip(items, alike, strict=True)
    ]
    view = {"prompt": "", "preamble": "", "points": [], "maximum": 0, "items": lines}
    if not written:
        return view
    view["prompt"] = prose(bare_question(written[0].question))
    lesson = lessons.get(items[0].of.lesson)
    # The notebook as written has the points that the mark scheme was written for.
    for cell in read_cells(lesson.path) if lesson else ():
        if cell.grade_id == written[0].id and cell.points:
            scheme = read_scheme(cell.source, cell.points)
            points = [{"text": x, "html": prose(x), "worth": worth} for x, worth in scheme.points]
            view |= {"preamble": prose(scheme.preamble), "points": points, "maximum": cell.points}
    return view


def item_view(item: Item) -> View:
    part, marking = item.part, item.marking
    verdicts = part.verdicts if isinstance(part, Answer) else {}
    cells = [
        {
            "id": cell,
            "maximum": item.sheet.points[cell],
            "tested": score,
            "extraCredit": marking.extra_credit.get(cell, 0),
            "message": verdicts[cell].summary if verdicts else "",
            "doubt": verdicts[cell].doubt if verdicts else "",
        }
        for cell, score in item.tested.items()
    ]
    return _line(item) | {
        "question": item.question,
        "work": item.work,
        "version": item.version,
        "cells": cells,
        "notes": item.sheet.notes,
        "html": _shown(part, part.work),
        "isCommentStale": marking.is_comment_stale,
        "typed": as_typed(part.text) if isinstance(part, Written) else "",
        "earlier": _shown(part, earlier) if (earlier := item.earlier) else "",
        "rivals": [
            {
                "source": fact.source or "this page",
                "mark": asdict(mark),
                "isForEarlier": fact.seen != digest(part.work),
            }
            for fact, mark in marking.rivals
        ],
    }


def _line(item: Item) -> View:
    mark = asdict(item.marking.mark)
    return {"id": item.id, "label": item.label, "state": item.state, "mark": mark}


def _shown(part: Answer | Written, work: Sequence[str]) -> Markup:
    text, *images = work
    if isinstance(part, Answer):
        return code(text or "# No answer was found.")
    picture = Markup('<p><img alt="A picture in the answer" src="data:image/jpeg;base64,{}"></p>')
    return prose(text or "*No answer was found.*") + Markup().join(map(picture.format, images))

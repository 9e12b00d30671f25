"""Shares out what is left to mark among files that need only a browser."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bandit_utils.guards.files import write_atomically
from grading.errors import Refusal
from grading.grades.term import Term
from grading.marking.items import LEFT, Item, items_in
from grading.marking.page import marking_page
from grading.marking.views import View, by_question, item_view, overview, question_view
from grading.progress import Progress
from grading.records.facts import digest
from grading.term import TermFolder


def write_packs(
    folder: TermFolder, term: Term, count: int, only: Sequence[str] = ()
) -> dict[Path, int]:
    """Each pack with its number of answers. They are cut so that few TAs share a question."""
    groups = by_question(x for x in items_in(term) if not only or x.of.lesson in only)
    left = [item for items in groups.values() for item in items if item.state in LEFT]
    if len(left) < count:
        raise Refusal(f"Answers left to mark: {len(left)}. That is too few for --packs {count}.")
    ids = Progress(by_question(left), "Preparing the questions", unit="question")
    questions = {id: question_view(groups[id], folder.lessons) for id in ids}
    everything = {item.id: item for items in groups.values() for item in items}
    place, written = folder.workspace.out / "packs", {}
    for number in range(count):
        share = left[number * len(left) // count : (number + 1) * len(left) // count]
        # A browser keeps a pack's marks under this name, so the same pack must get the same.
        tag = digest(
            [(item.id, item.version, len(item.of.marks_for(item.part.id))) for item in share]
        )[:8]
        name = f"pack-{number + 1}-of-{count}-{tag}"
        contents = _contents(share, questions, everything)
        write_atomically(place / f"{name}.html", marking_page(name, contents))
        written[place / f"{name}.html"] = len(share)
    for old in set(place.glob("pack-*.html")) - written.keys():
        (place / "earlier").mkdir(exist_ok=True)
        old.replace(place / "earlier" / old.name)
    return written


def _contents(
    share: Sequence[Item], questions: Mapping[str, View], everything: Mapping[str, Item]
) -> View:
    groups, ids = by_question(share), {item.id for item in share}
    own = {
        id: questions[id] | {"items": [x for x in questions[id]["items"] if x["id"] in ids]}
        for id in groups
    }
    ids |= {twin for question in own.values() for x in question["items"] for twin in x["twins"]}
    steps = Progress(sorted(ids), "Writing a pack", unit="answer")
    items = {id: item_view(everything[id]) for id in steps}
    return {"overview": overview(groups), "questions": own, "items": items}

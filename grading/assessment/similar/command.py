"""`bandit-grade similar`: lists the hand-ins that share something improbable."""

import argparse
from itertools import chain

from bandit_utils.guards.files import write_atomically
from grading.assessment.similar.answers import MOST_CHARACTERS, parts_of
from grading.assessment.similar.evidence import find_matches
from grading.assessment.similar.report import Pair, csv_rows, page
from grading.course import lessons_called
from grading.errors import Refusal
from grading.progress import Progress
from grading.reports.summary import print_list
from grading.reports.tables import write_csv
from grading.term import term_in
from grading.workspace import Workspace


def similar(args: argparse.Namespace) -> None:
    with term_in(workspace := Workspace(args.out)) as folder:
        named = [lessons_called([word], folder.lessons) for word in args.lesson]
        term = folder.read_for_marking()
        everything = Progress(term.works, "Reading the hand-ins", unit="hand-in")
        graded = {x.lesson for x in everything if x.counting.sheet} & folder.lessons.keys()
        # "projects" names several lessons, and some of those may have no hand-in.
        lacking = [x for lessons in named if graded.isdisjoint(lessons) for x in lessons]
        if lacking or not graded:
            which = ", ".join(lacking) or "any lesson"
            raise Refusal(f"No hand-in for {which} has been graded. Use `bandit-grade run` first.")
        pairs, compared, long = [], {}, []
        for lesson in sorted(graded.intersection(chain(*named)) or graded):
            works = [x for x in term.works if x.lesson == lesson and x.counting.sheet]
            sheets = [sheet for x in works if (sheet := x.counting.sheet)]
            parts = parts_of(folder.lessons[lesson], sheets)
            matches = find_matches(parts)
            pairs += [Pair.of(term, works, parts, match) for match in matches]
            compared[lesson], ours = len(works), sum(x.second is None for x in matches)
            print(
                f"{lesson}: hand-ins compared: {len(works)}, pairs listed: {len(matches) - ours}, "
                f"like the solutions: {ours}"
            )
            long += [
                f"{' + '.join(work.team)}, {lesson}, {part.id}"
                for work, sheet in zip(works, sheets, strict=True)
                for part in sheet.parts
                if len(part.text) > MOST_CHARACTERS
            ]
        write_csv(workspace.out / "similar.csv", csv_rows(pairs))
        write_atomically(workspace.out / "similar.html", page(pairs, compared))
    print_list(f"Answers of which only {MOST_CHARACTERS:,} characters were compared", long)
    print(f"A match is no proof of copying. Read each one in {workspace.out / 'similar.html'}")
    print(f"The list is in {workspace.out / 'similar.csv'}")

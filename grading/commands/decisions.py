"""`bandit-grade accept`, `identify` and `group`. Each adds a TA's decision to the facts."""

import argparse
from collections.abc import Callable, Mapping

from grading.course import Lesson, lessons_called
from grading.errors import Refusal
from grading.grades.people import free_id
from grading.grades.term import Term
from grading.grades.work import Work
from grading.nbgrader_bridge.gradebook import keep_in_step
from grading.outputs import write_outputs
from grading.records.facts import Accepted, Fact, Grouped, Identified, Upload
from grading.records.names import plain_id, printable
from grading.reports import summary
from grading.term import term_in
from grading.workspace import Workspace

Outcome = tuple[list[Fact], str]
Decision = Callable[[Term, Mapping[str, Lesson], argparse.Namespace], Outcome]


def _command(decide: Decision) -> Callable[[argparse.Namespace], None]:
    """Makes a subcommand of a function that returns the new facts and a message for the TA."""

    def handle(args: argparse.Namespace) -> None:
        with term_in(workspace := Workspace(args.out)) as folder:
            facts, message = decide(term := keep_in_step(folder), folder.lessons, args)
            folder.store.add(*facts)
            print(printable(message))
            summary.print_questions(workspace, write_outputs(folder, in_step=term))
        print(f"Grades are in {workspace.out / 'grades.csv'}.")

    return handle


@_command
def accept(term: Term, lessons: Mapping[str, Lesson], args: argparse.Namespace) -> Outcome:
    students = [term.people.find(args.student)] if args.student else list(term.people.everyone)
    names = lessons_called([args.lesson], lessons) if args.lesson else ["", *term.plans]
    works = {(x.team, x.lesson): x for s in students for y in names if (x := term.work(s, y))}
    facts: list[Fact]
    if args.keep:
        facts = [*filter(None, (_kept(term, work, bool(args.student)) for work in works.values()))]
        return facts, f"Kept as they are: {len(facts)}."
    if args.upload is not None:
        chosen = [(work, work.uploads.get(args.upload)) for work in works.values()]
    else:
        chosen = [(work, _asked_about(work)) for work in works.values()]
        # What only came along with another lesson is accepted if nothing else is waiting.
        if not any(upload for _, upload in chosen):
            chosen = [(work, work.held[-1].upload) for work in works.values() if work.held]
    facts = [
        Accepted(term.people.key_of(x.team[0]), x.lesson, x.today(upload).version, [*x.uploads])
        for x, upload in chosen
        if upload and upload.content
    ]
    if args.upload is not None and not facts:
        raise Refusal(f"uploads.csv has no such readable upload {args.upload}.")
    return facts, f"Accepted: {len(facts)}." if facts else "Nothing of that kind is held."


def _asked_about(work: Work) -> Upload | None:
    held = [each.upload for each in work.held if not each.is_aside]
    return held[-1] if held else work.counting.upload if work.choice.unreadable else None


def _kept(term: Term, work: Work, is_named: bool) -> Accepted | None:
    """Work that we lack counts as missing only for a student whom the TA has named."""
    commands = (x.command for s in work.team for x in term.result(s, work.lesson).reasons)
    is_open = any(words[0] == "accept" for words in commands)
    if not (work.held or (is_open and (is_named or work.counting.upload))):
        return None
    key, version = term.people.key_of(work.team[0]), work.counting.version
    return Accepted(key, work.lesson, version, [*work.uploads], True, work.latest.version)


@_command
def identify(term: Term, _: Mapping[str, Lesson], args: argparse.Namespace) -> Outcome:
    everyone, who, student = term.people.everyone, *map(term.people.find, (args.who, args.same_as))
    keys = [alias.key for x in dict.fromkeys([student, who]) for alias in everyone[x].aliases]
    if args.who != args.same_as:
        undo = f"To undo that: bandit-grade identify {args.who} {args.who}"
        message = f"All the work of {who} now stands under {student}. {undo}"
        return [Identified(student, keys)], message
    parted = [x.key for x in everyone[who].aliases if who != plain_id(x.id) == plain_id(args.who)]
    facts: list[Fact] = [Identified(who, [key for key in keys if key not in parted])]
    facts += [Identified(free_id(args.who, set(everyone)), parted)] if parted else []
    return facts, f"{args.who} is nobody else."


@_command
def group(term: Term, lessons: Mapping[str, Lesson], args: argparse.Namespace) -> Outcome:
    members = sorted(set(map(term.people.find, [args.first, *args.members])))
    keys = [term.people.key_of(member) for member in members]
    message = (
        f"{', '.join(members)} are now a group. Call it group-{members[0]} in adjustments.csv."
    )
    if len(members) == 1:
        message = f"{members[0]} works alone."
    return [Grouped(keys, x) for x in lessons_called(args.lesson, lessons) or [""]], message

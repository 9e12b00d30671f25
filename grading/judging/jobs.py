"""Judges many submissions side by side. Each job is a process with a judge and a fork server."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

from grading.course import Lesson
from grading.errors import Refusal
from grading.gradebook.answer_sheet import AnswerSheet
from grading.intake import read_notebook
from grading.intake.hand_in import HandIn
from grading.judging.judge import Judge
from grading.worker.fork_client import ForkServer
from grading.workspace import Workspace


@dataclass(frozen=True)
class Task:
    """`key` stands for the submission's text and the tests that it is to meet."""

    student: str
    judge: Judge
    key: str


def judged(tasks: Sequence[Task], jobs: int) -> Generator[tuple[Task, AnswerSheet], None, None]:
    """Each task with its marked sheet, in the order in which they finish."""
    jobs = min(jobs, len(tasks))
    if jobs <= 1:
        yield from ((task, _mark(task.judge, task.student)) for task in tasks)
        return
    ForkServer.close_shared()  # Each job has its own, and this one would only take up memory.
    # Forking saves seconds of imports, but on a Mac it is unsafe. Workers start afresh either way.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    watched, lifeline = context.Pipe(duplex=False)
    # The lifeline closes first, so an interrupted run need not wait for its jobs.
    with watched, ProcessPoolExecutor(jobs, context, _begin, (watched, lifeline)) as pool, lifeline:
        try:
            futures = {pool.submit(_mark_in_job, *_parcel(task)): task for task in tasks}
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        except BrokenProcessPool:
            raise Refusal("A grading process was killed. Run the same command to go on.") from None
        pool.shutdown()


def _mark(judge: Judge, student: str) -> AnswerSheet:
    path = judge.workspace.submitted(student, judge.lesson.name)
    return judge.mark(HandIn.of(read_notebook(path.read_bytes())))


def _parcel(task: Task) -> tuple[str, Path, Workspace, bool]:
    """A judge is too heavy to send with every task, so each job makes its own, once."""
    return task.student, task.judge.lesson.folder, task.judge.workspace, task.judge.confined


def _mark_in_job(student: str, folder: Path, workspace: Workspace, confined: bool) -> AnswerSheet:
    return _mark(_judge(folder, workspace, confined), student)


@cache
def _judge(folder: Path, workspace: Workspace, confined: bool) -> Judge:
    return Judge(Lesson(folder), workspace, confined)


def _begin(watched: Connection, lifeline: Connection) -> None:
    """A job ends when the main process lets go of the lifeline, however that comes about."""

    def watch() -> None:
        watched.poll(None)
        os._exit(1)

    lifeline.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()

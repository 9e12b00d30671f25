"""Judges many submissions side by side. Each job is a process with a judge and a fork server."""

import gc
import json
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Generic, TypeVar

from grading.course import Lesson
from grading.errors import Refusal
from grading.intake.hand_in import HandIn
from grading.judging.judge import Judge
from grading.progress import Progress
from grading.worker.fork_client import ForkServer
from grading.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Task(Generic[T]):
    """A stored notebook, and what a judge is to do with it. `act` must be fit for pickling."""

    content: str
    judge: Judge
    act: Callable[[Judge, HandIn], T]


def judged(
    tasks: Sequence[Task[T]], jobs: int, title: str
) -> Generator[tuple[Task[T], T], None, None]:
    """Each task with its result, in the order in which they finish. It shows its progress."""
    with closing(_finished(tasks, jobs)) as finished:
        yield from Progress(finished, title, total=len(tasks), unit="notebook")


def _finished(tasks: Sequence[Task[T]], jobs: int) -> Generator[tuple[Task[T], T], None, None]:
    jobs = min(jobs, len(tasks))
    if jobs <= 1:
        yield from ((task, _do(task)) for task in tasks)
        return
    confined = tasks[0].judge.confined
    # Forking saves seconds of imports, but on a Mac it is unsafe. Workers start afresh either way.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    watched, lifeline = context.Pipe(duplex=False)
    twins = [ForkServer.shared(confined).twin() for _ in range(jobs)]
    ForkServer.shared(confined).close()  # Each job takes a twin, and this one would only idle.
    start = (watched, lifeline, twins, context.Value("i"), confined)
    with ExitStack() as stack:
        for connection in (watched, *twins):
            stack.enter_context(connection)
        pool = stack.enter_context(ProcessPoolExecutor(jobs, context, _begin, start))
        stack.enter_context(lifeline)  # It closes first, so that Ctrl-C need not wait for the jobs.
        try:
            futures = {pool.submit(_do_in_job, *_parcel(task)): task for task in tasks}
            for future in as_completed(futures):
                yield futures.pop(future), future.result()
        except BrokenProcessPool:
            raise Refusal("A grading process was killed. Run the same command to go on.") from None
        pool.shutdown()


def _do(task: Task[T]) -> T:
    # The last task's workers hold megabytes, in too few objects to start a collection.
    gc.collect(generation=1)
    notebook = json.loads(task.judge.workspace.upload(task.content).read_bytes())
    return task.act(task.judge, HandIn.of(notebook))


def _parcel(task: Task) -> tuple[Any, ...]:
    """A judge is too heavy to send with every task, so each job makes its own, once."""
    judge = task.judge
    return task.content, task.act, judge.lesson.folder, judge.workspace, judge.confined


def _do_in_job(content: str, act: Callable[[Judge, HandIn], T], *judge: Any) -> T:
    return _do(Task(content, _judge(*judge), act))


@cache
def _judge(folder: Path, workspace: Workspace, confined: bool) -> Judge:
    return Judge(Lesson(folder), workspace, confined)


def _begin(
    watched: Connection, lifeline: Connection, twins: list[Connection], begun: Any, confined: bool
) -> None:
    """A job ends when the main process lets go of the lifeline, however that comes about."""

    def watch() -> None:
        watched.poll(None)
        os._exit(1)

    with begun.get_lock():
        ForkServer.share(twins.pop(begun.value), confined)
        begun.value += 1
    for connection in (lifeline, *twins):
        connection.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()

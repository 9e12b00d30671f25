"""A snippet of code in a confined worker."""

import textwrap
from contextlib import contextmanager

from grading.worker.fork_client import ForkServer
from grading.worker.proxy import Worker


@contextmanager
def answer(*cells, name="f", cpu_budget=10, confined=True):
    """The stand-in for the `f` that the cells define."""
    with Worker(ForkServer.shared(confined), {}) as worker:
        for source in cells:
            assert worker.run(textwrap.dedent(source), 10, print).detail == ""
        found = worker.value(name)
        with worker.testing(cpu_budget):
            yield found

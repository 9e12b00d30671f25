"""The judge's end of a worker's socket, with the watchdog."""

import select
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from grading.worker import limits
from grading.worker.wire import HEADER

_FIRST_NAP, _LONGEST_NAP = 0.002, 0.1
_CHUNK = 2**16
_READING_SECONDS = 0.02
_SECONDS_BETWEEN = 30.0  # For all that is neither a cell nor a test.


class TooSlow(Exception):
    """The worker has used up its CPU time."""


class TooIdle(Exception):
    """The worker has been idle for too long while the judge waited for it."""


@dataclass
class Meter:
    """The time that one cell or test may take, and what it has taken."""

    allowed: float
    cpu: float = 0.0
    idle: float = 0.0


class Connection:
    """Raises EOFError once the worker is dead.

    Time is measured from outside, where the student's code cannot stop the clock.
    """

    def __init__(self, connection: socket.socket, pid: int) -> None:
        connection.setblocking(False)
        self._socket = connection
        self._process = psutil.Process(pid)
        self._buffer = bytearray()
        self._outbox = bytearray()
        self._meter = Meter(_SECONDS_BETWEEN)
        self._cpu, self._next_reading = 0.0, 0.0
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(connection, select.POLLIN)
        self._writable.register(connection, select.POLLOUT)

    def close(self) -> None:
        self._socket.close()

    @contextmanager
    def metered(self, seconds: float) -> Iterator[Meter]:
        """The block may take `seconds` of CPU time, none of which counts for a block around it."""
        self._read_clock()
        outer, self._meter = self._meter, Meter(seconds)
        try:
            yield self._meter
            self._read_clock()
        finally:
            self._meter = outer

    @property
    def memory(self) -> int:
        """The worker's address space in bytes, and 0 once it is gone."""
        try:
            return self._process.memory_info().vms
        except psutil.NoSuchProcess:
            return 0

    def send(self, data: bytes, now: bool = True) -> None:
        """What is not needed `now` may wait, and go with the next message."""
        self._outbox += data
        if not now and len(self._outbox) < _CHUNK:
            return
        rest, self._outbox = memoryview(self._outbox), bytearray()
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
            except BlockingIOError:
                self._wait(self._writable)
            except ConnectionError:
                self._await_death()

    def receive(self) -> bytearray:
        """The next message. One that is over the limit is left unread, and comes back empty."""
        self._fill(HEADER.size)
        end = HEADER.size + HEADER.unpack_from(self._buffer)[0]
        if end > limits.REPLY_BYTES:
            return bytearray()
        self._fill(end)
        body = self._buffer[HEADER.size : end]
        del self._buffer[:end]
        return body

    def _fill(self, size: int) -> None:
        while len(self._buffer) < size:
            self._wait(self._readable)
            try:
                chunk = self._socket.recv(_CHUNK)
            except ConnectionError:
                chunk = b""
            if not chunk:
                self._await_death()
            self._buffer += chunk

    def _wait(self, ready: select.poll) -> None:
        nap = _FIRST_NAP
        self._limit_cpu()
        while not ready.poll(1000 * nap):
            self._limit_cpu()
            # In this order: a worker that has just replied is asleep too, but owes nothing.
            if self._asleep() and not ready.poll(0):
                self._count_idle(nap)
            nap = min(2 * nap, _LONGEST_NAP)

    def _await_death(self) -> None:
        """A closed socket is not yet an end, and only the worker's own end tells its cause."""
        while self._process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_FIRST_NAP)
            self._limit_cpu()
            if self._asleep():
                self._count_idle(_FIRST_NAP)
        raise EOFError

    def _asleep(self) -> bool:
        """Waiting for a core or for the disk is not idleness, so load counts for nothing."""
        busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)
        if self._process.status() in busy:
            return False
        try:
            return all(psutil.Process(t.id).status() not in busy for t in self._process.threads())
        except psutil.Error:  # A thread has just ended, or this system does not tell.
            return True

    def _count_idle(self, seconds: float) -> None:
        self._meter.idle += seconds
        if self._meter.idle > limits.IDLE_SECONDS:
            raise TooIdle

    def _limit_cpu(self) -> None:
        if time.monotonic() > self._next_reading:
            self._read_clock()
            if self._meter.cpu > self._meter.allowed:
                raise TooSlow

    def _read_clock(self) -> None:
        with suppress(psutil.NoSuchProcess):  # Its end is told by the socket.
            before, self._cpu = self._cpu, sum(self._process.cpu_times()[:2])
            self._meter.cpu += self._cpu - before
        self._next_reading = time.monotonic() + _READING_SECONDS

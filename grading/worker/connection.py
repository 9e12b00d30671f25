"""The judge's end of a worker's socket, with the watchdog."""

import select
import socket
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
import psutil

from grading.worker import limits
from grading.worker.wire import HEADER

_FIRST_NAP, _LONGEST_NAP = 0.002, 0.1
_READING_SECONDS = 0.02
_CHUNK = 2**16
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
        # Python's own timeout would cost one more system call for each message.
        timeout = struct.pack("ll", 0, round(_FIRST_NAP * 1e6))
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            connection.setsockopt(socket.SOL_SOCKET, option, timeout)
        self._socket = connection
        self._process = psutil.Process(pid)
        self._inbox = np.empty(limits.REPLY_BYTES, np.uint8).data  # Unused pages cost nothing.
        self.outbox = b""
        self._meter = Meter(_SECONDS_BETWEEN)
        self._cpu, self._next_reading = 0.0, 0.0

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

    def post(self, data: bytes) -> None:
        """Send a message that needs no reply. It may wait, and go with the next message."""
        self.outbox += data
        if len(self.outbox) >= _CHUNK:
            self._send(b"")

    def exchange(self, data: bytes) -> bytearray:
        """Send a message and return the reply. It is empty if that is too long, or not alone."""
        self._send(data)
        inbox, received, end = self._inbox, 0, HEADER.size
        while received < end <= limits.REPLY_BYTES:
            self._limit_cpu()
            try:
                received += self._socket.recv_into(inbox[received:]) or self._await_death()
            except BlockingIOError:
                self._wait(select.POLLIN)
            except ConnectionError:
                self._await_death()
            if received >= HEADER.size:
                end = HEADER.size + HEADER.unpack_from(inbox)[0]
        return bytearray(inbox[HEADER.size : end] if received == end else b"")

    def _send(self, data: bytes) -> None:
        rest, self.outbox = memoryview(self.outbox + data), b""
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
            except BlockingIOError:
                self._wait(select.POLLOUT)
            except ConnectionError:
                self._await_death()

    def _wait(self, event: int) -> None:
        """Go on waiting for the socket, which has already timed out after the first nap."""
        nap, ready = _FIRST_NAP, select.poll()
        ready.register(self._socket, event)
        while True:
            self._limit_cpu()
            # In this order: a worker that has just replied is asleep too, but owes nothing.
            if self._asleep() and not ready.poll(0):
                self._count_idle(nap)
            nap = min(2 * nap, _LONGEST_NAP)
            if ready.poll(1000 * nap):
                return

    def _await_death(self) -> NoReturn:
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

"""When a student's work was due, and when it came. "Unknown" never stands for "on time"."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from grading.course.rules import LateRule
from grading.grades.work import Work
from grading.records.adjustments import Adjustment
from grading.records.facts import Entry, Export

Listing = tuple[Export, Entry]


@dataclass(frozen=True)
class Timing:
    """The dates of one student's work on one lesson.

    Attributes:
        listings: their rows in the LMS's exports for this lesson, the latest last.
        lesson_due: the date in course.toml.
    """

    work: Work
    listings: Sequence[Listing]
    adjustments: Sequence[Adjustment]
    lesson_due: datetime | None

    def zoned(self, moment: datetime) -> datetime:
        """A time without a zone is in that of the lesson's due date, or else in this computer's."""
        if moment.tzinfo:
            return moment
        return moment.replace(tzinfo=x.tzinfo) if (x := self.lesson_due) else moment.astimezone()

    @property
    def granted(self) -> datetime | None:
        return next((self.zoned(x.due) for x in reversed(self.adjustments) if x.due), None)

    @property
    def due(self) -> datetime | None:
        """adjustments.csv comes first, then the LMS's date for this student, then course.toml."""
        row = self.listings[-1][1] if self.listings else Entry(())
        dates = [self.zoned(x) for x in (row.due or self.lesson_due, row.extension) if x]
        return self.granted or max(dates, default=None)

    @property
    def handed_in(self) -> datetime | None:
        if not (upload := self.work.counting.upload):
            return None
        # A TA's time for an earlier late upload is not the time of a later one.
        earlier = [x.taken for u, x in self.work.arrivals if u.is_late and u.seq < upload.seq]
        since = max((x for x in earlier if x < self._arrived and upload.is_late), default=None)
        stated = (self.zoned(x.handed_in) for x in reversed(self.adjustments) if x.handed_in)
        times = [*(x for x in stated if not since or x > since), upload.time, self._listed_time]
        return next((self.zoned(x) for x in times if x), None)

    def applied(self, rule: LateRule, maximum: float) -> Iterator[tuple[str, float | None]]:
        """Each adjustment and the late penalty, in words for the student and in points."""
        for each in self.adjustments:
            reason = f": {each.reason}" if each.reason else ""
            if each.due:
                yield f"Extension to {each.due:%Y-%m-%d %H:%M}{reason}", 0
            if each.excused:
                yield f"Excused{reason}", 0
            if each.points:
                yield each.reason, each.points
        if (due := self.due) and due != self.lesson_due and not self.granted:
            yield f"Your own due date is {due:%Y-%m-%d %H:%M}", 0
        if (days := self.days_late(rule)) is None and self.work.kept < self._arrival:
            yield "Whether the work was late", None
        elif days and due and (handed_in := self.handed_in):
            when = f"{handed_in.astimezone(due.tzinfo):%Y-%m-%d %H:%M}"
            words = f"Handed in {when}, {days} {'days' if days > 1 else 'day'} late"
            yield words, -rule.share(days) * maximum

    def days_late(self, rule: LateRule) -> int | None:
        """None if the late rule needs to know, and we cannot tell."""
        upload, due = self.work.counting.upload, self.due
        if not rule.per_day or not upload:
            return 0
        row = self.listings[-1][1] if self.listings else Entry(())
        if row.is_due_unclear and not self.granted:
            return None
        if not due:
            return None if upload.is_late or row.is_late else 0
        if handed_in := self.handed_in:
            return rule.days(due, handed_in)
        is_doubted = (upload.is_late or (row.has_submitted and not row.time)) and not self.granted
        return 0 if upload.is_late is False or (self._arrived <= due and not is_doubted) else None

    @property
    def has_unseen_submission(self) -> bool:
        """Whether the LMS's latest export shows a submission that no download has brought."""
        if not self.listings:
            return False
        row = self.listings[-1][1]
        deliveries = [each for u, each in self.work.arrivals if u.id not in each.along]
        if not deliveries:
            return row.has_submitted
        if not row.time:
            return False
        last_run = max(each.runs[-1].seq for each in deliveries)
        since = [r.time for e, r in self.listings if e.seq > last_run and r.time]
        if len(set(since) - self._times_of_earlier_work) > 1:
            return True
        return self._is_after(row.time, max(each.taken for each in deliveries))

    def _is_after(self, time: datetime, taken: datetime) -> bool:
        # Before a term begins, staff try the course out with dates that are still to come.
        read = self.listings[-1][0].time
        is_trial = self.lesson_due and self.lesson_due > read + timedelta(days=7)
        return self.zoned(time) > taken and not (is_trial and self.zoned(time) > read)

    @property
    def _listed_time(self) -> datetime | None:
        """The last time that fits the upload, in an export from before the next one if possible."""
        later = (
            u.seq for u, x in self.work.arrivals if u.seq > self._arrival and u.id not in x.along
        )
        until, stale = min(later, default=math.inf), self._times_of_earlier_work
        fitting = [
            (export.seq < until, export.seq, row.time)
            for export, row in self.listings
            if export.seq > self._arrival and row.time and row.time not in stale
            if not self._is_after(row.time, self._arrived)
        ]
        return max(fitting)[2] if fitting else None

    @property
    def _arrived(self) -> datetime:
        """When the first download with the upload that counts was taken."""
        return min(x.taken for u, x in self.work.arrivals if u is self.work.counting.upload)

    @property
    def _arrival(self) -> int:
        upload = self.work.counting.upload
        return upload.seq if upload else 0

    @property
    def _times_of_earlier_work(self) -> set[datetime]:
        """The time that an export gave an earlier upload. A stale export would give it again."""
        found = set()
        for upload, delivery in (x for x in self.work.arrivals if x[0].seq < self._arrival):
            times = (row.time for x, row in self.listings if upload.seq < x.seq < self._arrival)
            if (time := next(times, None)) and self.zoned(time) <= delivery.taken:
                found.add(time)
        return found

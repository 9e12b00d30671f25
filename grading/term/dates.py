"""Dates as people and LMSs write them."""

import re
from datetime import datetime, tzinfo

from dateutil import parser

from grading.course.rules import END_OF_DAY
from grading.errors import Refusal


def read_moment(text: str, zone: tzinfo | None = None) -> datetime:
    """A day without a time ends at midnight. Without a `zone`, it is this computer's."""
    if re.match(r"\d{4}", text):
        orders = [False]
    else:
        orders = [True] if re.match(r"\d\d?\.", text) else [True, False]
    # What the text leaves out is taken from the default, so two defaults show whether it does.
    defaults = datetime(2001, 1, 1), datetime(2002, 3, 2)
    try:
        readings = {parser.parse(text, default=d, dayfirst=o) for d in defaults for o in orders}
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) != 1:
        fault = "can be read in several ways" if readings else "is not a date"
        raise Refusal(f"{text!r} {fault}. Write it like 2027-04-27 23:59.")
    [moment] = readings
    if not re.search(r"\d:\d|\d ?[ap]m", text, re.IGNORECASE):
        moment = datetime.combine(moment, END_OF_DAY)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone) if zone else moment.astimezone()

"""When work is due, and what lateness costs."""

__lazy_modules__ = ["dateutil", "zoneinfo"]

import math
import re
from datetime import datetime, time, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from dateutil import parser
from msgspec import Struct

from grader.errors import LearnError

_ZONE = re.compile(r"(?:\s+([A-Za-z_]+/[\w/+-]+|UTC|GMT)|(?:(?<=:\d\d)\s*|\s+)(Z|[+-]\d\d:?\d\d))\s*$")
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2\d{2,4}")
_EXAMPLE = '"2027-01-15 23:59 Europe/Paris" or "2027-01-15T23:59+01:00"'


class Deadline(Struct, frozen=True):
    due: datetime
    zone: str  # as it was given. Times that have none are read in it
    penalty: float = 0  # percent of the points earned, for each day or part of one

    def days_late(self, submitted: datetime, extension: datetime | None) -> int:
        """The whole of the last minute is on time, as it is in an LMS that shows 23:59."""
        due = _in_zone(extension, self.zone) if extension else self.due
        # As UTC, or the subtraction would miss a change of the clocks.
        seconds = (_in_zone(submitted, self.zone).astimezone(timezone.utc) - due).total_seconds()
        seconds -= 59.999 if due.second == 0 else 0
        return math.ceil(seconds / 86400) if seconds > 0 else 0


def deadline_from(due: str | None, penalty: float | None, earlier: Deadline | None) -> Deadline | None:
    """Each option lasts until it is given again."""
    if penalty is not None and not 0 <= penalty <= 100:
        raise LearnError(f"--late-penalty is {penalty:g}. Give the percentage that a day costs, from 0 to 100.")
    penalty = penalty if penalty is not None else earlier.penalty if earlier else 0
    if due is None:
        if penalty and not earlier:
            raise LearnError("--late-penalty needs a deadline. Add --due.")
        return earlier and Deadline(earlier.due, earlier.zone, penalty)
    try:
        moment, zone = read_time(due)
        if not zone:
            raise ValueError("it has no time zone")
    except ValueError as error:
        raise LearnError(f"--due is {due!r}, and {error}. Write it as {_EXAMPLE}.") from error
    return Deadline(moment, zone, penalty)


def read_time(text: str) -> tuple[datetime, str]:
    """The moment, and its zone if it names one. A day alone means its end. Raises ValueError with the reason."""
    named = _ZONE.search(text)
    zone, rest = (named[1] or named[2], text[: named.start()]) if named else ("", text)
    numeric = _NUMERIC_DATE.search(rest)
    if numeric and numeric[2] != "." and numeric[1] != numeric[3] and max(int(numeric[1]), int(numeric[3])) <= 12:
        raise ValueError("its day and its month could be either way round")
    try:
        # Whatever the text leaves out comes from the default, so two defaults show what is missing.
        moment, other = (
            parser.parse(rest, default=default, dayfirst=bool(numeric and numeric[2] == "."), tzinfos=_refuse_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3, 1))
        )
    except (ValueError, ArithmeticError) as error:
        raise ValueError("it is not a date, with a zone such as Europe/Paris or +01:00") from error
    if moment.date() != other.date() or not 1970 < moment.year < 3000:
        raise ValueError("it lacks the day, the month or the year")
    moment = moment if moment == other else datetime.combine(moment.date(), time(23, 59))
    return (_in_zone(moment, zone) if zone else moment), zone


def _refuse_zone(name: str | None, offset: int | None) -> None:
    if name or offset is not None:
        raise ValueError("a zone such as CST has several meanings")


def _in_zone(moment: datetime, zone: str) -> datetime:
    return moment if moment.tzinfo else datetime.combine(moment, moment.time(), _zone(zone))


@cache
def _zone(name: str) -> tzinfo:
    if name in ("Z", "UTC", "GMT"):
        return timezone.utc
    try:
        return datetime.strptime(name, "%z").tzinfo or timezone.utc if name[0] in "+-" else ZoneInfo(name)
    except (ValueError, KeyError, OSError) as error:
        raise ValueError(f"{name} is not a time zone") from error

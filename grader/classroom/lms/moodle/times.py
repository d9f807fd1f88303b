"""When each submission was last changed, from the worksheet. Moodle writes it in the downloader's zone, unnamed."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.classroom.lms.moodle.participants import match_participants
from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.student import Student
from grader.errors import LearnError

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
)
_MONTHS = {name: number for names in _MONTH_NAMES for number, name in enumerate(names.split(), 1)}
_ENGLISH_DAY = re.compile(r"(mon|tues|wednes|thurs|fri|satur|sun)day\b")
_YEAR_FIRST = re.compile(r"(\d{4})-(\d\d)-(\d\d),?")
_TIME = re.compile(
    r"(?P<date>.*)\s(?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>\d\d))?(\s*(?P<half>[ap])\.?\s?m\.?| uhr)?"
)


def with_times(students: Sequence[Student], sheet: Worksheet | None) -> list[Student]:
    """The same students in the same order. A time that could be read in two ways is left out."""
    if sheet is None or sheet.submitted_column is None:
        return list(students)
    try:
        participants = match_participants(sheet, students)
    except LearnError:  # A late batch need not be in the sheet. Whether the class is, is checked elsewhere.
        return list(students)
    times = _times({id: row[sheet.submitted_column] for id, row in sheet.rows.items()})
    timed = []
    for student in students:
        own = {time for id in participants.get(student.key, ()) if (time := times.get(id))}
        timed.append(replace(student, submitted=own.pop()) if len(own) == 1 else student)
    return timed


def _times(cells: dict[str, str]) -> dict[str, datetime | None]:
    texts = {id: unicodedata.normalize("NFKC", cell).strip().lower() for id, cell in cells.items()}
    matches = {id: match for id, text in texts.items() if (match := _TIME.fullmatch(text))}
    has_24_hours = any(not 1 <= int(match["hour"]) <= 12 for match in matches.values())
    return {id: _time(match, has_24_hours) for id, match in matches.items()}


def _time(match: re.Match[str], has_24_hours: bool) -> datetime | None:
    date, hour = match["date"].strip(), int(match["hour"])
    if match["half"]:
        if 1 <= hour <= 12:
            hour = hour % 12 + (12 if match["half"] == "p" else 0)
    elif not (has_24_hours or _ENGLISH_DAY.match(date) or _YEAR_FIRST.fullmatch(date)):
        return None  # Where a language has no words for AM and PM, a 12-hour clock is printed without them.
    try:
        return datetime(*_date(date), hour, int(match["minute"]), int(match["second"] or 0))
    except ValueError:
        return None


def _date(text: str) -> tuple[int, int, int]:
    """Raises ValueError unless the month is named or the year comes first: 3/4 is March or April."""
    if match := _YEAR_FIRST.fullmatch(text):
        return int(match[1]), int(match[2]), int(match[3])
    (month,) = (_MONTHS[word] for word in re.findall(r"[^\W\d]+", text) if word in _MONTHS)
    day, year = re.findall(r"\d+", text)
    if len(year) != 4:
        raise ValueError("the year is shortened")
    return int(year), month, int(day)

"""report.html. The page draws itself from data, and only ever sets text, so no name or output can become markup.

Code, feedback and written answers are in compressed packs, which the page opens when they are asked for. That keeps a
large class's report small enough to mail, and quick to open.
"""

import re
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from statistics import fmean, median

import msgspec

from grader.classroom.results.excerpts import around_fault, student_code
from grader.classroom.results.feedback import feedback_text
from grader.classroom.results.folder import FEEDBACK, Run
from grader.classroom.results.mistakes import CommonMistake
from grader.classroom.results.result import PENDING, SET_BY_HAND, ManualPart, StudentResult, max_score
from grader.course.model import Lesson
from grader.judge.report import tidy

_MOST_MISTAKES = 50  # of each kind
_MOST_BARS = 20
_MOST_TEXT = 50_000  # characters of one feedback or one answer
_PACK_SIZE = 50  # students, whose work is so alike that it compresses far better together


def report_page(
    lesson: Lesson,
    run: Run,
    results: Sequence[StudentResult],
    mistakes: Sequence[CommonMistake],
    manual: Sequence[ManualPart],
    code: Path,
) -> bytes:
    """`code` is the folder that has a folder of graded files for each student."""
    scores = [tidy(result.score) for result in results if result.score is not None]
    most = tidy(max_score(lesson) + sum(part.points for part in manual))
    data = {
        "title": f"{lesson.id}: {lesson.spec.title}",
        "run": run,
        "most": most,
        "mean": tidy(round(fmean(scores), 2)) if scores else None,
        "median": tidy(median(scores)) if scores else None,
        "scores": _distribution(scores, most),
        "steps": _pass_counts(lesson, results),
        "checked": sum(result.score is not None or bool(result.step_points) for result in results),
        "explained": _listed([common for common in mistakes if common.mistake.is_explained], results, code),
        "unexplained": _listed([common for common in mistakes if not common.mistake.is_explained], results, code),
        "manual": manual,
        "packSize": _PACK_SIZE,
        "students": [_student(result, manual) for result in results],
    }
    return _joined(msgspec.json.encode(data), b"".join(_packs(lesson, results, manual, code)))


def _joined(data: bytes, packs: bytes) -> bytes:
    # Read as text, since a browser turns CRLF into LF before it checks a hash.
    html, style, script = (
        Path(__file__).with_name(f"report.{suffix}").read_text("utf-8").encode() for suffix in ("html", "css", "js")
    )
    parts = {
        b"STYLE": style,
        b"STYLE_HASH": b64encode(sha256(style).digest()),
        b"SCRIPT": script,
        b"SCRIPT_HASH": b64encode(sha256(script).digest()),
        b"DATA": data.replace(b"<", rb"\u003c"),
        b"PACKS": packs,
    }
    return re.sub(rb"@([A-Z_]+)@", lambda name: parts[name[1]], html)


def _student(result: StudentResult, manual: Sequence[ManualPart]) -> tuple[object, ...]:
    student, person = result.student, result.student.person
    id = (person and person.id) or student.id
    return (
        student.shown_name,
        id,
        result.score,
        result.status,
        ["late", *result.remarks] if student.late else result.remarks,
        result.diagnosis,
        result.code_folder,
        [name for name in dict.fromkeys((student.name, *student.ids)) if name not in ("", student.shown_name, id)],
        _reasons(result),
        [result.marks.get(part.name) for part in manual],
    )


def _reasons(result: StudentResult) -> list[str]:
    """Why a person has to look."""
    reasons = [need[:1].upper() + need[1:] for need in result.needs]
    if result.score is None and result.status != PENDING:
        return [f"No score: {result.diagnosis}" if result.diagnosis else "No score", *reasons]
    if result.status == "missing" and SET_BY_HAND not in result.remarks:
        return [f"Missing work: {result.diagnosis}", *reasons]
    return reasons


def _packs(
    lesson: Lesson, results: Sequence[StudentResult], manual: Sequence[ManualPart], code: Path
) -> Iterator[bytes]:
    for number, start in enumerate(range(0, len(results), _PACK_SIZE)):
        yield _pack(f"work-{number}", [_work(lesson, result, code) for result in results[start : start + _PACK_SIZE]])
    for number, part in enumerate(manual):
        yield _pack(f"answers-{number}", [_capped(result.written.get(part.name, "")) for result in results])


def _pack(name: str, content: object) -> bytes:
    packed = b64encode(zlib.compress(msgspec.json.encode(content)))
    return b'<script id="%s" type="text/plain">%s</script>\n' % (name.encode(), packed)


def _work(lesson: Lesson, result: StudentResult, code: Path) -> dict[str, object]:
    blocks, is_cut = student_code(code, result, lesson.editable)
    feedback = _capped(feedback_text(code.parent / FEEDBACK, result))
    return {"blocks": blocks, "isCut": is_cut, "feedback": feedback, "comment": result.comment}


def _capped(text: str) -> str:
    return text if len(text) <= _MOST_TEXT else f"{text[:_MOST_TEXT]}\n\n[Cut at {_MOST_TEXT:,} characters.]"


def _distribution(scores: list[float], most: float) -> list[tuple[str, int]]:
    """A bar per point where the points are few and whole, and otherwise per tenth, with full marks apart."""
    scores = [min(max(score, 0), most) for score in scores]  # A score that was typed in may lie outside.
    if most <= _MOST_BARS and all(isinstance(score, int) for score in [*scores, most]):
        counts = Counter(scores)
        return [(str(score), counts[score]) for score in range(int(most) + 1)]
    tenths = Counter(int(10 * score / most + 1e-9) for score in scores)
    return [(f"{10 * n} to {10 * n + 9}%" if n < 10 else "100%", tenths[n]) for n in range(11)]


def _pass_counts(lesson: Lesson, results: Sequence[StudentResult]) -> list[tuple[str, int]]:
    passes = Counter(step for result in results for step in result.passed_steps)
    return [(f"{step}. {lesson.spec.steps[step - 1].title}", passes[step]) for step in sorted(set(lesson.step_of))]


def _listed(mistakes: list[CommonMistake], results: Sequence[StudentResult], code: Path) -> dict[str, object]:
    shown = [
        msgspec.structs.asdict(common.mistake)
        | {"members": common.members, "excerpt": around_fault(code, results[common.members[0]])}
        for common in mistakes[:_MOST_MISTAKES]
    ]
    return {"shown": shown, "rest": [member for common in mistakes[_MOST_MISTAKES:] for member in common.members]}

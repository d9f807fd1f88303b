"""Recognising a program by its behaviour, as one of the lesson's mistakes."""

from collections.abc import Iterable

from checks.source import line_at
from grader.course.recording import Behaviour, RecordedFailure, recorded_run
from grader.diagnose.absence import whereabouts
from grader.diagnose.climb import Candidate, Climb
from grader.diagnose.evidence import Evidence, gather
from grader.edits.code import Code
from grader.edits.kinds import FILLS_A_GAP, OF_LAYOUT
from grader.judge.attempt import Attempt, answers_in, easiest, try_check
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.results import judge
from grader.judge.started import answers_like
from grader.sandbox.sandbox import Sandbox

_OMISSION = "lines left out"


def behaviour_of(attempt: Attempt) -> Behaviour | None:
    """None when the attempt passes."""
    if attempt.passed:
        return None
    return Behaviour(attempt.answers, whereabouts(attempt) or attempt.smallest.instead)


def try_mistake(reference: Reference, number: int, index: int, sandbox: Sandbox) -> Attempt:
    files = reference.lesson.spec.mistakes[number].apply(reference.lesson.solution)
    return try_check(Program(reference, files, sandbox, shares_worker_with=reference), index)


def for_recording(attempt: Attempt) -> RecordedFailure | Behaviour | None:
    if attempt.passed or attempt.case.probe is None:
        return behaviour_of(attempt)
    runs = (recorded_run(attempt.comparable(t.seen), with_output=attempt.check.reads_output) for t in attempt.trials)
    return RecordedFailure(tuple(runs), whereabouts(attempt))


def _mistake_behaviour(reference: Reference, number: int, index: int, sandbox: Sandbox) -> Behaviour | None:
    known = reference.observed.mistakes
    if (number, index) not in known:
        if reference.recorded_mistakes:
            known[number, index] = _replayed(reference, reference.recorded_mistakes[number].checks[index], index)
        else:
            known[number, index] = behaviour_of(try_mistake(reference, number, index, sandbox))
    return known[number, index]


def _replayed(reference: Reference, recorded: RecordedFailure | Behaviour | None, index: int) -> Behaviour | None:
    if not isinstance(recorded, RecordedFailure):
        return recorded
    seen = [run.observation() for run in recorded.runs]
    trials = reference.lesson.checks[index].judge(reference.cases[index], seen, {})
    failing = [trial for trial in trials if not trial.passed]
    return Behaviour(answers_in(trials), recorded.whereabouts or easiest(failing).instead) if failing else None


def _behaves_like(attempt: Attempt, other: Behaviour | None) -> bool:
    own = behaviour_of(attempt) if answers_like(attempt, other) else None
    return own is not None and other is not None and own.absence == other.absence


def known_mistake(attempt: Attempt, others: list[Attempt]) -> int | None:
    """The number of the lesson's mistake that gives the same answer on every input. Other checks break a tie."""
    reference, sandbox = attempt.reference, attempt.program.sandbox

    def agrees(number: int, on: Attempt) -> bool:
        theirs = _mistake_behaviour(reference, number, on.index, sandbox)
        return theirs is None if on.passed else _behaves_like(on, theirs)

    # A mistake that would have failed an earlier check is not this student's, however alike they look from here on.
    step_of = reference.lesson.step_of
    cleared = [other for other in others if other.passed and step_of[other.index] <= step_of[attempt.index]]
    best, most_support = None, -1
    for number in range(len(reference.says)):
        if all(agrees(number, on) for on in (attempt, *cleared)):
            support = sum(agrees(number, other) for other in others)
            if support > most_support:
                best, most_support = number, support
            if support == len(others):
                break
    return best


def fits(number: int, evidence: Evidence, peers: list[Attempt], mend: Candidate | None) -> bool:
    """Unlike causes can give the same answers, and advice on one would go to code that already follows it."""
    cause = cause_of_mistake(evidence.program.reference, number, evidence.program.sandbox)
    if cause == _OMISSION:  # Code that one small edit mends has not left whole lines out.
        return _has_left_lines_out(mend)
    return _cause_of(evidence, peers) == cause


def _cause_of(evidence: Evidence, peers: list[Attempt]) -> str:
    """Which change to a loop's layout repairs the program, if any does."""
    files = evidence.program.files
    ran = (line_at(files.get(file, b""), n) for file, n in evidence.trials[evidence.failing[0]].seen.trace.lines)
    if not _has_own_loop(ran, evidence.program.reference):
        return ""
    found = Climb(evidence.experiments.attempt, peers).single_edit(evidence, OF_LAYOUT)
    return found.edit.kind if found else ""


def cause_of_mistake(reference: Reference, number: int, sandbox: Sandbox) -> str:
    if number not in reference.observed.causes:
        reference.observed.causes[number] = _find_cause(reference, number, sandbox)
    return reference.observed.causes[number]


def _find_cause(reference: Reference, number: int, sandbox: Sandbox) -> str:
    solution = reference.lesson.solution
    files = reference.lesson.spec.mistakes[number].apply(solution)
    left, whole = (sum(len(Code(source).statements) for source in one.values()) for one in (files, solution))
    if left >= whole and not any(_has_own_loop(source.splitlines(), reference) for source in files.values()):
        return ""
    results = judge(reference, files, sandbox, shares_worker_with=reference)
    if not (attempt := results.focus()) or not (evidence := gather(attempt, peers := results.peers_of(attempt))):
        return ""
    if (cause := _cause_of(evidence, peers)) or left >= whole:
        return cause
    return _OMISSION if _has_left_lines_out(Climb(attempt, peers).single_edit(evidence)) else ""


def _has_left_lines_out(mend: Candidate | None) -> bool:
    return mend is None or mend.edit.kind in FILLS_A_GAP


def _has_own_loop(lines: Iterable[bytes], reference: Reference) -> bool:
    starter = b"\n".join(source for name, source in reference.lesson.starter.items() if name.endswith(".py"))
    return any(line.split()[:1] in ([b"for"], [b"while"]) and line not in starter for line in lines)

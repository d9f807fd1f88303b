"""Recognising a program by its behaviour, as one of the lesson's mistakes."""

from msgspec.structs import replace

from grader.course.recording import Behaviour, RecordedFailure, recorded_run
from grader.diagnose.absence import whereabouts
from grader.diagnose.climb import Candidate, Climb
from grader.diagnose.evidence import Evidence, gather
from grader.edits.kinds import CAUSES, OF_LAYOUT
from grader.judge.attempt import Attempt, answers_in, easiest, try_check
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.results import results_of
from grader.judge.started import answers_like, is_same_answer
from grader.sandbox.sandbox import Sandbox


def behaviour_of(attempt: Attempt) -> Behaviour | None:
    """None when the attempt passes."""
    if attempt.passed:
        return None
    return Behaviour(attempt.answers, whereabouts(attempt) or attempt.smallest.instead)


def try_mistake(reference: Reference, number: int, index: int, sandbox: Sandbox) -> Attempt:
    return try_check(_mistake(reference, number, sandbox), index)


def _mistake(reference: Reference, number: int, sandbox: Sandbox) -> Program:
    files = reference.lesson.spec.mistakes[number].apply(reference.lesson.solution)
    return Program(reference, files, sandbox, shares_worker_with=reference)


def for_recording(attempt: Attempt) -> RecordedFailure | Behaviour | None:
    if attempt.passed or attempt.case.probe is None or not attempt.check.is_searched:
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


def _may_behave_like(attempt: Attempt, number: int) -> bool:
    """Where each trial runs the whole file, the first rules out most mistakes in a fraction of the time."""
    reference, index, probe = attempt.reference, attempt.index, attempt.case.probe
    is_slow = probe and attempt.check.is_searched and len(probe.trials) > 2 and attempt.program.loads_each_trial(probe)
    if not probe or not is_slow or reference.recorded_mistakes or attempt.trials[0].passed:
        return True
    known = reference.observed.openings
    if (number, index) not in known:
        program = _mistake(reference, number, attempt.program.sandbox)
        first = Attempt(program, index, program.observe(index, replace(probe, trials=probe.trials[:1])))
        known[number, index] = first.answers[0]
    return is_same_answer(attempt.answers[0], known[number, index], attempt.trials[0])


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
        if _may_behave_like(attempt, number) and all(agrees(number, on) for on in (attempt, *cleared)):
            support = sum(agrees(number, other) for other in others)
            if support > most_support:
                best, most_support = number, support
            if support == len(others):
                break
    return best


def fits(number: int, evidence: Evidence, slip: Candidate | None) -> bool:
    """Unlike causes can give the same answers, and advice on one would go to code that already follows it.

    `slip` is the edit that mends the student's code, if there is one among CAUSES.
    """
    cause = cause_of_mistake(evidence.program.reference, number, evidence.program.sandbox)
    return slip.edit.kind == cause if slip else cause not in OF_LAYOUT


def cause_of_mistake(reference: Reference, number: int, sandbox: Sandbox) -> str:
    if number not in reference.observed.causes:
        results, slip = results_of(_mistake(reference, number, sandbox)), None
        if attempt := results.focus():
            peers = results.peers_of(attempt)
            if evidence := gather(attempt, peers):
                slip = Climb(attempt, peers).single_edit(evidence, CAUSES)
        reference.observed.causes[number] = slip.edit.kind if slip else ""
    return reference.observed.causes[number]

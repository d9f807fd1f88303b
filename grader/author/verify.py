"""Proving a lesson sound: right answers pass, and wrong ones fail with the right words."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from checks.observation import Files
from grader.aids.drawing import draw
from grader.author.mutants import hard_coding_faults, mutant_faults
from grader.course.reader import read_lesson
from grader.course.submission import Submission
from grader.diagnose.feedback import summarise
from grader.diagnose.known import behaviour_of, known_mistake
from grader.errors import LessonError
from grader.grading import grade
from grader.judge.attempt import Attempt
from grader.judge.cases import PRACTICE_SEED
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.report import Feedback
from grader.judge.results import Results, judge
from grader.sandbox.sandbox import Sandbox

SEEDS = (PRACTICE_SEED, 1, 2)


class Audit(Struct):
    """A lesson with faults contradicts itself. One with weaknesses works, but lets wrong answers through."""

    faults: list[str] = []
    weaknesses: list[str] = []
    mistakes: int = 0
    also_right: int = 0
    mutants: int = 0
    caught: int = 0
    excused: int = 0  # mutants that the author lists as right
    # What it rests on, beside the lesson's own folder.
    earlier_lessons: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()

    @property
    def is_sound(self) -> bool:
        return not self.faults and not self.weaknesses


def verify_lesson(folder: Path, sandbox: Sandbox) -> Audit:
    try:
        lesson = read_lesson(folder)
        if lesson.recording:
            raise LessonError(f"{lesson.place(1)}: This is a students' edition. Verify the course that it came from.")
        audit = Audit(mistakes=len(lesson.spec.mistakes), also_right=len(lesson.spec.also_right))
        references = []
        for seed in SEEDS:
            references.append(Reference(lesson, sandbox, seed))
            if faults := list(_answer_faults(references[-1], sandbox, is_first=seed == SEEDS[0])):
                if seed != PRACTICE_SEED:
                    advice = "This shows only on some draws. Strengthen `given`, or raise `trials`."
                    faults = [f"{fault}\n{advice}" for fault in faults]
                audit.faults += faults
                break
        audit.earlier_lessons = tuple(entry.partition("/")[0] for entry in lesson.spec.uses)
        audit.libraries = tuple(sorted(references[0].libraries.all))
        if _first_problem(references[0], lesson.solution, sandbox) is None:
            audit.faults += _plot_faults(references[0], sandbox)
            audit.weaknesses += hard_coding_faults(references[0], sandbox)
            audit.mutants, audit.caught, audit.excused, survivors = mutant_faults(references, sandbox)
            audit.weaknesses += survivors
    except LessonError as error:
        return Audit([str(error)])
    return audit


def _first_problem(reference: Reference, files: Files, sandbox: Sandbox) -> Feedback | None:
    return grade(reference.lesson, Submission(files), sandbox=sandbox, reference=reference, diagnose=False).feedback


def _answer_faults(reference: Reference, sandbox: Sandbox, *, is_first: bool) -> Iterator[str]:
    lesson = reference.lesson
    if problem := _first_problem(reference, lesson.solution, sandbox):
        place = lesson.place(lesson.spec.steps[problem.step - 1].line)
        yield f"{place}: The solution does not pass.\n{problem.message}"
        return
    starter = {name: lesson.starter[name] for name in lesson.editable}
    if _first_problem(reference, starter, sandbox) is None:
        yield f"{lesson.place(1)}: The starter already passes. Take the answer out of it, or add a check."
    for edit in lesson.spec.also_right:
        if problem := _first_problem(reference, edit.apply(lesson.solution), sandbox):
            yield f"{lesson.place(edit.line)}: This `also_right` answer does not pass.\n{problem.message}"
    programs = [mistake.apply(lesson.solution) for mistake in lesson.spec.mistakes]
    judged = [judge(reference, files, sandbox, shares_worker_with=reference) for files in programs]
    # The first seed runs each mistake a second time, which shows that it is repeatable. Once is enough after that.
    for number, results in enumerate([] if is_first else judged):
        reference.observed.mistakes |= {(number, i): behaviour_of(attempt) for i, attempt in results.attempts.items()}
    for mistake, results in zip(lesson.spec.mistakes, judged, strict=True):
        attempt, place = results.focus(), lesson.place(mistake.line)
        if attempt is None:
            yield f"{place}: This mistake passes every check. Add a check that catches it, or move it to `also_right`."
        elif results.statuses[attempt.index] == "not_started":
            yield f"{place}: This mistake behaves just like the starter, so it reads as not started. Change either."
        elif (said := _said_to(attempt, results)) != mistake.say.strip():
            advice = "Merge the two, or add inputs on which they differ."
            yield f"{place}: This mistake draws another message: {said}\n{advice}"


def _said_to(attempt: Attempt, results: Results) -> str:
    number = known_mistake(attempt, results.peers_of(attempt))
    return summarise(attempt, "failed") if number is None else attempt.reference.says[number].strip()


def _plot_faults(reference: Reference, sandbox: Sandbox) -> Iterator[str]:
    lesson = reference.lesson
    for plot in filter(None, (step.plot for step in lesson.spec.steps)):
        for name, problem in draw(plot, Program(reference, lesson.solution, sandbox)).missing.items():
            yield f"{lesson.place(plot.line)}: The solution cannot draw `{name}`: {problem}."

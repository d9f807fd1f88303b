"""Model answers in the place of a student's earlier files, so that one mistake is never charged twice."""

from grader.judge.results import Results, judge


def with_stand_ins(results: Results, *, only_visible: bool = False) -> Results:
    """The better of the results with the student's earlier files, and those with the model answers."""
    program, models = results.program, results.lesson.models
    replaced = [name for name, model in models.items() if program.files[name] != model]
    if not replaced or results.focus() is None:
        return results
    other = judge(program.reference, program.files | models, program.sandbox, only_visible=only_visible)
    if _earned(other) < _earned(results):
        return results
    other.spoilers = replaced if _earned(other) > _earned(results) else []
    return other


def _earned(results: Results) -> tuple[float, int]:
    passed = [index for index, status in results.statuses.items() if status == "passed"]
    return sum(results.lesson.checks[index].points * results.share(index) for index in results.statuses), len(passed)

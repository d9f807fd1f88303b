"""Weighing what the experiments have found, and choosing the one thing to say."""

from msgspec.structs import replace

from checks.base import Trial
from checks.values import entries
from grader.diagnose.absence import explain_absence
from grader.diagnose.climb import Climb, Repair
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.errors import explain_failure
from grader.diagnose.evidence import Evidence, gather, is_endless, suspects
from grader.diagnose.known import has_the_cause_of, known_mistake
from grader.diagnose.results import explain_results
from grader.diagnose.split import condition_for
from grader.diagnose.traced import seen_in_trace
from grader.diagnose.unsteady import explain_unsteadiness
from grader.edits.kinds import ADDS_A_CASE, KINDS, OF_LAYOUT, words_for
from grader.judge.attempt import Attempt
from grader.judge.experiments import Sample

_NAME_ERRORS = ("NameError", "AttributeError")


class Explanation:
    """`diagnosis` is the mistake, and `trial` the smallest one that shows it, on the inputs of `sample`."""

    def __init__(self, attempt: Attempt, peers: list[Attempt], *, diagnose: bool) -> None:
        self.attempt, self.peers, self.climb = attempt, peers, Climb(attempt, peers)
        self.trial = attempt.smallest
        self.sample = Sample(attempt.index, attempt.case, attempt.number_of(self.trial))
        self.diagnosis = self._diagnose() if diagnose else None

    def _diagnose(self) -> Diagnosis | None:
        attempt, failure = self.attempt, self.attempt.failure
        number = known_mistake(attempt, self.peers)
        say = "" if number is None else attempt.reference.says[number].strip()
        if failure and "SyntaxError" in failure.bases and failure.frames:
            from grader.diagnose.syntax import explain_syntax

            return _in_the_authors_words(explain_syntax(failure, attempt.program.files), say)
        absence = explain_absence(attempt)
        evidence = None if absence and absence.line else gather(attempt, self.peers)
        if evidence is None:
            return _in_the_authors_words(absence or self._from_symptoms(attempt.trials), say)
        if not is_endless(smallest := evidence.trials[evidence.failing[0]]):
            self.trial, self.sample = smallest, evidence.samples[evidence.failing[0]]
        if number is None or not has_the_cause_of(number, evidence, self.peers):
            absence = None if self.trial.seen.failure and self.trial.seen.failure.frames else absence
            return explain_unsteadiness(evidence) or self._by_experiment(evidence, absence)
        place = self._only_suspect(evidence)
        if not place and _can_be_mended(evidence) and (found := self.climb.single_edit(evidence)):
            place = found.scene.file, found.edit.node.lineno
        return Diagnosis(say, "", *(place or ()))

    def _by_experiment(self, evidence: Evidence, absence: Diagnosis | None) -> Diagnosis | None:
        traced = next(filter(None, (seen_in_trace(scene, evidence.traced) for scene in evidence.scenes)), None)
        repair = self.climb.repair(evidence) if _can_be_mended(evidence) else None
        if repair and (repair.rest is not None or _has_more_support(repair, evidence, traced)):
            return self._from_repair(repair, evidence, traced or absence)
        pooled = zip(evidence.trials, evidence.samples, strict=True)
        found = traced or absence or self._from_symptoms([t for t, one in pooled if one.case is self.sample.case])
        if found is None and (condition := _condition(evidence, evidence.failing)):
            found = Diagnosis(f"Your code is right unless {condition}.", f"wrong when {condition}")
        if found and not found.line and not self.trial.seen.failure and (place := self._only_suspect(evidence)):
            return replace(found, file=place[0], line=place[1])
        return found

    def _only_suspect(self, evidence: Evidence) -> tuple[str, int] | None:
        """The student's own line, if just one of them has run."""
        ran = {place for position in evidence.failing for place in evidence.trials[position].seen.trace.lines}
        own = {file: suspects(self.attempt, self.peers, file) for file in {file for file, _ in ran}}
        found = [(file, line) for file, line in ran if own[file].get(line)]
        return found[0] if len(found) == 1 else None

    def _from_repair(self, repair: Repair, evidence: Evidence, traced: Diagnosis | None) -> Diagnosis:
        edit, scene, failure = repair.first.edit, repair.first.scene, self.trial.seen.failure
        found = Diagnosis(words_for(edit, scene.code), edit.kind, scene.file, edit.node.lineno)
        is_the_crash = bool(failure and failure.frames and failure.frames[-1].line == found.line)
        is_about_empty = bool(
            traced and "empt" in traced.kind and KINDS[edit.kind][0] > 1 and edit.kind != "exact test"
        )
        if traced and (edit.kind in (*ADDS_A_CASE, traced.kind) or is_about_empty):
            found = replace(traced, file=traced.file or scene.file, line=traced.line or found.line)
        elif failure and failure.kind in _NAME_ERRORS and is_the_crash and edit.kind.startswith("wrong"):
            meant = edit.changes[0][2] if edit.kind == "wrong variable" else ""
            found = replace(found, text=explain_failure(failure, meant=meant) or found.text, kind="unknown name")
        elif not failure and self.trial.reason:
            found = replace(found, text=f"{self.trial.reason} {found.text}")
        elif "empty" not in found.text and (condition := _condition(evidence, repair.mends)):
            opening = "This is right unless" if repair.rest == () else "It goes wrong when"
            found = replace(found, text=f"{opening} {condition}. {found.text}")
        return found if repair.rest == () else replace(found, text=f"{found.text} There is another mistake too.")

    def _from_symptoms(self, trials: list[Trial]) -> Diagnosis | None:
        trial, failure, probe = self.trial, self.trial.seen.failure, self.attempt.case.probe
        text = trial.reason
        if failure and not text:
            text = explain_failure(failure, has_input=bool(probe and probe.trials[0].stdin is not None))
        elif not text and self.attempt.check.exact:
            text = explain_results(trial, trials, is_printed=self.attempt.check.reads_output)
        return Diagnosis(text, "unknown name" if failure and failure.kind in _NAME_ERRORS else "") if text else None


def _in_the_authors_words(found: Diagnosis | None, say: str) -> Diagnosis | None:
    return replace(found or Diagnosis(""), text=say, kind="") if say else found


def _has_more_support(repair: Repair, evidence: Evidence, traced: Diagnosis | None) -> bool:
    """An edit that only helps may do so by chance, so something else has to point the same way."""
    kind, failure = repair.first.edit.kind, evidence.traced.seen.failure
    if kind in ADDS_A_CASE:
        return bool(repair.mends and traced)
    if KINDS[kind][0] > 1:
        return False
    if failure and failure.frames and failure.frames[-1].line == repair.first.edit.node.lineno:
        return kind not in OF_LAYOUT and (KINDS[kind][0] == 0 or failure.kind == "TypeError")
    is_most = 2 * len(repair.mends) > len(evidence.failing) and len(repair.mends) > 2
    return evidence.failing[0] in repair.mends and (is_most or bool(_condition(evidence, repair.mends)))


def _can_be_mended(evidence: Evidence) -> bool:
    """Some edit would hit a very small target by chance."""
    wanted = {entry for trial in evidence.trials for entry in entries(trial.wanted)[:9]}
    is_distinctive = any(len(repr(trial.wanted)) > 8 for trial in evidence.trials)
    return len(evidence.trials) >= 3 or len(wanted) >= 3 or is_distinctive or bool(evidence.traced.seen.failure)


def _condition(evidence: Evidence, positions: list[int]) -> str:
    return condition_for([evidence.trials[p] for p in positions], [trial for trial in evidence.trials if trial.passed])

"""Weighing what the experiments have found, and choosing the one thing to say."""

import re
from hashlib import blake2b
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.msgpack import encode
from msgspec.structs import astuple, replace

from checks.base import Trial
from checks.closeness import largest
from checks.observation import Frame
from checks.values import is_large, size
from grader.diagnose.absence import explain_absence, missing_part
from grader.diagnose.climb import Climb, Repair
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.errors import explain_failure, explain_limit
from grader.diagnose.evidence import OWN, PASSED, Evidence, gather, is_endless, suspects
from grader.diagnose.known import fits, known_mistake
from grader.diagnose.results import explain_results, explain_rule
from grader.diagnose.traced import seen_in_trace
from grader.diagnose.unsteady import explain_unsteadiness
from grader.edits.kinds import ADDS_A_CASE, CAUSES, KINDS, words_for
from grader.edits.scene import Edit
from grader.judge.attempt import Attempt
from grader.judge.experiments import Sample
from grader.judge.reference import Reference

_OF_ONE_CASE = ("exact test", "loose test", "None for a value", "wrong constant", "and for or", "no case for zero")
_MAY_HAVE_A_DEEPER_CAUSE = ("printed", "local", "attribute", "nothing")
_COMMENT = re.compile(rb"(?m)^([^#'\"\n]*)#.*")
_MOST_REMEMBERED = 500
_LARGE_INPUT = 1000
_NAME_ERRORS = ("NameError", "AttributeError")


class Explanation(Struct, frozen=True):
    diagnosis: Diagnosis | None
    trial: Trial  # the smallest that shows the mistake
    sample: Sample


_remembered: WeakKeyDictionary[Reference, dict[object, Explanation]] = WeakKeyDictionary()


def as_observed(attempt: Attempt, diagnosis: Diagnosis | None = None) -> Explanation:
    """With the check's own trial, and no experiment."""
    return Explanation(
        diagnosis, attempt.smallest, Sample(attempt.index, attempt.case, attempt.number_of(attempt.smallest))
    )


def explain(attempt: Attempt, peers: list[Attempt]) -> Explanation:
    """Much of a class hands in the same wrong code under other comments, so each is searched once."""
    if is_large(attempt.smallest.wanted):  # A class's worth of these would fill the memory.
        return _Search(attempt, peers).explanation()
    files = attempt.program.own_files(also="")
    code = [
        (name, _COMMENT.sub(rb"\1", text).rstrip() if name.endswith(".py") else text) for name, text in files.items()
    ]
    outcome = attempt.index, attempt.answers, [peer.passed for peer in peers]
    key, known = blake2b(encode((code, outcome))).digest(), _remembered.setdefault(attempt.reference, {})
    if key in known:
        return known[key]
    found = _Search(attempt, peers).explanation()
    # One student's comment must never be quoted to another.
    if len(known) < _MOST_REMEMBERED and not (found.diagnosis and "#" in found.diagnosis.text):
        known[key] = found
    return found


class _Search:
    def __init__(self, attempt: Attempt, peers: list[Attempt]) -> None:
        self.attempt, self.peers, self.climb = attempt, peers, Climb(attempt, peers)
        _, self.trial, self.sample = astuple(as_observed(attempt))

    def explanation(self) -> Explanation:
        return Explanation(self._diagnose(), self.trial, self.sample)

    def _diagnose(self) -> Diagnosis | None:
        attempt, failure = self.attempt, self.attempt.failure
        number = known_mistake(attempt, self.peers)
        say = "" if number is None else attempt.reference.says[number].strip()
        if failure and "SyntaxError" in failure.bases and failure.frames:
            from grader.diagnose.syntax import explain_syntax

            return _in_the_authors_words(explain_syntax(failure, attempt.program.files), say)
        absence = explain_absence(attempt)
        is_settled = absence and absence.line and (say or absence.kind not in _MAY_HAVE_A_DEEPER_CAUSE)
        evidence = (
            None
            if is_settled or self._has_only_large_results()
            else gather(attempt, self.peers, only_smallest=bool(say))
        )
        if evidence is None:
            return _in_the_authors_words(absence or self._from_symptoms(attempt.trials), say)
        self._show(evidence)
        if number is not None:
            if (place := self._only_suspect(evidence)) and fits(number, evidence, None):
                return Diagnosis(say, "", *place)  # One line leaves nothing to search for.
            evidence = gather(attempt, self.peers) or evidence
            if fits(number, evidence, slip := self.climb.single_edit(evidence, CAUSES)):
                mend = slip or self.climb.single_edit(evidence)
                return Diagnosis(say, "", mend.scene.file, mend.edit.node.lineno) if mend else Diagnosis(say)
            self._show(evidence)
        found = explain_unsteadiness(evidence) or self._by_experiment(evidence, absence)
        shown = self.trial, self.sample
        if (found and found.line) or self.trial.seen.failure or not evidence.turn_to_another_symptom():
            return found
        self._show(evidence)
        other = self._by_experiment(evidence, absence)
        if other and (other.line or self.trial.seen.failure):
            return other
        self.trial, self.sample = shown
        return found

    def _has_only_large_results(self) -> bool:
        attempt = self.attempt
        same_code = attempt, *filter(attempt.tests_the_same_code, self.peers)
        small_cases = (attempt.reference.small_case(one.index, attempt.program.sandbox) for one in same_code)
        has_small = (
            case or not is_large(one.smallest.wanted) for one, case in zip(same_code, small_cases, strict=True)
        )
        return _is_too_large_to_search(self.trial) and not any(has_small)

    def _show(self, evidence: Evidence) -> None:
        if not is_endless(smallest := evidence.trials[evidence.failing[0]]):
            self.trial, self.sample = smallest, evidence.samples[evidence.failing[0]]

    def _by_experiment(self, evidence: Evidence, absence: Diagnosis | None) -> Diagnosis | None:
        failure = self.trial.seen.failure
        absence = None if (failure.frames if failure else missing_part(self.trial) is None) else absence
        traced = next(filter(None, (seen_in_trace(scene, evidence.traced) for scene in evidence.scenes)), None)
        is_searched = not _is_too_large_to_search(self.trial) and not _may_only_be_slow(evidence)
        if is_searched and not _hangs_beside_the_work(evidence) and (repair := self.climb.repair(evidence)):
            return self._from_repair(repair, evidence, traced or absence)
        found = traced or absence or self._from_symptoms(self._of_the_same_check(evidence))
        if found is None and (condition := evidence.condition_for(evidence.failing)):
            found = Diagnosis(f"It goes wrong when {condition}.", f"wrong when {condition}")
        if found and not found.line and not failure and (place := self._only_suspect(evidence)):
            return replace(found, file=place[0], line=place[1])
        return found

    def _of_the_same_check(self, evidence: Evidence) -> list[Trial]:
        pooled = zip(evidence.trials, evidence.samples, strict=True)
        return [trial for trial, sample in pooled if sample.case is self.sample.case]

    def _only_suspect(self, evidence: Evidence) -> tuple[str, int] | None:
        """The student's own line, if just one of them has run."""
        ran = {place for position in evidence.failing for place in evidence.trials[position].seen.trace.lines}
        own = {file: suspects(self.attempt, self.peers, file) for file in {file for file, _ in ran}}
        found = [(file, line) for file, line in ran if own[file].get(line) == OWN]
        return found[0] if len(found) == 1 else None

    def _from_repair(self, repair: Repair, evidence: Evidence, traced: Diagnosis | None) -> Diagnosis:
        edit, scene, failure = repair.first.edit, repair.first.scene, self.trial.seen.failure
        found = Diagnosis(words_for(edit, scene.code), edit.kind, scene.file, edit.node.lineno)
        is_the_crash = bool(failure and failure.frames and failure.frames[-1].line == found.line)
        if traced and _says_it_better(traced, repair, evidence):
            found = (
                traced
                if traced.line and traced.kind not in _MAY_HAVE_A_DEEPER_CAUSE
                else replace(found, text=traced.text)
            )
        elif failure and failure.kind in _NAME_ERRORS and is_the_crash and edit.kind.startswith("wrong"):
            meant = edit.changes[0][2].strip("()").rpartition(".")[2]
            found = replace(found, text=explain_failure(failure, meant=meant) or found.text, kind="unknown name")
        elif not failure and self.trial.reason:
            found = replace(found, text=f"{self.trial.reason} {found.text}")
        elif "empty" not in found.text and (condition := evidence.condition_for(repair.mends)):
            found = replace(found, text=f"It goes wrong when {condition}. {found.text}")
            if condition.endswith(("is empty", "is 0")) and KINDS[edit.kind][0] > 1 and edit.kind not in _OF_ONE_CASE:
                # On so bare an input nearly any edit gives the right answer, so its kind says nothing.
                statement = scene.code.quote(scene.code.statement_at(edit.node.lineno) or edit.node)
                text = (
                    f"When {condition}, `{statement}` gives the wrong answer, and no other line deals with that case."
                )
                found = replace(found, text=text, kind="no empty case")
        elif repair.rest == () and not failure and KINDS[edit.kind][0] > 1 and self.attempt.check.exact:
            rule = explain_rule(
                self.trial, self._of_the_same_check(evidence), is_printed=self.attempt.check.reads_output
            )
            found = replace(found, text=f"{rule} {found.text}".strip())
        is_one = repair.rest is not None and all(_is_the_same(later.edit, edit) for later in repair.rest)
        return found if is_one else replace(found, text=f"{found.text} There is another mistake too.")

    def _from_symptoms(self, trials: list[Trial]) -> Diagnosis | None:
        trial, failure, probe = self.trial, self.trial.seen.failure, self.attempt.case.probe
        text = trial.reason
        if failure and failure.limit:
            return Diagnosis(
                explain_limit(failure, self.attempt.reference.lesson.spec.timeout), f"{failure.limit} limit"
            )
        if failure and not text:
            text = explain_failure(failure, has_input=bool(probe and probe.trials[0].stdin is not None))
            *callers, (file, line, function) = (astuple(frame) for frame in failure.frames or [Frame("", 0, "")])
            if (
                (callers or self.attempt.evaluation)
                and function.isidentifier()
                and suspects(self.attempt, self.peers, file).get(line, PASSED) == PASSED
            ):
                text = f"`{function}` fails on what your code hands to it. {text}".strip()
        elif not text and self.attempt.check.exact:
            text = explain_results(trial, trials, is_printed=self.attempt.check.reads_output)
        return Diagnosis(text, "unknown name" if failure and failure.kind in _NAME_ERRORS else "") if text else None


def _is_too_large_to_search(trial: Trial) -> bool:
    """Each edit that is tried would build such a result again, and have it compared."""
    return trial.seen.failure is None and is_large(trial.yours) and is_large(trial.wanted)


def _may_only_be_slow(evidence: Evidence) -> bool:
    """It runs out of time on a large input. Many an edit would end it early, and be right by chance."""
    handed = [value for step in evidence.traced.seen.trace.steps[:1] for value in step.sets.values()]
    is_large_input = any(max(size(value), largest([value])) > _LARGE_INPUT for value in handed)
    return evidence.experiments.is_hurried and is_endless(evidence.traced) and is_large_input


def _hangs_beside_the_work(evidence: Evidence) -> bool:
    """The import is stuck in code that no check looks at, so any edit that skips it would seem to mend it."""
    attempt, tasks = evidence.experiments.attempt, {name.rpartition(".")[2] for name in evidence.experiments.tasks}
    failure = attempt.failure
    if not failure or not failure.limit or not failure.loading or not attempt.evaluation:
        return False
    return bool(tasks) and tasks.isdisjoint(frame.function for frame in failure.frames)


def _in_the_authors_words(found: Diagnosis | None, say: str) -> Diagnosis | None:
    return replace(found or Diagnosis(""), text=say, kind="") if say else found


def _is_the_same(later: Edit, first: Edit) -> bool:
    """Two loose edits of one line are two steps to one fix."""
    is_loose = later.kind == first.kind or max(KINDS[later.kind][0], KINDS[first.kind][0]) > 1
    return later.node.lineno == first.node.lineno and is_loose and later is not first


def _says_it_better(traced: Diagnosis, repair: Repair, evidence: Evidence) -> bool:
    """Whether what the trace shows is nearer to the cause than the edit that mends it."""
    kind, has_crashed = repair.first.edit.kind, evidence.traced.seen.failure is not None
    if kind in ADDS_A_CASE or traced.kind in (kind, "name reused"):
        return True
    if traced.kind in _MAY_HAVE_A_DEEPER_CAUSE:
        return kind in ("wrong target", "wrong attribute", "printed")
    if KINDS[kind][0] <= 1 or kind in ("exact test", "missing break"):
        return False
    if repair.rest != () or (has_crashed and traced.kind == "looped while changed"):
        return True  # Among several edits, one of so loose a kind may well be there by chance.
    return "empt" in traced.kind and evidence.has_one_symptom

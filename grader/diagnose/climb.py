"""Finding the mistake by mending it: try small edits, keep one that helps, and go on from there."""

from collections.abc import Collection, Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from checks.base import Trial
from checks.observation import Detail
from checks.source import Function
from checks.values import entries, grid, walk
from grader.diagnose.evidence import GIVEN, OWN, PASSED, Evidence, is_endless, suspects
from grader.edits.candidates import edited_code, edits_in, layout_edits, pairs_of
from grader.edits.kinds import ADDS_A_CASE, KINDS, OF_LAYOUT
from grader.edits.scene import Edit, Scene
from grader.judge.attempt import Attempt, try_check
from grader.judge.program import Program

_BATCH = 32
_MOST_EDITS = 900  # of one version
_BRANCHES = (2, 1)  # how many helpful edits are followed up, after no edit and after one
# Given several edits, far-fetched ones would mend anything by chance.
_PLAIN = frozenset(kind for kind, (rank, _) in KINDS.items() if rank <= 1) | ADDS_A_CASE | {"wrong variable"}
_FEW_TRIALS, _ENOUGH_TRIALS, _MANY_TRIALS = 3, 10, 20
_LIKELY = (
    frozenset(kind for kind, (rank, _) in KINDS.items() if rank <= 2)
    | ADDS_A_CASE
    | {"reversed", "added to the old value"}
)


class Candidate(Struct, frozen=True):
    edit: Edit
    scene: Scene
    rank: float

    def source(self) -> bytes:
        return self.scene.code.changed(self.edit.changes).encode()


class Repair(Struct, frozen=True):
    """The first edit on the way to a right program."""

    first: Candidate
    mends: list[int]  # the positions of the failing trials that it makes pass
    rest: tuple[Candidate, ...] | None  # the further edits that it takes. None if no way to the end was found


class Climb:
    def __init__(self, attempt: Attempt, peers: list[Attempt]) -> None:
        self.attempt, self.peers, self.joined = attempt, peers, _LIKELY

    def repair(self, evidence: Evidence) -> Repair | None:
        """With few trials, only edits of the plainest kinds are joined, since others would pass them by chance."""
        self.joined = _LIKELY if len(evidence.trials) >= _ENOUGH_TRIALS else _PLAIN
        if not _can_be_mended(evidence):
            return None
        if _is_a_rare_failure(evidence, self.attempt):
            return self._from(evidence, (), _PLAIN - {"wrong variable"})
        # So few trials are passed by a far-fetched edit too, which must not come before a likely one.
        likely = self._from(evidence, (), _LIKELY) if len(evidence.trials) < _FEW_TRIALS else None
        return likely or self._from(evidence, _BRANCHES, KINDS)

    def single_edit(self, evidence: Evidence, kinds: Collection[str] = KINDS) -> Candidate | None:
        found = self._from(evidence, (), kinds) if _can_be_mended(evidence) else None
        return found.first if found and found.rest == () else None

    def _from(self, evidence: Evidence, branches: tuple[int, ...], kinds: Collection[str]) -> Repair | None:
        candidates = sorted(self._candidates(evidence, kinds), key=lambda candidate: candidate.rank)[:_MOST_EDITS]
        whole, helpful = self._survey(evidence, candidates, wants_help=bool(branches))
        if whole:
            return Repair(whole, evidence.failing, ())
        partial = None
        for position, candidate in enumerate(helpful):
            is_followed_up = position < branches[0] and not evidence.experiments.is_spent
            if not is_followed_up and (partial or branches != _BRANCHES or candidate.edit.kind not in _PLAIN):
                continue
            after = evidence.of(self._edited(evidence, candidate))
            breaks = set(after.failing) - set(evidence.failing)  # Some trials pass only as two mistakes cancel.
            if not after.failing or (breaks and len(after.failing) >= len(evidence.failing)):
                continue
            mends = [position for position in evidence.failing if position not in after.failing]
            later = self._from(after, branches[1:], self.joined) if is_followed_up else None
            if later and later.rest is not None:
                return Repair(candidate, mends, (later.first, *later.rest))
            if partial is None and not breaks and _has_more_support(candidate, mends, evidence):
                partial = Repair(candidate, mends, None)
        if candidates and branches == _BRANCHES and not partial and not evidence.traced.seen.failure:
            scene = candidates[0].scene
            pairs = [Candidate(pair, scene, 0) for pair in pairs_of([c.edit for c in candidates if c.scene is scene])]
            if pair := self._survey(evidence, pairs, wants_help=False)[0]:
                return Repair(pair, [], (pair,))
        return partial

    def _survey(
        self, evidence: Evidence, candidates: list[Candidate], *, wants_help: bool
    ) -> tuple[Candidate | None, list[Candidate]]:
        """An edit that mends everything, or else those that help, the best first.

        Each edit is tried on one failing trial, the survivors on a few more, and only the last on all.
        """
        target = evidence.failing[0]
        passing = [position for position, trial in enumerate(evidence.trials) if trial.passed]
        few = sorted({*_spread(evidence.failing[1:], 2), *_spread(passing, 2)})
        scored: list[tuple[float, Candidate]] = []
        for start in range(0, len(candidates), _BATCH):
            if evidence.experiments.is_spent:
                break
            batch = candidates[start : start + _BATCH]
            tried = [(c, trials[0]) for c, trials in zip(batch, self._try(evidence, batch, [target]), strict=True)]
            likely = ((c, trial) for c, trial in tried if wants_help and c.edit.kind in self.joined)
            scored += ((gain, c) for c, trial in likely if (gain := _progress(evidence.trials[target], trial)))
            survivors = [candidate for candidate, trial in tried if trial.passed]
            for candidate, trials in zip(survivors, self._try(evidence, survivors, few), strict=True):
                if all(trial.passed for trial in trials) and self._mends_all(evidence, candidate):
                    return candidate, []
                gain = sum(trial.passed for trial in trials) - len(set(few) & set(passing))
                if gain >= 0 and wants_help and candidate.edit.kind in self.joined:
                    scored.append((1 + gain, candidate))
        best = [
            candidate for _, candidate in sorted(scored, key=lambda pair: -pair[0]) if candidate.rank < PASSED + 0.5
        ]
        return None, self._by_gain(evidence, best[:6] + sorted(best[6:], key=lambda candidate: candidate.rank)[:2])

    def _by_gain(self, evidence: Evidence, candidates: list[Candidate]) -> list[Candidate]:
        """Skipping the faulty code, or handing back the input, passes the easiest trials and gains nothing."""
        some, gains = sorted(set(_spread(evidence.failing, 6))), []
        before = [evidence.trials[position] for position in some]
        for candidate, trials in zip(candidates, self._try(evidence, candidates, some, "lines"), strict=True):
            if _lines_run(trials) >= _lines_run(before) or candidate.edit.kind in ADDS_A_CASE:
                gain = sum(map(_progress, before, trials))
                gain += sum(0.1 if _wants_its_input(trial) else 1 for trial in trials if trial.passed)
                gains.append((gain * 0.85**candidate.rank, candidate))
        return [candidate for _, candidate in sorted(gains, key=lambda pair: -pair[0])]

    def _try(
        self, evidence: Evidence, candidates: list[Candidate], positions: list[int], detail: Detail = "count"
    ) -> list[list[Trial]]:
        experiments = evidence.experiments
        edits = [edited_code(c.edit, c.scene, is_whole_file=experiments.follows_load) for c in candidates]
        samples = [evidence.samples[position] for position in positions]
        tried = experiments.try_edits(evidence.program, edits, samples, evidence.steps_for_an_edit, detail)
        before = [evidence.trials[position] for position in positions]
        return [list(map(_unless_disguised, before, trials)) for trials in tried]

    def _edited(self, evidence: Evidence, candidate: Candidate) -> Program:
        return evidence.experiments.edited(evidence.program, candidate.scene.file, candidate.source())

    def _mends_all(self, evidence: Evidence, candidate: Candidate) -> bool:
        """Shown by the edited file, loaded as any submission is. It must break no check that has passed."""
        edited = self._edited(evidence, candidate)
        if not evidence.is_mended_in(edited):
            return False
        if KINDS[candidate.edit.kind][0] > 1 and not self._mends_the_check(edited):
            return False
        lines = suspects(self.attempt, self.peers, candidate.scene.file, evidence.program)
        is_risky = evidence.experiments.follows_load or lines.get(candidate.edit.node.lineno) == PASSED
        at_risk = [peer for peer in self.peers if peer.passed and is_risky]
        return all(try_check(edited, peer.index).passed for peer in at_risk)

    def _mends_the_check(self, edited: Program) -> bool:
        """A loose edit may only move the mistake to inputs that the samples lack."""
        attempt = self.attempt
        if attempt.failure and attempt.failure.limit:
            return True  # Its inputs may take longer than an edit is given.
        again = try_check(edited, attempt.index)
        return again.passed or bool(again.failure and again.failure.limit)

    def _candidates(self, evidence: Evidence, kinds: Collection[str]) -> Iterator[Candidate]:
        failure = evidence.traced.seen.failure
        frames = failure.frames if failure and not is_endless(evidence.traced) else ()
        passing = [set(trial.seen.trace.lines) for trial in evidence.trials if trial.passed]
        for scene in evidence.scenes:
            lines, seen = suspects(self.attempt, self.peers, scene.file, evidence.program), set()
            given = {line for line, doubt in lines.items() if doubt == GIVEN and OWN in lines.values()}
            crashes = {scene.code.statement_at(frame.line) for frame in frames if frame.file == scene.file}
            doubts = {}
            for statement in (line for line in scene.code.statements if line.lineno in lines):
                # A line is more suspect if the student wrote it, if it crashes, and if few passing trials run it.
                alibi = sum((scene.file, statement.lineno) in ran for ran in passing) / (len(passing) + 1)
                doubt = lines[statement.lineno] - 1.5 * (statement in crashes) + 0.4 * alibi
                doubts[statement] = 0 if isinstance(statement, Function) else doubt
            edits = edits_in(scene, lines, given=given)
            for statement, edit in chain(edits, layout_edits(scene, evidence.lines_run(scene.file) & lines.keys())):
                if edit.kind in kinds and edit.changes not in seen:
                    seen.add(edit.changes)
                    yield Candidate(edit, scene, KINDS[edit.kind][0] + doubts[statement])


def _can_be_mended(evidence: Evidence) -> bool:
    """Some edit would hit a very small target by chance."""
    wanted = {entry for trial in evidence.trials for entry in entries(trial.wanted)[:9]}
    is_distinctive = any(len(repr(trial.wanted)) > 8 for trial in evidence.trials)
    has_enough = len(evidence.trials) >= _FEW_TRIALS or len(wanted) >= 3
    return has_enough or is_distinctive or bool(evidence.traced.seen.failure)


def _is_a_rare_failure(evidence: Evidence, attempt: Attempt) -> bool:
    """One odd input among many, with nothing to mark it out. A loose edit would only have to shift the odds."""
    is_rare = len(evidence.failing) == len(attempt.failing) == 1 and len(attempt.trials) >= _MANY_TRIALS
    return is_rare and not evidence.traced.seen.failure and not evidence.condition_for(evidence.failing)


def _unless_disguised(before: Trial, after: Trial) -> Trial:
    """Garbling a line that is one too many has it overlooked, which mends nothing."""
    if before.has_extra_line and after.seen.printed.count("\n") >= before.seen.printed.count("\n"):
        return replace(after, passed=False)
    return after


def _has_more_support(candidate: Candidate, mends: list[int], evidence: Evidence) -> bool:
    """An edit that only helps may do so by chance, so something else has to point the same way."""
    kind, failure = candidate.edit.kind, evidence.traced.seen.failure
    if kind in ADDS_A_CASE or KINDS[kind][0] > 1:
        return kind in ADDS_A_CASE and evidence.failing[0] in mends and bool(evidence.condition_for(mends))
    if (
        failure
        and failure.frames
        and not is_endless(evidence.traced)
        and failure.frames[-1].line == candidate.edit.node.lineno
    ):
        return kind not in OF_LAYOUT and (KINDS[kind][0] == 0 or failure.kind == "TypeError")
    is_most = 2 * len(mends) > len(evidence.failing) and len(mends) > 2
    return evidence.failing[0] in mends and (is_most or bool(evidence.condition_for(mends)))


def _lines_run(trials: list[Trial]) -> int:
    return len({line for trial in trials for line in trial.seen.trace.lines})


def _wants_its_input(trial: Trial) -> bool:
    return any(trial.wanted in step.sets.values() for step in trial.seen.trace.steps)


def _spread(positions: list[int], count: int) -> list[int]:
    return positions[:: max(len(positions) // count, 1)] + positions[-1:]


def _progress(before: Trial, after: Trial) -> float:
    """How much nearer a trial that still fails has come to passing, below 1."""
    if after.passed:
        return 0
    old, new = before.seen.failure, after.seen.failure
    if old and new and new.frames and not is_endless(after) and new.frames[-1:] != old.frames[-1:]:
        return 0.1 if after.seen.trace.count > before.seen.trace.count and new.kind != "SyntaxError" else 0
    if new or (not old and after.yours == before.yours):
        return 0
    return max(_nearness(after) - _nearness(before), 0)


def _nearness(trial: Trial) -> float:
    if trial.seen.failure:
        return 0
    if trial.yours is None:
        return 0.15
    yours, wanted = (sorted(map(repr, entries(v) or list(walk(v))[1:])) for v in (trial.yours, trial.wanted))
    if wanted and yours == wanted:
        return 0.6
    shapes = [numbers and numbers[0] for numbers in (grid(trial.yours), grid(trial.wanted))]
    return 0.4 if shapes[0] == shapes[1] and len(yours) == len(wanted) else 0.2

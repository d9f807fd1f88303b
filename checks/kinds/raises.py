"""`raises`: the code raises an exception of the named type."""

from typing import Annotated, ClassVar

from checks.base import Case, CheckFault, Trial, ValueBased, doc
from checks.observation import Failure, Inputs, Observation
from checks.show import show
from checks.text import visible
from checks.values import Other


class RaisesCheck(ValueBased, frozen=True, kw_only=True, tag="raises"):
    exact: ClassVar[bool] = False

    raises: Annotated[str, doc("The exception's name. Its subclasses count too.")]
    containing: Annotated[str, doc("Text that the exception's message must contain.")] = ""

    def tolerates(self, failure: Failure) -> bool:
        return not failure.loading and not failure.limit and self.raises in failure.bases

    def check_solution(self, case: Case) -> None:
        for wanted in case.wanted:
            trial = self.judge_one({}, wanted, wanted)
            if not trial.passed:
                raise CheckFault(f"The solution does not raise {self.raises} as described. It {trial.rows[0][1]}.")

    def judge_one(self, inputs: Inputs, seen: Observation, wanted: Observation) -> Trial:
        failure = seen.failure
        right_type = failure is not None and self.tolerates(failure)
        passed = right_type and failure is not None and self.containing.lower() in failure.message.lower()
        if failure is None:
            did, reason = f"gives {show(seen.value)}", f"Your code accepts this, but it should raise {self.raises}."
            if seen.value in (Other("object", self.raises), Other("object", "type")):
                reason = f"Your code returns the {self.raises}. An exception has to be raised, with `raise`."
        else:
            did = visible(f"raises {failure.kind}: {failure.message}")
            reason = ""
            if right_type:
                reason = f"The exception is right, but its message should contain {self.containing!r}."
        rows = ("yours", did), ("wanted", f"raises {self.raises}")
        return Trial(passed=passed, inputs=inputs, seen=seen, yours=failure is None, reason=reason, rows=rows)

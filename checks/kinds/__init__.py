"""The kinds of check. To add one, write its module and list its class here."""

from checks.base import Check
from checks.kinds.condition import ConditionCheck
from checks.kinds.custom import CustomCheck
from checks.kinds.figure import FigureCheck
from checks.kinds.gradient import GradientCheck
from checks.kinds.growth import GrowthCheck
from checks.kinds.manual import ManualCheck
from checks.kinds.output import OutputCheck
from checks.kinds.own_tests import OwnTestsCheck
from checks.kinds.raises import RaisesCheck
from checks.kinds.rule import RuleCheck
from checks.kinds.suite import SuiteCheck
from checks.kinds.value import ValueCheck

# A check is of the first kind whose key it has, so `value`, which others share, comes last.
KINDS: dict[str, type[Check]] = {
    str(kind.__struct_config__.tag): kind
    for kind in (
        ManualCheck,
        OutputCheck,
        SuiteCheck,
        OwnTestsCheck,
        GrowthCheck,
        FigureCheck,
        GradientCheck,
        RuleCheck,
        ConditionCheck,
        CustomCheck,
        RaisesCheck,
        ValueCheck,
    )
}

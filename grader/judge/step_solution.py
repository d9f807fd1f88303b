"""One step's part of the solution."""

from grader.judge.reference import Reference
from grader.sandbox.sandbox import Sandbox


def step_solution(reference: Reference, step: int, sandbox: Sandbox) -> str:
    return ""


def blanked(reference: Reference, step: int, sandbox: Sandbox) -> str:
    return ""

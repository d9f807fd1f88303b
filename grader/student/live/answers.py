"""Which of a question's choices a typed answer means."""

import ast
import operator
import re
from collections.abc import Callable
from contextlib import suppress

from checks import printed
from grader.course.model import Choice, Question

_OPERATIONS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.Pow: operator.pow,
}  # fmt: skip


def choice_meant(question: Question, typed: str) -> Choice:
    """Numbers compare by value, also as a sum such as 4*3 or as 25%, and words in any case."""
    meanings, arithmetic = [_meaning(typed)], re.sub(r"%$", "/100", typed.strip())
    with suppress(SyntaxError, ValueError, ArithmeticError, TypeError):
        meanings.append(_meaning(f"{_worked_out(ast.parse(arithmetic, mode='eval').body):.12g}"))
    right = next(choice.answer for choice in question.choices if choice.right)
    listed = (choice for meaning in meanings for choice in question.choices if _meaning(choice.answer) == meaning)
    return next(listed, Choice(answer=typed, why=f"It is {right}."))


def _meaning(text: str) -> object:
    lines = printed.read(text.strip("` \n").lower())
    return [(line.pattern.replace(" ", ""), [number.value for number in line.numbers]) for line in lines]


def _worked_out(node: ast.AST) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_worked_out(operand)
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATIONS:
            return _OPERATIONS[type(operation)](_worked_out(left), _worked_out(right))
    raise ValueError("not arithmetic")

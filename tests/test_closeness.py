"""Numbers and printed lines are compared rightly with no settings, whatever the seed."""

from itertools import chain, repeat

import pytest
from batches import course_with, grade_all, statuses_of

X = {"x": "rng.uniform(1, 9)"}
N = {"n": "int(rng.integers(2, 50))"}
XS = {"xs": "rng.uniform(-5, 5, 60)"}


def value(given, wanted, right, wrong, **keys):
    """Each answer is the expression that a function of the inputs returns."""
    head = f"f({', '.join(given)})"
    check = {"value": head, "given": given, **keys}
    return check, f"def {head}:\n    return {{}}\n", wanted, right, wrong


def gradient(size):
    check = {"gradient": "slope(w)", "of": "cost(w)", "wrt": "w", "given": {"w": "rng.uniform(1, 3, 3)"}, "trials": 5}
    code = f"def cost(w):\n    return {size} * np.sum(w**3 + 40)\ndef slope(w):\n    return {size} * ({{}})\n"
    return check, code, "3 * w**2", ["w * w * 3"], ["0 * w", "3.03 * w**2", "-3 * w**2"]


def script(wanted, right, wrong, **keys):
    """Each answer is a script's end, after it has read `n`."""
    check = {"output": "work.py", "stdin": "6", "given": {"stdin": "str(rng.integers(2, 12))"}, "trials": 8, **keys}
    return check, "n = int(input())\n{}\n", wanted, right, wrong


NUMBERS = {
    "tiny": value(X, "1.6e-19 * x", ["x / 6.25e18"], ["0", "0.0", "1.7e-19 * x", "-1.6e-19 * x"]),
    "tiny, with no inputs": value({}, "9.109e-31", ["9109e-34"], ["0.0", "9.2e-31"]),
    "tiny in a tuple": value(X, "x, 1.6e-19 * x", ["x, x / 6.25e18"], ["x, 0.0", "x, 3.2e-19 * x"]),
    "tiny in an array": value(XS, "xs * 1e-15", ["xs / 1e15"], ["xs * 0", "xs * 1.01e-15"]),
    "tiny beside large in an array": value(
        X, "np.array([x, 1.6e-19 * x])", ["np.array([x, x / 6.25e18])"], ["np.array([x, 0])"]
    ),
    "huge": value(X, "6e23 * x", ["x * 2e23 * 3"], ["6.001e23 * x"]),
    "noise": value(XS, "(xs - xs.mean()).sum()", ["0", "sum(xs[::-1]) - 60 * xs.mean()"], ["1e-3", "xs.mean()"]),
    "noise from integers": value(N, "sum([1 / n] * n) - 1", ["0.0", "n * (1 / n) - 1"], ["0.01"]),
    "the sine of pi": value({}, "np.sin(np.pi)", ["0", "-np.sin(np.pi)"], ["1e-5"]),
    "noise against a true zero": value(XS, "0.0", ["(xs - xs.mean()).sum()"], ["1e-5"]),
    "a narrower answer": value(
        XS,
        "np.sum(xs**3)",
        ["np.sum(np.float32(xs) ** 3)", "float(np.sum(np.float32(xs) ** 3))"],
        ["np.sum(xs**3).round(1)", "np.float32(np.sum(xs**3) * 1.01)"],
    ),
    "a narrower solution": value(XS, "np.tanh(np.float32(xs)).sum()", ["np.tanh(xs).sum()"], ["np.tanh(xs).mean()"]),
    "float16": value(XS, "np.tanh(xs)", ["np.tanh(np.float16(xs))"], ["np.float16(np.tanh(xs) * 1.05)"]),
    "fewer digits": value(X, "x**0.5", ["x**0.5 * 1.0004"], ["x**0.5 * 1.01"], digits=3),
    "more digits": value(X, "x**0.5", ["np.exp(np.log(x) / 2)"], ["round(x**0.5, 8)"], digits=12),
    "a large count": value(N, "10**12 + n", ["1e12 + n"], ["10**12 + n + 1", "1e12 + n + 1"]),
    "same_type": value(N, "n % 2", ["n & 1"], ["n % 2.0", "n % 2 == 1"], same_type=True),
    "a gradient": gradient(1),
    "a very large gradient": gradient(1e12),
    "a very small gradient": gradient(1e-12),
}
BOX = "class Box:\n    def __init__(self, **parts):\n        vars(self).update(parts)\n"
SQUARE, PARITY = "print('Square:', n * n)", "print('odd' if n % 2 else 'even')"
OTHERS = {
    "objects": (
        {"value": "f(x)", "given": X},
        BOX + "def f(x):\n    return Box({})\n",
        "side=x, area=x * x",
        ["area=np.exp(2 * np.log(x)), side=x", "side=x, area=x * x, _memo=[]"],
        ["side=x, area=x + x", "side=x"],
    ),
    "tiny, printed": script(
        "print('Charge:', n * 1.6e-19)", ["print('Charge:', n / 6.25e18)"], ["print('Charge:', 0.0)"]
    ),
    "noise, printed": script("print('Left:', np.sin(n * np.pi))", ["print('Left:', 0.0)"], ["print('Left:', 0.001)"]),
    "rival lines": script(
        SQUARE,
        [f"print('n is', n)\n{SQUARE}", f"{SQUARE}\nprint('debug: square', n)"],
        [f"{SQUARE}\nprint('Square:', 1)", f"{SQUARE}\n{SQUARE}", "for k in range(n + 1): print('Square:', k * k)"],
    ),
    "rival words": script(PARITY, [f"print('checking', n)\n{PARITY}"], ["if n % 2: print('odd')\nprint('even')"]),
    "a word as it is built": script(
        "print('ab' * n)", ["print('ready')\nprint('ab' * n)"], ["for k in range(n): print('ab' * (k + 1))"]
    ),
    "a list as it is built": script(
        "print([n] * 3)", ["print('n:', [n])\nprint([n] * 3)"], ["for k in range(3): print([n] * (k + 1))"]
    ),
    "leading zeros": script("print(f'Room {n:05}')", ["print('Room', str(n).zfill(5))"], ["print('Room', n)"]),
    "a set": script(
        "print({n, n + 32, n + 64})", ["print({n + 64, n + 32, n})"], ["print({n, n + 32})", "print({n, n + 32, 1})"]
    ),
    "a list": script("print([n, n + 32])", ["print(list((n, n + 32)))"], ["print([n + 32, n])"]),
    "prompts": (
        {"output": "work.py", "stdin": "5\nok", "given": {"stdin": "f'{rng.integers(2, 50)}\\nok'"}, "trials": 6},
        "n = int(input('Guests? '))\n{}\n",
        "print('Chairs:', n + 1)\ninput('Go on? ')",
        ["input(f'Chairs: {n + 1}\\nGo on? ')", "print('Chairs:', n + 1)\ninput('Press Enter')"],
        ["input(f'Chairs: {n}\\nGo on? ')", "input('Go on? ')"],
    ),
}

EDGES = {
    "the solution's noise is taken for float32": value(XS, "(xs - xs.mean()).sum()", ["0.0"], ["1e-5"]),
    "so is noise from integers": value(N, "sum([1 / n] * n) - 1", ["0.0"], ["1e-5"]),
    "noise among constants is not measured": value({}, "0.1 * 3 - 0.3", ["0.0", "0.3 - 0.1 - 0.2"], ["0.01"]),
    "float16 is not seen through float()": value(X, "x**0.5", ["float(np.sqrt(np.float16(x)))"], ["round(x**0.5, 2)"]),
}


CASES = NUMBERS | OTHERS | EDGES
SENSITIVE = ["noise", "noise from integers", "a narrower answer", "a very large gradient"]


def verdicts(folder, names, seed):
    """The status of each answer, by case. In one lesson, each case has a step and a file of its own.

    The nth student hands in the nth answer to every case, or its first if it has no more.
    """
    checks, files, answers = [], {}, {}
    students = [{"work.py": ""} for _ in range(max(len(CASES[name][3] + CASES[name][4]) for name in names))]
    for step, name in enumerate(names):
        check, code, wanted, right, wrong = CASES[name]
        file, program = f"case{step}.py", f"import numpy as np\n{code}".format
        checks.append(check | {"output" if "output" in check else "file": file})
        files |= {f"starter/{file}": "", f"solution/{file}": program(wanted)}
        answers[name] = right + wrong
        for student, answer in zip(students, chain(answers[name], repeat(right[0])), strict=False):
            student[file] = program(answer)
    rows = grade_all(folder, course_with(folder, checks, "", **files), dict(enumerate(students)), seed=seed)
    statuses = [dict(statuses_of(row)) for row in rows.values()]
    return {
        name: {answer: statuses[student][step] for student, answer in enumerate(answers[name])}
        for step, name in enumerate(names, 1)
    }


def wanted_verdicts(name):
    *_, right, wrong = CASES[name]
    return dict.fromkeys(right, "passed") | dict.fromkeys(wrong, "failed")


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    return verdicts(tmp_path_factory.mktemp("closeness"), CASES, seed=1)


@pytest.mark.parametrize("name", NUMBERS | OTHERS)
def test_right_answers_pass_and_near_misses_fail(judged, name):
    assert judged[name] == wanted_verdicts(name)


@pytest.mark.parametrize("seed", [2, 3, 4, 5])
@pytest.mark.in_process
def test_the_verdict_is_the_same_with_another_seed(tmp_path, seed):
    assert verdicts(tmp_path, SENSITIVE, seed) == {name: wanted_verdicts(name) for name in SENSITIVE}


@pytest.mark.parametrize("name", EDGES)
def test_the_edges_of_noise_and_narrow_floats(judged, name):
    assert judged[name] == wanted_verdicts(name)

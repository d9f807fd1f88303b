"""A syntax error is told by its cause, at the line to change. Where no cause is confirmed, none is claimed."""

import random
import re
import warnings

import pytest
from batches import course_with, notebook
from support import check, linear

from checks.cells import Cell, join
from checks.observation import Failure, Frame
from grader.diagnose.syntax import explain_syntax

pytestmark = pytest.mark.in_process

CAUSES = [
    ("n = 0\nn++", 2, r"`\+= 1`"),
    ("n // = 10", 1, "space between `//` and `=`"),
    ("while n ! = 0:\n  pass", 1, "space between `!` and `=`"),
    ("while n > 0  # count down\n  pass", 1, "needs a colon"),
    ("for n in ns;\n  pass", 1, "needs a colon"),
    ("match n:\n  case 1\n    pass", 2, "needs a colon"),
    ("if a:\n  b\nelse print(c)", 3, "`:` after `else`"),
    ("ages = {'Ann' 3, 'Bo': 4}", 1, "`:` after `'Ann'`"),
    ("print(a):", 1, "only a line that starts with"),
    ("if a:\n  b\n  else:\n    c", 3, "^Indentation error: this `else` does not line up with its `if`"),
    ("if a:\n    b\n  elif c:\n    d", 3, "^Indentation error: this `elif` does not line up"),
    ("if a:\n  b\ntotal = 1\nc\nelse:\n  d", 3, "`total = 1` stands between `else` and its `if`"),
    ("if a:\n  b\nelse:\n  c\nelif d:\n  e", 3, "`else:` stands between `elif`"),
    ("if a:\n  if b:\n    c\n  else:\n    d\n  else:\n    e", 6, "`else` follows another"),
    ("a = 1\nelse:\n  b", 2, "no `if` above it"),
    ("try:\n  a\n  except:\n  b", 3, "line up with its `try`"),
    ("if a:\n  b\nelse c > 1:\n  d", 3, "`else` takes no condition"),
    ("if a:\n  b\nelse if c:\n  d", 3, "`elif`, not `else if`"),
    ("a = 1\n  b = 2", 2, "^Indentation error: .*too far"),
    ("if a:\n    b\n  c", 3, "^Indentation error: .*line up"),
    ("if a:\n        b\n\tc", 3, "^Indentation error: tabs"),
    ("for a in b:\nprint(a)", 2, "^Indentation error: `for a in b:` has no code"),
    ("def f():\n  # later\n\ndef g():\n  pass", 1, r"`def f\(\):` has no code"),
    ("if a:\n  if b:\n", 2, "`if b:` has no code"),
    ("a = input()print(a)", 1, "two statements .* at `print`"),
    ("a = 1, b = 2", 1, "two statements .* at `b`"),
    ("print 'hello'", 1, "print needs parentheses"),
    ("y = 2 bias", 1, "`2` and `bias` stand side by side"),
    ("print('#' a 'and' b)", 1, "`'#'` and `a` stand side by side"),
    ("y = 2x", 1, "`2x` .* starts with a digit"),
    ("sizes = [\n  1,\n  2\n  3,\n]", 3, "comma is missing after `2`"),
    ("print(Good morning)", 1, "`Good morning` .* quotes"),
    ("print(a, end'')", 1, "`=` is missing after `end`"),
    ("n = int text", 1, r"`int` needs `\(...\)`"),
    ("int n = 3", 1, "`int` is not needed"),
    ("whlie n > 0:\n  pass", 1, "`while`, not `whlie`"),
    ("if a AND b:\n  pass", 1, "`and`, not `AND`"),
    ("if a => b:\n  pass", 1, "`>=`, not `=>`"),
    ("if !done:\n  pass", 1, "`not`, not `!`"),
    ("if a = 1 or b = 2:\n  pass", 1, "write `==`"),
    ("if a > 1, b > 1:\n  pass", 1, "`and` or `or`"),
    ("if (a > 1) {\n  b = 1;\n  c = 2;\n}", 1, "marks a block with `:`"),
    ("area(w, h):\n  pass", 1, "put `def` before it"),
    ("def area:\n  pass", 1, "a function starts like this"),
    ("def area(3, 4):\n  pass", 1, "only plain names"),
    ("for n < 3:\n  pass", 1, "`while`"),
    ("my total = 3", 1, "cannot hold a space"),
    ("lambda = 0.1", 1, "`lambda` cannot be used as a name"),
    ("total =\nprint(total)", 1, "value is missing after `=`"),
    ("squares = n * n for n in ns", 1, "brackets of its own"),
    ("print(a., b)", 1, "the `.` between `a` and `,`"),
    ("this is my answer", 1, "not code"),
    ("f(a=1, 2)", 1, "must come last"),
    ("if a:\n  print(b\nelse:\n  print(c)", 2, r"`\(` .* never closed"),
    ("a = (1 + 2))", 1, "closes nothing"),
    ("a = [f(1]", 1, r"`]` cannot close `\(`"),
    ("a = 'one", 1, "no partner"),
    ("print(“a”)", 1, "curly quote"),
    ("a = 3 − 2", 1, "character `−`"),
    ("a =\xa01", 1, "invisible"),
    (b"a = 'caf\xe9'", 1, "Save it as UTF-8"),
    ("def f():\n  a = 1\nreturn a", 3, "`return` is outside a function"),
    ("'''(\nelse: \"\n'''\ny = 2 b", 4, "side by side"),
    (b"\xef\xbb\xbfa = 1\r\nb = 2\rn++\r\n", 3, r"`\+= 1`"),
    ("a = 1 + \\\n  2 b", 2, "side by side"),
    ("y = 2 b\nz = = 3", 1, "side by side"),
    (">>> total = 0", 1, "`>>>` is the prompt"),
    ("// don't change this", 1, "starts with `#`"),
    ("This is Bo's first try", 1, "not code"),
    ("Enter your age: 12", 1, "not code"),
    ("pip install rich", 1, "for the terminal"),
    ("print('it's late')", 1, "Use double quotes"),
    ("print('Done'\\n)", 1, r"`\\n` is outside the quotes"),
    ("print('Age '{}.format(a))", 1, "`{}` is outside the quotes"),
    ("double width, height;", 1, "no declarations with `double`"),
    ("let total = 0", 1, "`let` is not needed"),
    ("def area(int w, int h):\n  pass", 1, "`int` is not needed"),
    ("def area(side 1, h):\n  pass", 1, "`side 1` has a space"),
    ("for (n = 0; n < 3; n++)\n  pass", 1, r"Write `for i in range\(n\):`"),
    ("if (a) { b = 1 }", 1, "marks a block with `:`"),
    ("a = b ? c : d", 1, "`a if test else b`"),
    ("if a === b:\n  pass", 1, "`==`, not `===`"),
    ("if a => b and c = d:\n  pass", 1, "no operator `=>`"),
    ("if age .= 18:\n  pass", 1, r"no operator `\.=`"),
    ("print(n += 1)", 1, r"`\+=` changes a name"),
    ("ages = ['Ann': 3]", 1, "`key: value` needs"),
    ("for n in range(0:5):\n  pass", 1, "takes commas"),
    ("ages(name) = 3", 1, r"An item needs `\[...\]`"),
    ("a = ages{name}", 1, "after `ages`, use"),
    ("print('a'; b)", 1, "`;` cannot separate `'a'` from `b`"),
    ("a = pupil.class", 1, "`class` is a keyword"),
    ("print(a, class)", 1, "`class` is a keyword"),
    ("a = max(1, 2 *", 1, r"never closed.*stops at `\*`"),
    ("try:\n  a\nb", 3, "needs an `except`"),
    ("if a:\n  b\nelse c = 1", 3, "`:` after `else`"),
    ("if a:\n  b\nelse (c < 1)\n  d", 3, "`else` takes no condition"),
    ("print(a) else print(b)", 1, "`else` must start a new line"),
]
# The last column is what Python's message, or another edit that also works, would wrongly suggest.
TRAPS = [
    ("a + 1 = b", "not a name", "=="),
    ("b = a[i:i=1]", "misplaced =", "=="),
    ("if a = 1\n  pass", "misplaced =", "space"),
    ("print('Sum:'int(a))", "side by side", "`in`"),
    ("print('least' min 'of all')", "side by side", "`in`"),
    ("len(a) > 3:\n  pass", "extra colon", "while"),
    ("def f(a, int(b)):\n  pass", "not a name", "elif"),
    ("import numpy np", "import line", "comma"),
    ("path = 'C:\\Users'", "backslash", "UTF-8"),
    ("a = 'i++' 3", "side by side", r"\+= 1"),
    ("if a:\n  b\nfor c in d:\n  if e:\n    f\nelif g:\n  h", "indentation", "between"),
    ("if a equals 5:\n  pass", "side by side", "colon"),
    ("a = [n for n range(3)]", "side by side", "outside"),
    ("int count", "declaration", "called"),
    ("print(a, int b)", "bare call", "not needed"),
    ("global count = 0", "global", "space"),
    ("print(str(a) = b[1:])", "misplaced =", "=="),
    ("if a in {\n  1,\n  2}\n  pass", "missing colon", "block"),
    ("input(Who is it? Say: )", "missing quotes", "else"),
    ("int(age) = input()", "not a name", "item"),
]


def explained(source, line=1, message="invalid syntax"):
    return explain_syntax(Failure("SyntaxError", message, (Frame("work.py", line, "<module>"),)), {"work.py": source})


def diagnosis_of(program):
    source = program if isinstance(program, bytes) else program.encode()
    with pytest.raises(SyntaxError) as caught:
        compile(source, "work.py", "exec")
    return explained(source, caught.value.lineno or 1, caught.value.msg)


@pytest.mark.parametrize(("program", "line", "pattern"), CAUSES)
def test_the_cause_is_named_at_the_line_to_change(program, line, pattern):
    found = diagnosis_of(program)
    assert re.search(pattern, found.text), found.text
    assert (found.file, found.line) == ("work.py", line) and found.kind
    assert found.text.startswith("Indentation error: " if found.kind == "indentation" else "Syntax error: ")


@pytest.mark.parametrize(("program", "kind", "wrong"), TRAPS)
def test_no_false_cause_is_given(program, kind, wrong):
    found = diagnosis_of(program)
    assert found.kind == kind and not re.search(wrong, found.text), found


def test_without_a_cause_it_says_only_what_is_certain():
    assert diagnosis_of("a = if b").text == "Syntax error: `if b` cannot follow `a =`."
    assert "says: duplicate" in diagnosis_of("def f(a, a):\n  pass").text


def test_long_code_is_cut_short():
    assert len(diagnosis_of(f"print('{'a' * 900}' b)").text) < 200


def test_a_cell_is_read_alone_and_its_line_is_the_scripts():
    script = join([Cell("cell", 1, ("a = 1",)), Cell("cell", 2, ("if a:", "  b", "c", "else:", "  d"), True)])
    lines = script.splitlines()
    assert lines[explained(script, lines.index(b"#| else:") + 1).line - 1] == b"#| c"


def test_trials_print_no_warnings():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert explained(b"a = '\\d' b").kind == "side by side"
    assert not caught


def test_any_bytes_are_survived():
    pieces = [b"\0", b"\xff", b"'", b'"""', b"\\", b"\n", b"\r", b"\f", b" ", b"(", b"}", b"#", b"else", b":", b"a"]
    draw = random.Random(1)
    sources = [b"".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(500)]
    for source in [*sources, b"(" * 100_000, b"-" * 1990 + b"a b", b"a " * 100_000, b"a+" * 990 + b"a b"]:
        for message in ("invalid syntax", "expected an indented block"):
            assert explained(source, draw.randrange(4), message).line >= 1


@pytest.mark.parametrize(("body", "words"), [("self.value = 2 bias", "side by side"), ("bias++", "+= 1")])
def test_the_command_tells_the_cause(tmp_path, body, words):
    files = linear(body)
    feedback = check(tmp_path, "06", files)["feedback"]
    (text,) = files.values()
    assert words in feedback["diagnosis"] and text.splitlines()[feedback["line"] - 1].strip() == body


@pytest.mark.own_process
def test_the_command_points_into_a_notebooks_cell(tmp_path):
    course = course_with(tmp_path, [{"value": "sign(2)"}], "def sign(n):\n    return 1\n")
    cell = "def sign(n):\n    if n > 0:\n        s = 1\n    print(n)\n    else:\n        s = -1\n    return s"
    feedback = check(tmp_path, "1", notebook("import math", cell), course)["feedback"]
    assert "`print(n)` stands between `else` and its `if`" in feedback["diagnosis"]
    assert re.search(r"cell 3\D+4", str(feedback)), feedback

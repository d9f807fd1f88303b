"""Naming the cause of a syntax error, by finding the small edit after which Python can read the statement."""

import ast
import re
import warnings
from collections.abc import Iterator
from difflib import get_close_matches

from checks.cells import cell_at
from checks.observation import Failure, Files
from checks.text import visible
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.syntax_words import EDITS, KEYWORDS, MESSAGES

Cause = tuple[str, str, int]  # the kind, the words, and the position in the text
_NOT_CODE = re.compile(r"""#.*|(\b[rbfRBF]{1,2})?(('{3}|"{3})(?s:\\.|.)*?(\3|\Z)|(['"])(\\\n|\\.|.)*?(\5|(?=\n)))""")
_TOKEN = re.compile(r'"+|\w[\w.]*\b|//|\*\*|[-+<>=!]=|\S')
_LEADS = {"elif": "if x: x\n", "else": "if x: x\n", "except": "try: x\n", "finally": "try: x\n"}  # what each follows
_OUT_OF_PLACE = re.compile("invalid syntax$|unindent|unexpected indent|'elif' block follows")
_LONGEST, _PLACES = 2000, 6  # the longest statement that is worth editing, and the places to try each edit at


def explain_syntax(failure: Failure, files: Files) -> Diagnosis:
    warnings.filterwarnings("ignore", module="<trial>")
    frame = failure.frames[-1]
    cell = cell_at(source := files.get(frame.file, b""), frame.line)
    text = "\n".join(cell.lines) if cell else re.sub(r"\r\n?", "\n", source.decode("utf-8-sig", "replace"))
    first = cell.start if cell else 1
    stop = sum(len(line) + 1 for line in text.split("\n")[: max(frame.line - first, 0)])
    kind, words, position = next(_causes(failure.message, text + "\n", stop))
    title = "Indentation" if kind == "indentation" else "Syntax"
    return Diagnosis(f"{title} error: {words}", kind, frame.file, first + text.count("\n", 0, position))


def _causes(message: str, text: str, stop: int) -> Iterator[Cause]:
    """The surest first. In a shape, comments are blank and strings are all quotes, so patterns see only code."""
    whole = _NOT_CODE.sub(lambda found: (" " if found[0][0] == "#" else '"') * len(found[0]), text)
    *above, (start, indent, shape) = list(_statements(whole, stop)) or [(0, 0, "")]
    code, word = text[start : start + len(shape)], _first_word(shape)
    halt = _halt_in(code) if len(code) <= _LONGEST else None
    if message.startswith("expected an indented"):
        header = next((at for at, depth, last in above[-1:] if last.endswith(":") and depth >= indent), start)
        words = f"{_quote(text[header:])} has no code indented under it. Indent its lines, or add `pass`."
        yield "indentation", words, header if word in ("def", "class", *_LEADS) else start
    if word in _LEADS and halt is None and _OUT_OF_PLACE.match(message):
        yield _detached(word, text, above, start, indent)
    for pattern, kind, words in MESSAGES:
        if found := re.search(pattern, f"{message}\n{code[:_LONGEST]}"):
            yield kind, words.format(*found.groups()), start if kind == "braces" else stop
    if unclosed := [pair[0] for pair in ("()", "[]", "{}") if shape.count(pair[0]) > shape.count(pair[1])]:
        cut = f" The line also stops at `{shape[-1]}`, with no value after it." if shape[-1] in "+-*/%=<>" else ""
        yield "unclosed bracket", f"a `{unclosed[0]}` that opens on this line is never closed.{cut}", start
    if halt is not None:
        yield from ((kind, words, start + at) for kind, words, at in _by_experiment(code, shape, halt))
        if message == "invalid syntax" and (read := code[:halt].strip()) and (rest := code[halt:].strip()):
            yield "", f"{_quote(rest)} cannot follow {_quote(read.splitlines()[-1][-40:])}.", start + halt
    yield "", f"Python stops at {_quote(text[stop:])} and says: {visible(message.rstrip('.?'), 100)}.", stop


def _statements(shape: str, stop: int) -> Iterator[tuple[int, int, str]]:
    """The position, indentation and shape of each, up to the one on the line at `stop`."""
    start = depth = 0
    for mark in re.finditer(r"[][(){}\n]", shape.replace("\\\n", "  ") + "\n"):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "\n" and start <= stop and (depth <= 0 or mark.start() == len(shape)):
            line, start, depth = shape[start : mark.start()], mark.end(), 0
            if code := line.lstrip():
                yield mark.start() - len(code), len(line[: -len(code)].expandtabs()), code.rstrip()


def _detached(word: str, text: str, above: list[tuple[int, int, str]], start: int, indent: int) -> Cause:
    opener, between = _first_word(_LEADS[word]), 0
    for at, depth, shape in reversed(above):
        is_partner = _first_word(shape) in (opener, "elif")
        if depth < indent or (is_partner and not between):
            break
        if depth == indent and _first_word(shape) == word == "else":
            return "detached else", "this `else` follows another. Check its indentation, or use `elif` above.", start
        if depth == indent and is_partner:
            return "detached else", f"{_quote(text[between:])} stands between `{word}` and its `{opener}`.", between
        between = at if depth == indent else between
    if any(_first_word(shape) == opener for _, _, shape in above):
        return "indentation", f"this `{word}` does not line up with its `{opener}`. Indent both the same.", start
    return "detached else", f"this `{word}` has no `{opener}` above it.", start


def _by_experiment(code: str, shape: str, halt: int) -> Iterator[Cause]:
    tokens = {one.start(): _quote(code[slice(*one.span())]) for one in _TOKEN.finditer(shape)}
    for pattern, change, kind, words in EDITS:
        spots = [found.span(found.lastindex or 0) for found in re.finditer(pattern, shape)]
        nearest = sorted(spots, key=lambda spot: abs(spot[0] - halt))[:_PLACES]
        # A slip is often made several times in one line, so the edit is also tried everywhere at once.
        for chosen in [[spot] for spot in nearest] + ([spots] if len(spots) > 1 and change != "KEYWORD" else []):
            start, end = chosen[0]
            old, likeness = code[start:end], 0.5 if start == 0 and re.match(r"\w+ \w.*:$", shape) else 0.75
            for new in get_close_matches(old.lower(), KEYWORDS, 3, likeness) if change == "KEYWORD" else [change]:
                cuts = [0, *(edge for spot in chosen for edge in spot), len(code)]
                edited = new.join(code[cuts[n] : cuts[n + 1]] for n in range(0, len(cuts), 2)).strip()
                if change == "SURE" or None in (_halt_in(edited), _halt_in(edited + ":")):  # A colon may be due too.
                    before = next((tokens[at] for at in reversed(tokens) if at < start), "the line's start")
                    after = next((tokens[at] for at in tokens if at >= end), "the line's end")
                    yield kind, words.format(before=before, old=_quote(old), new=_quote(new), after=after), start


def _halt_in(code: str) -> int | None:
    """Where Python stops in a statement that is taken alone, so that no other mistake interferes."""
    lead = "match x:\n " if re.match(r"case +[^ =]", code) else _LEADS.get(_first_word(code), "")
    try:
        ast.parse(lead + code, "<trial>")
    except SyntaxError as error:
        if not error.msg.startswith(("expected an indented", "expected 'except'")):
            passed = (lead + code).split("\n")[: (error.lineno or 1) - 1]
            return max(sum(len(line) + 1 for line in passed) + (error.offset or 1) - 1 - len(lead), 0)
    except (ValueError, RecursionError, MemoryError):
        return 0
    return None


def _first_word(code: str) -> str:
    return re.split(r"\W", code, maxsplit=1)[0]


def _quote(code: str) -> str:
    return "`" + visible(code.strip().partition("\n")[0], 40) + "`"

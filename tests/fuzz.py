"""Coverage-guided fuzzing of what learn parses. It is run by hand, and pytest does not collect it.

    pip install atheris    # on a Python that it has a build for
    python tests/fuzz.py TARGET FOLDER -max_total_time=240

TARGET is lesson, reply, printed, names, roster or adjustments. Options that start with a dash are libFuzzer's.
FOLDER keeps the corpus for the next run. A refusal in words is right. Any other exception is printed, once for each
line that raises, and its input is saved in FOLDER as fault-FILE-LINE. To run one again, add its path to the command.
"""

import datetime
import decimal
import fractions
import random
import re
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["checks", "grader"]):
    from support import ROOT, write  # It imports the engine too.

    from checks import printed
    from checks.base import Case
    from checks.compare import USUAL
    from checks.convert import to_plain
    from checks.kinds.output import OutputCheck
    from checks.kinds.value import ValueCheck
    from checks.observation import TYPED, Failure, Frame, Observation
    from checks.show import describe, show, where_they_differ
    from checks.values import Group, Other
    from grader.classroom.intake.listing import Clone, one_line
    from grader.classroom.intake.source import read_source
    from grader.classroom.intake.unpacking import unpack
    from grader.classroom.lms.moodle.worksheet import Worksheet
    from grader.classroom.results.adjustments import read_adjustments
    from grader.classroom.results.result import ManualPart
    from grader.classroom.roster import Roster, RosterFile
    from grader.classroom.student import Student
    from grader.course.found import Found, Unusable
    from grader.course.reader import read_lesson
    from grader.diagnose.form import explain_form, explain_order
    from grader.errors import LearnError
    from grader.worker import wire

LESSON_FILES = {
    "starter/work.py": "",
    "starter/test_given.py": "",
    "starter/test_work.py": "",
    "solution/work.py": "import math\ndef f(x): return 2 * x\n",
    "solution/test_work.py": "import work\n",
    "judges.py": "def fair(yours): return True\n",
}
CHECKS = [
    "{value: 'math.sqrt(f(x))', file: work.py, given: {x: rng.random()}, examples: [{x: 1}], points: 2, hidden: no}",
    "{output: work.py, expect: '1', args: [a], files: {a: b}, writes: [c], exit: 1, rerun_with: {x: 1}}",
    "{tests: test_given.py}, {own_tests: test_work.py}, {manual: Why, title: Essay}",
    "{growth: f(n), file: work.py}, {figure: f(1), file: work.py}, {rule: No loops, forbid: [loops], file: work.py}",
    "{gradient: '2', of: f(x), wrt: x, given: {x: '1.0'}, file: work.py}, {value: f(), raises: OSError, file: work.py}",
    "{value: f(1), judge: 'judges.py:fair', file: work.py}, {value: f(1), condition: yours > 1, file: work.py}",
]
LESSONS = [f"title: T\nsteps:\n- title: S\n  checks: [{checks}]\n" for checks in CHECKS] + [
    "title: T\ntimeout: 2\nrequires: [numpy>=1]\nharmless: ['2']\nsteps:\n- &s\n  title: S\n  hints: [a]\n"
    "  checks:\n  - output: work.py\n- <<: *s\n  question: {ask: Q, choices: [{answer: a, right: true}]}\n"
    "  plot: {file: work.py, x: '[1]', setup: a = 1, curves: {f: f(x)}, slider: {name: k, values: range(3)}}\n"
    "mistakes:\n- {file: work.py, replace: '2', with: '3', say: M, and: [{replace: x, with: y}]}\n",
    "title: T\nuses: [lesson-00/old.py]\nsteps:\n- {title: S, checks: [{output: work.py}]}\n",
]
THINGS = [2.5, "text", [1, 2.5, None], {"a": (1, {2})}, np.ones((2, 2)), [1j, 10**30, b"x"], iter([1])]
THINGS += [[fractions.Fraction(1, 3), decimal.Decimal("1.5")], [datetime.date(2020, 1, 1), datetime.timedelta(3)]]
VALUES = [
    *map(to_plain, THINGS),
    Group("table", ("a", Group("array", (1, 2.0)), "b", Group("array", (Other("date", "2020-01-01"), "x"))), "Frame"),
    Group("record", (Other("attribute", "x"), 1, Other("property", "y"), 2), "Point"),
]
REPLIES = [
    *(wire.Result(Observation(value, "printed")) for value in VALUES),
    wire.Result(Observation(failure=Failure("KeyError", "a", (Frame("work.py", 1, "f"),), variables={"a": 1}))),
    wire.Progress(Frame("work.py", 1, "")),
]
SCREENS = [
    "Loss: 1.5e-3 007\n[[1. 2.]\n [3. nan]] 50% -inf\n",
    f"Age? {TYPED}12\n{{1, 'a', (2, 3)}} array([1, 2], dtype=float32) np.float64(0.5)\n",
]
LISTINGS = [
    "studenta_11_901_work.py\nstudentb_LATE_12_902_work-1.py\nteam_7_13_903_2_work.py\nanon_Ab1_text.html",
    "Student A_1_assignsubmission_file/work.py\nDefault group_assignsubmission_file_work.zip",
    "hw-submissions/hw-ab/|hw-ab\nhw-submissions/hw-ab/work.py\nhw-submissions/hw-c-d/|hw-c-d",
    "submission_metadata.yml|{s_1: {':submitters': [{':name': A, ':sid': 1}], ':created_at': 2027-01-02 03:04:05 Z}}\n"
    "s_1/work.py",
    "class/a/work.py\nclass/a/lib/helper.py\nclass/b_work.py\nclass/c/work (1).ipynb",
]
ROSTERS = [
    "name,id,email,github\nStudent A,1,a@example.com,ab\nÉlève B,2,,\n",
    'Student;ID;SIS User ID;Section\nPoints Possible;;;\n"A, Student";1;007;x\n',
    "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\nParticipant 1,Student A,,10.00,-\n",
]
ADJUSTMENTS = [
    "student,score,extra,due,comment,Essay\nStudent A,1,0.5,2027-01-18 18:00 Europe/Paris,Good,1\n",
    "Title\r\nstudent;due;score\r\n2;18/1/2027 9:00 +01:00;1,5\r\n1;Jan 5 2027 5pm;\n",
]
STUDENTS = [Student("Canvas", "1", "Student A", "1", "a@example.com"), Student("plain", "b", "Élève B", "2")]

WORD = re.compile(rb"\w+|[^\w ]")
AWKWARD = ["", "0", "-1", "nan", "inf", "1e999", "9" * 400, "9" * 5000, "a" * 300, "²", "٣", "İ", "\0", "..", "/", "\n"]
AWKWARD += [
    "''",
    "[]",
    "{}",
    "[[a]]",
    "{a: [b]}",
    '"\\0"',
    '"a\\0.py:f"',
    "(" * 300,
    "-" * 3000 + "1",
    "a." * 1200 + "a",
]


def lesson(data):
    read_lesson(write(FOLDER / "course/lesson-01", {"lesson.yaml": data}))


def reply(data):
    if isinstance(result := wire.decode_reply(data), wire.Result):
        seen = result.seen
        show(seen.value), describe(seen.value)
        for wanted in VALUES:
            (trial,) = ValueCheck(value="f()").judge(Case(wanted=(Observation(wanted),)), [seen], {})
            if found := trial.difference:
                where_they_differ(found, wanted)
                explain_form(seen.value, wanted, USUAL), explain_order(seen.value, wanted, USUAL)


def printed_text(data):
    text = data.decode(errors="replace")
    assert all(printed.shows(line, line) for line in printed.read(text))
    for screen in SCREENS:
        for yours, wanted in (text, screen), (screen, text):
            OutputCheck(output="work.py").judge(
                Case(wanted=(Observation(printed=wanted),)), [Observation(printed=yours)], {}
            )


def names(data):
    """Each line is a path, and after a bar the file's text. For a folder, that is the name of its git remote."""
    entries = []
    for path, _, text in (line.partition("|") for line in data.decode(errors="surrogateescape").split("\n")):
        content = text.encode(errors="surrogateescape")
        if path.endswith("/") and text:
            entries.append(Clone(one_line(path), 0, lambda name=content: b'[remote "origin"]\nurl = host/' + name))
        entries.append(Found(one_line(path), len(content), lambda content=content: content))
    hand_ins = read_source(entries, SMALL_LESSON, FOLDER / "class.zip").hand_ins
    assert len({hand_in.student.key for hand_in in hand_ins}) == len(hand_ins), "two students have one key"
    for hand_in in hand_ins:
        with suppress(Unusable):
            unpack(SMALL_LESSON, hand_in.files)


def roster(data):
    path = write(FOLDER, {"sheet.csv": data}) / "sheet.csv"
    with suppress(LearnError):
        Worksheet(path)
    list(map(Roster(RosterFile(path).people).person_of, STUDENTS))


def adjustments(data):
    read_adjustments(write(FOLDER, {"sheet.csv": data}) / "sheet.csv", STUDENTS, [ManualPart("Essay", "Why", 2, 1)])


TARGETS = {
    "lesson": (lesson, LESSONS),
    "reply": (reply, [wire.frame(message)[wire.HEADER_SIZE :] for message in REPLIES]),
    "printed": (printed_text, SCREENS),
    "names": (names, LISTINGS),
    "roster": (roster, ROSTERS),
    "adjustments": (adjustments, ADJUSTMENTS),
}


def mutate(data, most, seed):
    """Half of the changes swap a whole word, since changing bytes seldom leaves a format intact."""
    chance, words = random.Random(seed), list(WORD.finditer(data))
    if not words or chance.random() < 0.5:
        return atheris.Mutate(data, most)
    old = chance.choice(words)
    other = chance.choice(SEEDS)
    new = chance.choice(WORD.findall(other) if chance.random() < 0.6 else [word.encode() for word in AWKWARD])
    return (data[: old.start()] + new + data[old.end() :])[:most]


def try_input(data):
    try:
        TARGET(data)
    except (LearnError, wire.BadReply):
        pass
    except Exception as error:
        *_, last = (frame for frame in traceback.extract_tb(error.__traceback__) if _is_own(frame.filename))
        if (name := f"fault-{Path(last.filename).stem}-{last.lineno}") not in REPORTED:
            REPORTED.add(name)
            write(FOLDER, {name: data})
            print(f"{FOLDER / name}:\n{traceback.format_exc(-4)}", flush=True)


def _is_own(file):
    return file == __file__ or (file.startswith(str(ROOT)) and "site-packages" not in file)


if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
    sys.exit(__doc__)
(TARGET, SEEDS), FOLDER, OPTIONS = TARGETS[sys.argv[1]], Path(sys.argv[2]), sys.argv[3:]
SEEDS = [seed if isinstance(seed, bytes) else seed.encode() for seed in SEEDS]
REPORTED = set()
SMALL_LESSON = read_lesson(ROOT / "tests/stored/results-1/course/lesson-01")
write(FOLDER / "course/lesson-00", {"lesson.yaml": "", "starter/old.py": "", "solution/old.py": ""})
write(FOLDER / "course/lesson-01", LESSON_FILES)
corpus = write(FOLDER / "corpus", {f"seed-{number}": seed for number, seed in enumerate(SEEDS)})
is_rerun = any(not option.startswith("-") for option in OPTIONS)
limits = ["-max_len=8000", "-len_control=0", "-timeout=60", "-rss_limit_mb=1500", f"-artifact_prefix={FOLDER}/"]
atheris.Setup([sys.argv[0], *limits, *OPTIONS, *([] if is_rerun else [str(corpus)])], try_input, custom_mutator=mutate)
atheris.Fuzz()

"""What a worker is asked to observe, and what it saw."""

from typing import Literal

from msgspec import Struct

from checks.values import Group, Value

Inputs = dict[str, Value]
Files = dict[str, bytes]
Limit = Literal["time", "memory", "output", "files", "threads", "value", "crash"]

# In printed text, this stands between a prompt and what was typed after it.
TYPED = "\ue001"
# A script's value is a dict of the files that it wrote, with its exit status under this key unless that is 0.
STATUS = ""
SUITE = "__suite"
CLOCK, LINES = "__clock", "__lines"
# Of a plot: which data each word of its legend names.
NAMED_DATA = "named data"


class TrialInput(Struct, frozen=True, omit_defaults=True):
    """All that differs from one trial to the next."""

    given: Inputs = {}  # names for the check's code
    swaps: Inputs = {}  # new values for the script's own variables
    stdin: str | None = None
    seed: int = 0  # for the global random generators
    args: tuple[str, ...] = ()
    files: dict[str, str] = {}  # put in place before the program starts
    is_second_call: bool = False  # The code runs twice on one load, unless its first run changes the folder.

    def surroundings(self) -> Inputs:
        """What the program can read as it loads, by the names that a check draws it under."""
        found: Inputs = {} if self.stdin is None else {"stdin": self.stdin}
        found |= {"args": Group("list", self.args)} if self.args else {}
        return found | ({"files": Group("dict", sum(self.files.items(), ()))} if self.files else {})


class FileProbe(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A way of running one of a program's files. It gives one observation per trial."""

    file: str
    trials: tuple[TrialInput, ...]
    watched: tuple[str, ...] = ()  # the variables that some trial swaps
    swap_at: tuple[int, ...] | None = None  # the sites to swap them at. None asks what each site holds
    # Rounds all arithmetic up (1) or down (-1), which shows how much of the solution's result is rounding noise.
    rounding: Literal[-1, 0, 1] = 0


class RunScript(FileProbe, frozen=True, kw_only=True, tag="script"):
    """Run the file as `python file` does."""

    is_given: bool = False  # the script is the lesson's, and calls the student's code
    writes: tuple[str, ...] = ()


class Evaluate(FileProbe, frozen=True, kw_only=True, tag="evaluate"):
    """Import the file, and evaluate code in it."""

    code: str
    names: tuple[str, ...] = ()  # those that the code takes from the file. All others are inputs, `np` or built in
    afresh: bool = False  # what the file printed and drew at random while it loaded does not carry over to the code
    suite: str = ""  # a file of tests, which the code can run under the name SUITE
    suite_source: bytes = b""  # unless that file is among the program's
    as_figure: bool = False  # the result is what the code draws


class Differentiate(Evaluate, frozen=True, kw_only=True, tag="differentiate"):
    """Give the slopes of the code's result by central differences, one array per nudged input, and their error."""

    nudged: tuple[str, ...]


class Draw(Struct, frozen=True, tag="draw"):
    """Draw a check's inputs. Each plan holds one trial's expressions, in order."""

    plans: tuple[dict[str, str], ...]
    seed: tuple[int, int]
    edges: dict[int, Literal["lowest", "highest"]]  # by plan: which end of its range each single integer takes
    widths: dict[int, int] = {}  # by plan: floats are short, and each integer is one of this many near zero


CheckProbe = RunScript | Evaluate
Detail = Literal["count", "lines", "values", "replay"]

# The messages of a failure at the time limit, when no limit would have been enough.
NEVER_ENDS, WAITS_FOR_EVER = "an endless loop", "an endless wait"
# The kind of failure of a run that an experiment has cut short.
ENDLESS = "Endless"


class EditedCode(Struct, frozen=True, array_like=True):
    """Another source for a file, or for just one of its functions, which then needs no new load."""

    file: str
    source: str
    function: str = ""  # `f` or `Class.method`
    # Where only one of a statement's expressions has changed: its start and end in the source, and its text before.
    expression: tuple[int, int, str] | None = None


class Experiment(Struct, frozen=True, kw_only=True, tag="experiment"):
    """All trials of some probes of one file, once for each edit, under a tracer. No verdict rests on it."""

    probes: tuple[CheckProbe, ...]
    codes: tuple[bytes, ...]  # each probe's, compiled
    edits: tuple[EditedCode | None, ...]
    most_steps: int  # lines that one trial may run
    follows_load: bool  # the file's top level is part of what is tried, so each run loads it anew
    detail: Detail = "count"
    is_hurried: bool = False  # the program has run out of time before, so each run gets only a moment
    ignored: tuple[tuple[str, int], ...] = ()  # the lesson's own functions, by file and first line
    ignored_files: tuple[str, ...] = ()  # the student's from earlier lessons, which are a library here
    followed: tuple[str, ...] = ()  # with `lines`, the first call of one of these plain functions is noted too
    resumes_after: int = 0  # with `replay`, the count of lines after which the end of a long run is noted too


Probe = RunScript | Evaluate | Differentiate | Draw | Experiment


class Frame(Struct, frozen=True, array_like=True):
    file: str
    line: int
    function: str


class Failure(Struct, frozen=True, omit_defaults=True):
    """An exception, or a limit that was hit. Frames are the program's own, innermost last."""

    kind: str
    message: str = ""
    frames: tuple[Frame, ...] = ()
    limit: Limit | None = None
    loading: bool = False  # raised by the file's top level, before the check's own code
    survived: bool = False  # the top level broke off, but what it had done by then could be observed
    bases: tuple[str, ...] = ()
    nearby: tuple[str, ...] = ()  # for a name or attribute that was not found: the names that were there
    variables: Inputs = {}  # those named on the innermost line, as they were then
    missing_library: str = ""  # the module that is not installed
    refused: str = ""  # what containment did not allow
    is_unattended: bool = False  # it comes of there being no typing, or no command line
    statement: Frame | None = None  # for a limit that a notebook hit: its top-level statement

    @property
    def ends_probe(self) -> bool:
        return (self.loading and not self.survived) or self.limit is not None

    @property
    def is_endless(self) -> bool:
        return self.message in (NEVER_ENDS, WAITS_FOR_EVER)

    @property
    def is_obstacle(self) -> bool:
        """Whether this machine stood in the way, so that the failure says nothing about the work."""
        return bool(self.missing_library or self.refused)


class TraceStep(Struct, frozen=True, array_like=True):
    """One event of a traced run."""

    event: Literal["call", "line", "return"]
    frame: Frame
    call: int  # tells one call of a function from another
    sets: Inputs  # the variables that have another value afterwards. For a call, its arguments
    result: Value = None


class Snapshot(Struct, frozen=True, array_like=True):
    """One event of a run that a student will read. Its values are short texts."""

    event: Literal["call", "line", "return"]
    frame: Frame
    depth: int
    count: int  # of the lines that have begun so far
    sets: dict[str, str]  # what has another value afterwards. For a call its arguments, and for a return how it ends
    variables: dict[str, str]  # the call's names, and as `name.attribute` what the objects among them hold
    has_finished: bool = False  # of a line: it neither raised nor was cut short


class Trace(Struct, frozen=True, omit_defaults=True):
    count: int = 0  # how many of the program's lines ran
    lines: tuple[tuple[str, int], ...] = ()
    steps: tuple[TraceStep, ...] = ()  # the first ones, and after that only returns
    snapshots: tuple[Snapshot, ...] = ()


class Site(Struct, frozen=True):
    """A statement that changes a watched variable, and what the variable held when it had first run."""

    number: int
    name: str
    continues: bool  # it carries on from a blank or random start just above
    uses_old_value: bool
    held: Value = None


class Observation(Struct, frozen=True, omit_defaults=True):
    value: Value = None
    printed: str = ""
    failure: Failure | None = None
    # An earlier failure, such as a notebook cell's, that the result depends on. It matters only if the result is wrong.
    setback: Failure | None = None
    printed_by_script: str | None = None  # of a given script: its own part of `printed`, where that differs
    # Of a script that ends with an error status: the screen without its complaint, and with all of it, stderr too.
    other_screens: tuple[str, ...] = ()
    is_shared: bool = False  # the notebook was not run again, so earlier checks may have left traces in it
    sites: tuple[Site, ...] = ()  # in the order that they were reached
    trace: Trace = Trace()

"""The libraries that a program imports, and what to say when one is not installed."""

import os
import re
import sys
from collections.abc import Collection, Iterable

from checks.base import RunningCheck
from checks.imports import imported, reached, top_names
from checks.observation import Evaluate, Files
from checks.source import words
from grader.course.model import Lesson
from grader.worker.wire import Delivery, Libraries

# learn depends on these, so importing them is as safe as running learn.
_OWN = re.compile(r"numpy\.random|matplotlib(\.pyplot)?|pylab|IPython(\.display)?")
_IN_INPUTS = {"pd": "pandas", "torch": "torch"}
_PIP_NAMES = {
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "PIL": "pillow",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
}


class LessonLibraries:
    """A course is trusted, so what its own files import may be imported outside containment."""

    def __init__(self, lesson: Lesson) -> None:
        probes = [check.probe() for check in lesson.checks if isinstance(check, RunningCheck)]
        probes += [check.solution_probe() for check in lesson.checks if isinstance(check, RunningCheck)]
        calls = [probe for probe in probes if isinstance(probe, Evaluate)]
        code = dict.fromkeys(text for probe in calls for text in (probe.code.encode(), probe.suite_source) if text)
        suites = (probe.suite for probe in calls if probe.suite and not probe.suite_source)
        self.entry_points = list(dict.fromkeys([*lesson.editable, *(probe.file for probe in probes), *suites]))
        self.data, self.private_data = lesson.data, lesson.private_data
        at_hand = dict.fromkeys(lesson.borrowed, b"") | lesson.models | lesson.starter
        self.of_checks = _libraries(code, at_hand) + _libraries_of_inputs(lesson)
        sources = [content for name, content in (*at_hand.items(), *lesson.solution.items()) if name.endswith(".py")]
        self.all = {*self.of_checks, *_libraries(sources, at_hand)}
        if lesson.spec.requires:
            from grader.judge.required import required_modules  # Reading what is installed takes a while.

            self.all |= required_modules(lesson.id, lesson.spec.requires)

    def delivery(self, files: Files, also: Iterable[str] = (), *, with_private: bool = False) -> Delivery:
        sources = (files[name] for name in reached(self.entry_points, files, files.__getitem__) if name.endswith(".py"))
        names = dict.fromkeys([*also, *self.of_checks, *_libraries(list(sources), files)])
        # A part of one of the lesson's libraries starts with the whole, which is then loaded once for all.
        names |= {top: None for name in names if (top := name.partition(".")[0]) in self.all}
        trusted = tuple(name for name in names if name in self.all or _OWN.fullmatch(name))
        data = self.data | self.private_data if with_private else self.data
        paths = {name: os.fsencode(file.path) for name, file in data.items()}
        return Delivery(files, Libraries(trusted, tuple(name for name in names if name not in trusted)), paths)

    def includes(self, module: str) -> bool:
        return any(name.partition(".")[0] == module.partition(".")[0] for name in self.all)


def _libraries(sources: Collection[bytes], files: Files) -> list[str]:
    """The modules that the sources import, other than Python's, numpy's and those among the files."""
    known = {"", "numpy", *top_names(files), *(name.rpartition("/")[2].removesuffix(".py") for name in files)}
    tops = {name: name.partition(".")[0] for source in sources for name in imported(source)}
    found = [name for name, top in tops.items() if top not in known and top not in sys.stdlib_module_names]
    if any(b"run_line_magic('pylab'" in source for source in sources):
        found.append("pylab")
    # It has to be loaded before it can be seeded.
    return [*found, "numpy.random"] if any(b"random" in source for source in sources) else found


def _libraries_of_inputs(lesson: Lesson) -> list[str]:
    """A worker builds a drawn table or tensor with them, even for a program that imports neither."""
    running = (check for check in lesson.checks if isinstance(check, RunningCheck))
    plans = (plan for check in running for plan in (check.given, check.rerun_with, *check.examples))
    named = words(" ".join(code for plan in plans for code in plan.values()))
    return [library for name, library in _IN_INPUTS.items() if name in named]


def misspelling_of(module: str, files: Files) -> str | None:
    """The module at hand whose name this one nearly has."""
    from difflib import get_close_matches

    at_hand = {"numpy", "matplotlib", *sys.stdlib_module_names, *top_names(files)} - {module}
    alike = {
        name.lower(): name
        for name in sorted(at_hand)
        if name[0].lower() == module[0].lower() and abs(len(name) - len(module)) < 2
    }
    close = get_close_matches(module.lower(), alike, 1, 0.8)
    return alike[close[0]] if close else None


def install_command(module: str) -> str:
    top = module.partition(".")[0]
    return f"python -m pip install {_PIP_NAMES.get(top, module.replace('.', '-'))}"

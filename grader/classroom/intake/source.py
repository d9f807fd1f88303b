"""Telling from the names in a source whose files are whose."""

import posixpath
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from grader.classroom.intake import plain
from grader.classroom.intake.level import Level, inside, is_folder, top_level
from grader.classroom.lms.canvas import download as canvas
from grader.classroom.lms.github import clones as github
from grader.classroom.lms.gradescope import export as gradescope
from grader.classroom.lms.moodle import download as moodle
from grader.classroom.student import HandIn, Layout
from grader.course.found import Found
from grader.course.model import Lesson
from grader.errors import LearnError


class Intake(Struct, frozen=True):
    hand_ins: list[HandIn]
    notes: dict[str, list[str]]  # for the summary: a heading, and what falls under it


def read_source(entries: list[Found], lesson: Lesson, source: Path, earlier: github.Earlier = tuple) -> Intake:
    lesson_names = {posixpath.basename(name) for name in lesson.starter_names()}
    top = top_level(entries)
    level = _class_level(top, lesson_names, source)
    layout = _layout(level)
    hand_ins: list[HandIn] = []
    doubts: list[str] = []
    unsure: list[str] = []
    outer = source.resolve().name if source.is_dir() else source.stem
    if layout == "plain" and (classroom := github.find_classroom(top, outer, lesson.id, earlier)):
        level, hand_ins = classroom.level, github.take_hand_ins(classroom, lesson)
        unsure = [] if classroom.is_sure else [hand_in.student.name for hand_in in hand_ins]
    elif layout == "Canvas":
        hand_ins, doubts = canvas.take_hand_ins(level, lesson_names)
    elif layout == "Moodle":
        hand_ins = moodle.take_hand_ins(level)
    elif layout == "Gradescope":
        hand_ins = gradescope.take_hand_ins(level)
    # A late submission that was added to a download by hand is graded too.
    hand_ins += plain.take_hand_ins(level, lesson_names)
    if not hand_ins:
        problem = f"{source} has no folder or file per student."
        if level.keys() & set(lesson.editable):
            problem += " It looks like one student's work, which `learn check` grades."
        raise LearnError(problem)
    notes = {
        "Ignored, as nobody's work": sorted(level),
        "Check these Canvas ids, which could be read two ways": doubts,
        "Check these GitHub user names, or name their folder ASSIGNMENT-submissions": unsure,
    }
    return Intake(sorted(hand_ins, key=lambda hand_in: hand_in.student.order), notes)


def _class_level(level: Level, lesson_names: Collection[str], source: Path) -> Level:
    """Look through the folders that wrap a class, but not through the folder of a class of one."""
    inner = level
    while _layout(inner) == "plain":
        folders = [name for name, entries in inner.items() if is_folder(entries)]
        work = [name for name in inner if plain.looks_like_work(name)]
        if len(folders) != 1 or work:
            is_one_student = any(name in lesson_names for name in inner) and len(folders) < 2
            return inner if len(folders) + len(work) > 1 and not is_one_student else level
        is_wrapper = inner is level and folders[0].lower() in (source.stem.lower(), "submissions")
        inner = top_level(inside(inner[folders[0]]))
        if is_wrapper and not any(name in lesson_names for name in inner):
            level = inner
    return inner


def _layout(level: Level) -> Layout:
    if gradescope.is_export(level):
        return "Gradescope"
    if moodle.is_download(level):
        return "Moodle"
    return "Canvas" if canvas.is_download(level) else "plain"

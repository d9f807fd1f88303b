"""`learn grade` in a Linux container, where student code cannot be contained on the machine itself."""

import os
from pathlib import Path

from grader.classroom import commands
from grader.classroom.examiner import instructors_lesson
from grader.classroom.place import Uncontained
from grader.course.catalog import Course
from grader.errors import LearnError
from grader.terminal.console import plain, say


def grade(course: Course, name: str, source: Path, options: commands.Options) -> int:
    """The exit status. Trying here first also refuses a bad source or option before any image is built."""
    try:
        return 0 if commands.grade(course, name, source, options) else 2
    except Uncontained as error:
        gaps = str(error)
    return _grade_in_container(course, name, source, options, gaps)


def is_in_container() -> bool:
    """Engines mount a host name. /.dockerenv proves nothing: a machine whose disk was made from an image has it too."""
    mounts = Path("/proc/self/mountinfo")
    return "LEARN_IN_CONTAINER" in os.environ or (mounts.exists() and b" /etc/hostname " in mounts.read_bytes())


def _grade_in_container(course: Course, name: str, source: Path, options: commands.Options, gaps: str) -> int:
    from grader.classroom.container import job
    from grader.classroom.container.image import image_for
    from grader.classroom.container.run import run
    from grader.classroom.container.tool import NoTool, find_tool

    if is_in_container():
        raise _refusal(gaps, "This is already a container, so learn does not start another.")
    try:
        tool = find_tool()
    except NoTool as error:
        raise _refusal(gaps, str(error)) from None
    lesson = instructors_lesson(course.folder / course.resolve(name))
    plan = job.plan(tool.name, course.folder, lesson.id, source, options)
    say(plain(f"Grading in a {tool.name} container with no network, since {gaps}."))
    image = image_for(tool, lesson)
    status = run(tool, image, plan, as_other_user=False)
    if status == job.UNCONTAINED:
        say("Containment is incomplete in the container, so student code will run as a separate user, on one core.")
        status = run(tool, image, plan, as_other_user=True)
    if status == job.UNCONTAINED:
        raise _refusal(gaps, f"Nor can it be in {tool.name}'s container.")
    if status not in (0, 2, 130):
        advice = "It may need more memory." if status == 137 else "Any message above is its own."
        raise LearnError(f"{tool.name} ended with status {status}. {advice} The same command carries on from here.")
    return status


def _refusal(gaps: str, why_no_container: str) -> LearnError:
    return LearnError(
        f"Student code cannot be contained here: {gaps}. It could read or change your files.\n"
        f"{why_no_container}\n"
        "With Docker or Podman installed and running, learn grades in a container. Or grade on Linux 5.13 or later "
        "with Landlock on and libseccomp installed, which on Windows can be WSL2, or use `learn gradescope`.\n"
        "If you trust every submission, or this machine is disposable, add --allow-uncontained."
    )

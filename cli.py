"""The `learn` command. Each command imports what it needs only when it runs."""

import codecs
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.errors import LearnError
from grader.sandbox import start
from grader.terminal.commands import spelling, typable
from grader.terminal.encoding import spell_out

if TYPE_CHECKING:
    from grader.student.workspace import Workspace

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
# An author or an instructor may also be taking a course, whose workspace has nothing to do with these.
NEVER_AT_HOME = {"new", "verify", "publish", "grade", "gradebook", "gradescope"}


def _here() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        raise LearnError("The folder that you are in has been moved or deleted. Go to another with cd.") from None


def _workspace() -> "Workspace":
    from grader.student.home import students_workspace
    from grader.student.workspace import Workspace

    context = click.get_current_context()
    course = context.find_root().params["course"]
    if context.command.name in NEVER_AT_HOME:
        return Workspace(_here(), course)
    return students_workspace(_here(), course, is_needed=not context.params.get("path"))


def _lesson_ids(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    with suppress(LearnError, OSError), context.scope(cleanup=False):
        return [lesson for lesson in _workspace().course.ids if lesson.startswith(typed)]
    return []


def lesson_argument(name: str = "lesson", required: bool = False, **options: Any) -> Callable[[Any], Any]:
    return click.argument(name, shell_complete=_lesson_ids, required=required, **options)


step_option = click.option("--step", type=click.IntRange(1), help="The step, if not the one you are on.")


@click.group("learn", invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--course", type=FOLDER, metavar="DIR", help="Use this course instead of the built-in one.")
@click.version_option(package_name="learn-grader")
@click.pass_context
def learn(context: click.Context, course: Path | None) -> None:
    """Lessons in your terminal, with a grader that names the mistake.

    LESSON is lesson-06, 06 or 6. Left out, it is the lesson whose folder you are in, else the one opened last.
    """
    if context.invoked_subcommand is None:
        from grader.student import overview

        overview.where_am_i(_workspace())


@learn.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")
@click.option("--course", type=FOLDER, metavar="DIR", help="Take this course instead of the built-in one.")
@click.pass_context
def init(context: click.Context, folder: Path, course: Path | None) -> None:
    """Make DIR, or this folder, your workspace from anywhere."""
    from grader.student import home

    home.init(_here(), folder, course or context.find_root().params["course"])


@learn.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_(as_json: bool) -> None:
    """Show the lessons and your progress."""
    from grader.student import overview

    overview.list_lessons(_workspace(), as_json)


@learn.command()
@lesson_argument()
def run(lesson: str | None) -> None:
    """Lay out a lesson's files and teach it."""
    from grader.student import teach

    teach.run(_workspace(), lesson)


@learn.command()
@lesson_argument()
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def check(lesson: str | None, path: Path | None, as_json: bool) -> None:
    """Grade your work once, or the folder or file at PATH."""
    from grader.student import checking

    sys.exit(checking.check(_workspace(), lesson, path, as_json))


@learn.command()
@lesson_argument()
@step_option
def hint(lesson: str | None, step: int | None) -> None:
    """Give the next hint, and after the last the step's solution."""
    from grader.student import aids

    aids.hint(_workspace(), lesson, step)


@learn.command()
@lesson_argument()
@click.option("--yes", is_flag=True, help="Do not ask, even before a pass.")
@step_option
@click.option("--all", "everything", is_flag=True, help="Show every step, even before a pass.")
def solution(lesson: str | None, yes: bool, step: int | None, everything: bool) -> None:
    """Show this step's solution, or after a pass the whole beside yours."""
    from grader.student import aids

    if step and everything:
        raise click.UsageError("Give --step or --all, and not both.")
    aids.solution(_workspace(), lesson, yes, step, everything)


@learn.command()
@lesson_argument()
@click.argument("path", required=False, type=click.Path(path_type=Path))
@step_option
def trace(lesson: str | None, path: Path | None, step: int | None) -> None:
    """Print your code's run on the failing input, line by line."""
    from grader.student import following

    sys.exit(following.trace(_workspace(), lesson, path, step))


@learn.command()
@lesson_argument()
@step_option
def debug(lesson: str | None, step: int | None) -> None:
    """Open Python's debugger in your code, on the failing input."""
    from grader.student import following

    sys.exit(following.debug(_workspace(), lesson, step))


@learn.command()
@lesson_argument()
@click.option("--yes", is_flag=True, help="Do not ask.")
def reset(lesson: str | None, yes: bool) -> None:
    """Start a lesson again. Your version is kept in the history."""
    from grader.student import undo

    undo.reset(_workspace(), lesson, yes)


@learn.command()
@lesson_argument()
@click.option("--restore", type=int, metavar="N", help="Bring back version N. What it replaces is kept too.")
@click.option("--show", type=int, metavar="N", help="Print version N.")
@click.option("--all", "everything", is_flag=True, help="List every version, not only the latest.")
def history(lesson: str | None, restore: int | None, show: int | None, everything: bool) -> None:
    """List earlier versions of your files, or restore one."""
    from grader.student import undo

    undo.history(_workspace(), lesson, restore, show, everything)


@learn.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, path_type=Path),
    metavar="PATH",
    help="Make it from an Exercism exercise, or an nbgrader or otter assignment.",
)
def new(folder: Path, source: Path | None) -> None:
    """Write a small working lesson into DIR."""
    from grader.author import scaffold

    scaffold.new(folder, source)


@learn.command()
def schema() -> None:
    """Print the JSON Schema of lesson.yaml."""
    from grader.author.schema import schema_text

    click.echo(schema_text())


@learn.command()
@lesson_argument("lessons", nargs=-1)
def verify(lessons: tuple[str, ...]) -> None:
    """Prove that lessons are sound."""
    from grader.author import commands

    sys.exit(0 if commands.verify(_workspace().course, lessons) else 1)


@learn.command()
@click.option("--out", required=True, type=FOLDER, metavar="DIR", help="Where to write it.")
def publish(out: Path) -> None:
    """Write the students' edition of the course."""
    from grader.author.publish import publish_course

    sys.exit(0 if publish_course(_workspace().course, out) else 1)


@learn.command()
@lesson_argument(required=True)
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=FOLDER, metavar="DIR", help="Where to write the results.")
@click.option("--seed", type=int, metavar="N", help="For the generated inputs. Default: DIR's, else a random one.")
@click.option("--allow-uncontained", is_flag=True, help="Grade even where student code cannot be contained.")
@click.option("--canvas-assignment", metavar="TITLE", help='The gradebook column, as "Title" or "Title (id)".')
@click.option("--canvas-points", type=float, metavar="N", help="Scale the scores for Canvas to N points.")
@click.option("--moodle-worksheet", type=FILE, metavar="FILE", help="Moodle's grading worksheet, to fill in.")
@click.option("--roster", type=FILE, metavar="FILE", help="The class list as CSV: name, and id, email or github.")
@click.option("--due", metavar="TIME", help='The deadline with its zone, such as "2027-01-15 23:59 Europe/Paris".')
@click.option("--late-penalty", type=float, metavar="PERCENT", help="What each day late, or part of one, costs.")
def grade(lesson: str, source: Path, **options: Any) -> None:
    """Grade a class from a folder or zip.

    SOURCE holds a folder or a file per student, or is a download from Canvas, Moodle or Gradescope.
    Run again, it resumes, and grades only what has changed.
    """
    from grader.classroom import commands, container

    sys.exit(container.grade(_workspace().course, lesson, source, commands.Options(**options)))


@learn.command()
@click.argument("folders", metavar="RESULTS...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", required=True, type=FILE, metavar="FILE", help="Where to write the CSV file.")
@click.option("--weight", "weights", multiple=True, metavar="NAME=W", help="A folder's weight. Others then weigh 1.")
@click.option("--drop-lowest", type=click.IntRange(0), default=0, metavar="N", help="Drop each student's N worst.")
@click.option("--roster", type=FILE, metavar="FILE", help="The class list, which tells who is who.")
@click.option("--canvas", type=FILE, metavar="FILE", help="Also write a file for Canvas to import.")
@click.option("--canvas-zeros", is_flag=True, help="In it, give 0 to a student who is absent from a folder.")
@click.option("--mistakes", type=FILE, metavar="FILE", help="Also list the mistakes that each student repeats.")
def gradebook(folders: tuple[Path, ...], **options: Any) -> None:
    """Join results folders into one CSV file.

    It has a row per student, a column per folder, and a total: the sum of the points, or with --weight or
    --drop-lowest a percentage.
    """
    from grader.classroom.gradebook import command

    command.gradebook(folders, command.GradebookOptions(**options))


@learn.command()
@lesson_argument(required=True)
@click.option("--out", required=True, type=FILE, metavar="ZIP", help="Where to write it.")
@click.option("--seed", type=int, metavar="N", help="For the generated inputs. Default: a random one.")
def gradescope(lesson: str, out: Path, seed: int | None) -> None:
    """Write a Gradescope autograder."""
    from grader.classroom.lms.gradescope.bundle import write_autograder

    write_autograder(_workspace().course, lesson, out, seed)


def _run() -> int:
    try:
        # Standing alone, click turns Ctrl+C into status 1, which here would mean a wrong answer.
        status = learn.main(None, "learn", "_LEARN_COMPLETE", standalone_mode=False, windows_expand_args=False)
        return status if isinstance(status, int) else 0
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 0
    except click.Abort:
        click.echo("Aborted!", err=True)
        return 130
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        click.echo(usage.getvalue().replace("Try 'learn ", f"Try '{spelling('learn')} "), err=True, nl=False)
        return error.exit_code
    except (LearnError, OSError) as error:
        from checks.text import visible

        cause = f"{error.filename or 'A file'}: {error.strerror}." if isinstance(error, OSError) else str(error)
        click.echo(f"learn: {visible(typable(cause), 4000)}", err=True)
    except Exception as error:
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            return 130  # Python wraps one that arrives while it makes a class.
        if os.environ.get("LEARN_DEBUG"):
            raise
        click.echo(f"learn: This is a fault in learn itself: {error!a}. LEARN_DEBUG=1 shows where.", err=True)
    return 2


def main() -> None:
    codecs.register_error("spell_out", spell_out)
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="spell_out")
    status = _run()
    start.end_unused()
    if copies := sys.modules.get("grader.sandbox.copies"):  # Only a command that runs code has loaded it.
        copies.remove_copies()
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError, AttributeError):
            stream.flush()
    os._exit(status)  # Taking the interpreter apart in order would add a tenth to a check.


if __name__ == "__main__":
    main()

"""What `learn check` says of a pass. It needs no layout, and waiting for rich would add a tenth to the command."""

import os

import click

from checks.text import visible
from grader.course.model import Lesson
from grader.judge.report import Report
from grader.terminal.commands import typable


def print_pass(lesson: Lesson, report: Report, advice: str) -> None:
    lines = [
        f"{click.style(visible(lesson.id), 'cyan', bold=True)}  {click.style(visible(lesson.spec.title), bold=True)}",
        "",
        f"  {click.style('✓', 'green', bold=True)} {click.style('All checks pass.', bold=True)}",
        "",
        f"  {report.score} of {report.max_score} points. {visible(typable(advice), 4000)}".rstrip(),
    ]
    click.echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)

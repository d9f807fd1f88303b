"""A lesson's Markdown."""

import re

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Markdown
from rich.padding import Padding
from rich.syntax import Syntax
from rich.theme import Theme

from checks.text import visible
from grader.course.model import Question
from grader.terminal.commands import typable_markdown
from grader.terminal.console import console, fit
from grader.terminal.maths import with_unicode_math

_WIDE = "[\u3001-\u30ff\u4e00-\u9fff\uff01-\uff5e]"
# The terminal's own colours, with no background, read well on light and dark alike.
console().push_theme(Theme({"markdown.code": "cyan", "markdown.block_quote": "bold", "markdown.code_block": "none"}))


class _TightCode(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Syntax(str(self.text).rstrip(), self.lexer_name, theme=self.theme, word_wrap=True, padding=(0, 0, 0, 2))


class _Markdown(Markdown):
    """Without the blank lines around code, which a 24-line screen cannot spare."""

    elements = Markdown.elements | {"fence": _TightCode, "code_block": _TightCode}


def prose(markdown: str) -> RenderableType:
    # Markdown assumes spaces between words, which Chinese and Japanese do without.
    markdown = re.sub(rf"(?s)(```.*?```)|(?<={_WIDE})\n(?={_WIDE})", lambda found: found[1] or "", markdown)
    markdown = re.sub(r"\*\*([^*\n]+)([：，。！？])\*\*(?=\w)", r"**\1**\2", markdown)
    markdown = typable_markdown(with_unicode_math(markdown))
    text = fit(visible(markdown.expandtabs(4), len(markdown) * 8))
    return Padding(_Markdown(text, code_theme="ansi_dark", hyperlinks=False), (0, 1, 0, 2), expand=False)


def question_markdown(question: Question) -> str:
    choices = (f"**({number})** {choice.answer.strip()}  " for number, choice in enumerate(question.choices, 1))
    return f"**Question.** {question.ask.strip()}\n\n" + ("" if question.typed else "\n".join(choices))

"""A part of the runner's screen that shows ready-made lines, and scrolls."""

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from grader.terminal.screen import Lines


class Pane(ScrollView, can_focus=False):
    DEFAULT_CSS = "Pane { overflow: hidden scroll; scrollbar-size: 0 0; }"

    class Scrolled(Message):
        """By the mouse's wheel."""

    lines: Lines = []
    rows = columns = 0

    @property
    def top(self) -> int:
        return round(self.scroll_y)

    def show(self, lines: Lines, columns: int, rows: int) -> None:
        if (columns, rows) != (self.columns, self.rows):
            self.styles.width, self.styles.height = self.columns, self.rows = columns, rows
        if lines != self.lines:
            self.lines, self.virtual_size = lines, Size(columns, len(lines))
            self.refresh()
        self.go_to(self.top)

    @property
    def max_scroll_y(self) -> int:
        """From the size that was asked for, since the layout follows only later."""
        return max(len(self.lines) - self.rows, 0)

    def go_to(self, line: int) -> None:
        self.scroll_target_y = self.scroll_y = min(max(line, 0), self.max_scroll_y)

    def centre_on(self, line: int) -> None:
        self.go_to(line - self.rows // 2)

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.post_message(self.Scrolled())

    on_mouse_scroll_up = on_mouse_scroll_down

    def render_line(self, y: int) -> Strip:
        segments = self.lines[self.top + y] if self.top + y < len(self.lines) else []
        return Strip(segments).apply_style(self.rich_style).crop_extend(0, self.size.width, self.rich_style)

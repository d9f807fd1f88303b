"""Redraw docs/runner.svg from the real runner. Needs tmux, and `learn` on the PATH."""

import io
import re
import subprocess
import tempfile
import time
from pathlib import Path

from environment import ROOT
from rich.console import Console
from rich.text import Text

with tempfile.TemporaryDirectory() as folder:
    tmux = ["tmux", "-u", "-S", f"{folder}/socket"]
    settings = ["-e", f"LEARN_SETTINGS={folder}/settings"]
    subprocess.run(
        [*tmux, "new-session", "-d", "-x120", "-y30", "-c", folder, *settings, "learn run lesson-06"], check=True
    )
    time.sleep(3)
    subprocess.run([*tmux, "send-keys", "Enter"], check=True)  # It clears the note on a new workspace.
    work = Path(folder, "lesson-06/miniflow.py")
    work.write_text(work.read_text().replace("# Write your code here.", "self.value = np.dot(inputs, weights)"))
    time.sleep(2)
    screen = subprocess.check_output([*tmux, "capture-pane", "-e", "-p"], text=True)
    subprocess.run([*tmux, "kill-server"], check=True)

console = Console(record=True, width=120, file=io.StringIO(), color_system="truecolor")
console.print(Text.from_ansi(screen.rstrip("\n")))
picture = console.export_svg(title="learn run lesson-06")
(ROOT / "docs/runner.svg").write_text(re.sub(r"(?s)@font-face \{.*?\}", "", picture), "utf-8")  # It fetches nothing.

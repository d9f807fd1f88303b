"""The live runner, in a real pseudo-terminal."""

import json
import os
import re
import signal
import sys

import pytest
import yaml
from support import LESSONS, learn, linear, make_lesson, solution, write

if sys.platform == "win32":
    pytest.skip("needs a POSIX pseudo-terminal", allow_module_level=True)

import termios

from pseudo_terminal import Session

NO_BIAS = linear("self.value = np.dot(inputs, weights)")
END, DOWN, RIGHT, LEFT = "\x1b[F", "\x1b[B", "\x1b[C", "\x1b[D"


@pytest.fixture
def runner(tmp_path):
    with Session(tmp_path, "run", "6") as session:
        session.see("Not started yet")
        yield session


def test_a_lesson_from_start_to_the_next_one(tmp_path, runner):
    runner.see("step 1 of 2")
    write(tmp_path / "lesson-06", NO_BIAS)
    runner.see("the bias never gets added")
    runner.see("wanted   21.5")
    runner.press("h", "Hint 1.")
    write(tmp_path / "lesson-06", linear())
    runner.see("This step passes")
    runner.press("n", "Lesson complete")
    runner.press("1", "Not quite. That would be a rise of 1 in the bias")
    runner.press("2", "Right.")
    runner.press("n", "lesson-07")
    runner.press("l", "✓ lesson-06")
    runner.press(DOWN + DOWN + "\r", "lesson-09  A perceptron")
    runner.press("n", "step 2 of 6")
    runner.press("q", "picks up where you left off")
    with Session(tmp_path, "run") as again:
        again.see("step 2 of 6")


def test_no_save_is_missed(tmp_path, runner):
    path = tmp_path / "lesson-06/miniflow.py"
    (write(tmp_path / "draft", linear("self.value = np.dot(inputs, weights) - bias")) / "miniflow.py").replace(path)
    runner.see("the bias is subtracted")
    before = path.stat()
    path.write_text(path.read_text().replace("- bias", "+ bias"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    runner.see("This step passes")
    path.unlink()
    runner.see("miniflow.py is missing")
    write(
        path.parent,
        linear("import helper\nself.value = helper.total(inputs, weights) + bias")
        | {"helper.py": "total = lambda *_: 0"},
    )
    runner.see("yours")
    write(path.parent, {"helper.py": "from numpy import dot as total"})
    runner.see("This step passes")


def test_a_save_interrupts_a_stuck_check(tmp_path):
    text = "title: T\ntimeout: 60\nsteps: [{title: S, checks: [{value: x}]}]"
    with Session(tmp_path, "--course", make_lesson(tmp_path / "course", text, "x = 1"), "run") as runner:
        runner.see("Not started")
        write(tmp_path / "lesson-01", {"work.py": "import time\ntime.sleep(50)"})
        runner.see("Checking")
        write(tmp_path / "lesson-01", {"work.py": "x = 1"})
        runner.see("Lesson complete", seconds=10)


def test_the_prints_of_an_endless_loop_are_shown_and_a_renamed_folder_is_explained(tmp_path):
    text = "title: T\ntimeout: 0.3\nsteps: [{title: S, checks: [{value: f()}]}]"
    with Session(tmp_path, "--course", make_lesson(tmp_path / "course", text, "f = int"), "run") as runner:
        runner.see("Not started")
        write(tmp_path / "lesson-01", {"work.py": "def f():\n    print('once', 6 * 7)\n    while True: pass"})
        runner.see("time limit", read_as=lambda text: text.replace("never", "time limit"))
        runner.press("o", "once 42")
        (tmp_path / "lesson-01").rename(tmp_path / "renamed")
        runner.see("seems to be in renamed")


def test_the_result_stays_on_screen(tmp_path, runner):
    write(tmp_path / "lesson-06", NO_BIAS)
    runner.see("never gets added")
    for size in (50, 14), (120, 40), (80, 24):
        runner.resize(*size)
        for wanted in "bias never", "step 1 of 2", "Your task", "nn.py", "q quit":
            runner.see(wanted)


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_the_whole_task_is_in_view_on_every_step_of_every_lesson(tmp_path, size):
    def letters(text):
        return re.sub(r"[\W_]", "", text)

    with Session(tmp_path, "run", "1", size=size) as runner:
        for number, path in enumerate(sorted(LESSONS.glob("*/lesson.yaml")), 1):
            steps = yaml.load(path.read_bytes(), yaml.CBaseLoader)["steps"]
            for position, step in enumerate(steps, 1):
                runner.see(f", step {position} of {len(steps)}")
                runner.see(f"lesson {number} of")
                task = letters(re.sub(r"\$.*?\$.*", "", step["task"], flags=re.DOTALL))  # Math is shown in Unicode.
                runner.see(task, read_as=lambda text: letters(text.partition("─ Your task")[2]))
                runner.child.send("n" if position < len(steps) else f"l{DOWN}\r")


def test_a_wide_terminal_marks_the_faulty_line_beside_the_text(tmp_path):
    with Session(tmp_path, "run", "6", size=(120, 40), env={"NO_COLOR": "1"}) as runner:
        runner.see("Not started")
        write(tmp_path / "lesson-06", NO_BIAS)
        runner.see(">  33         self.value = np.dot(")
        assert not re.search(rb"\x1b\[(\d+;)*(3[0-8]|4[0-8]|9[0-7])(;\d+)*m", runner.raw)


def test_the_mouse_presses_keys_scrolls_and_chooses(runner):
    runner.click("n next", "step 2 of 2")
    runner.click("a question  1", "26.7")
    runner.click("26.7", "Right.")
    runner.click("p previous", "step 1 of 2")
    runner.click("Weigh the inputs", "↑ back", button=65)
    runner.click("l lessons", "Enter open")
    runner.click("lesson-07", "lesson 7 of")


def test_all_that_the_code_prints_is_one_key_away(tmp_path, runner):
    body = "for n in range(5): print('turn', n, '[red]')\nself.value = np.dot(inputs, weights) + bias"
    write(tmp_path / "lesson-06", linear(body, append="print('at the top level')"))
    runner.see("This step passes")
    runner.press("o", "turn 4 [red]")
    runner.press(END, "at the top level")


def test_the_trace_steps_both_ways_and_the_debugger_opens_on_the_same_input(tmp_path, runner):
    write(tmp_path / "lesson-06", NO_BIAS)
    runner.see("never gets added")
    runner.press("t", "Trace, 1 of")
    runner.press(RIGHT + RIGHT, "* weights")
    runner.press(LEFT, "* inputs")
    runner.press(END, "wanted")
    runner.press("d", "(Pdb)")
    runner.press("p self.inbound_nodes[2].value * 1000\r", "500.0")
    runner.press("q\r", "Your task")
    write(tmp_path / "lesson-06", linear("total = 12345\nbreakpoint()"))
    runner.see("(Pdb)")
    runner.press("p total + 1\r", "12346")


def test_hints_end_in_blanks_and_then_the_steps_solution(runner):
    runner.press("hhh", "h solution with blanks")
    runner.press("h", "self.value = np.")
    runner.see("____")
    runner.press("h", "np.dot(inputs, weights) + bias")


def test_a_slider_moves_a_picture_of_the_students_code(tmp_path):
    plot = {"slider": {"name": "k", "values": "[1, 2, 3]", "start": 2}, "text": "f'twice is {double(k)}'"}
    plot |= {"dots": {"low": "[[0, 0]]", "high": "[[1, 1]]"}, "regions": "double(points[:, 0]) > k / 2"}
    plot |= {"x_label": "across", "y_label": "up"}
    steps = [{"title": "S", "plot": plot, "checks": [{"value": "double(1)"}]}]
    steps += [{"title": "I", "plot": {"image": "double(np.eye(2))"}}]
    course = make_lesson(tmp_path / "course", json.dumps({"title": "T", "steps": steps}), "double = lambda x: 2 * x")
    with Session(tmp_path, "--course", course, "run", env={"NO_COLOR": "1"}) as runner:
        runner.see("Not started")
        write(tmp_path / "lesson-01", {"work.py": "double = lambda x: x + x"})
        runner.see("twice is 4")
        runner.press(RIGHT, "twice is 6")
        runner.see("across")
        runner.settle()
        few = runner.text.count(".")
        runner.press(LEFT + LEFT, "twice is 2")
        runner.see("0.5 ┤", read_as=lambda text: text if text.count(".") > few + 20 else "")
        runner.press("n", "      @@")


def test_reset_and_the_editor(tmp_path):
    editor = write(tmp_path, {"my editor.py": "import sys\nopen(sys.argv[1], 'a').write('oops(')"}) / "my editor.py"
    with Session(tmp_path, "run", "6", env={"EDITOR": f"{sys.executable} '{editor}'"}) as runner:
        runner.see("Not started")
        runner.press("e", "never closed")
        runner.press("r", "Put the starter back?")
        runner.press("y", "Not started")
    assert "oops(" in learn("history", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("env", "curve"), [({}, "[\u2801-\u28ff]{5}"), ({"NO_COLOR": "1", "PYTHONIOENCODING": "ascii"}, r"\*{5}")]
)
def test_a_plot_is_drawn_from_the_students_code(tmp_path, env, curve):
    with Session(tmp_path, "run", "9", env=env) as runner:
        runner.see("Not started")
        runner.press("n", "step 2 of 6")
        runner.press("v", "your sigmoid: appears once")
        write(tmp_path / "lesson-09", solution("lesson-09"))
        runner.see("your sigmoid  ")
        runner.see("a curve", read_as=lambda text: re.sub(curve, "a curve", text))


def test_a_broken_lesson_ends_the_runner_with_its_message(tmp_path):
    course = make_lesson(tmp_path / "course", "title: T\nsteps: [{title: S, checks: [{value: x}]}]", "x = 1 / 0")
    with Session(tmp_path, "--course", course, "run") as runner:
        runner.see(
            "The solution raises ZeroDivisionError", read_as=lambda text: " ".join(text.replace("\n", "").split())
        )


def test_a_typed_prediction(tmp_path):
    with Session(tmp_path, "run", "11") as runner:
        runner.see("a answer")
        runner.press("a6\r", "Mind the sign")
        runner.press("a-2*300%\r", "Right.")


def test_chinese_text_wraps_within_the_screen(tmp_path):
    text = (
        f"title: 加权和\nsteps: [{{title: 第一步, text: {'神经元把每个输入乘以权重。' * 9}完, checks: [{{value: x}}]}}]"
    )
    with Session(tmp_path, "--course", make_lesson(tmp_path / "course", text, "x = 1"), "run") as runner:
        runner.see("神经元把每个输入乘以权重。" * 9 + "完", read_as=lambda text: "".join(text.split()))
        runner.see("step 1 of 1")
        assert re.fullmatch(r"lesson-01  加权和 +lesson 1 of 1, step 1 of 1", runner.text.splitlines()[0])


@pytest.mark.parametrize("ending", ["q", "\x03", signal.SIGTERM])
def test_the_terminal_is_restored(runner, ending):
    runner.child.send(ending) if isinstance(ending, str) else runner.child.kill(ending)
    runner.wait_for_exit()
    assert runner.raw.rfind(b"\x1b[?1049l") > runner.raw.rfind(b"\x1b[?1049h") and not runner.screen.cursor.hidden
    flags = termios.tcgetattr(runner.child.child_fd)[3]
    assert flags & termios.ECHO and flags & termios.ICANON and b"Traceback" not in runner.raw

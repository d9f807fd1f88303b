"""Each further kind of check, and the commands around a lesson, at the usual size and at ten times it."""

import itertools
import json

from bench import write
from checking import PASSES

DOUBLE = "def double(x):\n    return 2 * x\n"
SORTING = "import sys\nopen(sys.argv[2], 'w').writelines(sorted(open(sys.argv[1])))\n"
DRAWING = "import matplotlib.pyplot as plt\ndef draw(ys):\n    plt.plot(ys)\n"


def _lessons(times):
    """By what it is: a check, the solution, other files and the lesson's mistakes."""
    tests = "from work import double\n" + "".join(
        f"def test_{n}():\n    assert double({n}) == {2 * n}\n" for n in range(10 * times)
    )
    lines = f"{{'in.txt': ''.join(f'{{n}}\\n' for n in rng.permutation({1000 * times}))}}"
    program = {"output": "work.py", "args": ["in.txt", "out.txt"], "writes": ["out.txt"], "given": {"files": lines}}
    growth = {"growth": "distinct(xs)", "up_to": 20_000 * times, "given": {"xs": "rng.integers(0, n, n).tolist()"}}
    figure = {"figure": "draw(ys)", "given": {"ys": f"rng.random({100 * times})"}, "trials": 3}
    slips = [{"file": "work.py", "replace": "2 *", "with": f"{n} *", "say": f"{n}"} for n in range(3, 3 + 3 * times)]
    own = {"solution/test_work.py": "from work import double\ndef test_one():\n    assert double(1) == 2\n"}
    return {
        f"`tests`, {10 * times} of them": ({"tests": "test_work.py"}, DOUBLE, {"test_work.py": tests}, []),
        f"`own_tests`, {3 * times} mistakes": (
            {"own_tests": "test_work.py"},
            DOUBLE,
            own | {"starter/test_work.py": ""},
            slips,
        ),
        f"`figure`, {100 * times:,} points": (figure, DRAWING, {}, []),
        f"`growth`, up to {20_000 * times:,}": (growth, "def distinct(xs):\n    return len(set(xs))\n", {}, []),
        f"`writes`, {1000 * times:,} lines": (program, SORTING, {}, []),
    }


def kinds_of_check(bench):
    jobs, folders = {}, (bench.scratch / f"kind-{number}/lesson-01" for number in itertools.count())
    for times in 1, 10:
        for name, (check, solution, files, mistakes) in _lessons(times).items():
            lesson = json.dumps({"title": "T", "steps": [{"title": "S", "checks": [check]}], "mistakes": mistakes})
            files = {"lesson.yaml": lesson, "starter/work.py": "", "solution/work.py": solution} | files
            jobs[name] = bench.job("learn --course .. check 1 solution", write(next(folders), files), PASSES)
    bench.compare(dict(sorted(jobs.items(), key=lambda job: job[0].split(",")[0])), rounds=5)


def lesson_commands(bench):
    jobs, fresh = {}, itertools.count()

    def into_a_new_folder(command, folder, says):
        return lambda: bench.job(command.format(f"out-{next(fresh)}"), folder, says)()

    for times in 1, 10:
        folder = bench.scratch / f"authoring-{times}"
        parts = (
            f"def f{n}(x):\n    ### BEGIN SOLUTION\n    return x + {n}\n    ### END SOLUTION\n\n\n"
            f"### BEGIN TESTS\nassert f{n}(1) == {n + 1}\n### END TESTS\n\n\n"
            for n in range(5 * times)
        )
        write(folder, {"task.py": "".join(parts)})
        for number in range(times):
            bench.run(f"learn new course/lesson-{number:02}", folder)
        commands = {
            f"`new --from`, {5 * times} functions": ("learn new {} --from task.py", "task.py"),
            f"`publish`, {times} lessons": ("learn --course course publish --out {}", "Published"),
            f"`gradescope`, {times} lessons": ("learn --course course gradescope 0 --out {}.zip", ".zip"),
            f"`init`, {times} lessons": ("learn --course course init {}", "workspace"),
        }
        jobs |= {name: into_a_new_folder(command, folder, says) for name, (command, says) in commands.items()}
    bench.compare(dict(sorted(jobs.items(), key=lambda job: job[0].split(",")[0])), rounds=3)
    (bench.scratch / "settings/home.json").unlink()  # Other parts work where they are.

"""Single commands, each in a fresh process."""

import json
import shutil
import statistics
import tempfile
import time

from bench import LESSON, PEERS, RIGHT, ROOT, answer, row, write

PASSES = "All checks pass"
PEERS_SAY = {"pytest": "5 passed", "pedal": "Great work"}
WRONG = {
    "a known mistake": ("self.value = np.dot(inputs, weights)", "bias never"),
    "a general mistake": ("self.value = -np.dot(inputs, weights) - bias", "opposite sign"),
    "an exception": ("self.value = sum(inputs * weights)", "lists do no"),
    "a small edit found": ("self.value = sum(x - w for x, w in zip(inputs, weights)) + bias", "wrong operation"),
    "no small edit found": ("self.value = sum(x * x - w / 3 + x * w * 7 for x, w in zip(inputs, weights))", "not the"),
}


def workspace(bench, name, body):
    folder = bench.scratch / name
    folder.mkdir()
    bench.run("learn run 6", folder)
    (folder / "lesson-06/miniflow.py").write_text(answer(body))
    return folder


def first_time(bench, job):
    """The job with no cache of what the solution and the mistakes do, as on a lesson's first check."""
    return lambda: job(XDG_CACHE_HOME=tempfile.mkdtemp(prefix="empty-cache-", dir=bench.scratch))


def _open_ended_courses(bench):
    """Lesson 06 with one more check."""
    keys = {
        "`condition`": "condition: abs(value - wanted) < 1e-9",
        "`judge`": "judge: judges.py:is_near",
        "a `condition` that uses numpy": "condition: np.isclose(value, wanted)",
    }
    for number, key in enumerate(keys.values()):
        lesson = shutil.copytree(LESSON, bench.scratch / f"open-{number}/lesson-01")
        check = f"      - value: len(Linear(Input(), Input(), Input()).inbound_nodes)\n        {key}\n"
        yaml = (lesson / "lesson.yaml").read_text("utf-8").replace("\nmistakes:", f"{check}\nmistakes:")
        write(lesson, {"lesson.yaml": yaml, "judges.py": "def is_near(value, wanted):\n    return value == wanted\n"})
    return {kind: f"../open-{number}" for number, kind in enumerate(keys)}


def cold_check(bench):
    right = bench.submission("right")
    jobs = {
        "`learn check`, passing": bench.job("learn check", workspace(bench, "own", f"{RIGHT} + 0"), PASSES),
        "`learn check PATH`, passing": bench.job("learn check 6 .", right, PASSES),
        "`learn check`, passing, spawn path": bench.job("learn check 6 .", right, PASSES, LEARN_WORKERS="spawn"),
    }
    for kind, course in _open_ended_courses(bench).items():
        jobs[f"`learn check`, passing, with {kind}"] = bench.job(f"learn --course {course} check 1 .", right, PASSES)
    for name, (body, says) in WRONG.items():
        jobs[f"`learn check`, {name}"] = bench.job("learn check", workspace(bench, name, body), says)
    for name in "passing", "a known mistake", "a general mistake":
        jobs[f"A lesson's first check, {name}"] = first_time(bench, jobs[f"`learn check`, {name}"])
    for peer, (_, command) in PEERS.items():
        jobs[peer] = bench.job(command, bench.submission(peer, peer=peer), PEERS_SAY[peer], peer)
    bench.compare(jobs, rounds=15)
    measure = "import resource as r, os; os.system('learn check 6 .'); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    row(
        "Largest process in a check",
        f"{int(bench.run(['python', '-c', measure], right).stdout.split()[-1]) >> 10} MB",
        "",
    )


def other_commands(bench):
    folder = workspace(bench, "commands", "pass")
    says = {"--help": "Usage", "": "step 1", "list": "lesson-16", "hint": "Hint", "run": "Step 2", "schema": "steps"}
    says |= {"solution --yes": "np.dot", "reset --yes": "back at", "history": "before reset"}
    bench.run("learn new course/lesson-01", folder)
    says |= {"--course course verify 1": "1 of 1", "--course course publish --out edition": "Published"}
    bench.compare({f"`learn {words}`": bench.job(f"learn {words}", folder, text) for words, text in says.items()}, 11)


def verify_after_an_edit(bench, rounds=7):
    course = shutil.copytree(ROOT / "lessons", bench.scratch / "edited/course")
    whole = bench.job("learn --course course verify", course.parent, "lessons are sound")
    alone = bench.job("learn --course course verify 6", course.parent, "1 of 1")
    row("`learn verify`, the whole course", f"{whole():.1f} s", "")

    def after_an_edit(job):
        with open(course / "lesson-06/lesson.yaml", "a") as file:
            file.write("# edited\n")
        return job()

    times = [(after_an_edit(alone), after_an_edit(whole)) for _ in range(rounds)]
    baseline, seconds = map(statistics.median, zip(*times, strict=True))
    row("Lesson 06 alone", f"{baseline:.2f} s", "1 x")
    row("The whole course, after an edit to lesson 06", f"{seconds:.2f} s", f"{seconds / baseline:.2f} x")


def every_lesson(bench):
    lessons = sorted(ROOT.glob("lessons/lesson-*"))
    jobs = {path.name: bench.job(["learn", "check", path.name, "."], path / "solution", PASSES) for path in lessons}
    bench.compare(jobs, rounds=5)


def large_inputs(bench):
    folder = workspace(bench, "large", "self.value = bias + np.dot(inputs, weights)")
    for number in range(200):
        shutil.copytree(ROOT / "lessons/lesson-06", folder / f"course/lesson-{number:03}")
    for number in range(5000):
        version = folder / f".learn/lessons/lesson-06/history/{time.time_ns():020}-checked-{number:08x}"
        version.mkdir(parents=True)
        (version / "miniflow.py").write_text(answer(f"self.value = {number}"))
    looping = workspace(bench, "long-trace", "for n in range(500_000):\n            self.value = n")
    check = {"value": "f(x)", "given": {"x": "rng.random(10**6)"}, "trials": 1}
    files = {
        "lesson.yaml": json.dumps({"title": "Large", "steps": [{"title": "Scale", "checks": [check]}]}),
        "starter/work.py": "",
        "solution/work.py": "f = lambda x: x / 3",
        "right.py": "f = lambda x: x * (1 / 3)",
        "wrong.py": "f = lambda x: x / 6",
    }
    million = write(bench.scratch / "million/lesson-01", files)
    jobs = {
        "`learn list`, 200 lessons": bench.job("learn --course course list", folder, "lesson-199"),
        "`learn check`, 5,000 saves": bench.job("learn check", folder, PASSES),
        "`learn history`, 5,000 saves": bench.job("learn history", folder, "5000"),
        "`learn trace`, a million steps": bench.job("learn trace", looping, "These are the first"),
        "A million numbers, right": bench.job("learn --course .. check 1 right.py", million, PASSES),
        "A million numbers, wrong": bench.job("learn --course .. check 1 wrong.py", million, "half"),
    }
    bench.compare(jobs, rounds=5)

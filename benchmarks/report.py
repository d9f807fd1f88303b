"""Opening and searching the class report in Chromium, which must be on PATH."""

import json
import shutil
import statistics
import sys
import time
from pathlib import Path

from bench import row
from classes import body_of, grade

SIZES = 200, 2000
WORK = "Open", "Open and find a student", "Open, find a student and show their code"


def report_page(bench):
    pages = []
    for size in SIZES:
        grade(bench, f"report-{size}", map(body_of, range(size)))
        pages.append(bench.scratch / f"report-{size}-results/report.html")
    bench.pip("playwright", "install", "playwright")
    done = bench.run(["python", __file__, *pages], bench.scratch, "playwright")
    assert done.returncode == 0, done.stderr
    for work, small, large in zip(WORK, *json.loads(done.stdout), strict=True):
        result = f"{large * 1000:.0f} ms for {SIZES[1]:,}, {small * 1000:.0f} ms for {SIZES[0]}"
        row(work, result, f"{large / small:.2f} x")
    small, large = (page.stat().st_size for page in pages)
    row("Size of the file", f"{large / 1000:.0f} kB, {small / 1000:.0f} kB", f"{large / small:.1f} x")


def visit(browser, path):
    """The seconds from the start until each piece of work is on the screen."""
    page = browser.new_page()
    times, started = [], time.perf_counter()

    def painted(selector):
        page.evaluate(
            """async selector => {
                do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
                await new Promise(done => setTimeout(done));
            }""",
            selector,
        )
        times.append(time.perf_counter() - started)

    page.goto(path.as_uri())
    painted("#figures b")
    page.fill("#filter", "student 196")
    painted("#listing tbody a")
    page.keyboard.press("Enter")
    painted("#code .line")
    assert "student_196 = 196" in page.inner_text("#code")
    page.close()
    return times


def measure(paths, rounds=9):
    """The medians for each page. The pages take turns, so drift hits all alike."""
    from playwright.sync_api import sync_playwright  # Only the environment that runs this file has it.

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        visits = [[visit(browser, path) for path in paths] for _ in range(rounds + 1)][1:]
    return [[statistics.median(times) for times in zip(*page, strict=True)] for page in zip(*visits, strict=True)]


if __name__ == "__main__":
    print(json.dumps(measure([Path(name) for name in sys.argv[1:]])))

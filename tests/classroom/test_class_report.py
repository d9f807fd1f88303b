"""report.html, as an instructor uses it in a browser."""

import shutil
import sys
from codecs import BOM_UTF8

import pytest
from batches import notebook
from classes import LESSON, RIGHT, SQUARED, SQUARES, STARTER, doubling_course, download, grade
from support import PATIENCE, write

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment"),
    pytest.mark.in_process,
]

MARKUP = "<img src=x onerror=alert(1)>"
RAISES = "def double(x):\n    y = x\n    return y + weighted  # </script><img src=x><!-- @DATA@\n"
CLASS = {f"right {n}/work.py": RIGHT for n in range(103)} | {f"squares {n}/work.py": SQUARES for n in range(3)}
CLASS |= {f"{name}/work.py": RIGHT for name in ("Élève Un", "Jose\u0301 Øst-Müller", "Wei Student", "学生甲")}
CLASS |= {
    f"{MARKUP}/work.py": RAISES,
    "long/work.py": "# padding padding\n" * 4000 + RAISES,
    "binary/work.py": b"\0",
    "absent/": "",
    "untouched/work.py": STARTER,
}
CLASS |= notebook("unused = 1", RAISES, name="cells/work.ipynb")
WRITTEN = LESSON.replace("mistakes:", "      - {manual: Why it doubles, title: Essay, points: 2}\nmistakes:")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), timeout=PATIENCE * 1000)


class Report:
    """The report, moved away from its folder as if it had been mailed."""

    def __init__(self, browser, folder):
        self.page, self.problems, self.requests = browser.new_page(), [], set()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("request", lambda request: self.requests.add(request.url.partition("#")[0]))
        self.page.on("pageerror", lambda error: self.problems.append(error))
        self.page.on("console", lambda message: self.problems.append(message.text))
        self.url = (folder / "out/report.html").rename(folder / "mailed.html").as_uri()
        self.page.goto(self.url)

    def texts(self, selector):
        self.page.wait_for_selector(selector)
        return self.page.locator(selector).all_inner_texts()

    def find(self, query):
        self.page.fill("#filter", query)
        self.page.wait_for_selector("#students")
        return self.page.locator("#listing tbody a").all_inner_texts()

    def open(self, name):
        self.find(name)
        self.page.keyboard.press("Enter")
        self.page.wait_for_selector("#student")

    def assert_self_contained(self):
        assert (self.problems, self.requests - {self.url}) == ([], set())
        assert self.page.locator("img, a:not([href^='#'])").count() == 0


@pytest.fixture(scope="module")
def graded(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    grade(folder, download(folder, CLASS), "--seed", "7")
    return Report(browser, folder)


@pytest.fixture
def report(graded):
    graded.page.evaluate("history.replaceState(null, '', '#')")
    graded.page.reload()
    yield graded
    graded.assert_self_contained()


def test_the_overview_and_its_printout(report):
    page, texts = report.page, report.texts
    assert "Seed 7. Student code was contained." in page.inner_text("#run")
    assert texts("#figures b") == ["116", "107", "2", "2.79", "3"]
    assert texts("#scores span") == ["0", "8 (7%)", "1", "0 (0%)", "2", "0 (0%)", "3", "107 (93%)"]
    assert texts("#steps span") == ["1. Small numbers", "107 (93%)", "2. Large numbers", "107 (93%)"]
    assert texts("#needs a") == ["binary", "absent"]
    assert [why.partition(":")[0] for why in texts("#needs td.why")] == ["No score", "Missing work"]
    assert f"3 {SQUARED} Step 1." in texts("#explained summary")
    page.click("summary:has-text('weighted')")
    assert texts("details mark") == [RAISES.splitlines()[2]]

    page.evaluate("""() => addEventListener("beforeprint", () => {
        const shown = selector => [...document.querySelectorAll(selector)].filter(one => one.checkVisibility()).length;
        window.printed = [shown("#listing tbody tr"), shown("details tbody tr")];
    })""")
    page.pdf()
    assert page.evaluate("printed") == [116, 7]
    assert page.locator("details[open]").count() == 1 and page.is_hidden("#students")


def test_names_are_found_however_they_are_typed(report):
    for name, queries in {
        "Élève Un": ["eleve", "E\u0301LE\u0300VE", "Un, Élève", "eleveun"],
        "José Øst-Müller": ["josé", "muller jose", "Ost Mueller"],
        "Wei Student": ["Wei", "student, w"],
        "学生甲": ["甲"],
    }.items():
        for query in queries:
            assert [found.replace("e\u0301", "é") for found in report.find(query)] == [name], query
    assert report.find("weighted") == [MARKUP, "cells", "long"]
    assert report.find("SQUARED") == ["squares 0", "squares 1", "squares 2"]
    assert report.find("nobody") == []


def test_searching_sorting_and_going_back_by_keyboard(report):
    page, texts = report.page, report.texts
    page.keyboard.press("Tab")
    page.keyboard.type("squares")
    page.press("#listing th.name button", "Enter")
    page.press("#listing tbody a", "Enter")
    assert texts("#student h2") == ["squares 2"]
    assert texts("#code .line") == SQUARES.splitlines() and SQUARED in page.inner_text("#feedback")
    page.press("#next", "Enter")
    page.wait_for_selector("#student h2:text('squares 1')")
    page.go_back()
    assert texts("#listing a:focus") == ["squares 2"]
    page.reload()
    assert texts("#listing a") == ["squares 2", "squares 1", "squares 0"] and page.input_value("#filter") == "squares"

    assert len(report.find("")) == 100
    page.click("#listing th.score button")
    page.click("#listing .more")
    assert texts("#listing td.score") == ["0"] * 8 + ["3"] * 107 + [""]
    page.go_back()
    page.wait_for_selector("#overview")
    assert page.input_value("#filter") == ""


def test_the_faulty_line_is_marked_and_a_phone_needs_no_scrolling_sideways(report):
    page = report.page
    page.set_viewport_size({"width": 390, "height": 800})
    widths = [page.evaluate("document.documentElement.scrollWidth")]
    for name, title, line in (MARKUP, "work.py", "3"), ("cells", "cell 3", "3"), ("long", "work.py", "4003"):
        report.open(name)
        assert report.texts("#code mark") == [RAISES.splitlines()[2]]
        assert page.get_attribute("#code mark", "data-number") == line
        assert title in page.inner_text("#code figure:has(mark) figcaption")
        assert ("Too long to show in full" in page.text_content("#code")) == (name == "long")
        widths.append(page.evaluate("document.documentElement.scrollWidth"))
    report.find("weighted")
    assert max(*widths, page.evaluate("document.documentElement.scrollWidth")) <= 390


def test_written_answers_are_read_side_by_side(browser, tmp_path):
    doubling_course(tmp_path, WRITTEN)
    files = {f"student-{letter}.py": f"# Answer {letter} {MARKUP}\n{RIGHT}" for letter in "ab"}
    write(tmp_path / "out", {"adjustments.csv": "student,Essay,comment\nstudent-a,1.5,Well put\n"})
    grade(tmp_path, download(tmp_path, files))
    report = Report(browser, tmp_path)
    page, texts = report.page, report.texts
    assert texts("#needs td") == ["student-b", "", "pending", "To mark: Essay"]
    assert texts("#steps span")[1] == "2 (100%)"
    page.click("#to-answers")
    assert texts("#written .status") == ["1.5 of 2", "to mark"] and texts("#column code") == ["Essay"]
    assert f"Answer b {MARKUP}" in texts("#written .card")[1]
    page.click("#written a")
    assert "4.5 of 5" in texts("#student")[0] and "Well put" in texts("#student")[0]
    page.go_back()
    page.check("#unmarked")
    assert texts("#written a") == ["student-b"]
    report.assert_self_contained()


def test_feedback_that_is_not_ascii_says_that_it_is_utf_8(tmp_path):
    names = ["Élève", "Élève older", "student-a"]
    grade(tmp_path, download(tmp_path, {f"{name}.py": SQUARES for name in names}))
    marked, older, plain = (tmp_path / f"out/feedback/{name}.txt" for name in names)
    assert marked.read_bytes().startswith(BOM_UTF8) and plain.read_bytes().isascii()
    older.write_bytes(older.read_bytes().removeprefix(BOM_UTF8))
    grade(tmp_path, download(tmp_path, {f"{name}.py": RIGHT for name in names}))
    assert set(marked.parent.iterdir()) == {marked, older, plain}  # None was taken for edited, and set aside.
    assert "3 of 3 points" in older.read_text("utf-8-sig")

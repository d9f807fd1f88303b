"""Names with numbers in them, namesakes, and second copies."""

import sys

import pytest
from classes import RIGHT, SQUARES, columns, download, grade, grades, said, table

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment"),
    pytest.mark.in_process,
]

CANVAS_CLASSES = {
    "mixed": {
        "plain_503_9003_work.py": ("plain", "503"),
        "team_1_501_9001_work.py": ("team_1", "501"),
        "lab_2024_502_9002_work.py": ("lab_2024", "502"),
        "room_310_504_9004_work.py": ("room_310", "504"),
        "team_2_LATE_505_9005_1_work.py": ("team_2", "505"),
        "doe_506_9006_20240101_work.py": ("doe", "506"),
        "roe_507_9007_3_14_work.py": ("roe", "507"),
        "team_3_508_9008_7_work.py": ("team_3", "508"),
        "team_4_509_text.html": ("team_4", "509"),
        "42_510_9010_work.py": ("42", "510"),
    },
    "one number for two": {"red_1_501_9001_work.py": ("red_1", "501"), "blue_1_502_9002_work.py": ("blue_1", "502")},
    "only teams": {f"team_{n}_{n + 400}_{n + 9000}_work.py": (f"team_{n}", str(n + 400)) for n in (101, 102, 103)},
    "only dated files": {"doe_11_901_2024_work.py": ("doe", "11"), "roe_12_902_2024_work.py": ("roe", "12")},
}


@pytest.mark.parametrize("names", CANVAS_CLASSES.values(), ids=CANVAS_CLASSES)
def test_canvas_ids_among_other_numbers(tmp_path, names):
    done = grade(tmp_path, download(tmp_path, dict.fromkeys(names, RIGHT)))
    assert columns(tmp_path, "student", "id") == sorted(names.values())
    imported = [tuple(row[:2]) for row in table(tmp_path / "out" / "canvas.csv")[1:]]
    assert imported == sorted(who for name, who in names.items() if name.endswith(".py"))
    assert "two ways" not in said(done)


def test_a_canvas_id_that_nothing_settles_is_pointed_out(tmp_path):
    done = grade(tmp_path, download(tmp_path, {"team_1_501_9001_work.py": RIGHT}))
    assert columns(tmp_path, "student", "id") == [("team_1", "501")]
    assert "two ways: team_1_501_9001_work.py as user 501" in said(done)


@pytest.mark.parametrize(
    "files",
    [
        {"ann_1_901_a/work.py": "ann_1_901_a", "bo_2_902_b/work.py": "bo_2_902_b"},
        {"s_1_2024_work.py": "s_1_2024", "s_2_2024_work.py": "s_2_2024"},
        {"ann_2024_10_work.py": "ann_2024_10", "bo_2023_11_work.py": "bo_2023_11"},
        {"s-1.py": "s-1", "s-2.py": "s-2", "s.1": "s.1", "s.2": "s.2", "s_1/work.py": "s_1", "s_2/work.py": "s_2"},
    ],
    ids=["folders", "a year", "dates", "numbered"],
)
def test_plain_names_with_numbers_stay_whole(tmp_path, files):
    grade(tmp_path, download(tmp_path, dict.fromkeys(files, RIGHT)))
    assert columns(tmp_path, "student", "id") == [(name, "") for name in files.values()]
    assert not (tmp_path / "out" / "canvas.csv").exists()


@pytest.mark.own_process
def test_second_copies_on_canvas(tmp_path):
    uses_helper = "from helpers import double\n"
    files = {
        "a_1_901_work.py": uses_helper,
        "a_1_902_helpers.py": SQUARES,
        "a_1_903_helpers-1.py": RIGHT,
        "b_2_904_work.py": uses_helper,
        "b_2_905_helpers-1.py": RIGHT,
        "b_2_906_helpers-2.py": RIGHT,
        "c_3_907_work-1.py": SQUARES,
        "c_3_908_work-2.py": RIGHT,
    }
    grade(tmp_path, download(tmp_path, files))
    assert columns(tmp_path, "status", "diagnosis") == [
        ("ambiguous", "Several different files could be helpers.py: helpers-1.py, helpers.py."),
        ("passed", ""),
        ("ambiguous", "Several different files could be work.py: work-1.py, work-2.py."),
    ]


def test_namesakes_with_nothing_else_to_tell_them_apart(tmp_path):
    metadata = "".join(f"submission_{n}:\n  :submitters:\n  - :name: Jo Doe\n" for n in (1, 2))
    files = {"submission_metadata.yml": metadata, "submission_1/work.py": RIGHT, "submission_2/work.py": SQUARES}
    for _ in range(2):
        grade(tmp_path, download(tmp_path, files))
        assert columns(tmp_path, "student", "score") == [("Jo Doe", "3"), ("Jo Doe", "0")]
    texts = [(tmp_path / "out" / "feedback" / row["feedback"]).read_text() for row in grades(tmp_path)]
    assert [text.splitlines()[3] for text in texts] == ["3 of 3 points", "0 of 3 points"]

"""Moodle's download, and its worksheet after a spreadsheet has had it."""

import html
import re
import sys
import zipfile
from datetime import datetime

import pytest
from classes import RIGHT, SQUARES, STARTER, columns, download, edit, grade, said, table
from support import write

from grader.classroom.lms.moodle.comments import as_comment, is_replaceable
from grader.classroom.lms.moodle.download import moodle_student
from grader.classroom.lms.moodle.times import with_times
from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.spreadsheet import inert

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment"),
    pytest.mark.in_process,
]

FILES = {
    "José Doe_11_assignsubmission_file/work.py": RIGHT,
    ". Roe_12_assignsubmission_file_/work.py": "def double(x):\n    return 2 * x if x < 100000 else 0\n",
    ". Roe_12_assignsubmission_onlinetext_/onlinetext.html": "<p>",
    "John Public_13_assignsubmission_file_work.py": b"\0",
    "Mary Major_14_assignsubmission_file_work.py": SQUARES,
}
ENGLISH = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 11,José Doe,Submitted,,100.00,Yes,-,"Well done,
again"
Participant 12,. Roe,Submitted,,100.00,Yes,-,
Participant 13,John Public,Submitted,55.00,100.00,Yes,-,
Participant 15,No Show,No submission,,100.00,Yes,-,
"""
GERMAN = """\ufeffsep=;\r
Woche 3, Informatik, Frühjahr, 2027;;;;;;;\r
ID;Vollständiger Name;Gruppe;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert\r
Teilnehmer/in11;José Doe;1;Abgegeben;;12,5;Ja;-\r
Teilnehmer/in12;. Roe;1;Abgegeben;;12,5;Ja;-\r
;;;;;;;\r
"""


def fill(tmp_path, sheet, status=0):
    write(tmp_path, {"sheet.csv": sheet})
    return grade(tmp_path, download(tmp_path, FILES), "--moodle-worksheet", "sheet.csv", status=status)


def feedback_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "out" / "moodle-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.own_process
def test_only_the_grades_and_empty_comments_of_the_downloads_students_change(tmp_path):
    done = fill(tmp_path, ENGLISH)
    assert columns(tmp_path, "student", "id", "score") == [
        (". Roe", "12", "1"),
        ("John Public", "13", ""),
        ("José Doe", "11", "3"),
        ("Mary Major", "14", "0"),
    ]
    wanted = table(tmp_path / "sheet.csv")
    wanted[1][3], wanted[2][3] = "100.00", "33.33"
    rows = table(tmp_path / "out" / "moodle.csv")
    assert rows[2][-1].startswith("<pre>1 of 3 points") and "Not graded" in rows[3][-1]
    wanted[2][-1], wanted[3][-1] = rows[2][-1], rows[3][-1]
    assert rows == wanted
    assert "comment that the worksheet already had: José Doe" in said(done)
    assert "Not in the worksheet: Mary Major" in done.stdout
    edit(tmp_path / "out" / "feedback" / "José Doe_11.txt", "points", "points. Neat")
    grade(tmp_path, "download.zip")
    assert table(tmp_path / "out" / "moodle.csv") == wanted
    sent = feedback_zip(tmp_path)
    assert len(sent) == 4 and ". Roe_12_assignsubmission_file_/feedback.txt" in sent
    assert "points. Neat" in sent["José Doe_11_assignsubmission_file_/feedback.txt"]


def test_a_translated_sheet_resaved_with_semicolons_and_decimal_commas(tmp_path):
    fill(tmp_path, GERMAN)
    assert table(tmp_path / "out" / "moodle.csv")[1:] == [
        ["Teilnehmer/in11", "José Doe", "1", "Abgegeben", "12.50", "12,5", "Ja", "-"],
        ["Teilnehmer/in12", ". Roe", "1", "Abgegeben", "4.17", "12,5", "Ja", "-"],
    ]


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        (ENGLISH.encode("cp1252"), 'save it as "CSV UTF-8"'),
        (ENGLISH.replace("Participant 1", "Participant 9"), "lists none of these students"),
        (ENGLISH.replace("100.00", "1.000"), "sheet.csv:3: The maximum grade is '1.000'"),
        (ENGLISH.replace("Maximum Grade", "Scale").replace("100.00", "Good"), "not on a scale"),
    ],
    ids=["cp1252", "another assignment", "thousands", "scale"],
)
def test_an_unusable_sheet_is_refused_before_grading(tmp_path, sheet, said):
    assert said in fill(tmp_path, sheet, status=2).stderr
    assert not (tmp_path / "out").exists()


HEADER = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Online text,Feedback comments"
FRENCH = "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale,Texte en ligne,Commentaires"


def worksheet(*people, header=HEADER):
    """Each person is an id, a name, a group and a grade."""
    rows = [f"Participant {id},{name},Submitted,{group},{given},100.00,," for id, name, group, given in people]
    return "\n".join([header, *rows, ""])


def filled(tmp_path, work, sheet, status=0):
    source = download(tmp_path, {f"{who}_assignsubmission_file/work.py": code for who, code in work.items()})
    write(tmp_path, {"sheet.csv": sheet})
    return grade(tmp_path, source, "--moodle-worksheet", "sheet.csv", status=status)


def moodle_grades(tmp_path):
    return [row[4] for row in table(tmp_path / "out" / "moodle.csv")[1:]]


@pytest.mark.parametrize("header", [HEADER, FRENCH], ids=["English", "translated"])
def test_a_teams_grade_goes_to_its_members_and_not_to_the_participant_with_its_number(tmp_path, header):
    teams = {"Team A_1": RIGHT, "Ramp;D 2_2": SQUARES, "Default group": RIGHT, "AB_5": RIGHT, "AB_6": SQUARES}
    groups = ["R&D_2", "Team A", "Team A", "Default group", "A/B", "A:B", "Idle"]
    done = filled(tmp_path, teams, worksheet(*((n, f"S {n}", g, "") for n, g in enumerate(groups, 1)), header=header))
    assert moodle_grades(tmp_path) == ["0.00", "100.00", "100.00", "100.00", "", "", ""]
    assert "two groups fit the name: AB, AB" in said(done)
    assert not feedback_zip(tmp_path)  # Each team's number is the id of someone who may not be in it.
    assert "for someone else's: AB, AB, Ramp;D 2, Team A" in said(done)
    assert "not in moodle-feedback.zip: Default group" in said(done)


@pytest.mark.parametrize(
    ("work", "sheet", "reason"),
    [
        ("Team A_1", worksheet((1, "Ann", "", "")).replace("Group", "Marker"), "needs its Group column"),
        ("Ann_1", worksheet((1, "Ann", "Bo", ""), (2, "Bo", "Ann", "")), "fit both the groups and the participants"),
    ],
    ids=["no groups", "groups named after people"],
)
def test_it_refuses_to_guess_between_teams_and_participants(tmp_path, work, sheet, reason):
    assert reason in filled(tmp_path, {work: RIGHT}, sheet, status=2).stderr
    assert not (tmp_path / "out").exists()


def test_participants_are_known_by_number_and_name_together(tmp_path):
    work = {"Jo Doe_1": RIGHT, "Jo Doe_2": SQUARES, "Team A-OBrien Jose_3": RIGHT, "Participant_4": RIGHT, "X_5": RIGHT}
    names = ["Jo Doe", "Jo Doe", "José O'Brien", "Hidden", "Somebody Else"]
    done = filled(tmp_path, work, worksheet(*((n, name, "Team A", "") for n, name in enumerate(names, 1))))
    assert moodle_grades(tmp_path) == ["100.00", "0.00", "100.00", "100.00", ""]
    assert "Not in the worksheet: X" in said(done)


def test_a_grade_in_the_sheet_is_kept_unless_learn_gave_it(tmp_path):
    def sheet(*given):
        return worksheet(*((n, name, "", given[n - 1]) for n, name in enumerate(["Ann", "Bo", "Cy"], 1)))

    done = filled(tmp_path, {"Ann_1": SQUARES, "Bo_2": SQUARES, "Cy_3": SQUARES}, sheet("0.00", "", ""))
    assert moodle_grades(tmp_path) == ["0.00", "0.00", "0.00"]
    for _ in range(2):  # The first regrade need not have been uploaded.
        done = filled(tmp_path, {"Ann_1": RIGHT, "Bo_2": RIGHT, "Cy_3": RIGHT}, sheet("0.00", "0.00", "40.00"))
        assert moodle_grades(tmp_path) == ["0.00", "100.00", "40.00"]
    assert "already had: Ann 0.00 (learn gives 100.00), Cy 40.00 (learn gives 100.00)" in said(done)
    assert "an earlier run gave: Bo 0.00 (now 100.00)" in said(done)

    write(tmp_path / "again", {"Bo_2_assignsubmission_file/work.py": SQUARES})
    grade(tmp_path, "again", "--moodle-worksheet", "out/moodle.csv")
    assert moodle_grades(tmp_path) == ["0.00", "0.00", "40.00"]
    assert table(tmp_path / "out" / "moodle.csv")[2][-1].startswith("<pre>0 of 3 points")


def test_edits_and_earlier_rows_outlive_a_late_batch_with_its_own_sheet(tmp_path):
    filled(tmp_path, {"Ann_1": SQUARES, "Bo_2": SQUARES}, worksheet((1, "Ann", "", ""), (2, "Bo", "", "")))
    edit(tmp_path / "out" / "moodle.csv", "Ann,Submitted,,0.00,", "Ann,Submitted,,55,")
    edit(tmp_path / "out" / "moodle.csv", "<pre>", "Nearly<pre>")
    edit(tmp_path / "out" / "grades.csv", "Bo,2,,0,", "Bo,2,,1.5,")
    done = filled(tmp_path, {"Cy_3": RIGHT}, worksheet((2, "Bo", "", ""), (3, "Cy", "", "")))
    assert moodle_grades(tmp_path) == ["55", "50.00", "100.00"]
    assert table(tmp_path / "out" / "moodle.csv")[1][-1].startswith("Nearly")
    assert "typed into moodle.csv: Ann Grade 55 (otherwise 0.00)" in said(done)


def test_the_sheet_is_kept_up_to_date_by_runs_that_are_not_given_it(tmp_path):
    teams = {"Red_71": SQUARES, "Blue_72": SQUARES}
    sheet = worksheet((1, "Ann", "Red", ""), (2, "Bo", "Blue", ""))
    filled(tmp_path, teams, sheet)
    assert "Red_71_assignsubmission_file_/feedback.txt" in feedback_zip(tmp_path)
    for score, wanted in ("1.5", "50.00"), ("3", "100.00"):
        write(tmp_path, {"out/adjustments.csv": f"student,score\nRed,{score}\n"})
        grade(tmp_path, "download.zip")
        assert moodle_grades(tmp_path) == [wanted, "0.00"]
    filled(tmp_path, teams, sheet.replace("Red,,", "Red,0.00,"))  # Only the first was uploaded.
    assert moodle_grades(tmp_path) == ["100.00", "0.00"]


def test_those_who_are_not_in_the_download_are_found_by_email_or_name(tmp_path):
    people = {"Ann": "ann", "Robert": "bo", "Cy": "cy", "Di": "di", "Ed": "ed1", "ED": "ed2"}
    sheet = worksheet(*((n, name, f"{user}@x.org", "") for n, (name, user) in enumerate(people.items(), 1)))
    files = {
        "sheet.csv": sheet.replace("Group", "Email address"),
        "roster.csv": "name,email\nAnn,\nBo,bo@x.org\nCy,\nDi,\nEd,ed2@x.org\n",
        "out/adjustments.csv": "student,score\nBo,1.5\nEd,0\nann@x.org,3\n",
        "class/Ann_1_assignsubmission_file/work.py": RIGHT,
        "class/Cy/work.py": RIGHT,
    }
    write(tmp_path, files)
    done = grade(tmp_path, "class", "--moodle-worksheet", "sheet.csv", "--roster", "roster.csv")
    assert moodle_grades(tmp_path) == ["100.00", "50.00", "100.00", "", "", "0.00"]
    assert "Not in the worksheet" not in said(done)
    write(tmp_path, {"out/adjustments.csv": "student,score\nann@x.org,3\n"})  # Only the worksheet has that email.
    grade(tmp_path, "class")
    assert [(row[4], row[-1][:6]) for row in table(tmp_path / "out/moodle.csv")[2:4]] == [
        ("", ""),
        ("100.00", "<pre>3"),
    ]


def test_online_text_is_neither_a_zero_nor_a_formula(tmp_path):
    files = {
        "Ann_1_assignsubmission_onlinetext/onlinetext.html": f"<pre>{RIGHT}</pre>",
        "Bo_2_assignsubmission_onlinetext/onlinetext.html": f"<pre>{RIGHT}</pre>",
        "Bo_2_assignsubmission_file/work.py": STARTER,
    }
    sheet = worksheet((1, "Ann", "-", ""), (2, "Bo", "-", "")).replace("100.00,,", "100.00,=1+1,- see me")
    write(tmp_path, {"sheet.csv": sheet})
    grade(tmp_path, download(tmp_path, files), "--moodle-worksheet", "sheet.csv")
    assert columns(tmp_path, "status", "score") == [("unreadable", "")] * 2
    assert [row[3:] for row in table(tmp_path / "out" / "moodle.csv")[1:]] == [
        ["-", "", "100.00", "'=1+1", "- see me"]
    ] * 2


def test_a_comment_shows_as_text_and_is_no_formula():
    text = '=1+1\n  - if x <= 3 and "<b>" >-= y; @z & 1\\'
    comment = as_comment(text)
    assert inert(comment) == comment
    shown = re.fullmatch(r"<pre>((?:[^<>]|<br>)*)</pre><p>[\w -]+</p>", comment)[1]
    assert html.unescape(shown.replace("<br>", "\n")) == text


def test_a_comment_is_learns_until_its_words_change():
    comment = as_comment('1 of 3 points\n\n  "a" < 2')
    assert is_replaceable(comment) and is_replaceable("<p><br></p>")
    assert is_replaceable(comment.replace("<br>", "<br />\r\n").replace("&quot;", '"'))
    for own in comment + "<p>See me</p>", comment.replace("1 of", "2 of"), '<img src="marked.png">', "Good":
        assert not is_replaceable(own)


def timed_sheet(tmp_path, *times, labels="Abgabe,Text,Bewertet,Kommentar"):
    rows = [f'Teilnehmer/in{n},S {n},Team,,100,Ja,"{time}",,-,' for n, time in enumerate(times, 1)]
    text = "\n".join([f"ID,Name,Gruppe,Bewertung,Bestwertung,Offen,{labels}", *rows])
    return Worksheet(write(tmp_path, {"sheet.csv": text}) / "sheet.csv")


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("Thursday, 9 February 2023, 8:52 AM", "08:52"),
        ("Thursday, February 9, 2023, 12:05\u202fAM", "00:05"),
        ("Thursday, 9 February 2023, 12:05 pm", "12:05"),
        ("Thursday, 9 February 2023, 08:52", "08:52"),
        ("Donnerstag, 9. Februar 2023, 23:59", "23:59"),
        ("jueves, 9 de febrero de 2023, 8:52 p. m.", "20:52"),
        ("2023-02-09 08:52:10", "08:52:10"),
        ("Donnerstag, 9. Februar 2023, 8:52", None),
        ("9/2/2023 20:52", None),
        ("Thursday, 30 February 2023, 8:52 AM", None),
        ("-", None),
    ],
)
def test_a_time_is_read_only_if_it_has_one_meaning(tmp_path, cell, time):
    (student,) = with_times([moodle_student("S 1", "1")], timed_sheet(tmp_path, cell))
    assert student.submitted == (time and datetime.fromisoformat(f"2023-02-09 {time}"))


def test_the_columns_of_a_translated_sheet_and_a_teams_time(tmp_path):
    sheet = timed_sheet(tmp_path, *["jeudi 9 février 2023, 20:52"] * 2)
    assert (sheet.submitted_column, sheet.comments_column) == (6, 9)
    assert with_times([moodle_student("Team", "7")], sheet)[0].submitted == datetime(2023, 2, 9, 20, 52)
    assert with_times([moodle_student("Stranger", "7")], sheet)[0].submitted is None
    sheet = timed_sheet(tmp_path, "-", labels="Last modified (submission),Text,Last modified (grade),Outcomes")
    assert (sheet.submitted_column, sheet.comments_column) == (6, None)

import csv
import io
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograde.errors import UserError
from autograde.export.feedback_zip import feedback_name, zip_feedback
from autograde.export.grades import Grade, fill_gradebook
from tests.intake.samples import GOOD, KMEANS, START, as_zip, receipt, receipts

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab: K-Means (71),Faster k-means (72),Score\n"
    ",,,,,Manual Posting,,\n"
    "    Points Possible,,,,,25.00,10.00,(read only)\n"
    '"One, Alpha",101,0042,a1,S1,<1>,9.50,95.00\n'
    '"Two, Beta",102,0043,b2,S1,EX,N/A,\n'
    '"Two, Beta",103,0044,b3,S1,<2>,,\n'
    '"Four, ""D""",104,0045,d4,S1,3.00,,=1+1\n'
)
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\r\n'
    '"Participant 11","Alpha One",a@example.org,Submitted,<1>,100.00,"Friday, 9:00",-,"a\r\nb"\r\n'
    '"Participant 12","Twin Name",b@example.org,Submitted,<2>,100.00,-,-,\r\n'
    '"Participant 13","Twin Name",c@example.org,"No submission",,100.00,-,-,\r\n'
)
GERMAN = (
    "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung änderbar;"
    "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\n"
    "Teilnehmer/in11;Alpha One;a@example.org;Abgegeben;<1>;30,00;Ja;-;-;\n"
    "Teilnehmer/in12;Twin Name;b@example.org;Abgegeben;<2>;30,00;Ja;-;-;\n"
)


def filled(text, first="", second=""):
    return text.replace("<1>", first).replace("<2>", second)


def canvas(account, score=7.5, status="graded", lesson=KMEANS, problem=""):
    found = receipt(f"s_{account}", "canvas", account, "twobeta", lesson)
    return Grade(found, status, score, 10, problem)


def moodle(account, name, score, lesson=KMEANS):
    return Grade(receipt(f"s{account}", "moodle", account, name, lesson), "graded", score, 10)


@pytest.fixture
def export(tmp_path):
    def run(text, grades, **options):
        source, output = tmp_path / "in.csv", tmp_path / "out.csv"
        source.write_bytes(filled(text).encode())
        result = fill_gradebook(source, output, grades, **options)
        assert source.read_bytes() == filled(text).encode()
        return output.read_bytes().decode(), result

    return run


def test_canvas_changes_only_its_cells_and_names_everyone_else(export):
    text, result = export(CANVAS, [canvas("101"), canvas("102"), canvas("103", 0), canvas("999")])
    assert text == filled(CANVAS, "18.75", "0")
    assert (result.filled, result.columns) == (2, ("01_kmeans: Lab: K-Means (71)",))
    assert result.held_back == (
        "Two, Beta (102), 01_kmeans: not counted in the LMS; the cell keeps its EX",
    )
    assert result.not_in_file == ("twobeta (s_999), 01_kmeans",)
    assert result.without_work == ('Four, "D" (104), 01_kmeans',)


@pytest.mark.parametrize(
    ("source", "cell"),
    [
        (CANVAS.replace(",", ";").replace(".", ","), "18,75"),
        (CANVAS.replace(",", ";"), "18.75"),
        (CANVAS.replace("25.00", '"25,00"').replace("10.00", '"10,00"'), '"18,75"'),
        (CANVAS.replace("25.00", '"1,000.00"'), "750"),
        (CANVAS.replace(",", "\t").replace("\n", "\r"), "18.75"),
        (
            "\ufeffGrades, autumn\n\n" + CANVAS.replace("Points Possible", "Punkte") + ",,\n",
            "18.75",
        ),
        (CANVAS.replace("Student,ID", " STUDENT , id ").rstrip(), "18.75"),
        (CANVAS.replace(",101,", ",101.0,").replace("(71)", "（71）"), "18.75"),
    ],
    ids=range(8),
)
def test_canvas_as_people_save_it(export, source, cell):
    assert export(source, [canvas("101")])[0] == filled(source, cell)


@pytest.mark.parametrize(
    "grade",
    [
        canvas("104", status="needs_marking"),
        canvas("104", None, "unreadable"),
        canvas("104", -1),
        canvas("104", float("nan")),
        canvas("104", problem="a mark of 5 on a question of 2"),
    ],
)
def test_only_final_grades_go_out(export, grade):
    text, result = export(CANVAS, [grade])
    assert (text, result.filled) == (filled(CANVAS), 0)
    assert result.held_back[0].endswith("the cell keeps its 3.00")


def test_extra_credit_may_pass_the_maximum(export):
    text, result = export(CANVAS, [canvas("101", 11), canvas("103", 10)])
    assert text == filled(CANVAS, "27.5", "25")
    assert result.warnings == ("One, Alpha (101), 01_kmeans: extra credit makes it 27.5 of 25.",)


def test_a_column_names_a_lesson_in_whole_words(export):
    grades = [canvas("101", lesson="08_pca")]
    for title in ("Lab8PCA", "PCA과제"):
        source = CANVAS.replace("Lab: K-Means", title)
        assert export(source, grades)[0] == filled(source, "18.75")
    with pytest.raises(UserError, match="No column"):
        export(CANVAS.replace("Lab: K-Means", "Group case study"), grades)


def test_work_from_a_plain_folder_matches_by_login_or_by_a_name_that_is_unique(export):
    grades = [Grade(receipt(id), "graded", 10, 10) for id in ("Alpha One", "B3", "Beta Two")]
    text, result = export(CANVAS, grades)
    assert text == filled(CANVAS, "25", "25")
    assert result.not_in_file == ("Beta Two, 01_kmeans",)


def test_every_lesson_finds_its_own_column(export):
    grades = [canvas("103", lesson=lesson) for lesson in (START, KMEANS, "04_faster_kmeans")]
    text, result = export(CANVAS, grades)
    assert "b3,S1,18.75,7.5,\n" in text
    assert result.columns[0] == "00_getting_started: no column in this file"


@pytest.mark.parametrize("column", ["Homework 1", "homework 1 (71)", "71"])
def test_a_column_with_another_name_is_asked_for(export, column):
    source = CANVAS.replace("Lab: K-Means", "Homework 1")
    with pytest.raises(UserError, match=r"--column.*Homework 1 \(71\)"):
        export(source, [canvas("101")])
    assert export(source, [canvas("101")], column=column)[0] == filled(source, "18.75")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (CANVAS.replace("Faster k-means", "k-means quiz"), "Several columns"),
        (CANVAS.replace("25.00", "0.00"), "points above 0"),
        (CANVAS.replace("25.00", "1.000"), "two ways"),
        (CANVAS.replace("25.00,10.00", ","), "Points Possible"),
        (CANVAS.replace(",101,", ",555,"), "none of the graded"),
        ("name,score\nAlpha,1\n", "not a Canvas gradebook"),
    ],
    ids=range(6),
)
def test_doubt_is_an_error_and_writes_nothing(export, tmp_path, source, cause):
    with pytest.raises(UserError, match=cause):
        export(source, [canvas("101")])
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_an_output_that_cannot_be_written_leaves_nothing(export, tmp_path):
    (tmp_path / "out.csv").mkdir()
    with pytest.raises(UserError, match="Cannot write"):
        export(CANVAS, [canvas("101")])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


def test_the_input_is_never_the_output(tmp_path):
    source, link = tmp_path / "in.csv", tmp_path / "link.csv"
    source.write_text(filled(CANVAS))
    link.symlink_to(source)
    with pytest.raises(UserError, match="overwrite"):
        fill_gradebook(source, link, [canvas("101")])


@pytest.mark.parametrize(
    ("source", "cells"), [(MOODLE, ("75", "33.3")), (GERMAN, ("22,5", "9,99"))]
)
def test_moodle_finds_its_lesson_by_the_participant_numbers(export, source, cells):
    grades = [moodle("11", "Alpha One", 7.5), moodle("12", "Twin Name", 3.33)]
    grades.append(moodle("5", "Alpha One", 1, START))
    assert export(source, grades)[0] == filled(source, *cells)


def test_a_rosters_spelling_of_the_name_does_not_lose_the_moodle_row(export):
    grade = moodle("11", "Alpha One", 5)
    renamed = replace(grade.receipt, student=replace(grade.receipt.student, name="학생가"))
    grades = [replace(grade, receipt=renamed), moodle("5", "Alpha One", 1, START)]
    assert export(MOODLE, grades)[0] == filled(MOODLE, "50")


@pytest.mark.parametrize("grade", [moodle("5", "Alpha One", 1), moodle("11", "Zeta Six", 1)])
def test_another_assignments_worksheet_is_refused(export, grade):
    with pytest.raises(UserError, match="none of the graded"):
        export(MOODLE, [grade])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text(' ",;\t\r\nxé', max_size=6), min_size=3, max_size=3),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_other_cells_come_back_byte_for_byte(tmp_path_factory, cells, separator, quoting):
    def table(grade):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting).writerows(
            [
                ["Student", "ID", "Section", "k-means (1)", "Notes"],
                ["Points Possible", "", "", "20.00", ""],
                [cells[0], "101", cells[1], grade, cells[2]],
            ]
        )
        return text.getvalue().encode()

    folder = tmp_path_factory.mktemp("export")
    (folder / "in.csv").write_bytes(table(""))
    fill_gradebook(folder / "in.csv", folder / "out.csv", [canvas("101")])
    assert (folder / "out.csv").read_bytes() == table("15")


@pytest.mark.parametrize(
    ("uploaded", "returned"),
    [
        ("r_7_LATE_1001_5001_k.ipynb", "r_1001_5001_feedback-01_kmeans.html"),
        ("LATE_anon_aB3xZ_5001_k.ipynb", "anon_aB3xZ_5001_feedback-01_kmeans.html"),
        (
            "A One_11_assignsubmission_file/k.ipynb",
            "A One_11_assignsubmission_file_feedback-01_kmeans.html",
        ),
        ("alpha.ipynb", "alpha/feedback-01_kmeans.html"),
    ],
)
def test_feedback_carries_the_numbers_that_the_lms_matches(tmp_path, uploaded, returned):
    [found] = receipts(as_zip(tmp_path, {uploaded: GOOD}))
    assert feedback_name(found) == returned


def test_the_feedback_zip_holds_final_pages_and_replaces_no_download(tmp_path):
    page, output = tmp_path / "page.html", tmp_path / "feedback.zip"
    page.write_text("page")
    grades = [canvas("1"), canvas("2", status="needs_marking"), canvas("3", None, "unreadable")]
    for _ in range(2):
        assert zip_feedback(output, [(grade, page) for grade in grades]) == 2
    with zipfile.ZipFile(output) as archive:
        assert [name.split("_")[1] for name in archive.namelist()] == ["1", "3"]
    with pytest.raises(UserError, match="holds something else"):
        zip_feedback(as_zip(tmp_path, {"alpha.ipynb": GOOD}), [(grades[0], page)])

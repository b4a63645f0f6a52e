"""One id a person through the term, and never one id for two."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograde.intake.names import folded, free_id, moodle_alias, safe_id
from autograde.intake.records import Student
from autograde.intake.settling import settle
from tests.intake.samples import KMEANS, START, as_zip, notebook, read

COMPOSED = "학생가"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)
ROSTER = [
    Student("101", "One, Alpha", "a@example.org", ("101", "sim1")),
    Student("102", "Two, Beta", "b@example.org", ("102", "sim2")),
]


@pytest.fixture
def give(tmp_path):
    """Adds a download of these files, and returns the lesson's ids by account."""
    term = []

    def add(*names, lesson=KMEANS, roster=()):
        files = {f"{n}.ipynb": notebook(lesson, f"return {len(term)}, {n!r}") for n in names}
        term.append(read(as_zip(tmp_path, files), roster=roster))
        add.settled = settle(term)
        add.students = {student for student, _ in add.settled.handins}
        return {r.account: r.student.id for r in add.settled.handins.values() if r.lesson == lesson}

    return add


def moodle(*people):
    return [f"{person}_assignsubmission_file/k" for person in people]


def test_names_that_a_file_system_would_merge_stay_apart(give):
    names = ["alpha", "Alpha", COMPOSED, DECOMPOSED, "a*b", "a_b", "a?b"]
    first = give(*names)
    assert len(set(map(folded, first.values()))) == len(names)
    assert first["a_b"] == "a_b"
    assert give("alpha", "a?b") == first


def test_files_with_names_alike_are_different_students(give):
    give("s_1_11", "Kim Min", lesson=START)
    give("s_11_1", "Min Kim")
    assert len(give.students) == 4


def test_a_roster_joins_files_named_by_login_and_by_name(give):
    give("sim1", lesson=START, roster=ROSTER)
    assert give("Alpha One") == {"Alpha One": "sim1"}


def test_a_name_unpacked_on_a_mac_is_the_same_student(give):
    assert give(COMPOSED) == give(DECOMPOSED) == {COMPOSED: COMPOSED}


def test_a_canvas_id_survives_a_new_name_and_a_mailed_file(give):
    for name in ("alphaone_101_501_k", "alphanew_101_777_k", "alphaone_101"):
        assert give(name) == {"101": "alphaone_101"}


@pytest.mark.parametrize("lesson", [START, KMEANS])
@pytest.mark.parametrize("mail_first", [True, False])
@pytest.mark.parametrize(
    ("name", "roster"),
    [
        *((name, ()) for name in ("101", "onealpha_101", "Alpha One")),
        *((name, ROSTER) for name in ("101", "SIM1", "a@example.org", "Alpha One")),
    ],
)
def test_work_by_mail_and_by_canvas_is_one_students(give, lesson, mail_first, name, roster):
    steps = [([name], lesson), (["onealpha_101_501_k", "twobeta_102_502_k"], KMEANS)]
    for number, (names, of) in enumerate(steps if mail_first else steps[::-1]):
        give(*names, lesson=of, roster=roster * (number == 0))
    assert give.students == {name if mail_first else "onealpha_101", "twobeta_102"}


@pytest.mark.parametrize(
    ("name", "student"),
    [("José Núñez", "jose_nunez"), ("Łukasz Đỗ", "do-lukasz"), ("Al One", "Al One - 01_kmeans")],
)
def test_mail_may_drop_accents_and_add_the_lesson(give, name, student):
    give(*moodle(f"{name}_1", "Beta Two_2"), lesson=START)
    give(student)
    assert give.students == {name.replace(" ", "_"), "Beta_Two"}


def test_files_named_after_student_and_lesson_keep_one_id(give):
    give("aking_00_getting_started", "blee", lesson=START)
    assert give("aking_01_kmeans", "blee-01_kmeans") == {"aking": "aking", "blee": "blee"}
    assert len(give.students) == 2
    assert "Copy_of_01_kmeans" in give("Copy_of_01_kmeans")


def test_classmates_who_differ_by_an_accent_stay_apart(give):
    give(*moodle("Lê Hùng_1", "Lê Hưng_2"), lesson=START)
    give("Hưng Lê", "le_hung")
    assert give.students == {"Lê_Hùng", "Lê_Hưng", "le_hung"}


def test_an_accent_tells_apart_two_who_never_hand_in_the_same_lesson(give):
    give(*moodle("Lê Hùng_1", "Beta Two_2"), lesson=START)
    give(*moodle("Lê Hưng_3", "Beta Two_4"))
    assert give.students == {"Lê_Hùng", "Lê_Hưng", "Beta_Two"}


def test_a_roster_given_later_joins_two_ids(give):
    give("sim1", lesson=START)
    give("onealpha_101_501_k")
    assert len(give.students) == 2
    assert give("twobeta_102_502_k", roster=ROSTER) == {"101": "sim1", "102": "twobeta_102"}


def test_mail_under_a_name_that_two_bear_is_neithers(give):
    give("twinname_101_501_k", "twinname_102_502_k")
    assert len(give("Twin Name")) == 3


def test_one_number_on_two_platforms_is_two_people(give):
    give("alphaone_71_501_k", lesson=START)
    give("71-900 - Beta Two - Oct 10, 2030 1022 AM/k")
    assert len(give.students) == 2


def test_canvas_names_the_anonymous_even_if_one_has_uploaded_again(give):
    give("a_101_401_k", lesson=START)
    give("anon_x_501_k", "anon_y_502_k", "anon_z_503_k")
    named = give("a_101_501_k", "b_102_502_k", "c_103_600_k")
    assert named == {"101": "a_101", "102": "b_102", "103": "c_103"}
    assert give.settled.senders[("canvas", KMEANS, "z"), KMEANS] == ("c_103", KMEANS)


def test_an_anonymous_text_entry_is_not_a_student_of_its_own(tmp_path):
    def download(upload, entry):
        return read(as_zip(tmp_path, {f"{upload}_501_k.ipynb": notebook(), entry: entry}))

    term = [download("anon_x", "anon_y_text.html"), download("a_101", "b_102_text.html")]
    assert sorted(settle(term).students) == ["a_101", "b_102"]


def test_mail_for_an_anonymous_upload_stays_with_it(give):
    give("anon_x_501_k", "anon_y_502_k")
    assert give("anon_x") == {"x": "anon_x", "y": "anon_y"}
    assert give("a_101_501_k", "b_102_502_k") == {"101": "a_101", "102": "b_102"}


def test_anonymous_uploads_that_cannot_be_matched_give_way_and_are_listed(give):
    give("anon_x_501_k", "anon_y_502_k", "anon_z_503_k")
    assert len(give("a_101_501_k", "b_102_600_k")) == 4  # more may be named yet
    assert len(give("c_103_601_k")) == 3
    assert [file.routine for file in give.settled.unused[0]] == [False, False]


@pytest.mark.parametrize("word", ["Participant", "Osallistuja"])
def test_moodle_names_the_blind(give, word):
    give(*moodle("Alpha One_1"), lesson=START)
    assert give(*moodle(*(f"{word}_{n}" for n in (7, 8, 9))))["7"] == f"{word}_7"
    named = give(*moodle("Alpha One_7", "Twin Name_8", "Twin Name_9"))
    assert named == {"7": "Alpha_One", "8": "Twin_Name_8", "9": "Twin_Name_9"}
    assert len(give.students) == 3


def test_moodle_ids_outlive_participant_numbers_and_a_new_name(give):
    give(*moodle("Li Wei_1", "Wei Li_2"), lesson=START)
    assert give(*moodle("Li Wei_2", "Wei Li_9")) == {"2": "Li_Wei", "9": "Wei_Li"}
    assert give(*moodle("Li Other_2")) == {"2": "Li_Wei", "9": "Wei_Li"}


def test_a_moodle_student_with_a_single_name_is_no_hidden_file(give):
    assert give(*moodle(". Solo_1", "Mono ._2")) == {"1": "_Solo", "2": "Mono_"}


def test_a_moodle_namesake_who_comes_later_takes_nobodys_place(give):
    give(*moodle("Twin Name_5"), lesson=START)
    assert give(*moodle("Twin Name_3"), lesson=START) == {"5": "Twin_Name", "3": "Twin_Name_3"}
    # Either of the two may be behind the next lesson's number.
    assert give(*moodle("Twin Name_8")) == {"8": "Twin_Name_8"}


def test_worksheets_link_moodle_namesakes_by_email(give):
    def worksheet(**emails):
        return [
            Student("Twin_Name", "Twin Name", email, (moodle_alias("Twin Name", number),))
            for email, number in emails.items()
        ]

    give(*moodle("Twin Name_1", "Twin Name_2"), lesson=START, roster=worksheet(a="1", b="2"))
    later = give(*moodle("Twin Name_8", "Twin Name_9"), roster=worksheet(a="9", b="8"))
    assert later == {"9": "Twin_Name_1", "8": "Twin_Name_2"}


def test_a_moodle_team_is_not_the_participant_with_its_number(give):
    member = Student("Alpha_One", "Alpha One", "", (moodle_alias("Alpha One", "11"),), "Group_B")
    give(*moodle("Group A_11", "Group B_12", "Default group"), roster=[member])
    teams = {key[0]: (r.team, r.student.email) for key, r in give.settled.handins.items()}
    assert teams == {"Default_group": ("", ""), "Group_A": ("", ""), "Group_B": ("Group_B", "")}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["..", "CON", "nul.x", "A", "a", "가" * 99])))
def test_any_names_give_safe_and_distinct_ids(names):
    taken = set()
    for name in names:
        id = free_id(name, taken)
        assert folded(id) not in taken
        assert 0 < len(id.encode()) <= 128
        assert not re.search(r'[\0-\x1f/\\:*?"<>|\[\]{}%#&`$]|^[-+=@. ]|[. ]$|^(?i:con|nul)$', id)
        taken.add(folded(id))
    assert safe_id("O'Alpha, Beta (2)") == "O'Alpha, Beta (2)"

"""One id a person through the term, and never one id for two."""

import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from autograde.intake.names import folded, free_id, moodle_alias, safe_id
from autograde.intake.records import Student
from tests.intake.samples import GOOD, KMEANS, START, as_zip, notebook, receipts

COMPOSED = "학생가"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)


def moodle(tmp_path, lesson, people, **options):
    files = {f"{person}_assignsubmission_file/k.ipynb": notebook(lesson) for person in people}
    return receipts(as_zip(tmp_path, files), **options)


def ids(found):
    return {receipt.account: receipt.student.id for receipt in found}


def test_names_that_a_file_system_would_merge_stay_apart(tmp_path):
    names = ["alpha", "Alpha", COMPOSED, DECOMPOSED, "a*b", "a_b", "a?b"]
    path = as_zip(tmp_path, {f"{name}.ipynb": GOOD for name in names})
    first = receipts(path)
    assert len({folded(receipt.student.id) for receipt in first}) == len(names)
    assert ids(first)["a_b"] == "a_b"
    later = receipts(as_zip(tmp_path, {"alpha.ipynb": GOOD, "a?b.ipynb": GOOD}), known=first)
    assert ids(later).items() <= ids(first).items()


def test_a_name_unpacked_on_a_mac_is_the_same_student(tmp_path):
    first = receipts(as_zip(tmp_path, {f"{COMPOSED}.ipynb": GOOD}))
    [later] = receipts(as_zip(tmp_path, {f"{DECOMPOSED}.ipynb": GOOD}), known=first)
    assert later.student.id == COMPOSED


def test_a_canvas_id_survives_a_new_name_and_a_mailed_file(tmp_path):
    first = receipts(as_zip(tmp_path, {"alphaone_101_501_k.ipynb": GOOD}))
    for name in ("alphanew_101_777_k.ipynb", "alphaone_101.ipynb"):
        [later] = receipts(as_zip(tmp_path, {name: GOOD}), known=first)
        assert (later.student.id, later.student.aliases) == ("alphaone_101", ("101",))


def test_moodle_ids_outlive_participant_numbers(tmp_path):
    first = moodle(tmp_path, START, ["Alpha One_1", "Beta Two_2"])
    later = moodle(tmp_path, KMEANS, ["Alpha One_2", "Beta Two_9"], known=first)
    assert ids(later) == {"2": "Alpha_One", "9": "Beta_Two"}


def test_a_moodle_student_with_a_single_name_is_no_hidden_file(tmp_path):
    assert ids(moodle(tmp_path, START, [". Solo_1", "Mono ._2"])) == {"1": "_Solo", "2": "Mono_"}


def test_a_moodle_namesake_who_comes_later_takes_nobodys_place(tmp_path):
    first = moodle(tmp_path, START, ["Twin Name_5"])
    second = moodle(tmp_path, START, ["Twin Name_3"], known=first)
    both = moodle(tmp_path, START, ["Twin Name_3", "Twin Name_5"], known=first + second)
    assert ids(both) == ids(first + second) == {"5": "Twin_Name", "3": "Twin_Name_3"}
    # Either of the two may be behind the next lesson's number.
    assert ids(moodle(tmp_path, KMEANS, ["Twin Name_8"], known=both)) == {"8": "Twin_Name_8"}


def test_worksheets_link_moodle_namesakes_by_email(tmp_path):
    def worksheet(**emails):
        return [
            Student("Twin_Name", "Twin Name", email, (moodle_alias("Twin Name", number),))
            for email, number in emails.items()
        ]

    people = ["Twin Name_1", "Twin Name_2"], ["Twin Name_8", "Twin Name_9"]
    first = moodle(tmp_path, START, people[0], roster=worksheet(a="1", b="2"))
    later = moodle(tmp_path, KMEANS, people[1], roster=worksheet(a="9", b="8"), known=first)
    assert ids(later) == {"9": "Twin_Name_1", "8": "Twin_Name_2"}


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

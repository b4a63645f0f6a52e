"""Students upload the course's whole folder, or last week's notebook, to this week's assignment."""

import pytest

from autograde.lessons import lesson_names, load_lesson
from tests.classroom.classes import CODE_POINTS, LESSON, MISTAKE, SECOND, notebook, table
from tests.intake.samples import zipped

NEXT = "01_kmeans"
RIGHT, WRONG, LATER = notebook(None), notebook(None, MISTAKE), notebook(None, lesson=NEXT)
LATER_POINTS = sum(exercise.points for exercise in load_lesson(NEXT).exercises)
BLANKS = {f"{name}.ipynb": load_lesson(name).blank.read_bytes() for name in lesson_names()[:4]}
# A file's name, from the student's number and the week.
PLATFORMS = {
    "canvas": "test{0}_10{0}_{1}00{0}_",
    "moodle": "Test {0}_{1}{0}_assignsubmission_file/",
    "blackboard": "Week {1}_test{0}_attempt_2030-01-0{1}-10-00-00_",
}


def week(room, platform, number, *uploads):
    prefix = PLATFORMS[platform]
    suffix = {True: "work.zip", False: "work.ipynb"}
    files = {
        prefix.format(student, number) + suffix[data.startswith(b"PK")]: data
        for student, data in enumerate(uploads)
    }
    return room.download(files)


def scores(room, lesson):
    rows = table(room.root / "grades.csv")
    return [float(row["score"]) for row in rows if row["assignment"] == lesson]


def whole_folder(earlier):
    return zipped(BLANKS | {f"{LESSON}.ipynb": earlier, f"{NEXT}.ipynb": LATER})


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("order", [(0, 1, 1), (1, 0, 1)])
def test_a_lesson_keeps_the_grade_of_its_own_assignment(room, platform, order):
    folders = map(whole_folder, (BLANKS[f"{LESSON}.ipynb"], RIGHT, WRONG))
    weeks = week(room, platform, 1, RIGHT, WRONG, WRONG), week(room, platform, 2, *folders)
    for index in order:
        summary = room.grade(weeks[index])
    assert len(room.grades) == 3
    assert {row.lesson for row in summary.rows} == {LESSON, NEXT}
    assert scores(room, LESSON) == [CODE_POINTS, SECOND.points, SECOND.points]
    assert scores(room, NEXT) == [LATER_POINTS] * 3
    assert sum(not file.routine for file in summary.unused) == 2  # the two that differ


@pytest.mark.parametrize("platform", PLATFORMS)
def test_last_weeks_notebook_by_mistake_replaces_nothing_and_needs_a_person(room, platform):
    room.grade(week(room, platform, 1, WRONG))
    summary = room.grade(week(room, platform, 2, RIGHT, RIGHT, LATER, LATER, LATER))
    assert scores(room, LESSON) == [SECOND.points, CODE_POINTS]
    [unused], [item] = summary.unused, summary.attention
    assert (unused.routine, NEXT in unused.reason, NEXT in item.detail) == (False, True, True)


def test_work_ahead_of_the_class_is_graded_and_pointed_out(room):
    roster = room.download({"list.csv": b"id\n100\n101\n102\n"}) / "list.csv"
    download = week(room, "canvas", 1, RIGHT, RIGHT, whole_folder(RIGHT))
    [item] = room.grade(download, roster).attention
    assert NEXT in item.subject
    assert scores(room, NEXT) == [LATER_POINTS]  # and no `missing` rows


def test_an_assignment_of_two_lessons_takes_new_attempts_at_both(room):
    room.grade(week(room, "canvas", 1, whole_folder(WRONG)))
    room.grade(week(room, "canvas", 2, whole_folder(RIGHT)))
    assert scores(room, LESSON) == [CODE_POINTS]


def test_a_blank_notebook_counts_where_it_is_the_hand_in(room):
    blank = BLANKS[f"{LESSON}.ipynb"]
    files = {"a.ipynb": RIGHT, "b.ipynb": blank, "c.zip": zipped(BLANKS), "d/k.ipynb": RIGHT}
    room.grade(room.download(files | {f"d/{NEXT}/k.ipynb": BLANKS[f"{NEXT}.ipynb"]}))
    assert scores(room, LESSON) == [CODE_POINTS, 0, 0, CODE_POINTS]
    assert scores(room, NEXT) == [0]

"""The capstone, handed in."""

import pytest

from tests.judge.conftest import shares
from tests.submission.drafts import Draft, solved

LESSON = "14_capstone"


def test_the_solved_notebook_earns_full_points(grade):
    graded = grade(solved(LESSON))
    assert shares(graded) == [1, 1]
    for name in ("detect_faults", "find_segments"):
        quality = graded[name].quality
        assert quality.target == pytest.approx(0.95 * quality.value, abs=0.01)
        assert quality.chance < min(quality.baselines.values())


def test_the_lessons_first_attempts_earn_what_they_score(grade):
    draft = Draft(lesson=LESSON)
    draft.write("detect_faults", "def detect_faults(*sets):\n return most_extreme_reading(*sets)")
    draft.write("find_segments", "def find_segments(X):\n return four_means(X)")
    graded = grade(draft)
    faults, segments = shares(graded)
    assert faults < 0.1 and 1 / 3 < segments < 1 / 2
    assert not any(result.held or result.diagnosis for result in graded.results)

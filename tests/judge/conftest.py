import os

import pytest

from autograde.judge import Graded, Job, Judge, confinement_problem
from autograde.judge.limits import TimeLimits
from tests.submission.drafts import LESSON

SEED = 2718
IMPATIENT = TimeLimits(cpu=0.2, idle=0.5)


def grader(judge):
    def grade(draft, *tests):
        (result,) = judge.grade([Job("key", draft.lesson.name, draft.saved(), tests)])
        assert isinstance(result, Graded), result
        return result

    return grade


def jobs(drafts):
    return [Job(key, LESSON, draft.saved()) for key, draft in enumerate(drafts)]


def shares(result):
    return [exercise.score / exercise.max_score for exercise in result.exercises]


@pytest.fixture(scope="session")
def sandbox():
    return confinement_problem() is None


@pytest.fixture(scope="session")
def confined():
    if problem := confinement_problem():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no confinement: {problem}")


@pytest.fixture(scope="session")
def judge(sandbox):
    with Judge(SEED, workers=2, sandbox=sandbox) as judge:
        yield judge


@pytest.fixture(scope="session")
def grade(judge):
    return grader(judge)


@pytest.fixture(scope="session")
def grade_impatiently(sandbox):
    """For answers that never end."""
    with Judge(SEED, workers=1, sandbox=sandbox, time=IMPATIENT) as judge:
        yield grader(judge)

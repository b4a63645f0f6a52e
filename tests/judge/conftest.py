import os

import pytest

from autograde.course import built_in_course
from autograde.judge import Job, Judge, confinement_problem
from autograde.judge.limits import TimeLimits

COURSE, SEED = built_in_course(), 2718
IMPATIENT = TimeLimits(cpu=0.2, idle=0.5)


def grader(judge):
    def grade(draft, **tests):
        [(_, result)] = judge.grade([Job("key", draft.lesson, draft.saved(), draft.files, tests)])
        assert result.results, result
        return result

    return grade


def jobs(drafts):
    return [Job(key, draft.lesson, draft.saved(), draft.files) for key, draft in enumerate(drafts)]


def shares(graded):
    return [result.share for result in graded.results if result.kind == "exercise"]


@pytest.fixture(scope="session")
def sandbox():
    return confinement_problem() is None


@pytest.fixture(scope="session")
def confined():
    if problem := confinement_problem():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no confinement: {problem}")


@pytest.fixture(scope="session")
def judge(sandbox):
    with Judge(COURSE, SEED, workers=2, sandbox=sandbox) as judge:
        yield judge


@pytest.fixture(scope="session")
def grade(judge):
    return grader(judge)


@pytest.fixture(scope="session")
def grade_impatiently(sandbox):
    """For answers that never end."""
    with Judge(COURSE, SEED, workers=1, sandbox=sandbox, time=IMPATIENT) as judge:
        yield grader(judge)

"""Properties of whose work counts, over random terms."""

import json
from dataclasses import replace
from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from autograde.intake.names import folded, moodle_alias
from autograde.intake.records import Download, Receipt, Student, to_json
from autograde.intake.settling import settle
from tests.intake.samples import KMEANS, START

NAMES = ["Alpha One", "Beta Two", "Twin Name", "Twin Name"]
seeded = settings(derandomize=True, max_examples=80, deadline=None)


def upload(platform, person, lesson, version):
    """A third version cannot be read. The digest tells whose file it is."""
    name, user, week = NAMES[person], f"10{person}", int(lesson[:2]) + 1
    attachment = 1000 * week + 10 * version + person
    account, student, said = {
        "canvas": (user, Student(f"a_{user}", name, aliases=(user,)), {"attempt": attachment}),
        "anonymous": (
            f"x{week}{person}",
            Student(f"anon_x{week}{person}"),
            {"attempt": attachment, "anonymous": True},
        ),
        "blackboard": (user, Student(user, name), {"submitted_at": datetime(2030, week, version)}),
        "moodle": (
            f"{week}{person}",
            Student("_".join(name.split()), name, aliases=(moodle_alias(name, f"{week}{person}"),)),
            {},
        ),
        "folder": (user, Student(user), {}),
    }[platform]
    platform = platform.replace("anonymous", "canvas")
    file = f"{person} {lesson} {version} {platform}"
    receipt = Receipt(student, lesson, platform, account, file, file, **said)
    return replace(receipt, digest=file, problem="it is cut off" * (version == 3))


@st.composite
def downloads(draw, *platforms):
    platform, lesson = draw(st.sampled_from(platforms)), draw(st.sampled_from([START, KMEANS]))
    versions = draw(st.dictionaries(st.integers(0, 3), st.integers(1, 4), min_size=1))
    receipts = tuple(upload(platform, who, lesson, n) for who, n in sorted(versions.items()))
    return Download("download", "download", receipts)


def terms(*platforms):
    return st.lists(downloads(*platforms), min_size=1, max_size=6)


ANY_TERM = terms("canvas", "anonymous", "folder") | terms("moodle") | terms("blackboard", "folder")


@seeded
@given(ANY_TERM)
def test_giving_a_download_twice_changes_nothing(term):
    assert settle([*term, term[-1]]).handins == settle(term).handins


@seeded
@given(
    (terms("canvas") | terms("blackboard")).flatmap(
        lambda t: st.tuples(st.just(t), st.permutations(t))
    )
)
def test_order_is_irrelevant_where_the_lms_gives_one(orders):
    assert settle(orders[0]).handins == settle(orders[1]).handins


@seeded
@given(terms("moodle") | terms("folder"))
def test_where_it_gives_none_the_last_given_wins(term):
    counted = {receipt.digest for receipt in settle(term).handins.values()}
    assert counted >= {receipt.digest for receipt in term[-1].receipts}


@seeded
@given(terms("canvas", "folder") | terms("blackboard", "folder"))
def test_each_person_has_one_id_for_the_term_and_only_their_own_work(term):
    ids = {}
    for end in range(len(term)):
        for (student, _), receipt in settle(term[: end + 1]).handins.items():
            assert ids.setdefault(receipt.digest[0], student) == student
    assert len(set(map(folded, ids.values()))) == len(ids)


@seeded
@given(terms("canvas", "anonymous"))
def test_no_named_student_gets_anothers_anonymous_work(term):
    for receipt in settle(term).handins.values():
        assert receipt.anonymous or receipt.account == f"10{receipt.digest[0]}"


@seeded
@given(downloads("canvas", "anonymous", "blackboard", "moodle"))
def test_a_download_is_stored_whole(download):
    assert Download.from_json(json.loads(json.dumps(download, default=to_json))) == download


def test_partners_whom_format_1_graded_apart_stay_apart():
    alone = tuple(upload("blackboard", person, KMEANS, 1) for person in (0, 1))
    alone = tuple(replace(receipt, platform="gradescope") for receipt in alone)
    together = Download("", "download", tuple(replace(r, team="submission_1") for r in alone))
    assert len(settle([together]).handins) == 1
    assert len(settle([Download("", "upgrade", alone), together]).handins) == 2

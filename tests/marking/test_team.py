"""`mark --split` and `mark --import`."""

import json
import re

import pytest
from typer.testing import CliRunner

from autograde.cli import app
from autograde.errors import UserError
from autograde.marking.team import import_marks, split
from tests.classroom.classes import CODE_POINTS, notebook
from tests.marking.markers import Marker


def test_each_answer_goes_to_one_marker_who_gets_no_more(marked_room):
    marker = Marker(marked_room)
    pages = split(marker.queues, 9)
    assert list(pages.values()) == [1, 1, 1, 1]
    texts = [page.read_text("utf-8") for page in pages]
    for words in ("my_plot", "so standardise", "Ages are integers", "absent_package"):
        assert sum(words in text for text in texts) == 1
    for text in texts:
        share = json.loads(re.search(r'id="settings">(.*?)</script>', text)[1])["share"]
        assert len({answer["work"] for answer in share["answers"]}) == 1
        assert not re.search(r'"(first|second|third|broken)"|submitted/', json.dumps(share))
    assert set(split(marker.queues, 1)).isdisjoint(pages)


def test_import_lists_what_it_could_not_enter_and_can_be_repeated(marked_room, sandbox_flags):
    one, two = Marker(marked_room, "One"), Marker(marked_room, "Two")
    files = [
        one.file(one.event("first", score=1), one.event("second", score=2)),
        two.file(two.event("first", score=0.5), two.event("third", score=1)),
    ]
    marked_room.grade(third=notebook("Rewritten."))
    files[0].write_text(files[0].read_text(), "utf-16")
    arguments = ["mark", "--class-dir", marked_room.root, *sandbox_flags, "--import", *files]
    for entered in ("2 saved", "2 already entered"):
        said = CliRunner().invoke(app, list(map(str, arguments))).output
        assert entered in said and "1 in conflict, 1 out of date" in said
        assert re.search("first, .*: conflict. One gave 1; Two gave 0.5", said)
        assert re.search("third, .*: not entered, as the answer has changed", said)
        assert [marked_room.standing(student) for student in ("first", "second", "third")] == [
            ("needs_marking", CODE_POINTS + 1),
            ("graded", CODE_POINTS + 2),
            ("needs_marking", CODE_POINTS),
        ]
        assert len(one.history("first")) == 2


def test_a_bad_file_is_named_and_nothing_is_entered(marked_room):
    marker = Marker(marked_room)
    event = marker.event("first", score=1)
    good, bad = marker.file(event), marker.file()
    text = good.read_text()
    for content in [
        *("", "<!doctype html>", "[]", "[" * 100_000, text[:-30]),
        text.replace('"marks_format": 1', '"marks_format": 2'),
        text.replace(event["work"], "of another class"),
        *(text.replace('"score": 1', f'"score": {x}') for x in ("NaN", '"1"', "true", "9" * 400)),
    ]:
        bad.write_text(content)
        with pytest.raises(UserError, match=bad.name):
            import_marks(marker.queues, [good, bad])
    assert not marker.history("first")

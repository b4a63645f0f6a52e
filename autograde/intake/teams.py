"""A team's work is graded and marked once, and each member shares its grade."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograde.intake.matching import pair
from autograde.intake.names import letters, words
from autograde.intake.records import Download, Key, Receipt, Student

Teams = Mapping[str, Sequence[Student]]  # each team's members, by the letters of its name


def teams_by_lesson(downloads: Sequence[Download]) -> dict[str, Teams]:
    """Teams change in a term. A lesson's are the last that came with it, or else those that stood
    when it first came, or else the first since."""
    own = [_teams(download.roster) for download in downloads]
    teams: dict[str, Teams] = {}
    latest: Teams = next(filter(None, own), {})
    for download, named in zip(downloads, own):
        latest = named or latest
        teams |= {lesson: latest for lesson in download.lessons if named or lesson not in teams}
    return teams


def _teams(roster: Sequence[Student]) -> Teams:
    teams = defaultdict(list)
    for student in roster:
        if name := letters(student.team):
            teams[name].append(replace(student, id=""))  # a worksheet gives namesakes one id
    return dict(teams)


def superseded(handins: Mapping[Key, Receipt], teams: Mapping[str, Teams]) -> dict[Key, Key]:
    """Where several members handed in for a team, the latest hand-in stands for the others.

    Gradescope lists every partner, and Canvas may name another member in each download.
    """
    latest: dict[tuple[str, str], Key] = {}
    of_members = {}
    for key, receipt in handins.items():
        if receipt.team and _is_from_a_member(receipt, teams[receipt.lesson]):
            team = of_members[key] = receipt.lesson, receipt.team
            if team not in latest or handins[latest[team]].is_older_than(receipt):
                latest[team] = key
    return {
        key: latest[team]
        for key, team in of_members.items()
        if key != latest[team] and not handins[key].replaces  # a member's own file
    }


def _is_from_a_member(receipt: Receipt, teams: Teams) -> bool:
    """Teams of two sections may share a name."""
    members = teams.get(letters(receipt.team), ())
    return receipt.platform == "gradescope" or bool(pair([receipt.student], members))


def are_canvas_groups(uploads: Sequence[tuple[Receipt, Student]], class_size: int) -> bool:
    """Canvas puts a group's name before one member's id. So there are far fewer uploads than
    students, and most lack the name of the student whose id they hold."""
    misnamed = 0
    for receipt, student in uploads:
        before, found, _ = receipt.path.partition(f"_{receipt.account}_")
        if found and receipt.platform == "canvas" and student.name and not receipt.anonymous:
            sent_as = letters(before.rpartition("/")[2].removesuffix("_LATE"))
            misnamed += not any(word in sent_as for word in words(student.name))
    return 2 * misnamed > len(uploads) and 3 * len(uploads) < 2 * class_size

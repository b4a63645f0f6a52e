"""Who is who: one id a person for the term, and never one id for two.

The downloads are read in order. Each sender, and each line of a roster, starts as a person of their
own. All who hold one clue become one person, unless some list tells two of them apart. The surest
clues are tried first, and a later download never undoes a link.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from itertools import combinations

from autograde.intake.names import folded, free_id, safe_id, spellings, typed_spellings
from autograde.intake.records import Download, Receipt, Sender, Student


class Clue(IntEnum):
    ATTACHMENT = auto()  # the same in Canvas's anonymous download and its named one
    IDENTIFIER = auto()
    FILE = auto()
    ANY_CASE = auto()
    NAME = auto()
    SPELLING = auto()


@dataclass(eq=False)
class _Person:
    student: Student  # with the id that they would like
    # Their account in each list that has them: a roster, a folder, a platform or one assignment.
    # One list's accounts are different people.
    accounts: dict[Hashable, Hashable] = field(default_factory=dict)
    platforms: set[str] = field(default_factory=set)
    named: bool = False  # by a download
    listed: bool = False  # on a roster
    id: str = ""
    since: int = 0  # when they got the id
    became: "_Person | None" = None

    @property
    def now(self) -> "_Person":
        return self.became.now if self.became else self


def identify(downloads: Sequence[Download]) -> dict[Sender, Student]:
    """The student behind each sender, but for anonymous uploads that named ones have outdated."""
    people = _People()
    for number, download in enumerate(downloads):
        if download.kind != "edits":
            people.read(download, number)
    return people.students()


class _People:
    def __init__(self) -> None:
        self._of: dict[Sender, _Person] = {}
        self._holders: dict[tuple[Clue, str], list[_Person]] = defaultdict(list)
        self._fresh: set[tuple[Clue, str]] = set()
        self._by_id: dict[str, _Person] = {}
        self._taken: set[str] = set()
        self._said: set[tuple[Sender, Student]] = set()
        # For each lesson that Canvas gave anonymously, each sender's attachment.
        self._attachments: dict[str, dict[Sender, int]] = defaultdict(dict)

    def read(self, download: Download, number: int) -> None:
        for line, student in enumerate(download.roster):
            person = _Person(Student("", email=student.email), {("roster", number): line})
            person.listed, own = True, _own_id(student) and safe_id(student.id)
            self._note(person, [*_clues(student), (Clue.IDENTIFIER, own)])
        for receipt in sorted(download.receipts, key=lambda r: r.sender not in self._of):
            self._meet(receipt, number, keeps_id=download.kind == "upgrade")
        self._link()
        for lesson in download.lessons:
            anonymous, named = self._unmatched(lesson)
            if len(anonymous) == len(named) == 1:
                self._join([self._of[sender].now for sender in (*anonymous, *named)])
        self._give_ids(download.receipts)

    def students(self) -> dict[Sender, Student]:
        outdated = {sender for lesson in self._attachments for sender in self._unmatched(lesson)[0]}
        people = {sender: p.now for sender, p in self._of.items() if sender not in outdated}
        students = {person: replace(person.student, id=person.id) for person in {*people.values()}}
        return {sender: students[person] for sender, person in people.items()}

    def _meet(self, receipt: Receipt, number: int, keeps_id: bool) -> None:
        sender, said, lesson = receipt.sender, receipt.student, receipt.assignment
        person = self._of.get(sender) or self._called(receipt, number, keeps_id) or _Person(said)
        person = self._of[sender] = person.now
        is_name = not receipt.anonymous and not (receipt.platform == "folder" and person.id)
        person.platforms.add(receipt.platform)
        if keeps_id and is_name:  # every row of an upgraded class stays as it was
            person.accounts["upgrade"] = said.id
        person.accounts |= _accounts(receipt, number)
        if receipt.platform == "canvas":
            attachments = self._attachments[lesson]
            attachments[sender] = max(receipt.attempt, attachments.get(sender, 0))
            attachment = f"{lesson} {receipt.attempt}" if receipt.attempt else ""
            self._note(
                person, [(Clue.ATTACHMENT, attachment), (Clue.FILE, lesson + receipt.digest)]
            )
        if is_name and (sender, said) not in self._said:
            self._said.add((sender, said))
            if not person.named:  # an anonymous id gives way
                person.student, person.named, person.id = said, True, ""
            person.student = person.student.updated(said)
            self._note(person, _clues(said) if receipt.platform != "folder" else _file_clues(said))
        if keeps_id and not person.id:
            self._assign(person, said.id)

    def _called(self, receipt: Receipt, number: int, keeps_id: bool) -> _Person | None:
        """A file that came by mail is named as in grades.csv."""
        person = self._by_id.get(receipt.student.id)
        if person and receipt.platform == "folder" and not keeps_id:
            return None if ("download", number) in person.now.accounts else person
        return person if keeps_id else None

    def _note(self, person: _Person, clues: Iterable[tuple[Clue, str]]) -> None:
        for clue in clues:
            if clue[1] and person not in (holders := self._holders[clue]):
                if holders:
                    self._fresh.add(clue)
                holders.append(person)

    def _link(self) -> None:
        for clue in sorted(self._fresh):
            group = self._holders[clue] = list(dict.fromkeys(p.now for p in self._holders[clue]))
            if not any(_differ(*pair, *clue) for pair in combinations(group, 2)):
                self._join(group)
        self._fresh.clear()

    def _join(self, group: Sequence[_Person]) -> None:
        first, *others = sorted(
            group, key=lambda p: (not p.named, not p.platforms, not p.id, p.since)
        )
        for other in others:
            other.became = first
            first.accounts |= other.accounts
            first.platforms |= other.platforms
            first.listed |= other.listed
            known = other.student if other.named else Student("", email=other.student.email)
            if other.named and other.id:  # which the policy may name
                known = replace(known, aliases=(*known.aliases, other.id))
            first.student = first.student.updated(known)

    def _unmatched(self, lesson: str) -> tuple[list[Sender], list[Sender]]:
        """Anonymous and named senders with no counterpart, if the named could all be their
        newer uploads."""
        attachments = self._attachments.get(lesson, {})
        anonymous = [s for s in attachments if s[1] and not self._of[s].now.named]
        named = [s for s in anonymous and attachments if not s[1]]
        named = [s for s in named if ("anonymous", lesson) not in self._of[s].now.accounts]
        oldest = min((attachments[sender] for sender in anonymous), default=0)
        newer = [sender for sender in named if attachments[sender] >= oldest]
        return (anonymous, newer) if len(newer) >= len(anonymous) else ([], [])

    def _give_ids(self, receipts: Iterable[Receipt]) -> None:
        """Whoever can have their name as their id, letter for letter, chooses first."""
        new = [receipt for receipt in receipts if not self._of[receipt.sender].now.id]
        for receipt in sorted(
            new, key=lambda r: (safe_id(r.student.id) != r.student.id, r.account)
        ):
            person, wanted = self._of[receipt.sender].now, receipt.student.id
            bearers = {p.now for p in self._holders.get((Clue.NAME, receipt.student.name), [])}
            if receipt.platform == "moodle" and (receipt.anonymous or len(bearers) > 1):
                wanted = f"{wanted[:30]}_{receipt.account}"
            if not person.id:
                self._assign(person, free_id(wanted, self._taken))

    def _assign(self, person: _Person, name: str) -> None:
        person.id, person.since = name, len(self._taken)
        self._taken.add(folded(name))
        self._by_id[name] = person


def _accounts(receipt: Receipt, number: int) -> dict[Hashable, Hashable]:
    """The lists in which the sender has an account of their own."""
    sender, lesson = receipt.sender, receipt.assignment
    if receipt.platform == "folder":
        return {("download", number): receipt.account}
    if receipt.anonymous and receipt.platform == "canvas":
        return {("anonymous", lesson): sender}
    return {lesson: sender, sender[1] or receipt.platform: sender}


def _own_id(student: Student) -> str:
    """Moodle gives no id but the name."""
    return "" if student.id == "_".join(student.name.split()) else student.id


def _clues(student: Student) -> Iterator[tuple[Clue, str]]:
    for key in (_own_id(student), student.email, *student.aliases):
        yield from ((Clue.IDENTIFIER, key), (Clue.ANY_CASE, folded(key)))
    yield Clue.NAME, student.name
    yield from ((Clue.SPELLING, spelling) for spelling in typed_spellings(student.name))


def _file_clues(student: Student) -> Iterator[tuple[Clue, str]]:
    """In a plain folder, the file's name may be an id of any kind, or the student's name."""
    return _clues(Student("", student.id, aliases=(student.id, *student.aliases)))


def _differ(one: _Person, other: _Person, clue: Clue, text: str) -> bool:
    """One list has them as two people, or the clue is too weak for these two."""
    if any(other.accounts.get(place, own) != own for place, own in one.accounts.items()):
        return True
    if clue == Clue.FILE:
        return one.named and other.named
    # Files' names that are merely alike prove nothing, unless a roster vouches for them.
    are_files = one.platforms == other.platforms == {"folder"}
    if clue >= Clue.ANY_CASE and are_files and not (one.listed or other.listed):
        return True
    # Someone may drop the accents from a file's name, but an LMS does not.
    ours, theirs = one.platforms - {"folder"}, other.platforms - {"folder"}
    are_spelt_alike = spellings(one.student.name) & spellings(other.student.name)
    if clue == Clue.SPELLING and ours and theirs and not are_spelt_alike:
        return True
    if clue >= Clue.NAME:
        emails = one.student.email.lower(), other.student.email.lower()
        return all(emails) and emails[0] != emails[1]
    # Each platform numbers its users for itself.
    return text.isdigit() and bool(ours and theirs) and ours.isdisjoint(theirs)

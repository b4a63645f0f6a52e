"""Pair the students who handed in with the students on a list."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from autograde.intake.names import folded, letters, spellings, typed_spellings
from autograde.intake.records import Student


def pair(ours: Sequence[Student], listed: Sequence[Student]) -> dict[int, int]:
    """Positions in `ours` to positions in `listed`. Ids are tried before names, and a pair is
    made only if each is the other's sole candidate: namesakes stay unpaired."""
    pairs: dict[int, int] = {}
    tests: list[Callable[[Student], Iterable[str]]] = [
        identifiers,
        lambda student: map(folded, identifiers(student)),
        _as_in_a_download,
        names,
        typed_names,
    ]
    for keys in tests:
        paired = set(pairs.values())
        holders = defaultdict(set)
        for j, student in enumerate(listed):
            for key in filter(None, keys(student)):
                holders[key].add(j)
        wanted_by = defaultdict(list)
        for i, student in enumerate(ours):
            if i not in pairs:
                candidates = {j for key in keys(student) for j in holders.get(key, ())}
                for j in candidates - paired:
                    wanted_by[j].append((i, len(candidates)))
        for j, ((i, candidates_of_i), *rivals) in wanted_by.items():
            if candidates_of_i == 1 and not rivals:
                pairs[i] = j
    return pairs


def identifiers(student: Student) -> list[str]:
    return [key for key in (student.id, student.email, *student.aliases) if key]


def _as_in_a_download(student: Student) -> set[str]:
    """A mailed file may be named like a classmate's id, `kingada_101`: a name, then a number."""
    numbers = [key for key in student.aliases if key.isdigit()]
    with_number = {name + number for name in spellings(student.name) for number in numbers}
    return with_number if student.name else {letters(student.id)}


def names(student: Student) -> frozenset[str]:
    """In a plain folder, the file's name is all the name there is."""
    return spellings(student.name or student.id)


def typed_names(student: Student) -> frozenset[str]:
    return typed_spellings(student.name or student.id)

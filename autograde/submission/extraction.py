"""Find each answer in a notebook, with the statements that it needs and no others.

Nothing is run here, but Python's parser can be stalled, so the judge calls this in a worker.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from autograde.submission.parsing import Fault, ParsedCell, parse_cell
from autograde.submission.programs import Answer, CellText, Extraction, Program, Step
from autograde.submission.slicing import Slicer, is_stub
from autograde.submission.statements import DEFINITIONS, IMPORTS, Statement

MAX_SHOWN_CHARACTERS = 20_000
MAX_NAMED_CELLS = 5

Parsed = list[tuple[CellText, ParsedCell]]


def extract(
    cells: Sequence[CellText], setup: str, exercises: Sequence[str], tests: Sequence[str] = ()
) -> Extraction:
    """`setup` is the master's set-up cell, and `tests` are the instructor's own test cells."""
    code = [CellText(0, setup, "", True, False), *(cell for cell in cells if cell.is_code)]
    parsed = [(cell, parse_cell(cell.source)) for cell in code]
    parsed += _answers_in_markdown(cells, parsed, exercises)
    parsed.sort(key=lambda pair: pair[0].number)
    slicer = Slicer([s for cell, found in parsed for s in _statements(cell, found)], exercises)
    modules = dict(found.module for _, found in parsed if found.module)
    return Extraction(
        answers={name: _answer(name, slicer, parsed, modules) for name in exercises},
        tests=tuple(_readings(_names_in(test), slicer, modules) for test in tests),
        repairs=(*_cell_repairs(parsed), *_answer_repairs(slicer, parsed)),
    )


def _statements(cell: CellText, found: ParsedCell) -> list[Statement]:
    return [Statement(node, cell.number, line, text) for node, line, text in found.statements]


def _names_in(test: str) -> set[str]:
    statements = [
        Statement(node, 0, line, text) for node, line, text in parse_cell(test).statements
    ]
    return {name for s in statements for name in s.reads_now | s.reads_later}


def _defines(text: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^[ \t]*def +{name}\b", text))


def _answers_in_markdown(
    cells: Sequence[CellText], code: Parsed, exercises: Sequence[str]
) -> Iterator[tuple[CellText, ParsedCell]]:
    """A text cell counts as code if it is an answer cell, or holds the only attempt at one."""
    written = [s for cell, found in code for s in _statements(cell, found) if not is_stub(s)]
    answered = {s.node.name for s in written if isinstance(s.node, DEFINITIONS)}
    for cell in cells:
        if cell.is_code or not cell.is_edited:
            continue
        names = [name for name in exercises if name == cell.grade_id or name not in answered]
        if any(_defines(cell.source, name) for name in names):
            yield cell, parse_cell(re.sub(r"(?m)^[ \t]*(```|~~~).*", "", cell.source))


def _answer(name: str, slicer: Slicer, parsed: Parsed, modules: dict[str, str]) -> Answer:
    definitions = [slicer.statements[position] for position in slicer.writers[name]]
    if not all(map(is_stub, definitions)):
        readings = _readings({name}, slicer, modules)
        return Answer(_shown(name, readings[0], parsed), readings)
    for cell, found in reversed(parsed):
        for fault in found.faults:
            if _defines(fault.block or cell.source, name) or cell.grade_id == name:
                return Answer(cell.source[:MAX_SHOWN_CHARACTERS], (), _described(cell, fault))
    own = [cell.source for cell, _ in parsed if cell.grade_id == name]
    return Answer("".join([s.source for s in definitions][-1:] or own)[:MAX_SHOWN_CHARACTERS])


def _readings(
    names: Collection[str], slicer: Slicer, modules: dict[str, str]
) -> tuple[Program, ...]:
    """The code as "Run All" has it when it reaches the check, then as it is at the very end.

    They differ when a helper or a constant is given another meaning lower down.
    """
    moments = (_moment_of_check(names, slicer), len(slicer.statements))
    return tuple(dict.fromkeys(_program(names, moment, slicer, modules) for moment in moments))


def _moment_of_check(names: Collection[str], slicer: Slicer) -> int:
    statements = slicer.statements
    defined = [slicer.writers[n][-1] for n in names if n in slicer.exercises and slicer.writers[n]]
    if not defined:
        return len(statements)
    below = range(max(defined) + 1, len(statements))
    for position in below:
        statement = statements[position]
        if "check" in statement.calls and any(name in statement.source for name in names):
            return position
    cell = statements[max(defined)].cell
    return next((p for p in below if statements[p].cell != cell), len(statements))


def _program(
    names: Collection[str], moment: int, slicer: Slicer, modules: dict[str, str]
) -> Program:
    positions, used = slicer.needed(names, moment)
    steps = []
    for position in positions:
        statement = slicer.statements[position]
        defines = tuple(name for name in slicer.exercises if position in slicer.writers[name])
        steps.append(Step(statement.cell, statement.line, statement.source, defines))
    exercises = tuple(name for name in slicer.exercises if name in used)
    return Program(tuple(steps), exercises, tuple(modules.items()))


def _shown(name: str, program: Program, parsed: Parsed) -> str:
    """The answer with the student's own helpers, but without the other exercises."""
    edited = {cell.number for cell, _ in parsed if cell.is_edited}
    own = [s for s in program.steps if s.cell in edited and (name in s.defines or not s.defines)]
    return "\n\n".join(step.source for step in own)[:MAX_SHOWN_CHARACTERS]


def _described(cell: CellText, fault: Fault) -> str:
    quoted = f"\n{fault.quoted[:200]}" if fault.quoted else ""
    return f"cell {cell.number}, line {fault.line}: {fault.reason}{quoted}"


def _cells(numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, numbers[:MAX_NAMED_CELLS]))
    return f"cell{'s' * (len(numbers) > 1)} {listed}{', ...' * (len(numbers) > MAX_NAMED_CELLS)}"


def _cell_repairs(parsed: Parsed) -> Iterator[str]:
    edited = [(cell, found) for cell, found in parsed if cell.is_edited]
    if numbers := [cell.number for cell, found in edited if found.had_magics]:
        yield f"Magics and shell commands were not run ({_cells(numbers)})."
    broken = [(cell, found.faults[0]) for cell, found in edited if found.faults and cell.is_code]
    for cell, fault in broken[:MAX_NAMED_CELLS]:
        place = f"cell {cell.number}, line {fault.line}"
        yield f"Code with a syntax error was skipped ({place}: {fault.reason[:200]})."
    if numbers := [cell.number for cell, _ in broken[MAX_NAMED_CELLS:]]:
        yield f"More code with syntax errors was skipped ({_cells(numbers)})."


def _answer_repairs(slicer: Slicer, parsed: Parsed) -> Iterator[str]:
    cells = {cell.number: cell for cell, _ in parsed}
    has_metadata = any(cell.grade_id for cell in cells.values())
    for name in slicer.exercises:
        counted = [slicer.statements[position] for position in slicer.writers[name]]
        written = [s for s in counted if isinstance(s.node, DEFINITIONS)] or counted
        if all(map(is_stub, written)):
            continue
        last = written[-1]
        cell = cells[last.cell]
        if len(written) > 1:
            yield f"{name} is defined {len(written)} times; the last (cell {cell.number}) counts."
        elif has_metadata and cell.grade_id != name:
            yield f"{name} was found in cell {cell.number}, outside its answer cell."
        if not cell.is_code:
            yield f"{name} was in a text cell (cell {cell.number}), which was read as code."
        below = slicer.statements[slicer.writers[name][-1] + 1 :]
        for later in [s for s in below if name in s.binds and cells[s.cell].is_edited][:1]:
            what = "A blank copy" if is_stub(later) else "Another use of the name"
            what = "An import" if isinstance(later.node, IMPORTS) else what
            yield f"{what} in cell {later.cell} would have replaced {name}; it was ignored."

"""Pick, from all of a notebook's statements, those that some names depend on."""

import ast
import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from autograde.submission.statements import (
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    STAR,
    Statement,
    owner_of,
    root_of,
)

_WRAPPERS = {"partial", "vectorize"}


class Slicer:
    """Statements are known by their position in the notebook."""

    def __init__(self, statements: Sequence[Statement], exercises: Collection[str]) -> None:
        self.statements, self.exercises = statements, exercises
        self._functions: dict[str, list[Statement]] = defaultdict(list)
        self._imported: set[str] = set()
        for statement in statements:
            if isinstance(statement.node, IMPORTS):
                self._imported |= statement.binds
            elif isinstance(statement.node, DEFINITIONS) and statement.node.name not in exercises:
                self._functions[statement.node.name].append(statement)
        # For each name, the statements that bind it or alter its value.
        self.writers: dict[str, list[int]] = defaultdict(list)
        for position, statement in enumerate(statements):
            for name in statement.binds | self._altered_by(statement):
                self.writers[name].append(position)
        for name in exercises:
            self.writers[name] = self._definitions(name)

    def needed(self, names: Iterable[str], moment: int) -> tuple[list[int], set[str]]:
        """The statements and names needed to use `names` just before the statement at `moment`.

        Exercises are the exception: their last definition counts, wherever it is.
        """
        chosen: set[int] = set()
        seen: set[tuple[str, int]] = set()
        waiting = [(name, moment) for name in names]
        while waiting:
            name, at = need = waiting.pop()
            if need in seen:
                continue
            seen.add(need)
            latest = name in self.exercises and at == moment
            for position in self._reaching(name, len(self.statements) if latest else at):
                chosen.add(position)
                statement = self.statements[position]
                waiting += [(read, position) for read in statement.reads_now]
                waiting += [(read, when) for read in statement.reads_later for when in (at, moment)]
        return sorted(chosen), {name for name, _ in seen}

    def _reaching(self, name: str, moment: int) -> list[int]:
        """The statements that make `name` what it is at that moment."""
        writers, found = self.writers[name], []
        for position in reversed(writers[: bisect_left(writers, moment)]):
            found.append(position)
            if name in self.statements[position].replaces and self._is_final(name, position):
                break
        if name in self.exercises:
            return found or writers
        # A star import may replace it. One that was imported by name, such as np, is safe.
        since = found[-1] if found else -1
        is_open = not found or not isinstance(self.statements[since].node, IMPORTS)
        stars = [star for star in self.writers[STAR] if is_open and since < star < moment]
        if found or hasattr(builtins, name):
            return found + stars
        # It is defined further down, and the cells were run out of order. But if a star import
        # may have supplied it, a variable of that name further down is something else.
        if not writers or (stars and not isinstance(self.statements[writers[0]].node, DEFINITIONS)):
            return stars or self.writers[STAR]
        cell = self.statements[writers[0]].cell
        return [position for position in writers if self.statements[position].cell == cell]

    def _is_final(self, name: str, position: int) -> bool:
        """An assignment to an exercise's name may turn out to be no function."""
        return name not in self.exercises or isinstance(self.statements[position].node, DEFINITIONS)

    def _altered_by(self, statement: Statement) -> set[str]:
        names = set(statement.stores_into)
        for call in statement.bare_calls:
            touched = {owner_of(call)}
            if root_of(call.func) in ("np", "numpy", *self._functions):
                touched.update(map(root_of, call.args))
            names |= touched - self._imported - self._functions.keys()
        for called in statement.calls & self._functions.keys():
            for function in self._functions[called]:
                names |= function.alters_when_called - self._imported
        return names - {""}

    def _definitions(self, name: str) -> list[int]:
        """The statements that define an exercise, and not those that just reuse its name."""
        binders = [p for p in self.writers[name] if name in self.statements[p].binds]
        real = [p for p in binders if not is_stub(self.statements[p])]
        plain = [p for p in real if self._surely_defines(self.statements[p], name)]
        # With no such statement, any binding may be the answer, unless it calls the stub.
        return plain or [p for p in real if name not in self.statements[p].calls] or binders

    def _surely_defines(self, statement: Statement, name: str) -> bool:
        if any(isinstance(node, DEFINITIONS) and node.name == name for node in statement.nodes):
            return True
        if not isinstance(statement.node, ast.Assign | ast.AnnAssign) or name in statement.calls:
            return False
        value = statement.node.value
        if isinstance(value, ast.Call):
            maker = getattr(value.func, "attr", root_of(value.func))
            wraps_it = name in map(root_of, value.args)
            return wraps_it or maker in _WRAPPERS or maker in self._functions
        if isinstance(value, ast.Attribute):
            return any(value.attr in s.source for group in self._functions.values() for s in group)
        return isinstance(value, ast.Lambda | ast.Name)


def is_stub(statement: Statement) -> bool:
    """A function with nothing in it but a docstring, `pass` or `raise NotImplementedError`."""

    def is_filler(node: ast.stmt) -> bool:
        if isinstance(node, ast.Raise) and node.exc:
            return root_of(getattr(node.exc, "func", node.exc)) == "NotImplementedError"
        is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return is_constant or isinstance(node, ast.Pass)

    return isinstance(statement.node, FUNCTIONS) and all(map(is_filler, statement.node.body))

"""Edits of a syntax tree: a node in the place of another, or a statement moved."""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from typing import Any


@dataclass(frozen=True)
class Edit:
    line: int
    changes: list[tuple[ast.AST, str, Any]]  # a node, one of its fields, and the new value

    @contextmanager
    def applied(self) -> Iterator[None]:
        """In place, since copying the tree would take longer than running it."""
        olds = [(node, field, getattr(node, field)) for node, field, _ in self.changes]
        try:
            for change in self.changes:
                setattr(*change)
            yield
        finally:
            for old in olds:
                setattr(*old)

    def drops_from(self, tree: ast.AST) -> bool:
        """Whether some variable is no longer read, or something may be multiplied by 0."""
        names, numbers = _ingredients(tree)
        with self.applied():
            new_names, new_numbers = _ingredients(tree)
        return bool(names - new_names) or bool((new_numbers - numbers).keys() & {0, inf, -inf})


def _ingredients(tree: ast.AST) -> tuple[set[str], Counter[object]]:
    nodes = list(ast.walk(tree))
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    return read, Counter(n.value for n in nodes if isinstance(n, ast.Constant))


@dataclass(frozen=True)
class Scope:
    parameters: list[str]
    variables: list[str]  # the parameters too
    items: list[ast.Subscript]  # such as X[i], once each


Rewrite = Callable[[Any, Scope], Iterator[ast.AST]]


def _scope(tree: ast.AST) -> Scope:
    nodes = list(ast.walk(tree))
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    read = [n for n in nodes if isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Load)]
    items = {ast.dump(item): item for item in read}
    return Scope(parameters, list(dict.fromkeys([*parameters, *stored])), list(items.values()))


def rewrites(rewrite: Rewrite) -> Callable[[ast.stmt], Iterator[Edit]]:
    """Every way to put one of `rewrite`'s nodes in the place of a node of the tree."""

    def edits(tree: ast.stmt) -> Iterator[Edit]:
        scope = _scope(tree)
        for parent, field, index, node in list(_places(tree)):
            for new in rewrite(node, scope):
                value: Any = ast.fix_missing_locations(ast.copy_location(copy.copy(new), node))
                if index is not None:
                    siblings = getattr(parent, field)
                    value = [*siblings[:index], value, *siblings[index + 1 :]]
                yield Edit(node.lineno, [(parent, field, value)])

    return edits


def _places(tree: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.expr | ast.stmt]]:
    """The outermost first. What is printed, raised or asserted is passed over."""
    parents = [tree]
    for parent in parents:  # which grows as it is read
        for field, value in ast.iter_fields(parent):
            for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(node, ast.AST) and not _is_aside(node):
                    parents.append(node)
                    if isinstance(node, ast.expr | ast.stmt):
                        yield parent, field, index, node


def _is_aside(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.Raise() | ast.Assert():
            return True
    return False


def moves(tree: ast.stmt) -> Iterator[Edit]:
    """Statements that are indented too far or too little, or that come in the wrong order."""
    for parent in list(ast.walk(tree)):
        block = getattr(parent, "body", None)
        for i, inner in enumerate(block) if isinstance(block, list) else ():
            before, after = block[:i], block[i + 1 :]  # type: ignore[index]
            if after:
                yield Edit(inner.lineno, [(parent, "body", [*before, after[0], inner, *after[1:]])])
            if not isinstance(inner, ast.For | ast.While | ast.If):
                continue
            body = inner.body
            # Each is the statement moved, the outer block, and the inner one.
            ways = [(body[0], [*before, body[0], inner, *after], body[1:])]
            ways += [
                (body[j], [*before, inner, *body[j:], *after], body[:j]) for j in range(len(body))
            ]
            ways += [
                (after[0], [*before, inner, *after[j:]], [*body, *after[:j]])
                for j in range(1, len(after) + 1)
            ]
            ways += [
                (s, [*(b for b in before if b is not s), inner, *after], [s, *body]) for s in before
            ]
            for moved, outside, inside in ways:
                yield Edit(moved.lineno, [(parent, "body", outside), (inner, "body", inside)])
            while isinstance(deeper := body[-1], ast.For | ast.While | ast.If):  # out of several
                *kept, moved = body = deeper.body
                outside = [*before, inner, moved, *after]
                yield Edit(moved.lineno, [(parent, "body", outside), (deeper, "body", kept)])

"""An answer and all that it needs, in a form from which another process can rebuild it."""

import ast
import linecache
import pickle
from collections.abc import Callable, Collection
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

from coursekit.checking.inspection import home_of, survey

MAX_BYTES = 1_000_000  # of one variable: an answer has no business with the lesson's data


@dataclass(frozen=True)
class Definition:
    """A top-level statement of a cell that defines some of the answer's functions."""

    statement: ast.stmt
    cell: list[str]
    may_be_wrong: bool

    def run(self, namespace: dict[str, Any]) -> None:
        exec(compile(ast.Module([self.statement], []), "<answer>", "exec"), namespace)


@dataclass(frozen=True)
class Program:
    name: str  # that its definition gives to the answer
    definitions: list[Definition]  # helpers first
    modules: dict[str, str]
    variables: dict[str, bytes]  # pickled

    def namespace(self) -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": "answer"}
        namespace |= {name: import_module(module) for name, module in self.modules.items()}
        for name, value in self.variables.items():
            with suppress(Exception):  # such as an object of one of the notebook's classes
                namespace[name] = pickle.loads(value)
        for definition in self.definitions:
            definition.run(namespace)
        return namespace


def program_of(
    function: Callable[..., Any], name: str, sound: Collection[Callable[..., Any]]
) -> Program | None:
    """None if some of the source is not to be had."""
    home, functions = home_of(function), survey(function).functions
    definitions: dict[tuple[str, int], Definition] = {}
    for each in reversed(functions):
        if (definition := _definition(each, each not in sound)) is None:
            return None
        definitions[each.__code__.co_filename, definition.statement.lineno] = definition
    modules, variables = {}, {}
    for used in _names_in(*(each.statement for each in definitions.values())) & home.keys():
        if isinstance(value := home[used], ModuleType):
            modules[used] = value.__name__
        elif not any(value is each for each in functions):
            with suppress(Exception):  # a search without it finds nothing, which does no harm
                if len(pickled := pickle.dumps(value)) < MAX_BYTES:
                    variables[used] = pickled
    written = getattr(function, "__name__", "")
    name = written if home.get(written) is function else name
    return Program(name, list(definitions.values()), modules, variables)


def _definition(function: FunctionType, may_be_wrong: bool) -> Definition | None:
    cell = linecache.getlines(function.__code__.co_filename)
    with suppress(SyntaxError):
        for statement in ast.parse("".join(cell)).body:
            if function.__code__.co_firstlineno <= (statement.end_lineno or 0):
                return Definition(_Plainer().visit(statement), cell, may_be_wrong)
    return None


class _Plainer(ast.NodeTransformer):
    """Drops annotations, and splits `a, b = 0, []` and `a = b = 0`, so that each can be moved."""

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        node.body = [half for statement in node.body for half in _halves(statement)]
        return self.generic_visit(node)


def _halves(statement: ast.stmt) -> list[ast.stmt]:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            if not _names_in(*targets) & _names_in(*values):
                pairs = zip(targets, values)
                return [ast.copy_location(ast.Assign([t], v), statement) for t, v in pairs]
        case ast.Assign(targets, ast.Constant() as value):
            return [ast.copy_location(ast.Assign([t], copy(value)), statement) for t in targets]
    return [statement]


def _names_in(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}

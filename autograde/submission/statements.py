"""Which of the notebook's global names a top-level statement binds, alters and reads."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
STAR = "*"  # the name that `from module import *` is said to bind

_OWN_SCOPE = (*DEFINITIONS, ast.Lambda)
_LOOKS_UP_NAMES = {"eval", "exec", "globals"}


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    cell: int  # counting from 1; the master's set-up cell is 0
    line: int
    source: str

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """The nodes that run when the statement does, which leaves out the bodies of functions."""
        return list(_outside_functions(self.node))

    @cached_property
    def binds(self) -> set[str]:
        names = set()
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
            elif isinstance(node, DEFINITIONS):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add(bound_by(node))
        return names

    @cached_property
    def replaces(self) -> set[str]:
        """The names whose earlier values are surely gone afterwards. An import may fail here."""
        assigns = isinstance(self.node, ast.Assign | ast.AnnAssign) and self.node.value
        return self.binds if assigns or isinstance(self.node, DEFINITIONS) else set()

    @cached_property
    def calls(self) -> set[str]:
        """The functions that it calls by name, decorators included."""
        called = [node.func for node in self.nodes if isinstance(node, ast.Call)]
        called += getattr(self.node, "decorator_list", [])
        return {node.id for node in called if isinstance(node, ast.Name)}

    @cached_property
    def stores_into(self) -> set[str]:
        """`table` in `table[i] = 0` and `table.size = 0`."""
        return _stored_into(self.nodes)

    @cached_property
    def bare_calls(self) -> list[ast.Call]:
        """Calls whose result is dropped, so that they are there for their effect."""
        return _bare_calls(self.nodes)

    @cached_property
    def alters_when_called(self) -> set[str]:
        """The globals that a function defined here binds or alters."""
        nodes = list(ast.walk(self.node))
        declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        altered = _stored_into(nodes) | {owner_of(call) for call in _bare_calls(nodes)}
        return declared | (altered & self.reads_later)

    @cached_property
    def reads_now(self) -> set[str]:
        table = self._symbols
        names = {s.get_name() for s in table.get_symbols() if s.is_referenced()} if table else set()
        if isinstance(self.node, ast.AugAssign):
            names |= self.binds
        # Comprehensions and class bodies have scopes of their own, yet run at once.
        return names if isinstance(self.node, FUNCTIONS) else names | self.reads_later

    @cached_property
    def reads_later(self) -> set[str]:
        """The globals that its functions read when they are called."""
        names: set[str] = set()
        scopes = self._symbols.get_children() if self._symbols else []
        while scopes:
            scope = scopes.pop()
            names.update(s.get_name() for s in scope.get_symbols() if s.is_global())
            scopes += scope.get_children()
        if names & _LOOKS_UP_NAMES:
            names.update(re.findall(r"""["'](\w+)""", self.source))
        return names

    @cached_property
    def _symbols(self) -> symtable.SymbolTable | None:
        try:
            return symtable.symtable(self.source, "cell", "exec")
        except (SyntaxError, RecursionError):
            return None  # running the statement reports it


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def root_of(node: ast.AST) -> str:
    """`a` in `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def owner_of(call: ast.Call) -> str:
    """`table` in `table.append(0)`."""
    return root_of(call.func) if isinstance(call.func, ast.Attribute) else ""


def _stored_into(nodes: list[ast.AST]) -> set[str]:
    parts = (node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
    return {root_of(part) for part in parts if not isinstance(part.ctx, ast.Load)}


def _bare_calls(nodes: list[ast.AST]) -> list[ast.Call]:
    values = (node.value for node in nodes if isinstance(node, ast.Expr))
    return [value for value in values if isinstance(value, ast.Call)]


def _outside_functions(statement: ast.stmt) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, ast.comprehension):
            waiting += [node.iter, *node.ifs]  # its target is no global
        elif not isinstance(node, _OWN_SCOPE):
            waiting += ast.iter_child_nodes(node)

"""The edits that might mend an answer, in rounds: first those that undo a slip of the pen."""

import ast
import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from coursekit.checking.edits import alternatives, changed

ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult)
COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
# Functions that are taken for one another.
FAMILIES = [
    family.split()
    for family in (
        "sum mean min max prod argmin argmax std var median len",
        "sort argsort argmin argmax cumsum sum",
        "log log10 log2 exp sqrt square abs",
        "zeros ones eye empty",
        "dot outer multiply matmul",
        "inv det diag",
        "floor ceil round int",
        "append extend",
        "vstack hstack column_stack concatenate",
    )
]
KEYWORDS = {"axis": (0, 1, -1), "keepdims": (True,), "replace": (False,), "dtype": ("float",)}
KEYWORDS |= {"rowvar": (False,), "bias": (True,), "reverse": (True,)}
# What may have been left out around an expression `_`. NumPy is `np`, and `x` is any variable.
AROUND = (
    "_.T; -_; _ ** 2; _ ** 0.5; _ / 2; _ * 2; _ + 1; _ - 1; np.log(_); np.exp(_); abs(_); 1 / _; "
    "~_; not _; _[::-1]; _[:, ::-1]; _[:, None]; _[0]; _[1:]; _.astype(float); _.astype(int); "
    "_.copy(); np.array(_); list(_); _.ravel(); np.sum(_); _.sum(0); _.sum(1); np.cumsum(_); "
    "np.diag(_); np.linalg.inv(_); np.maximum(_, 0)"
)
BESIDE = "_ - x; _ + x; _ * x; _ / x; _ / len(x); _[x]; x[_]"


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


@dataclass(frozen=True)
class Scope:
    parameters: list[str]
    variables: list[str]  # the parameters too


Rewrite = Callable[[Any, Scope], Iterator[ast.AST]]


def _scope(tree: ast.AST) -> Scope:
    nodes = list(ast.walk(tree))
    parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return Scope(parameters, list(dict.fromkeys([*parameters, *stored])))


def _rewrites(rewrite: Rewrite) -> Callable[[ast.stmt], Iterator[Edit]]:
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


@cache
def _template(code: str) -> ast.expr:
    return ast.parse(code.replace("np.", "__import__('numpy')."), mode="eval").body


def _filled(code: str, node: ast.expr, x: str = "") -> ast.expr:
    def fill(part: Any) -> Any:
        if isinstance(part, ast.Name) and part.id in ("_", "x"):
            return node if part.id == "_" else ast.Name(x, ast.Load())
        if isinstance(part, ast.AST):
            return type(part)(**{name: fill(value) for name, value in ast.iter_fields(part)})
        return list(map(fill, part)) if isinstance(part, list) else part

    return fill(_template(code))


def _slips(node: Any, scope: Scope) -> Iterator[ast.AST]:
    """Another operator, function or constant, or the same things in another order."""
    yield from alternatives(node)
    match node:
        case ast.BinOp(left, op, right):
            yield from (changed(node, op=other()) for other in ARITHMETIC if type(op) is not other)
            yield from (left, right, changed(node, left=right, right=left))
            if isinstance(left, ast.BinOp):  # brackets in the wrong place, or missing
                yield changed(left, right=changed(node, left=left.right))
            if isinstance(right, ast.BinOp):
                yield changed(right, left=changed(node, right=right.left))
        case ast.BoolOp(values=values):
            yield from values
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[to()]) for to in COMPARISONS if type(op) is not to)
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            others = {0, 1, 2, 0.5, -value, value * 2, float("inf"), float("-inf")} - {value}
            yield from map(ast.Constant, others)
        case ast.Attribute(attr=name):
            yield from (changed(node, attr=other) for other in _relatives(name))
        case ast.Name(name, ast.Load()) if name not in scope.variables:
            yield from (changed(node, id=other) for other in _relatives(name))
        case ast.Tuple(items) if len(items) < 5:
            yield from (changed(node, elts=order) for order in _swaps(items))
        case ast.Subscript(value, ctx=ast.Load()):
            yield value
        case ast.Call():
            yield from _other_calls(node)
        case ast.Assign([target], value):
            yield from (ast.AugAssign(target, op(), value) for op in (ast.Add, ast.Sub))  # type: ignore[arg-type]
        case ast.AugAssign(target, op, value):
            yield ast.Assign([target], value)
            yield ast.Assign([target], ast.BinOp(changed(target, ctx=ast.Load()), op, value))  # type: ignore[arg-type]
        case ast.Break() | ast.Continue():
            yield from (ast.Break(), ast.Continue())
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Break | ast.Continue):
        yield ast.Pass()


def _relatives(name: str) -> list[str]:
    return [other for family in FAMILIES if name in family for other in family if other != name]


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for j in range(len(items)):
        for i in range(j):
            yield [*items[:i], items[j], *items[i + 1 : j], items[i], *items[j + 1 :]]


def _other_calls(call: ast.Call) -> Iterator[ast.AST]:
    yield from call.args[:1]  # the call is not needed
    if isinstance(call.func, ast.Attribute):
        yield call.func.value
    yield from (changed(call, args=order) for order in _swaps(call.args[:4]) if len(call.args) < 5)
    for i in range(len(call.args)):
        yield changed(call, args=[*call.args[:i], *call.args[i + 1 :]])
    for dropped in call.keywords:
        yield changed(call, keywords=[kept for kept in call.keywords if kept is not dropped])
    for name, values in KEYWORDS.items() if isinstance(call.func, ast.Attribute) else ():
        for value in values:
            keywords = [*call.keywords, ast.keyword(name, ast.Constant(value))]
            yield from [changed(call, keywords=keywords)] * all(
                k.arg != name for k in call.keywords
            )


def _other_names(node: Any, scope: Scope) -> Iterator[ast.AST]:
    """Another variable, or a size in the place of a fixed number or of the wrong size."""
    match node:
        case ast.Name(name) if name in scope.variables:
            yield from (changed(node, id=other) for other in scope.variables if other != name)
        case ast.Constant(int(value)) if value > 1:
            yield from (ast.Name(name, ast.Load()) for name in scope.variables)
            yield from _sizes(node, scope)
        case (
            ast.Call(ast.Name("len"))
            | ast.Attribute(attr="size")
            | ast.Subscript(ast.Attribute(attr="shape"))
        ):
            yield from _sizes(node, scope)


def _sizes(node: ast.expr, scope: Scope) -> Iterator[ast.AST]:
    return (_filled(code, node, x) for x in scope.parameters for code in ("len(x)", "x.shape[1]"))


def _is_value(node: Any, scope: Scope) -> bool:
    """Whether it is a value that something could be done to, and not a function or a module."""
    if isinstance(node, ast.Name):
        return node.id in scope.variables and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.BinOp | ast.Call | ast.Compare | ast.ListComp | ast.UnaryOp)


def _missing_steps(node: Any, scope: Scope) -> Iterator[ast.AST]:
    if _is_value(node, scope):
        yield from (_filled(code, node) for code in AROUND.split("; "))


def _missing_terms(node: Any, scope: Scope) -> Iterator[ast.AST]:
    if _is_value(node, scope):
        yield from (_filled(code, node, x) for x in scope.variables for code in BESIDE.split("; "))


def _moves(tree: ast.stmt) -> Iterator[Edit]:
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
            moves = [(body[0], [*before, body[0], inner, *after], body[1:])]
            moves += [
                (body[j], [*before, inner, *body[j:], *after], body[:j]) for j in range(len(body))
            ]
            moves += [
                (after[0], [*before, inner, *after[j:]], [*body, *after[:j]])
                for j in range(1, len(after) + 1)
            ]
            moves += [
                (s, [*(b for b in before if b is not s), inner, *after], [s, *body]) for s in before
            ]
            for moved, outside, inside in moves:
                yield Edit(moved.lineno, [(parent, "body", outside), (inner, "body", inside)])
            while isinstance(deeper := body[-1], ast.For | ast.While | ast.If):  # out of several
                *kept, moved = body = deeper.body
                outside = [*before, inner, moved, *after]
                yield Edit(moved.lineno, [(parent, "body", outside), (deeper, "body", kept)])


def _first_round(tree: ast.stmt) -> Iterator[Edit]:
    yield from _moves(tree)
    yield from _rewrites(_slips)(tree)
    yield from _rewrites(_other_names)(tree)


ROUNDS = (_first_round, _rewrites(_missing_steps), _rewrites(_missing_terms))

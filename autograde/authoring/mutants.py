"""Small automatic changes to a function: its operators, axes, constants, comparisons and slices."""

import ast
import copy
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autograde.authoring.exercise import Exercise
from autograde.authoring.scored import ScoredExercise
from coursekit.checking import TIME_LIMIT, assess, attempt

MUTANT_CPU = 0.5  # seconds; many a mutant never ends
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
OPPOSITES = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("sum", "mean")]
OPPOSITES += [("std", "var"), ("any", "all"), ("log", "exp"), ("zeros", "ones")]
NAMES = dict(OPPOSITES) | {second: first for first, second in OPPOSITES}


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def alternatives(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            return [changed(node, op=other()) for other in OPERATORS.get(type(op), [])]
        case ast.Compare(ops=[op]):
            return [changed(node, ops=[other()]) for other in OPERATORS.get(type(op), [])]
        case ast.UnaryOp(operand=operand) | ast.Attribute(attr="T", value=operand):
            return [operand]
        case ast.Attribute(attr=name) if name in NAMES:
            return [changed(node, attr=NAMES[name])]
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Slice():
            bounds = [part for part in ("lower", "upper", "step") if getattr(node, part)]
            dropped = [changed(node, **{part: None}) for part in bounds]
            return dropped or [ast.Slice(ast.Constant(1))]
        case ast.Call(keywords=keywords) if any(keyword.arg == "axis" for keyword in keywords):
            return [changed(node, keywords=[kept for kept in keywords if kept.arg != "axis"])]
    return []


def mutants(function: Callable[..., Any]) -> dict[str, str]:
    """Each mutant's source, by the line in which it differs from the function."""
    tree: Any = ast.parse(textwrap.dedent(inspect.getsource(function)))
    original = ast.unparse(tree).splitlines()
    found = {}
    for target in [node for statement in tree.body[0].body for node in ast.walk(statement)]:
        for replacement in alternatives(target):
            source = ast.unparse(copy.deepcopy(tree, {id(target): replacement}))
            for line in [new for old, new in zip(original, source.splitlines()) if new != old][:1]:
                found[line.strip()] = source
    return found


def survivors(exercise: Exercise) -> set[str]:
    """The changed line of each mutant of the model answer that keeps its points."""
    if isinstance(exercise, ScoredExercise):  # a small change leaves a good method good
        return set()
    if exercise.time_limit > TIME_LIMIT:  # its dozens of mutants would take minutes
        return set()
    cases, lines = replace(exercise.hidden_cases(0), ready_made={}), set()
    for line, source in mutants(exercise.function).items():
        namespace = dict(exercise.function.__globals__)
        exec(source, namespace)
        if assess(cases, attempt(namespace[exercise.name], cases.calls, MUTANT_CPU)).share == 1:
            lines.add(line)
    return lines

"""Small changes to code: its operators, axes, constants, comparisons and slices.

Made to a model answer, each is a slip that the cases must catch. Made to a wrong answer, one of
them may undo a slip.
"""

import ast
import copy
from typing import Any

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

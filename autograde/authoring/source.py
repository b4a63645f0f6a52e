"""A known mistake, or any other function, as the text that a student would have typed."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Collection
from types import FunctionType, ModuleType
from typing import Any


def as_answer(function: Callable[..., Any], name: str, defined: Collection[str] = ()) -> str:
    """Source that defines `name` as this function, after the imports and helpers that it needs.

    Names in `defined` are left for the notebook to supply. If the function calls the reference's
    own `name`, that is copied in as a helper.
    """
    helper_name = f"usual_{name}"
    blocks: dict[str, str] = {}

    def definition(source: Callable[..., Any], called: str) -> str:
        tree = ast.parse(textwrap.dedent(inspect.getsource(source))).body[0]
        assert isinstance(tree, ast.FunctionDef)
        tree.name, tree.decorator_list, tree.returns = called, [], None
        if ast.get_docstring(tree):
            del tree.body[0]
        for node in ast.walk(tree):
            if isinstance(node, ast.arg):
                node.annotation = None
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        local = set(source.__code__.co_varnames + source.__code__.co_cellvars)
        outer = {**source.__globals__, **inspect.getclosurevars(source).nonlocals}
        for node in names:
            if node.id in outer and node.id not in local:
                value = outer[node.id]
                node.id = helper_name if node.id == name else node.id
                if node.id not in blocks and node.id not in defined:
                    blocks[node.id] = ""
                    blocks[node.id] = supply(node.id, value, source)
        return ast.unparse(tree)

    def supply(called: str, value: Any, user: Callable[..., Any]) -> str:
        if isinstance(value, ModuleType):
            return f"import {value.__name__} as {called}"
        if not callable(value):
            return f"{called} = {value!r}"
        module = getattr(value, "__module__", None) or "scipy.special"  # ufuncs name no module
        ours = {"reference", "autograde", user.__module__.partition(".")[0]}
        if isinstance(value, FunctionType) and module.partition(".")[0] in ours:
            return definition(value, called)
        return f"from {module} import {value.__name__} as {called}"

    answer = definition(function, name)
    return "\n\n\n".join([*blocks.values(), answer]) + "\n"

"""Both ends of the retry, in which the reference answers calls to a wrong earlier answer.

A `Proxy` lives beside the student's code. `answer_calls` runs in a worker of its own, under the
same limits, because the student chooses the arguments. The judge only carries their bytes.
"""

import builtins
import copy
import inspect
import sys
from contextlib import suppress
from itertools import chain, repeat
from typing import Any, NoReturn

import numpy as np

from autograde.worker.wire import Kind, Wire
from coursekit.checking import RNG, plain


class Proxy:
    __module__ = "__main__"  # or an answer that calls it would seem to use the autograder

    def __init__(self, name: str, wire: Wire) -> None:
        self.__name__, self._wire = name, wire
        self._signature: inspect.Signature | None = None

    def stand_in_for(self, function: Any) -> None:
        """Accept keywords as the student's own version names them."""
        with suppress(ValueError, TypeError):
            self._signature = inspect.signature(function)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if keywords and self._signature:
            bound = self._signature.bind(*args, **keywords)
            args, keywords = bound.args, bound.kwargs
        self._wire.send(Kind.CALL, plain.dumps((self.__name__, _sent(args), _sent(keywords))))
        error, value = plain.loads(self._wire.receive()[1])
        if error:
            raise getattr(builtins, error, RuntimeError)(value)
        return copy.deepcopy(value)  # arrays arrive read-only


def _sent(value: Any) -> Any:
    """The value as plain data. A generator travels as a seed drawn from it."""
    if isinstance(value, np.random.Generator):
        return {RNG: int(value.integers(2**63))}
    if isinstance(value, dict):
        return {key: _sent(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_sent(item) for item in value]
    return np.asarray(value) if hasattr(value, "__array__") else value


def answer_calls(wire: Wire, examples: dict[str, tuple[str, tuple[Any, ...]]]) -> NoReturn:
    """`examples` holds the only functions on offer: the module of each, and typical arguments."""
    reply = plain.dumps(None)
    while True:
        wire.send(Kind.DATA, reply)
        _, call = wire.receive()
        try:
            name, args, keywords = plain.loads(call)
            module, typical = examples[name]
            function = getattr(sys.modules[module], name)
            bound = inspect.signature(function).bind(*args, **keywords)
            for (key, value), like in zip(bound.arguments.items(), chain(typical, repeat(None))):
                bound.arguments[key] = _received(value, like)
            reply = plain.dumps(("", function(*bound.args, **bound.kwargs)))
        except Exception as error:
            reply = plain.dumps((type(error).__name__, str(error)))


def _received(value: Any, like: Any) -> Any:
    """An answer may hold labels as floats, a column or a list. The reference needs them tidy."""
    if isinstance(value, dict) and RNG in value:
        return np.random.default_rng(value[RNG])
    if not isinstance(like, np.ndarray):
        return value.item() if isinstance(value, np.ndarray) and not value.ndim else value
    array = np.array(value)
    if like.ndim != 1:
        return array
    if array.ndim == 2 and 1 in array.shape:
        array = array.ravel()
    is_whole = like.dtype.kind in "bi" and np.array_equal(array, array.astype(like.dtype))
    return array.astype(like.dtype) if is_whole else array

"""The parameters of an entry function, and the arguments that the user gives for them."""

import inspect
from collections.abc import Callable
from typing import Any

from .. import wire
from . import frames

_TYPES: dict[type, Callable[[str], Any]] = {bool: "true".__eq__, int: int, float: float, str: str}
_BY_NAME = {kind.__name__: kind for kind in _TYPES}


def described(defaults: dict[str, Any]) -> list[wire.Message]:
    return [
        {"name": name, "type": type(value).__name__, "default": str(value)}
        for name, value in defaults.items()
        if type(value) in _TYPES
    ]


def type_names(defaults: dict[str, Any]) -> dict[str, str]:
    return {parameter["name"]: parameter["type"] for parameter in described(defaults)}


def zero_values(types: dict[str, str]) -> dict[str, Any]:
    """Returns defaults that have the types which type_names has given."""
    return {name: _BY_NAME[kind]() for name, kind in types.items()}


def parsed(given: dict[str, str], defaults: dict[str, Any]) -> dict[str, Any]:
    return {name: _TYPES[type(defaults[name])](text) for name, text in given.items()}


def defaults_of(function: Any) -> dict[str, Any]:
    """Returns the default of each parameter that can be named, or ... if it has none."""
    function = inspect.unwrap(function)
    if not hasattr(function, "__code__"):
        return {}
    code, defaults = function.__code__, function.__defaults__ or ()
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    found = dict.fromkeys(names, ...)
    found.update(zip(names[code.co_argcount - len(defaults) :], defaults, strict=False))
    found.update(function.__kwdefaults__ or {})
    return {n: found[n] for i, n in enumerate(names) if i >= code.co_posonlyargcount}


def called_with(coroutine: Any, args: dict[str, Any]) -> Any:
    """Makes the call that gave a coroutine again, with some arguments replaced."""
    function, values = frames.function_of(coroutine), frames.variables(coroutine.cr_frame)
    names, rest, keywords = inspect.getargs(coroutine.cr_code)
    count = coroutine.cr_code.co_argcount
    coroutine.close()
    named = {name: values[name] for name in names} | values.get(keywords or "", {}) | args
    return function(*map(named.pop, names[:count]), *values.get(rest or "", ()), **named)

"""Puts values into words, with no addresses, and without running any of the user's code."""

import asyncio
import enum
import functools
import itertools
import re
from collections import deque
from collections.abc import Iterable
from types import BuiltinFunctionType, CoroutineType, FunctionType, MethodType
from typing import Any

from ..code import frames, sources
from ..files import store
from . import secrets

SIMPLE = frozenset({int, float, str, bytes, bool, type(None)})

_BARE = {
    "builtins",
    "abc",
    "typing",
    "_ravel.state.identity",
}  # modules whose classes add no fields
_WIDTH = 60
_HUGE = 10**_WIDTH
_ITEMS = 12
_BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]{6,}(?=[>;,]| [a-z])")


def in_full(item: object) -> str:
    try:
        return repr(item)
    except Exception:  # which is no fault of the run
        return value(item)


def without_addresses(text: str) -> str:
    """Also leaves out the name of the process's own folder, which differs between processes too."""
    return store.without_name(_ADDRESS.sub("", text) if " at 0x" in text else text)


def clip(text: str, width: int = _WIDTH) -> str:
    if len(text) > width:
        text = secrets.start_of(text, width + 1)
    return text if len(text) <= width else text[: width - 1] + "…"


def _simple(item: Any) -> str:
    if type(item) is int:
        return str(item) if -_HUGE < item < _HUGE else "a huge int"
    if type(item) is str:
        item = store.without_name(item)
    return clip(repr(secrets.start_of(item, _WIDTH) if isinstance(item, str | bytes) else item))


def value(item: Any, depth: int = 2) -> str:
    kind = type(item)
    if kind in SIMPLE:
        return _simple(item)
    if issubclass(kind, enum.Enum):
        return f"{kind.__name__}.{item._name_}"
    if not depth:
        return "…"
    if issubclass(kind, dict):
        pairs = (f"{value(k, depth - 1)}: {value(v, depth - 1)}" for k, v in dict.items(item))
        return f"{{{listed(pairs)}}}"
    for base, pair in _BRACKETS.items():
        if issubclass(kind, base):
            comma = "," if base is tuple and tuple.__len__(item) == 1 else ""
            members = listed(value(v, depth - 1) for v in base.__iter__(item))
            return pair[0] + members + comma + pair[1]
    if kind is AssertionError and item.args and type(item.args[0]) is str:
        gist = without_addresses(
            secrets.masked_in_message(item.args[0]).partition("\n")[0]
        )  # an explanation may follow
        return f"AssertionError({_simple(gist)})"
    if issubclass(kind, BaseException):
        return f"{kind.__name__}({listed(value(v, depth - 1) for v in item.args)})"
    if kind.__module__ in sources.modules:
        pairs = (f"{k}={value(v, depth - 1)}" for k, v in fields(item).items())
        return f"{kind.__name__}({listed(pairs)})"
    return primitive(item, depth) or kind.__name__


def primitive(item: Any, depth: int = 2) -> str:
    """Words the state of one of asyncio's primitives, or else returns nothing."""
    kind = type(item)
    if issubclass(kind, asyncio.Queue):
        return value(attributes(item).get("_queue"), depth)
    if kind is asyncio.Lock:
        return "locked" if item.locked() else "unlocked"
    if kind is asyncio.Event:
        return "set" if item.is_set() else "not set"
    if kind in (asyncio.Semaphore, asyncio.BoundedSemaphore):
        return f"{item._value} free"
    return ""


def attributes(item: object) -> dict[str, Any]:
    try:
        found: dict[str, Any] = object.__getattribute__(item, "__dict__")
    except AttributeError:
        return {}
    return found


def fields(item: object) -> dict[str, Any]:
    return public(type(item), attributes(item))


def public(cls: type, members: dict[str, Any]) -> dict[str, Any]:
    """Leaves out the private attributes that a framework's base class has added to the user's."""
    if all(b.__module__ in sources.modules or b.__module__ in _BARE for b in cls.__mro__):
        return members
    return {name: item for name, item in members.items() if name in sources.words}


def listed(words: Iterable[str]) -> str:
    first = list(itertools.islice(words, _ITEMS + 1))
    first[_ITEMS:] = ["…"] * len(first[_ITEMS:])
    return clip(", ".join(first), 2 * _WIDTH)


def name(function: Any) -> str:
    while issubclass(type(function), functools.partial):
        function = function.func
    named = issubclass(type(function), FunctionType | MethodType | BuiltinFunctionType | type)
    return str(function.__name__ if named else type(function).__name__)


def applied(function: str, args: Iterable[Any]) -> str:
    """Words a call by those of its arguments that are simple."""
    return f"{function}({clip(', '.join([_simple(a) for a in args if type(a) in SIMPLE]))})"


def call(coroutine: Any) -> str:
    """Words a coroutine that has not started."""
    if type(coroutine) is not CoroutineType or (frame := coroutine.cr_frame) is None:
        return type(coroutine).__name__
    code = frame.f_code
    if not code.co_argcount:
        return coroutine.__name__ + "()"
    args = map(frames.variables(frame).get, code.co_varnames[: code.co_argcount])
    return applied(coroutine.__name__, args)

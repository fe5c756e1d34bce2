"""Sets iterate by hash, and most objects hash by address, which differs from run to run.

Instances of the user's classes and of asyncio's all hash alike instead, so that
the order of a set follows from what was done to it.
"""

import abc
import asyncio
import builtins
import functools
import typing
from types import BuiltinMethodType, CodeType, MethodType
from typing import Any

from . import sources

_build_class = builtins.__build_class__
_BY_ADDRESS: tuple[Any, ...] = object.__hash__, MethodType.__hash__, BuiltinMethodType.__hash__


@functools.cache
def _last_base(_: CodeType) -> type:
    """Each class statement gets its own, which then cannot upset any order of bases."""

    class Object:
        __slots__ = ()

        def __hash__(self) -> int:
            inherited: Any = super().__hash__  # a class that mixes this in may have a real one
            if inherited is None:
                raise TypeError(f"unhashable type: {type(self).__name__!r}")
            return 0 if getattr(inherited, "__objclass__", None) is object else int(inherited())

    return Object


def _is_plain(base: object) -> bool:
    return base is object or base is abc.ABC or typing.get_origin(base) is typing.Generic


def _build(body: Any, name: str, /, *bases: Any, **options: Any) -> Any:
    if body.__code__.co_filename in sources.shown and all(map(_is_plain, bases)):
        bases = (*(base for base in bases if base is not object), _last_base(body.__code__))
    return _build_class(body, name, *bases, **options)


def hashes_by_address(value: object) -> bool:
    values = [value]
    for item in values:
        if isinstance(item, tuple | frozenset):
            values.extend(item)
        elif item is not None and type(item).__hash__ in _BY_ADDRESS:
            return True
    return False


def install() -> None:
    vars(builtins)["__build_class__"] = _build
    for shared in asyncio.Queue.__base__, asyncio.TaskGroup:
        type.__setattr__(shared, "__hash__", lambda _: 0)

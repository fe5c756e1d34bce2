"""Looks into a callback without calling its `__getattr__`, which may raise or have effects."""

from types import CodeType
from typing import Any


def member(item: object, name: str, default: object = None) -> Any:
    try:
        return object.__getattribute__(item, name)
    except AttributeError:
        return default


def function_of(callback: object) -> Any:
    """Returns the function of a method, or else the callback itself."""
    return member(callback, "__func__", callback)


def code_of(callback: object) -> CodeType | None:
    code = member(function_of(callback), "__code__")
    return code if type(code) is CodeType else None

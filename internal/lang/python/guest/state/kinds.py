"""Finds how to reduce the instances of a class to parts.

An instance is understood only if each class it inherits from is written in Python,
holds nothing, or has an encoder here. For any other, its encoder raises NotImplementedError.
"""

import enum
import logging
import sys
from collections.abc import Iterable
from types import (
    BuiltinFunctionType,
    GenericAlias,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    SimpleNamespace,
    UnionType,
    WrapperDescriptorType,
)
from typing import Any

from ..describe import show
from ..files import contents, listing, replacing
from ..loop.tasks import StockFuture
from ..stdlib import libraries, logs
from . import machinery, natives, routines
from .natives import Encoder

_NATIVE: dict[Any, Encoder] = {**natives.BY_TYPE, **routines.BY_TYPE, **machinery.BY_NATIVE_TYPE}
_NATIVE_BY_NAME: dict[str, Encoder] = {**natives.BY_NAME, **routines.BY_NAME}
_UNSET = object()

# For these classes and their subclasses. A framework's are added when it is imported.
BY_BASE: dict[type, Encoder] = {
    contents.Files: contents.Files.parts,
    listing.DirEntry: listing.DirEntry.parts,
    replacing.Replacement: lambda function: ("native", function.__name__),
}


def _is_native(cls: type) -> bool:
    if routines.is_immutable(cls):
        return True
    for name, member in vars(cls).items():
        if isinstance(member, WrapperDescriptorType | MethodDescriptorType | GetSetDescriptorType):
            if member.__objclass__ is cls and name not in ("__dict__", "__weakref__"):
                return True
        elif isinstance(member, BuiltinFunctionType) and member.__self__ is cls:
            return name == "__new__"
    return False


def _unknown(_: object) -> Iterable[Any]:
    raise NotImplementedError


def _native_encoder(cls: type) -> Encoder:
    if issubclass(cls, BaseException) and cls.__module__ == "builtins":
        return routines.exception
    return _NATIVE.get(cls, _NATIVE_BY_NAME.get(f"{cls.__module__}.{cls.__name__}", _unknown))


def _slots(classes: Iterable[type]) -> list[Any]:
    members = [member for cls in classes for member in vars(cls).items()]
    return [
        slot
        for name, slot in members
        if type(slot) is MemberDescriptorType and name not in ("__dict__", "__weakref__")
    ]


def _slot(slot: Any, item: object) -> Any:
    try:
        return slot.__get__(item)
    except AttributeError:
        return _UNSET


def _future_attributes(item: object, _: str) -> Any:
    return machinery.attributes(item)


def _references_to_unshared() -> int:
    """What sys.getrefcount counts differs between versions of Python."""
    item = SimpleNamespace()
    members = item.__dict__
    return sys.getrefcount(members)


_UNSHARED = _references_to_unshared()


def _instance_encoder(cls: type) -> Encoder:
    native = [c for c in cls.__mro__ if _is_native(c)]
    holding = [c for c in native if c.__basicsize__ > object.__basicsize__ or c.__itemsize__]
    content = _native_encoder(holding[0]) if holding else None
    # The fields of a built-in exception are slots, as if it were written in Python.
    slots = _slots(c for c in cls.__mro__ if c not in native or issubclass(c, BaseException))
    # A class's own attributes are its content.
    has_attributes = cls.__dictoffset__ != 0 and not issubclass(cls, type)
    attributes: Any = (
        _future_attributes if issubclass(cls, StockFuture) else object.__getattribute__
    )

    getters = [slot.__get__ for slot in slots]

    def encode(item: object) -> list[Any]:
        parts: list[Any] = [cls]
        if has_attributes:
            members = attributes(item, "__dict__")
            # A dictionary that only its object holds need not be an object of its own.
            if type(members) is dict and sys.getrefcount(members) == _UNSHARED:
                parts = [cls, "\0".join(members), *members.values()]
            else:
                parts.append(members)
        if getters:
            try:
                parts += [get(item) for get in getters]
            except AttributeError:
                parts += [_slot(slot, item) for slot in slots]
        if content is not None:
            parts += content(item)
        return parts

    return encode


def _encoder(cls: type) -> Encoder:
    if cls in machinery.BY_TYPE:
        return machinery.BY_TYPE[cls]
    if cls in natives.WHOLE or cls in routines.BY_TYPE:
        return natives.WHOLE.get(cls) or routines.BY_TYPE[cls]
    if cls.__module__ in ("typing", "_typing") or issubclass(cls, (GenericAlias, UnionType)):
        return routines.BY_TYPE[type] if issubclass(cls, type) else _annotation
    if routines.outside_name(cls) and issubclass(cls, enum.Enum):
        return lambda member: (cls, member._value_)  # outlives the run, and caches things
    if issubclass(cls, logging.Logger) and routines.outside_name(cls):
        return logs.of_logger
    for base in cls.__mro__:
        if base in BY_BASE:
            return BY_BASE[base]
        if names := libraries.DECLARATIONS.get(f"{base.__module__}.{base.__qualname__}", ()):
            return lambda item: (cls, *[getattr(item, name, None) for name in names])
    return _instance_encoder(cls)


def _annotation(item: object) -> tuple[str, str]:
    return "annotation", show.without_addresses(repr(item))


class _Encoders(dict[type, Encoder]):
    def __init__(self) -> None:
        self.of_this_run: list[type] = []

    def __missing__(self, cls: type) -> Encoder:
        if not _is_native(cls) and not routines.outside_name(cls):
            self.of_this_run.append(cls)
        self[cls] = _encoder(cls)
        return self[cls]

    def forget(self) -> None:
        """Lets go of the classes that the run made."""
        while self.of_this_run:
            self.pop(self.of_this_run.pop(), None)


encoders = _Encoders()

"""Says which locations are touched when an object is looked at or changed."""

import array
import collections
import enum
import functools
import gc
import io
import os
import sys
from types import FunctionType, GeneratorType, MethodDescriptorType, ModuleType
from typing import Any

from ..code import callables, sources
from ..describe.show import SIMPLE, attributes
from ..state.routines import is_immutable
from .history import WHOLE, Access
from .unwatched import Outside


class Sort(enum.Enum):
    INERT = enum.auto()  # it cannot change, or each use of it is a scheduling point anyway
    CONTAINER = enum.auto()  # all of it is one location, as even the order of its keys shows
    VIEW = enum.auto()  # of a container
    ITERATOR = enum.auto()
    FILE = enum.auto()
    DATABASE = enum.auto()
    OWN = enum.auto()  # its code is watched, so only its attributes are locations
    LIBRARY = enum.auto()  # its code is not watched, so any call may change all of it


_ANY_NAME = "any name"  # the field of a dict that is written with each attribute or global in it
_CONTAINERS = list, dict, set, collections.deque, bytearray, array.array, io.StringIO, io.BytesIO
_VALUES = str, bytes, int, float, tuple, frozenset, enum.Enum, type, BaseException, os.PathLike
_VIEWS = collections.abc.MappingView, type(vars(object))
# Modules whose classes are values, or are safe for threads in a way that the driver knows of.
SYNCHRONISING = frozenset({"_ravel", "_thread", "threading", "queue", "concurrent", "contextvars"})
_INERT_MODULES = SYNCHRONISING | {"builtins", "types", "typing", "logging", "_contextvars", "re"}
_INERT_MODULES |= {"datetime", "decimal", "fractions", "uuid", "ipaddress", "zoneinfo", "functools"}


def package(item: Any) -> str:
    return str(callables.member(item, "__module__", "")).partition(".")[0]


def _sort(cls: type) -> Sort:
    if issubclass(cls, _CONTAINERS):
        return Sort.CONTAINER
    if issubclass(cls, _VALUES):
        return Sort.INERT
    if issubclass(cls, io.IOBase) or cls.__module__ == "tempfile":
        return Sort.FILE
    if any(base.__module__ == "sqlite3" for base in cls.__mro__):
        return Sort.DATABASE
    if cls.__module__ in sources.modules:
        return Sort.OWN
    if is_immutable(cls) and issubclass(cls, _VIEWS):
        return Sort.VIEW
    if hasattr(cls, "__next__") and (is_immutable(cls) or package(cls) == "_ravel"):
        return Sort.ITERATOR
    return Sort.INERT if package(cls) in _INERT_MODULES else Sort.LIBRARY


class _Sorts(dict[type, Sort]):
    def __missing__(self, cls: type) -> Sort:
        self[cls] = _sort(cls)
        return self[cls]


sorts = _Sorts()  # is cleared for each run, which has its own classes


def use(item: Any, writes: bool = False) -> list[Access]:
    """Leaves out the objects that the item holds."""
    match sorts[type(item)]:
        case Sort.CONTAINER if type(item) is dict and _may_use_namespaces():
            return [(item, WHOLE, writes), (item, _ANY_NAME, False)]
        case Sort.CONTAINER | Sort.LIBRARY:
            return [(item, WHOLE, writes)]
        case Sort.VIEW:
            return _viewed(item)
        case Sort.ITERATOR:
            return [*_viewed(item), (item, WHOLE, True)]
        case Sort.FILE:
            return _stream(item)
        case Sort.DATABASE:
            return [(Outside, Outside.DATABASES, True)]
    return []


def _stream(item: Any) -> list[Access]:
    try:
        name, mode = getattr(item, "name", ""), getattr(item, "mode", "w")
    except Exception:  # a detached stream refuses to tell, and so does a closed one of bz2 or lzma
        name, mode = "", "w"
    return file(name, mode not in ("r", "rb"))


def _may_use_namespaces() -> bool:
    return not sources.words.isdisjoint(("__dict__", "vars", "globals"))


def _through_namespace(members: dict[str, Any], writes: bool) -> list[Access]:
    """Makes the use of a name race with a use of the dict that holds it, as by vars()."""
    return [(members, WHOLE, False), *[(members, _ANY_NAME, True)] * writes]


def variable(members: dict[str, Any], name: str, writes: bool) -> list[Access]:
    """Is for a global of a module."""
    found: list[Access] = [(members, name, writes)]
    return found + _through_namespace(members, writes) if _may_use_namespaces() else found


def _viewed(item: Any) -> list[Access]:
    """Finds the containers and iterators that a view or an iterator draws from."""
    if type(item) is GeneratorType:
        return []
    held = gc.get_referents(item)
    if type(item) in (zip, map):
        held = [inner for part in held if type(part) is tuple for inner in part]
        held = [inner for inner in held if sorts[type(inner)] is Sort.ITERATOR]
    return [access for part in held for access in use(part)]


def use_deeply(items: list[Any]) -> list[Access]:
    """Reads some items, and all that they hold in containers and in the user's own objects."""
    found: list[Access] = []
    met: set[int] = set()
    pending = items[::-1]
    while pending:
        item = pending.pop()
        if type(item) in SIMPLE or object.__hash__(item) in met:
            continue
        met.add(object.__hash__(item))
        found += use(item)
        if sorts[type(item)] is Sort.OWN:
            found += [(item, name, False) for name in attributes(item)]
            pending += attributes(item).values()
        elif sorts[type(item)] in (Sort.CONTAINER, Sort.VIEW) or type(item) is tuple:
            held = gc.get_referents(item)
            if not SIMPLE.issuperset(map(type, held)):
                pending += held
    return found


def attribute(item: Any, name: str, writes: bool) -> list[Access]:
    cls = type(item)
    if issubclass(cls, ModuleType):
        return variable(vars(item), name, writes)
    is_class = issubclass(cls, type)
    has_none = is_immutable(item) if is_class else is_immutable(cls) and not cls.__dictoffset__
    if has_none or issubclass(cls, sys.modules["threading"].local):
        return []
    found: list[Access] = [(item, name, writes)]
    if not is_class and _may_use_namespaces():
        found += _through_namespace(attributes(item), writes)
    if not writes:
        owner = next((c for c in (item if is_class else cls).__mro__ if name in vars(c)), None)
        is_method = owner and type(vars(owner)[name]) in (FunctionType, MethodDescriptorType)
        if owner is not None and not is_method:
            found.append((owner, name, False))
        if owner is not None and isinstance(vars(owner)[name], functools.cached_property):
            found += use(attributes(item))  # into which it writes
        if sorts[cls] is Sort.LIBRARY and not is_method:
            found.append((item, WHOLE, False))
    return found


def file(path: Any, writes: bool) -> list[Access]:
    """Writers of different files do not race with each other, but each does with a listing."""
    try:
        name = os.path.abspath(os.fsdecode(path))
    except Exception:  # it is a descriptor, or else the call itself will fail on it
        name = ""
    found: list[Access] = [(Outside, name, writes)]
    return [*found, (Outside, Outside.LISTINGS, False)] if writes else found

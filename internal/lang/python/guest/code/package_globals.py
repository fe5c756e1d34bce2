"""Follows the globals of the small installed packages that the user's code imports.

A package is imported once for all runs, and may keep a cache, a registry or a counter. What a run
changes there is part of its state, and is undone before the next. What an import changes stays.

This covers the attributes of its modules and classes, and the containers, counters, cached
functions and instances of its own classes that those lead to.
"""

import collections
import contextlib
import functools
import gc
import itertools
import operator
import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from . import sources

# Larger packages would take too long to compare at each step.
_MAX_MODULES, _MAX_HOLDERS = 20, 400
_MAX_ITEMS = 1000  # of one container; a larger one is taken for a constant table
_CONTAINERS = {dict, list, set, collections.deque, collections.defaultdict}
_CONTAINERS |= {collections.OrderedDict, collections.Counter}
_Cached: Any = type(functools.cache(id))
_ABSENT = object()
_address = object.__hash__


class _Container:
    def __init__(self, item: Any) -> None:
        self.item = item
        self.kept = self.snapshot()

    def snapshot(self) -> Any:
        return dict(self.item) if isinstance(self.item, dict) else [*self.item]

    def keep_changes_since(self, before: Any) -> None:
        now = self.snapshot()
        if _is_same(before, self.kept):
            self.kept = now
        elif isinstance(now, dict):
            self.kept.update(_news(now, before))
        else:
            old = {*map(_address, before)}
            self.kept += [value for value in now if _address(value) not in old]

    def held(self) -> Iterable[tuple[object, Any]]:
        return enumerate(self.kept.values() if isinstance(self.kept, dict) else self.kept)

    def changes(self) -> list[Any]:
        return [] if _is_same(self.item, self.kept) else [self.item]

    def restore(self) -> None:
        item = self.item
        if not _is_same(item, self.kept):
            item.clear()
            fill = item.update if isinstance(item, dict | set) else item.extend
            fill(self.kept)
            self.kept = self.snapshot()  # a set may now have another order


class _Attributes:
    """Those of a module, a class or an instance."""

    def __init__(self, item: Any) -> None:
        self.item, self.members = item, vars(item)
        self.kept: dict[str, Any] = {}
        self.counters: dict[str, str] = {}  # one cannot be set back, but can be made again
        self.keep_changes_since(({}, {}))

    def snapshot(self) -> tuple[dict[str, Any], dict[str, str]]:
        members = dict(self.members)
        return members, {n: repr(v) for n, v in members.items() if type(v) is itertools.count}

    def keep_changes_since(self, before: tuple[dict[str, Any], dict[str, str]]) -> None:
        members, counters = self.snapshot()
        self.kept.update(_news(members, before[0]))
        for name in before[0].keys() - members.keys():
            self.kept.pop(name, None)
        self.counters.update(counters.items() - before[1].items())

    def held(self) -> Iterable[tuple[object, Any]]:
        return [pair for pair in self.kept.items() if not pair[0].startswith("__")]

    def _changed_names(self) -> list[str]:
        members, kept = self.members, self.kept
        names = {name for name, text in self.counters.items() if repr(members.get(name)) != text}
        if not _is_same(members, kept):
            names.update(_news(members, kept), kept.keys() - members.keys())
        return sorted(name for name in names if not self._is_bookkeeping(name))

    def _is_bookkeeping(self, name: str) -> bool:
        return name.startswith("__") or type(self.members.get(name)) is ModuleType

    def changes(self) -> list[Any]:
        values = ((name, self.members.get(name, _ABSENT)) for name in self._changed_names())
        return [(name, repr(v) if type(v) is itertools.count else v) for name, v in values]

    def restore(self) -> None:
        owner: Any = type if isinstance(self.item, type) else object
        for name in self._changed_names():
            if name in self.counters:
                self.kept[name] = eval(self.counters[name], {"count": itertools.count})
            with contextlib.suppress(AttributeError, TypeError):
                if name in self.kept:
                    owner.__setattr__(self.item, name, self.kept[name])
                else:
                    owner.__delattr__(self.item, name)


class _Cache:
    """A function under lru_cache. It cannot be set back once an import has put something in it."""

    def __init__(self, item: Any) -> None:
        self.item, self.is_followed = item, True
        self.keep_changes_since(0)

    def snapshot(self) -> int:
        return int(self.item.cache_info().currsize)

    def keep_changes_since(self, before: int) -> None:
        self.is_followed &= self.snapshot() == before

    def held(self) -> Iterable[tuple[object, Any]]:
        return ()

    def changes(self) -> list[Any]:
        """One that forgets can only serve speed, and its order would keep states apart."""
        _, _, most, size = self.item.cache_info()
        if not (self.is_followed and size):
            return []
        code = getattr(self.item.__wrapped__, "__code__", None)
        may_forget = most is not None and code is not None and code.co_argcount
        return [] if may_forget else [size, *gc.get_referents(self.item)]

    def restore(self) -> None:
        if self.is_followed:
            self.item.cache_clear()


def _is_same(now: Any, kept: Any) -> bool:
    if len(now) != len(kept) or not all(map(operator.is_, now, kept)):
        return False
    return not isinstance(kept, dict) or all(map(operator.is_, now.values(), kept.values()))


def _news(now: Any, before: dict[Any, Any]) -> dict[Any, Any]:
    return {key: value for key, value in now.items() if before.get(key, _ABSENT) is not value}


_Holder = _Container | _Attributes | _Cache

_wanted: set[str] = set()  # the names of packages
# By package, and then by address. Each comes with the way that leads to it.
_holders: dict[str, dict[int, tuple[str, _Holder]]] = {}
_depth = 0  # of the imports that are under way


def _holder_of(item: Any, package: str) -> _Holder | None:
    kind = type(item)
    if kind is _Cached:
        return _Cache(item)
    if kind in _CONTAINERS:
        return _Container(item) if len(item) <= _MAX_ITEMS else None
    with contextlib.suppress(Exception):  # a proxy may raise anything
        is_class = issubclass(kind, type)
        home = item.__name__ if kind is ModuleType else (item if is_class else kind).__module__
        if home.partition(".")[0] == package:
            return _Attributes(item)
    return None


def _scan(package: str) -> None:
    """Adds what is new. The package is dropped once it is found to be too large."""
    names = sorted(name for name in [*sys.modules] if name.partition(".")[0] == package)
    holders = _holders.setdefault(package, {})
    pending: list[tuple[str, Any]] = [(name, sys.modules[name]) for name in names]
    met: set[int] = set()
    for way, item in pending:
        if len(names) > _MAX_MODULES or len(holders) > _MAX_HOLDERS:
            _wanted.discard(package)
            del _holders[package]
            return
        if (at := _address(item)) in met:
            continue
        met.add(at)
        if at not in holders and (holder := _holder_of(item, package)) is not None:
            holders[at] = way, holder
        if at in holders:
            pending += ((f"{way}.{name}", value) for name, value in holders[at][1].held())


def _all() -> list[tuple[str, _Holder]]:
    return [pair for holders in _holders.values() for pair in holders.values()]


def follow(packages: list[str]) -> None:
    """Is called before the user's code imports them. Plugins of pytest belong to its session."""
    for package in packages:
        if package not in _wanted and not package.lstrip("_").startswith("pytest"):
            _wanted.add(package)
            _scan(package)


@contextlib.contextmanager
def importing(module: ModuleType) -> Iterator[None]:
    """Surrounds the import of a module that is not the user's."""
    global _depth
    is_outermost = not _depth and sources.within_packages(vars(module).get("__file__") or "")
    snapshots: list[tuple[_Holder, Any]] = []
    if is_outermost:
        snapshots = [(holder, holder.snapshot()) for _, holder in _all()]
    _depth += bool(_depth or is_outermost)
    try:
        yield
    finally:
        _depth -= bool(_depth)
        if is_outermost:
            for holder, before in snapshots:
                holder.keep_changes_since(before)
            for package in sorted(_wanted):
                _scan(package)


def changes() -> list[Any]:
    if not _holders:
        return []
    found = [(way, changed) for way, holder in _all() if (changed := holder.changes())]
    return sorted(found, key=operator.itemgetter(0))


def restore() -> None:
    for _, holder in _all():
        holder.restore()

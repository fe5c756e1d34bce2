"""Makes a choice of the order of a set, wherever the user's code goes through one.

In stock Python that order follows from addresses and from the seed of strings' hashes. Once it is
chosen, it holds for the rest of the run, for all sets that have those members or some of them.
"""

import asyncio
import concurrent.futures
import dataclasses
import weakref
from collections.abc import Iterator
from types import CoroutineType, MethodType
from typing import Any

from ..code import callables, set_uses, sources
from ..describe import assumptions, show
from ..schedule import draws, runs
from ..state import identity

_NUMBERS: tuple[Any, ...] = int.__hash__, float.__hash__, complex.__hash__
_PLAIN: tuple[Any, ...] = set.__iter__, frozenset.__iter__

_orders: list[list[Any]] = []  # those of this run; a member is a _Weak if it can be
_has_departed = False  # some set that is not of futures has been given another order than its own


class _Weak(weakref.ref[Any]):
    __slots__ = ()


class _Iterator:
    """Fails as a set's own iterator does, once the set has changed its size."""

    __slots__ = ("members", "rest", "size")

    def __init__(self, members: Any) -> None:
        self.members, self.size, self.rest = members, len(members), iter(ordered(members))

    def __iter__(self) -> "_Iterator":
        return self

    def __next__(self) -> Any:
        if len(self.members) != self.size:
            raise RuntimeError("Set changed size during iteration")
        return next(self.rest)


class ChosenSet(set[Any]):
    """A set that has the chosen order, whoever goes through it. It may be a copy of another."""

    __slots__ = ("original",)
    original: Any

    def __iter__(self) -> Iterator[Any]:
        return _Iterator(getattr(self, "original", self))

    def pop(self) -> Any:
        return _pop(self)

    def __repr__(self) -> str:
        return repr(set(set.__iter__(self)))

    def __reduce__(self) -> Any:
        return set, (list(self),)


def _in_order(item: Any) -> Any:
    """Is given whatever the user's code is about to go through."""
    is_set = getattr(type(item), "__iter__", None) in _PLAIN
    if not (is_set or type(item) is weakref.WeakSet) or len(item) < 2:
        return item
    copy = ChosenSet(item)
    if is_set:
        copy.original = item
    return copy


def _pop_method(item: Any) -> Any:
    return MethodType(_pop, item) if type(item) is set else item.pop


def _pop(members: set[Any]) -> Any:
    if len(members) < 2 or all(map(_has_fixed_hash, set.__iter__(members))):
        return set.pop(members)
    members.remove(first := ordered(members)[0])
    return first


def ordered(members: Any) -> list[Any]:
    base: Any = set if isinstance(members, set) else frozenset
    own = list(base.__iter__(members))
    if len(own) < 2 or all(map(_has_fixed_hash, own)):
        return own
    by_value = dict(zip(own, own, strict=True))
    for order in _live_orders():
        if len(known := [by_value[item] for item in order if item in by_value]) == len(own):
            return known
    if any(map(identity.hashes_by_address, own)):
        own.sort(key=_description)
    order = _choose(own)
    _orders.append([_Weak(item) if type(item).__weakrefoffset__ else item for item in order])
    return order


def _choose(own: list[Any]) -> list[Any]:
    """Each order multiplies all later states, so only one set in a run departs from its own."""
    global _has_departed
    run = runs.current
    if all(map(_is_awaitable, own)):
        return run.in_some_order(own)
    if run.settings.seed:
        own = draws.Stock(run.settings.seed + len(_orders)).sample(own, len(own))
    if _has_departed or not run.steps:
        run.assume(assumptions.OTHER_SETS)
        run.uses |= runs.SEED
        return own
    order = run.in_some_order(own)
    _has_departed = any(first is not second for first, second in zip(order, own, strict=True))
    if _has_departed:
        run.notes.append(("goes through", f"a set in the order {show.value(order)}"))
    return order


def _has_fixed_hash(item: Any) -> bool:
    """A set of numbers has the same order in every process."""
    if type(item).__hash__ in _NUMBERS:
        return True
    if dataclasses.is_dataclass(item) and vars(type(item)).get("__hash__"):
        item = tuple(getattr(item, field.name) for field in dataclasses.fields(item))
    return isinstance(item, tuple | frozenset) and all(map(_has_fixed_hash, item))


def _is_awaitable(item: object) -> bool:
    return isinstance(item, CoroutineType | concurrent.futures.Future) or asyncio.isfuture(item)


def _description(item: Any) -> str:
    """Gives an order that is the same in every run to what hashes by address, if it can."""
    if type(item) is CoroutineType:
        return show.call(item)
    line = getattr(callables.code_of(item), "co_firstlineno", 0)
    return f"{show.name(item)} {line} {show.value(callables.member(item, '__self__', item))}"


def _live_orders() -> list[list[Any]]:
    """Also forgets the orders of which at most one member is left."""
    _orders[:] = [
        [i for i in order if type(i) is not _Weak or i() is not None] for order in _orders
    ]
    _orders[:] = [order for order in _orders if len(order) > 1]
    return [[item() if type(item) is _Weak else item for item in order] for order in _orders]


def parts() -> list[Any]:
    return [_has_departed, *_live_orders()] if _orders or _has_departed else []


def install() -> None:
    ChosenSet.__name__ = "set"
    vars(_in_order)["looks_at"] = set
    sources.last_before_compiling.append(set_uses.mark)
    sources.shadows.update({set_uses.IN_ORDER: _in_order, set_uses.POP_METHOD: _pop_method})


def reset() -> None:
    global _has_departed
    _orders.clear()
    _has_departed = False

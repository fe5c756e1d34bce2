"""Every clock shows virtual time, and tells the run that it was read."""

import asyncio
import datetime
import time
from collections.abc import Callable
from typing import Any

from . import frames, runs
from .timers import SECOND, nanoseconds

EPOCH = 1_577_836_800  # where the calendar starts: 1 January 2020

# These ask for the time only to set a deadline by it.
DEADLINE_MAKERS = {asyncio.timeout.__code__, asyncio.Timeout.reschedule.__code__}


class Instant:
    """The time as asyncio.timeout gets it. It shows only how far it is from another."""

    __slots__ = ("at",)

    def __init__(self, at: int) -> None:
        self.at = at

    def __add__(self, delay: float) -> "Instant":
        return Instant(self.at + nanoseconds(delay))

    def __ge__(self, other: "Instant | float") -> bool:
        return self.at >= other.at if isinstance(other, Instant) else float(self) >= other

    def __float__(self) -> float:
        runs.current.read_clock()
        return self.at / SECOND

    def __format__(self, spec: str) -> str:
        return format(float(self), spec)


def _when(timeout: Any) -> float | None:
    return None if timeout._when is None else float(timeout._when)


def _elapsed_ns() -> int:
    return runs.current.read_clock()


def elapsed() -> float:
    """Gains a little with each move, or else 0.3 - 0.2 would say that sleep(0.1) ended early."""
    return _elapsed_ns() / SECOND + runs.current.roundings * 1e-11


def _timestamp() -> float:
    """Gains more, as so large a float is coarser."""
    return EPOCH + (_elapsed_ns() / SECOND + runs.current.roundings * 2.5e-7)


def _calendar() -> float:
    return EPOCH + _elapsed_ns() / SECOND


def _sleep(seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    if not frames.importing():
        runs.current.advance(runs.current.now + nanoseconds(seconds))


def _of_now(stock: Callable[[float], Any]) -> Callable[..., Any]:
    return lambda seconds=None: stock(_calendar() if seconds is None else seconds)


class _StandIn(type):
    """Lets a subclass take the place of a class whose instances native code still makes."""

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        stands_for = cls.__base__ if cls.__module__ == "datetime" else cls
        return type.__subclasscheck__(stands_for, subclass)


def _stand_in(stock: type, **methods: Callable[..., Any]) -> type:
    members: dict[str, Any] = {name: classmethod(method) for name, method in methods.items()}
    names = {"__module__": "datetime", "__qualname__": stock.__name__, "__slots__": ()}
    return _StandIn(f"datetime.{stock.__name__}", (stock,), {**names, **members})


def install() -> None:
    strftime, asctime = time.strftime, time.asctime
    for name in "monotonic", "perf_counter", "process_time", "thread_time":
        vars(time).update({name: elapsed, name + "_ns": _elapsed_ns})
    vars(time).update(
        time=_timestamp,
        time_ns=lambda: EPOCH * SECOND + _elapsed_ns(),
        clock_gettime=lambda _: elapsed(),
        clock_gettime_ns=lambda _: _elapsed_ns(),
        sleep=_sleep,
        localtime=_of_now(time.localtime),
        gmtime=_of_now(time.gmtime),
        ctime=_of_now(time.ctime),
        strftime=lambda form, moment=None: strftime(form, moment or time.localtime()),
        asctime=lambda moment=None: asctime(moment or time.localtime()),
    )
    vars(datetime).update(
        date=_stand_in(datetime.date, today=lambda cls: cls.fromtimestamp(_calendar())),
        datetime=_stand_in(
            datetime.datetime,
            now=lambda cls, tz=None: cls.fromtimestamp(_calendar(), tz),
            utcnow=lambda cls: cls.utcfromtimestamp(_calendar()),
        ),
    )
    asyncio.Timeout.when = _when  # type: ignore[assignment]

"""Adds scheduling points, and the order that messages bring, to the standard library's methods.

A step ends before each call of the user's by which threads can affect each other. What follows
such a call needs no point of its own, as an access that races gets one when that is found out.
"""

import functools
import queue
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

from ..races import points
from ..schedule import runs
from . import locks, queues, waiting

# It gets the object, the calling frame, and the arguments before a call, or the result after it.
Hook = Callable[[Any, FrameType, Any], None]

_hooks: dict[str, tuple[list[Hook], list[Hook]]] = {}  # before and after, by method


def wrap(cls: Any, names: str, before: Hook | None = None, after: Hook | None = None) -> None:
    """Hooks run in the order in which they were added, once the run has started a thread."""
    for name in names.split():
        key = f"{cls.__module__}.{cls.__name__}.{name}"
        if key not in _hooks:
            _hooks[key] = [], []
            _replace(cls, name, key)
        for hooks, hook in zip(_hooks[key], (before, after), strict=True):
            hooks += [hook] if hook else []


def _replace(cls: Any, name: str, key: str) -> None:
    stock = getattr(cls, name)

    @functools.wraps(stock)
    def method(self: Any, /, *args: Any, **options: Any) -> Any:
        if runs.current.races is None:
            return stock(self, *args, **options)
        for hook in _hooks[key][0]:
            hook(self, sys._getframe(1), (*args, *options.values()))
        hook = result = None  # type: ignore[assignment]
        try:
            result = stock(self, *args, **options)
            return result
        finally:
            for hook in () if runs.current.over else _hooks[key][1]:
                hook(self, sys._getframe(1), result)

    method.__code__ = method.__code__.replace(co_name=name)  # states and reports go by this name
    waiting.shorthands.add(method.__code__)  # it may call another of its kind
    setattr(cls, name, method)


def point(_: object, caller: FrameType, __: object) -> None:
    waiting.let_others_run(caller)


def point_if(is_ready: Callable[[Any], Any]) -> Hook:
    """For a method that waits unless its object is ready, and so ends the step by itself."""

    def hook(item: object, caller: FrameType, args: tuple[Any, ...]) -> None:
        may_not_wait = any(type(arg) in (bool, int, float) and not arg for arg in args)
        if may_not_wait or is_ready(item):
            waiting.let_others_run(caller)

    return hook


def keep_apart(_: object, caller: FrameType, __: object) -> None:
    if waiting.is_users_call(caller):
        waiting.keep_apart()


def announce(channel: object, _: FrameType, __: object) -> None:
    run = runs.current
    if run.races is not None:
        run.races.announce(run.thread, channel)


def hear_if(has_happened: Callable[[Any], Any]) -> Hook:
    def hook(channel: object, _: FrameType, __: object) -> None:
        run = runs.current
        if run.races is not None and has_happened(channel):
            run.races.hear(run.thread, channel)

    return hook


def _trying(_: object, caller: FrameType, args: tuple[Any, ...]) -> None:
    if any(arg is not True for arg in args):  # it may give up
        locks.note_look(caller)


def _asking_if_alive(_: object, caller: FrameType, __: object) -> None:
    if waiting.is_users_call(caller):
        runs.current.learn(points.THREAD_END)
    waiting.let_others_run(caller)


def _wrap_locks() -> None:
    wrap(locks.Lock, "locked", lambda _, caller, __: locks.note_look(caller))
    wrap(locks.Lock, "locked", point)
    for cls, is_free in (
        (locks.RecursiveLock, lambda lock: not lock._block.is_held),
        (threading.Semaphore, lambda semaphore: semaphore._value),
    ):
        wrap(cls, "acquire", _trying)
        wrap(cls, "acquire __enter__", point_if(is_free))
        wrap(cls, "release __exit__", lambda _, caller, __: locks.before_release(caller))
    wrap(threading.Condition, "__enter__", point)


def _wrap_queues() -> None:
    wrap(queue.Queue, "get", point_if(lambda items: items._qsize()))
    wrap(queue.Queue, "put", point_if(lambda items: not 0 < items.maxsize <= items._qsize()))
    wrap(queue.Queue, "empty full qsize", point)
    wrap(queues.SimpleQueue, "empty qsize", point)
    for cls in queue.Queue, queue.LifoQueue, queue.PriorityQueue:
        wrap(cls, "_put", lambda items, _, args: queues.note_put(items, args[0]))
        wrap(cls, "_get", after=lambda items, _, item: queues.note_taken(items, item))
    wrap(queue.Queue, "task_done", announce)
    wrap(queue.Queue, "join", point_if(lambda items: not items.unfinished_tasks))
    wrap(queue.Queue, "join", after=hear_if(bool))


def install() -> None:
    _wrap_locks()
    _wrap_queues()
    wrap(threading.Thread, "is_alive", _asking_if_alive)
    wrap(threading.Event, "is_set set clear", point)
    wrap(threading.Event, "set", announce)
    wrap(threading.Event, "wait", point_if(lambda event: event._flag))
    wrap(threading.Event, "is_set wait", after=hear_if(lambda event: event._flag))
    wrap(threading.Barrier, "wait", keep_apart)
    wrap(threading.Barrier, "wait", announce, hear_if(bool))

"""The simple queue, which is native in stock Python."""

import collections
import queue
import sys
from types import GenericAlias
from typing import Any

from ..code import frames
from ..schedule import runs
from . import waiting


class SimpleQueue:
    """Takes the place of queue.SimpleQueue."""

    __slots__ = ("__weakref__", "items")
    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self) -> None:
        self.items: collections.deque[Any] = collections.deque()

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        waiting.let_others_run(sys._getframe(1))
        note_put(self, item)
        self.items.append(item)

    def put_nowait(self, item: Any) -> None:
        self.put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if block and timeout is not None and timeout < 0:
            raise ValueError("'timeout' must be a non-negative number")
        if self.items or not block:
            waiting.let_others_run(sys._getframe(1))
        if block and not self.items:
            waiting.block(self.qsize, timeout)
        if not self.items:
            raise queue.Empty
        note_taken(self, self.items[0])
        return self.items.popleft()

    def get_nowait(self) -> Any:
        return self.get(False)

    def empty(self) -> bool:
        return not self.items

    def qsize(self) -> int:
        return len(self.items)


def note_put(items: object, item: object) -> None:
    run = runs.current
    if run.races is not None:
        run.races.put(run.thread, items, item)


def note_taken(items: object, item: object) -> None:
    run = runs.current
    if run.races is not None:
        is_job = not any(map(frames.is_own, frames.callers(sys._getframe())))
        run.races.take(run.thread, items, item, is_job and run.thread.is_in_pool)
        if is_job:
            run.enter_program()  # what the last job has passed many times is news in this one


def install() -> None:
    vars(queue).update(SimpleQueue=SimpleQueue)
    waiting.shorthands.update((SimpleQueue.get_nowait.__code__, SimpleQueue.put_nowait.__code__))

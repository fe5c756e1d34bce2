"""Values of which each thread has its own."""

import threading
from typing import Any

from ..schedule import runs


class Local:
    """Takes the place of threading.local, whose values for other threads cannot be read.

    The object's own dictionary is the main thread's. Other threads keep theirs.
    """

    __slots__ = ("__dict__", "__weakref__", "_ravel_arguments")

    def __new__(cls, /, *args: Any, **options: Any) -> "Local":
        self = object.__new__(cls)
        object.__setattr__(self, "_ravel_arguments", (args, options))
        return self

    def __getattribute__(self, name: str) -> Any:
        return _for_this_thread(object.__getattribute__, self, name)

    def __setattr__(self, name: str, value: object) -> None:
        _for_this_thread(object.__setattr__, self, name, value)

    def __delattr__(self, name: str) -> None:
        _for_this_thread(object.__delattr__, self, name)


def _for_this_thread(access: Any, local: Local, *args: object) -> Any:
    thread = runs.current.thread
    if thread.handle is None:
        return access(local, *args)
    values = next((values for other, values in thread.locals if other is local), None)
    if values is None:
        values = {}
        thread.locals.append((local, values))
        if type(local).__init__ is not object.__init__:
            given, options = object.__getattribute__(local, "_ravel_arguments")
            type(local).__init__(local, *given, **options)
    before = object.__getattribute__(local, "__dict__")
    object.__setattr__(local, "__dict__", values)
    try:
        return access(local, *args)
    finally:
        object.__setattr__(local, "__dict__", before)


def install() -> None:
    vars(threading).update(local=Local)

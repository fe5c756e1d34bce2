"""What Python does between the end of a script and the end of its process."""

import atexit
import functools
import itertools
import weakref
from collections.abc import Callable
from typing import Any

from ..code import frames
from ..threads import starting

handlers: list[functools.partial[Any]] = []  # of this run
_finalize: Any = weakref.finalize  # its class holds the finalizers, and calls those left at exit


def _register(function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    """What installed packages register when they are imported is never called."""
    if not frames.importing():
        handlers.append(functools.partial(function, *args, **options))
    return function


def _unregister(function: object) -> None:
    handlers[:] = [handler for handler in handlers if handler.func != function]


def finish() -> None:
    starting.join_at_exit()
    while handlers:
        handlers.pop()()


def parts() -> list[Any]:
    return [*handlers, *_finalize._registry.items()]


def install() -> None:
    vars(atexit).update(register=_register, unregister=_unregister)


def reset() -> None:
    handlers.clear()
    _finalize._registry, _finalize._index_iter = {}, itertools.count()
    _finalize._registered_with_atexit = _finalize._shutdown = False

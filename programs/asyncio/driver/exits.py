"""What Python does between the end of a script and the end of its process."""

import atexit
import functools
from collections.abc import Callable
from typing import Any

from . import blocking, frames

handlers: list[functools.partial[Any]] = []  # of this run


def _register(function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    """What installed packages register when they are imported is never called."""
    if not frames.importing():
        handlers.append(functools.partial(function, *args, **options))
    return function


def _unregister(function: object) -> None:
    handlers[:] = [handler for handler in handlers if handler.func != function]


def finish() -> None:
    blocking.join_at_exit()
    while handlers:
        handlers.pop()()


def install() -> None:
    vars(atexit).update(register=_register, unregister=_unregister)


def reset() -> None:
    handlers.clear()

"""Finds a move that a check may make to the exclusion of all others."""

import asyncio
from typing import Any

from ..code import callables, sources
from .ready import AnyOrder
from .runs import Run

_GATHER = next(c for c in sources.nested(asyncio.gather.__code__) if c.co_name == "_done_callback")
_TASK_GROUP = vars(asyncio.TaskGroup)["_on_task_done"].__code__


def is_callback_inert(run: Run) -> bool:
    """Tells whether no step could find out if the oldest callback ran before or after it.

    That is so when gather or a TaskGroup merely counts a child that has returned, and
    has others to wait for. No other callback can overtake it, so it stays that way.
    """
    ready = None if run.threads else run.main.loop.ready
    if not isinstance(ready, AnyOrder) or not ready.callbacks:
        return False
    handle = ready.callbacks[0]
    code = callables.code_of(handle._callback)
    if code is _GATHER:
        cells = dict(zip(_GATHER.co_freevars, handle._callback.__closure__, strict=True))
        left = cells["nfuts"].cell_contents - cells["nfinished"].cell_contents
    elif code is _TASK_GROUP:
        left = len(handle._callback.__self__._tasks)
    else:
        return False
    child: Any = handle._args[0]
    return bool(left > 1 and not child.cancelled() and child._exception is None)

"""Says what a suspended task waits for, and where."""

import asyncio
from types import FrameType
from typing import Any

from . import frames, runs, show, sources
from .tasks import Gathering, Task


def describe(task: Task) -> tuple[str, str]:
    chain = frames.awaiting(task._coro)
    own = None
    inner: list[FrameType] = []  # below the last of the user's frames
    for frame in chain:
        if frames.is_own(frame):
            own, inner = frame, []
        elif frame.f_code.co_name != "__aenter__":
            inner.append(frame)
    where = task.ravel_actor.site if own is None else frames.position(own)
    if task._fut_waiter is None:
        return "yields", where
    if inner:
        return _call(inner[0], own), where
    return "awaits " + _future(task._fut_waiter, own), where


def _call(frame: FrameType, own: FrameType | None) -> str:
    known, method = frames.variables(frame), frame.f_code.co_name
    if frame.f_code is asyncio.sleep.__code__:
        return f"sleeps {show.value(known['delay'])} s"
    if "self" not in known:
        return f"awaits {method}()"
    kind, name = type(known["self"]).__name__, _name(known["self"], own)
    if method == "acquire":
        return f"waits for {kind.lower()} {name}" if name else f"waits for a {kind.lower()}"
    if isinstance(known["self"], asyncio.TaskGroup):
        return f"awaits the tasks of {name or 'a TaskGroup'}"
    return f"awaits {name or kind}.{method}()"


def _future(future: Any, own: FrameType | None) -> str:
    if isinstance(future, Task):
        return str(future.ravel_actor.label)
    if isinstance(future, Gathering):
        return f"gather({show.listed(_future(child, own) for child in future._children)})"
    for job in runs.current.jobs:
        if job.future is future:
            return str(job.actor.label)
    return _name(future, own) or "a future"


def _name(item: object, frame: FrameType | None) -> str:
    """Finds what the code of a frame calls an object."""
    if frame is None:
        return ""
    used = {n: frame.f_globals[n] for n in frame.f_code.co_names if n in frame.f_globals}
    known = {**frames.variables(frame), **used}
    for name, value in known.items():
        if value is item:
            return name
    for name, value in known.items():
        if type(value).__module__ in sources.modules:
            for attribute, held in show.attributes(value).items():
                if held is item:
                    return f"{name}.{attribute}"
    return ""

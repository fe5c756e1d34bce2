"""Says what a suspended task or thread waits for, and where."""

import concurrent.futures
import threading
from types import FrameType
from typing import Any

from ..code import frames
from ..loop.tasks import Gathering, Task
from ..schedule import runs
from ..schedule.runs import Run
from ..schedule.threads import Wait
from ..sockets import sockets
from ..state import stacks
from ..threads import waiting
from . import names, show

INSIDE = ", inside "  # comes before the lines of packages, which only a list of who waits shows
_STARTING = {"_run_with_hook", "run", "_run", "_worker"}
_MAX_LEFT = 32  # tasks that are looked at when the program ends


def of_task(task: Task) -> tuple[str, str]:
    own, inner = _split(frames.awaiting(task._coro))
    where = task.ravel_actor.site if own is None else frames.position(own)
    if task._fut_waiter is None:
        return "yields", where
    if inner:
        return _call(inner[0], own, "awaits") + _inside(inner), where
    return "awaits " + _future(task._fut_waiter, own), where


def of_blocking_call(wait: Wait) -> tuple[str, str]:
    stack = stacks.of_wait(wait.frame, False)[::-1]
    own, inner = _split(stack)
    where = wait.actor.site if own is None else frames.position(own)
    called = [frame.f_code.co_name for frame in inner]
    if wait.intent:
        return wait.intent(), where
    if "_sleep" in called:
        return f"sleeps {show.value(frames.variables(inner[0]).get('seconds'))} s", where
    if "join_at_exit" in called:
        return "waits for the other threads to end", ""
    if own is None and "get" in called:
        return "waits for work", where
    if own is None and not {"_before_resolving", "call_soon_threadsafe"}.isdisjoint(called):
        return "is about to finish its job", where
    if "let_others_go_first" in called or not inner:
        return "yields", where
    if "before_release" in called:
        return "is about to release " + _lock(frames.variables(inner[0]).get("self"), own), where
    # A thread whose function is itself a blocking call, such as Event.wait, has no frame before it.
    while own is None and inner[1:] and inner[0].f_code.co_name in _STARTING:
        inner = inner[1:]
    words = _call(inner[0], own, "waits in") + _inside(inner)
    if wait.condition is waiting.always or (wait.is_over() and not wait.has_expired):
        words = words.replace("waits in", "is about to call")
        if "acquire" in called and "wait" not in called:
            words = words.replace("waits for", "is about to take")
    return words, where


def _split(stack: list[FrameType]) -> tuple[FrameType | None, list[FrameType]]:
    """Returns the innermost of the user's frames, and the frames inside that one."""
    own = None
    inner: list[FrameType] = []
    for frame in stack:
        if frames.is_own(frame):
            own, inner = frame, []
        elif frame.f_code.co_name != "__aenter__":
            inner.append(frame)
    return own, inner


def _inside(inner: list[FrameType]) -> str:
    """Names the last lines of installed packages on the way to a wait. anyio counts as asyncio."""
    places = [(frame, frames.library_position(frame)) for frame in inner]
    lines = [
        f"{f.f_code.co_name} at {at}" for f, at in places if at and not at.startswith("anyio/")
    ]
    return INSIDE + " → ".join(lines[-3:]) if lines else ""


def _call(frame: FrameType, own: FrameType | None, verb: str) -> str:
    known, method = frames.variables(frame), frame.f_code.co_name
    if method == "sleep" and "delay" in known:
        return f"sleeps {show.value(known['delay'])} s"
    if frames.is_drivers(frame):  # it stands in for a method
        method = method.removeprefix("_join") or "join"
    item = known.get("self", known.get("handle"))
    if item is None:
        return f"{verb} {method}()"
    kind, name = type(item).__name__.strip("_"), names.of(item, own)
    is_lock = kind.endswith(("Lock", "Semaphore", "Condition"))
    if method == "acquire" or (is_lock and method == "__enter__"):
        return "waits for " + _lock(item, own)
    if kind == "TaskGroup":
        return f"awaits the tasks of {name or 'a TaskGroup'}"
    if isinstance(item, threading.Thread) and method != "is_alive":
        return f"waits for thread {name} to end" if name else "waits for a thread to end"
    if isinstance(item, concurrent.futures.Executor):
        return f"waits for the jobs of {name or 'an executor'}"
    return f"{verb} {name or kind}.{method}(){sockets.awaited(item, method)}"


def _lock(item: object, own: FrameType | None) -> str:
    kind, name = type(item).__name__.strip("_").lower(), _shared_name(item, own)
    return f"{kind} {name}" if name else f"a {kind}"


def _future(future: Any, own: FrameType | None) -> str:
    if isinstance(future, Task):
        return str(future.ravel_actor.name)
    if isinstance(future, Gathering):
        return f"gather({show.listed(_future(child, own) for child in future._children)})"
    return names.of(future, own) or "a future"


def _shared_name(item: object, frame: FrameType | None) -> str:
    """Prefers the entry's or a module's name for an object, which is the same for every task."""
    entry = runs.current.entry
    if entry is not None and entry.work is not None and entry.wait is None:
        for outer in filter(frames.is_own, frames.awaiting(entry.work._coro)):
            if name := names.of(item, outer):
                return name
    members = frame.f_globals.items() if frame else ()
    return next((name for name, value in members if value is item), "") or names.of(item, frame)


def note_tasks_left_at_locks(run: Run) -> None:
    """Notes the tasks that wait for a lock or for each other, though nothing else can happen.

    A worker that waits for its next job is left like that by design, and is not noted.
    """
    if not run.tree.live or run.timers.pending:
        return
    for actor in run.tree.in_order()[:_MAX_LEFT]:
        if isinstance(task := actor.work, Task) and actor.step is None and actor.wait is None:
            words, where = of_task(task)
            if words.startswith("waits for") or isinstance(task._fut_waiter, Task):
                function = actor.label.partition("(")[0]
                run.hints.append(
                    f"In some runs {function} is blocked for good, until it is cancelled when "
                    f"the program ends: it {words} ({where})."
                )

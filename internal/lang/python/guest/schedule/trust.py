"""Finds the steps inside trusted libraries whose place in a schedule the user's code cannot see.

Whether a step will reach the user's code shows only when it is taken. So each state names its
*candidates*, which begin inside a trusted library, and each of their steps says whether it was
*quiet*: it stayed there. A check makes a quiet move to the exclusion of all others.

A quiet step may wake a task of the user's, or bring a request to the door of its handler. What
follows is again a choice, and may come as late as it likes. That is not so first in, first out,
or when timers race with steps, so there are no candidates then.
"""

import asyncio
import functools
import sys
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import Any

from ..code import callables, frames, imports, sources
from ..races import points
from . import runs
from .actors import Actor
from .ready import CALLBACK, AnyOrder
from .runs import Run
from .threads import ProgramThread

# These carry requests. The order in which two of them get on is seen only at their two ends.
_CARRYING = frozenset({"starlette", "fastapi", "httpx"})
# These keep queues and locks, whose order shows to the code that calls them.
_QUEUEING = frozenset({"anyio", "aiosqlite"})
_TRUSTED = _CARRYING | _QUEUEING
_OWN, _STANDARD = "<own>", "<standard>"

# A cancellation can land between any two steps, so nothing is trusted once it has been seen.
_CANCELS = points.name("the user's code cancels a task that is inside a trusted library")

_TOOL = 3  # a number that sys.monitoring leaves to anyone
_monitoring: Any = getattr(sys, "monitoring", None)

_is_imported = False  # some trusted library
_step: "Step | None" = None


def _package(code: CodeType) -> str:
    file = code.co_filename
    return _OWN if file in sources.shown else _installed_package(file)


@functools.cache
def _installed_package(file: str) -> str:
    return sources.within_packages(file).partition("/")[0] or _STANDARD


def _stack(actor: Actor) -> list[FrameType]:
    """Returns where a task or a thread is suspended, outermost first."""
    if actor.wait is not None:
        return [*frames.callers(actor.wait.frame)][::-1]
    return frames.awaiting(actor.work.get_coro()) if isinstance(actor.work, asyncio.Task) else []


def _split(stack: list[FrameType]) -> tuple[list[FrameType], list[str]]:
    """Returns the frames as far as the one that the user's code has called last, if it has, and
    the package of each library's frame from there on.
    """
    packages = [_package(frame.f_code) for frame in stack]
    start = max((i + 1 for i, package in enumerate(packages) if package == _OWN), default=0)
    return stack[: start and start + 1], [p for p in packages[start:] if p != _STANDARD]


def _library_of(run: Run, move: str) -> str:
    """Names the trusted library in which a move begins, or else returns nothing."""
    actor = run.tree.live.get(move)
    if actor is None:
        return _library_of_callback(run, move)
    is_thread = isinstance(actor.work, ProgramThread)
    if actor.wait is not None and (not is_thread or actor.work.loop is not None):
        return ""  # it holds up a whole loop
    callers, packages = _split(_stack(actor))
    if actor.wait is not None and actor.wait.frame is None:  # it has yet to start
        handle = actor.work.handle
        packages = [_package_of_function(handle._target or type(handle).run)]
    if not packages or not _TRUSTED.issuperset(packages):
        return ""
    if callers:
        first = _CARRYING if _package(callers[-1].f_code) != _STANDARD else frozenset()
    elif is_thread:
        first = frozenset() if _has_job(actor.work.handle) else _QUEUEING
    else:
        first = _TRUSTED if actor.is_of_library else _CARRYING
    return packages[0] if packages[0] in first else ""


def _has_job(handle: Any) -> bool:
    """A job for a worker of anyio's may be the user's without any code of theirs, as list.pop."""
    return type(handle).__name__ == "WorkerThread" and [*handle.queue.queue] != [None]


def _library_of_callback(run: Run, move: str) -> str:
    for thread in run.threads or (run.main,):
        ready = thread.loop and thread.loop.ready
        if move == CALLBACK + thread.suffix and isinstance(ready, AnyOrder) and ready.callbacks:
            package = _package_of_function(ready.callbacks[ready.is_stopping()]._callback)
            return package if package in _TRUSTED else ""
    return ""


def _package_of_function(function: Any) -> str:
    code = callables.code_of(function)
    return _package(code) if code else _STANDARD


def _applies(run: Run) -> bool:
    settings = run.settings
    is_any_order = not (settings.fifo or settings.any_timers)
    return (
        _is_imported
        and settings.check
        and settings.merge
        and is_any_order
        and not run.stops_at(_CANCELS)
    )


def candidates(run: Run, moves: list[str]) -> list[int]:
    """Returns their indices. Callbacks come first, as they are the likeliest to be quiet."""
    if len(moves) < 2 or not _applies(run):
        return []
    found = [index for index, move in enumerate(moves) if _library_of(run, move)]
    return sorted(found, key=lambda index: not moves[index].startswith(CALLBACK))


def is_candidate(run: Run, move: str) -> bool:
    return _applies(run) and bool(_library_of(run, move))


class Step:
    """Watches the step of a candidate."""

    def __init__(self, run: Run, move: str) -> None:
        global _step
        self.run, self.library = run, _library_of(run, move)
        self.actor = run.tree.live.get(move)
        self.is_task = self.actor is not None and isinstance(self.actor.work, asyncio.Task)
        # The user's frames that only pass an await on, and the one that they have called.
        self.callers = _split(_stack(self.actor))[0] if self.actor else []
        self.is_seen = False
        run.trusted_step = _step = self

    def enter(self) -> None:
        """Is called on the thread that takes the step."""
        if _monitoring is None:
            sys.setprofile(_on_event)

    def leave(self) -> None:
        if _monitoring is None:
            sys.setprofile(None)

    def end(self) -> str:
        """Returns the library, if the step was quiet."""
        global _step
        run, actor, callers = self.run, self.actor, self.callers
        run.trusted_step = _step = None
        self.callers = []
        if self.is_seen or run.failure or any(verb == "cancels" for verb, _ in run.notes):
            return ""
        if actor is None:
            return self.library
        if actor.work is None:  # the user's code can tell when a task of its own has ended
            return "" if callers or (self.is_task and not actor.is_of_library) else self.library
        now, packages = _split(_stack(actor))
        return self.library if now == callers and _TRUSTED.issuperset(packages) else ""


def note_visible() -> None:
    """Is called when a step touches what the user's code can look at in another way."""
    if _step is not None and not frames.importing():
        _step.is_seen = True


def _on_event(frame: FrameType, event: str, _: object) -> None:
    if event == "call" and frame.f_code.co_filename in sources.shown:
        _note_running(frame)


def _on_start(code: CodeType, _: int) -> Any:
    if code.co_filename not in sources.shown:
        return _monitoring.DISABLE
    _note_running(sys._getframe(1))
    return None


def _note_running(frame: FrameType) -> None:
    if _step is not None and frame not in _step.callers:
        _step.is_seen = True


def _caller() -> str:
    """Names the package for which anyio or the standard library makes the present call."""
    for frame in frames.callers(sys._getframe(1)):
        if frame.f_code is Run.until_stopped.__code__:
            break
        if (package := _package(frame.f_code)) not in (_STANDARD, "anyio"):
            return package
    return "anyio"


def is_called_by_library() -> bool:
    return _is_imported and _caller() in _TRUSTED


def note_cancellation(victims: Iterable[Actor]) -> None:
    """Is called before tasks are cancelled. A timer does that only when nothing else can move."""
    run = runs.current
    if run.over or not _applies(run) or (_caller() in _TRUSTED and not _is_task_group(run)):
        return
    packages = (_package(frame.f_code) for victim in victims for frame in _stack(victim))
    if not _TRUSTED.isdisjoint(packages) and not _is_cleaning_up():
        run.learned.add(_CANCELS)


def _is_task_group(run: Run) -> bool:
    """asyncio's cancels its tasks from a callback, when one has failed."""
    return run.handle is not None and isinstance(
        callables.member(run.handle[0], "__self__"), asyncio.TaskGroup
    )


def _is_cleaning_up() -> bool:
    return any(f.f_code.co_name == "_cancel_all_tasks" for f in frames.callers(sys._getframe(1)))


def _adapt_anyio(backend: Any) -> None:
    """A scope may deliver its cancellation later, from a callback."""

    def cancel(scope: Any, *args: Any, **options: Any) -> None:
        note_cancellation(runs.current.tree.in_order())
        stock(scope, *args, **options)

    stock, backend.CancelScope.cancel = backend.CancelScope.cancel, cancel


def _begin(_: object) -> None:
    global _is_imported
    if not _is_imported and _monitoring is not None:
        events = _monitoring.events
        _monitoring.use_tool_id(_TOOL, "ravel's trust")
        for event in events.PY_START, events.PY_RESUME:
            _monitoring.register_callback(_TOOL, event, _on_start)
        _monitoring.set_events(_TOOL, events.PY_START | events.PY_RESUME)
    _is_imported = True


def install() -> None:
    runs.is_called_by_library = is_called_by_library
    for package in _TRUSTED:
        imports.after_import(package, _begin)
    imports.after_import("anyio._backends._asyncio", _adapt_anyio)


def reset() -> None:
    global _step
    _step = None

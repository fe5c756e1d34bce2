"""Readies the process for runs, and clears each away so that nothing of it reaches the next."""

import asyncio
import contextlib
import contextvars
import gc
import signal
import sys
from collections.abc import Callable
from typing import Any

from ..code import frames, imports, survey
from ..describe import steps
from ..files import contents, native, sqlite_simulation, temporary, times
from ..loop import loop, tasks, unordered, unretrieved
from ..races import watch
from ..sockets import transports
from ..state import identity, kinds, natives
from ..stdlib import (
    breakpoints,
    clock,
    environment,
    exits,
    guards,
    libraries,
    logs,
    output,
    patches,
    sets,
)
from ..threads import jobs, local, locks, methods, queues, semaphores, starting
from . import draws, runs, trust

# Modules with an install function, which is called once, or a reset function for each run, or both.
_MODULES: list[Any] = [patches, frames, tasks, sets, unordered, loop, clock, draws, logs, identity]
_MODULES += locks, local, queues, semaphores, starting, methods, jobs, watch, trust
_MODULES += natives, exits, survey, libraries, transports, guards, breakpoints, steps, unretrieved
_MODULES += environment, contents, temporary, native, sqlite_simulation, times
_RESET = [module.reset for module in _MODULES if hasattr(module, "reset")]

_FULL_COLLECTION = 500  # runs from one to the next
_CLOSE_ATTEMPTS = 20
_unclosable: list[Any] = []  # coroutines that will not close, and would run again if collected
_count = 0


def install() -> None:
    for module in _MODULES:
        if hasattr(module, "install"):
            module.install()
    output.reset()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # ravel decides what Ctrl-C does
    sys.unraisablehook = lambda _: None
    # Finalizers are the program's code, and must not run at times that differ between runs.
    gc.disable()
    gc.freeze()


def perform(run: runs.Run, script: Callable[[], None]) -> None:
    """Runs a script in a fresh world. It may end by raising Abandon."""
    global _count
    path = sys.path.copy()
    runs.current = run
    for reset in _RESET:
        reset()
    sys.argv = [run.settings.path]
    with contextlib.suppress(runs.Abandon):
        contextvars.Context().run(script)
    end(run)
    if run.threads:
        starting.end_all(run)
        _close_tasks(run)
    output.reset()  # a stream that the program put there may write as it goes
    sys.path[:] = path
    imports.forget()
    kinds.encoders.forget()
    runs.current = runs.Run(run.settings, run.director)
    runs.current.over = True
    vars(run).update(vars(runs.current))  # lets go of the program's objects
    _count += 1
    gc.collect(0 if _count % _FULL_COLLECTION else 2)


def run_to_end(run: runs.Run, script: Callable[[], None]) -> BaseException | None:
    """Runs a script, and then what Python does at its exit. Returns what either has raised."""
    error = None
    try:
        script()
    except BaseException as raised:
        error = raised
    if not run.over and (error is None or isinstance(error, SystemExit)):
        try:
            exits.finish()
        except BaseException as raised:
            error = raised
    output.flush()
    return error


def end(run: runs.Run) -> None:
    """Marks a run as over. If it has threads, they must unwind before its tasks can be closed."""
    if not run.over:
        run.over = True
        if not run.threads:
            _close_tasks(run)


def _close_tasks(run: runs.Run) -> None:
    """Their finally clauses find a loop that does nothing."""
    running = asyncio._get_running_loop()
    for actor in list(run.tree.live.values()):
        if isinstance(actor.work, tasks.Task):
            _close(actor.work)
    asyncio._set_running_loop(running)


def _close(task: Any) -> None:
    home = task._loop
    asyncio._set_running_loop(home)
    asyncio._enter_task(home, task)
    for _ in range(_CLOSE_ATTEMPTS):
        try:
            task.ravel_context.run(task._coro.close)
            break
        except BaseException:  # it may have awaited in a finally clause
            continue
    else:
        _unclosable.append(task._coro)
    asyncio._leave_task(home, task)

"""Readies the process for runs, and clears each away so that nothing of it reaches the next."""

import asyncio
import contextlib
import contextvars
import gc
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

from . import (
    clock,
    draws,
    guards,
    identity,
    kinds,
    logs,
    loop,
    natives,
    output,
    runs,
    sources,
    tasks,
)

_FULL_COLLECTION = 500  # runs from one to the next
_CLOSE_ATTEMPTS = 20
_undying: list[Any] = []  # coroutines that will not close, and would run again if collected
_count = 0


def install() -> None:
    for module in tasks, loop, clock, draws, logs, identity, natives, guards:
        module.install()
    output.reset()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # ravel decides what Ctrl-C does
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda _: None
    # Finalizers are the program's code, and must not run at times that differ between runs.
    gc.disable()
    gc.freeze()


def perform(run: runs.Run, script: Callable[[], None]) -> None:
    """Runs a script in a fresh world. It may end by raising Abandon."""
    global _count
    path = sys.path.copy()
    runs.current = run
    for module in loop, draws, logs, identity:
        module.reset()
    sys.argv = [run.settings.path]
    with contextlib.suppress(runs.Abandon):
        contextvars.Context().run(script)
    end(run)
    output.reset()  # a stream that the program put there may write as it goes
    sys.path[:] = path
    sources.forget()
    kinds.encoders.forget()
    runs.current = runs.Run(run.settings, run.director)
    runs.current.over = True
    vars(run).update(vars(runs.current))  # lets go of the program's objects
    _count += 1
    gc.collect(0 if _count % _FULL_COLLECTION else 2)


def end(run: runs.Run) -> None:
    """Closes the tasks of a run. Their finally clauses find a loop that does nothing."""
    if run.over:
        return
    run.over = True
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
        _undying.append(task._coro)
    asyncio._leave_task(home, task)

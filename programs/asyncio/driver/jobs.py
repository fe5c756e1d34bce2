"""A function that is handed to an executor runs as one step, on no thread.

The time that it sleeps passes afterwards, while others go on, and a second step returns its result.
"""

import asyncio
import functools
from collections.abc import Callable
from contextvars import Context
from typing import Any

from . import runs, show
from .timers import END_SLEEP


class Job:
    def __init__(self, loop: Any, executor: Any, function: Callable[..., Any], args: Any) -> None:
        run = runs.current
        self.executor, self.function, self.args = executor, function, args
        self.future = loop.create_future()
        self.finished = loop.create_future()  # for the loop's end; the other may be cancelled
        self.actor = run.tree.spawn(run.actor)
        self.actor.work, self.actor.site = self, run.where()
        # to_thread hands over a partial of Context.run.
        if isinstance(function, functools.partial) and show.name(function.func) == "run":
            function, *args = function.args or (function,)
        self.actor.label = show.applied(show.name(function), args)
        self.is_dropped = False  # it was cancelled before a worker took it
        self.sleep: Any = None  # a future, once it has run and slept
        self.result: Any = None
        self.error: BaseException | None = None
        run.born.append((self.actor, self))
        run.jobs.append(self)

    def rank(self) -> int:
        """Counts the older jobs of its executor. The default one is taken to be wide enough."""
        if self.executor is None:
            return 0
        jobs = runs.current.jobs
        return sum(job.executor is self.executor for job in jobs[: jobs.index(self)])

    def _has_worker(self) -> bool:
        return self.executor is None or self.rank() < int(self.executor._max_workers)

    def is_runnable(self) -> bool:
        return self._has_worker() if self.sleep is None else bool(self.sleep.done())

    def step(self) -> None:
        run, loop = runs.current, self.future.get_loop()
        if self.sleep is None:
            if self.future.cancelled() and not self.is_dropped:
                self.is_dropped = bool(run.director.pick(run, 2, False))  # it may have begun
            start = run.now
            if not self.is_dropped:
                self.call()
            end, run.now = run.now, start
            if end > start:
                self.sleep = loop.create_future()
                loop.set_timer(end, END_SLEEP, (self.sleep, None), Context())
                return
        self._finish()

    def call(self) -> None:
        loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        try:
            self.result = Context().run(self.function, *self.args)
        except BaseException as error:
            self.error = RuntimeError(repr(error)) if isinstance(error, StopIteration) else error
        asyncio._set_running_loop(loop)

    def _finish(self) -> None:
        run = runs.current
        for job in run.jobs:
            if job.future.cancelled() and not job._has_worker():
                job.is_dropped = True
        run.jobs.remove(self)
        run.tree.end(self.actor)
        self.finished.set_result(None)
        if self.future.cancelled():
            return
        if self.error is None:
            self.future.set_result(self.result)
        else:
            self.future.set_exception(self.error)
            run.raised.append(self.future)

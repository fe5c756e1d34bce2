"""A function that is handed to an executor runs as one step, on no thread."""

import asyncio
import functools
from collections.abc import Callable
from contextvars import Context
from typing import Any

from . import runs, show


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
        self.result: Any = None
        self.error: BaseException | None = None
        run.born.append((self.actor, self))
        run.jobs.append(self)

    def rank(self, jobs: list["Job"]) -> int:
        """Counts the older jobs of its executor. The default one is taken to be wide enough."""
        if self.executor is None:
            return 0
        return sum(job.executor is self.executor for job in jobs[: jobs.index(self)])

    def has_worker(self, jobs: list["Job"]) -> bool:
        return self.executor is None or self.rank(jobs) < int(self.executor._max_workers)

    def run(self) -> None:
        loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        try:
            self.result = Context().run(self.function, *self.args)
        except BaseException as error:
            self.error = RuntimeError(repr(error)) if isinstance(error, StopIteration) else error
        asyncio._set_running_loop(loop)
        self.finished.set_result(None)
        if self.future.cancelled():
            return
        if self.error is None:
            self.future.set_result(self.result)
        else:
            self.future.set_exception(self.error)
            runs.current.raised.append(self.future)

"""The parts of asyncio's tasks, futures and handles, and of what the driver puts in their place."""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor
from types import TracebackType
from typing import Any

from . import output, runs
from .actors import Actor
from .clock import Instant
from .jobs import Job
from .loop import Loop, stepped_by
from .natives import Encoder, referents
from .ready import Call
from .tasks import Future, StockFuture, StockTask, Task
from .timers import Timer

# In 3.11 a future has attributes and yet no __dict__.
attributes: Any = object.__getstate__  # type: ignore[attr-defined]


def _future(future: Any) -> list[Any]:
    state = future._state
    if state == "PENDING":
        parts = [state, future._cancel_message]
        for callback, context in future._callbacks or ():
            task = stepped_by(callback)
            parts += (callback, context) if task is None else ("wakes", task)
        return parts
    if state == "FINISHED" and future._exception is None:
        return [state, future._result]
    # Also its exception's first traceback, or the CancelledError that it keeps for its awaiter.
    errors = [r for r in gc.get_referents(future) if type(r) is TracebackType or _is_error(r)]
    return [state, future._log_traceback, future._cancel_message, *errors]


def _is_error(item: object) -> bool:
    return issubclass(type(item), BaseException)


def _stock_task(task: Any) -> list[Any]:
    parts = _future(task)
    parts += task.get_name(), task.cancelling()
    if not task.done():
        parts += task._must_cancel, task._fut_waiter, task._coro
    return parts


def _task(task: Any) -> list[Any]:
    """Gives what the general rule for instances would, but sooner."""
    parts, actor = _stock_task(task), task.actor
    parts += actor.place, actor.label, task.context
    if actor.work is not None:
        parts += actor.children, actor.site
    if len(added := attributes(task)) > len(("actor", "context")):
        parts.append(added)
    return parts


def _actor(actor: Actor) -> tuple[Any, ...]:
    return actor.place, actor.label, actor.children, actor.site


def _handle(handle: Any) -> tuple[Any, ...]:
    if handle._cancelled:
        return ("cancelled",)
    if handle.actor is None:
        return "call", handle._context, handle._callback, *handle._args
    # A task is resumed with the future that it awaited, with an error, or with nothing.
    return handle.actor.place, *(handle._args or filter(_is_error, referents(handle._callback)))


def _timer(timer: Timer) -> tuple[Any, ...]:
    return runs.current.settings.clocked and timer.deadline, *_handle(timer)


def _timeout(timeout: Any) -> list[Any]:
    """Once it is entered, its timer stands for its deadline."""
    fields = dict(vars(timeout))
    if isinstance(fields["_when"], Instant) and fields["_task"] is not None:
        fields["_when"] = "set"
    return ["timeout", *fields.values()]


def _instant(instant: Instant) -> tuple[Any, ...]:
    if runs.current.settings.any_timers:  # how far the clock moves is then not in the state
        raise NotImplementedError("an asyncio.timeout that is made and not yet entered")
    return "instant", instant.at - runs.current.now


def _job(job: Job) -> tuple[Any, ...]:
    rank = job.rank(runs.current.jobs)
    return job.actor, job.executor, rank, job.function, job.args, job.future, job.finished


def _loop(loop: Loop) -> list[Any]:
    added = [pair for pair in vars(loop).items() if not pair[0].startswith("_")][1:]
    hooks = loop._exception_handler, loop._task_factory, loop._default_executor
    return ["loop", *hooks, loop._closed, *added, *(loop._asyncgens or ())]


# For exactly these types.
BY_TYPE: dict[Any, Encoder] = {
    Task: _task,
    Future: lambda future: [*_future(future), attributes(future)],
    Call: _handle,
    Timer: _timer,
    Actor: _actor,
    Job: _job,
    Loop: _loop,
    Instant: _instant,
    asyncio.Timeout: _timeout,
    ThreadPoolExecutor: lambda executor: ("executor", executor._max_workers, executor._shutdown),
    output.Stream: lambda stream: ("stream", stream.is_kept),
}

BY_NATIVE_TYPE: dict[Any, Encoder] = {StockFuture: _future, StockTask: _stock_task}

BY_NAME: dict[str, Encoder] = {"_asyncio.FutureIter": referents}

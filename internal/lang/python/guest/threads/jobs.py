"""The jobs of executors: what a report calls them, and whether anyone sees their exceptions."""

import asyncio
import concurrent.futures
import concurrent.futures.thread
import functools
import itertools
import logging
import sys
from types import FrameType
from typing import Any

from ..code import frames
from ..describe import show
from ..races import points, watch
from ..schedule import runs
from ..schedule.threads import ProgramThread
from . import methods, waiting

_pools: Any = concurrent.futures.thread
_Future: Any = concurrent.futures.Future
_stock_run, _stock_done, _stock_running = _pools._WorkItem.run, _Future.done, _Future.running
_stock_run_coroutine = asyncio.run_coroutine_threadsafe
_GIVING_UP = {"result_iterator", "_result_or_cancel"}  # of Executor.map, after one job has failed


def is_worker(handle: Any) -> bool:
    return handle._target is _pools._worker


def may_be_in_pool(handle: Any, starter: FrameType) -> bool:
    """Any thread that an installed package starts may be one of a pool, as anyio's are."""
    if is_worker(handle):
        return bool(handle._args[0]()._max_workers > 1)
    return not frames.is_own(starter)


def is_idle_worker(thread: ProgramThread) -> bool:
    """Tells whether a thread of an executor has no job, and would only end if it were shut down."""
    wait = thread.wait
    if wait is None or wait.frame is None or wait.frame.f_back is None:
        return False
    return wait.frame.f_back.f_code is _pools._worker.__code__ and not any(
        wait.condition.__self__.items  # type: ignore[attr-defined]
    )


def is_idle(executor: Any) -> bool:
    return all(is_idle_worker(t) for t in runs.current.threads if t.handle in executor._threads)


def _run(item: Any, *context: Any) -> None:
    """Makes a worker thread's step say which job it runs."""
    function, args, *_ = getattr(item, "task", None) or (item.fn, item.args)
    # to_thread submits a partial of Context.run.
    if type(function) is functools.partial and show.name(function.func) == "run":
        function, *args = function.args or (function,)
    if runs.current.stops_at(points.JOB_END) or runs.current.stops_at(points.JOB_RUNNING):
        waiting.keep_apart()  # from the job before
    watch.call(function, args)
    name = show.applied(show.name(function), args)
    runs.current.notes.append(("drops" if item.future.cancelled() else "runs", name))
    vars(item.future).setdefault("ravel_job", f"the job {name}")
    del function, args, _
    _stock_run(item, *context)
    runs.current.has_acted = True


@functools.wraps(_stock_run_coroutine)
def _run_coroutine(coro: Any, loop: Any) -> Any:
    name = show.call(coro)
    future: Any = _stock_run_coroutine(coro, loop)
    future.ravel_job = f"{name}, which was given to run_coroutine_threadsafe"
    return future


def excuse(future: Any) -> None:
    """Notes that nobody need retrieve the exception of a job's future."""
    future.ravel_job, future._log_traceback = "", False


def _before_resolving(future: Any, _: FrameType, __: object) -> None:
    run = runs.current
    if _stock_running(future) and run.stops_at(points.JOB_RUNNING):
        waiting.let_others_go_first()
    elif run.stops_at(points.JOB_END):
        waiting.keep_apart()


def _before_failing(future: Any, _: FrameType, __: object) -> None:
    """Its callbacks run within the call, and may retrieve the exception."""
    if getattr(future, "ravel_job", "") and not _stock_done(future):
        future._log_traceback = True  # as an asyncio future says it
        runs.current.raised.append(future)


def _after_retrieving(future: Any, _: FrameType, __: object) -> None:
    if getattr(future, "_log_traceback", False):
        future._log_traceback = False


def _after_waiting(future: Any, _: FrameType, __: object) -> None:
    if not _stock_done(future):
        runs.current.learn(points.JOB_END)


def _before_looking(future: Any, caller: FrameType, _: object) -> None:
    if waiting.is_users_call(caller) or not _stock_done(future):
        runs.current.learn(points.JOB_END)


def _before_cancelling(future: Any, caller: FrameType, _: object) -> None:
    if caller.f_code.co_name in _GIVING_UP:
        excuse(future)
    if waiting.is_users_call(caller) or not _stock_done(future):
        runs.current.learn(points.JOB_RUNNING)


def _wrap_futures() -> None:
    wrap, resolving = methods.wrap, "set_result set_exception"
    wrap(_Future, "done running cancel " + resolving, methods.point)
    wrap(_Future, "result exception", methods.point_if(_stock_done), _after_retrieving)
    wrap(_Future, resolving, _before_resolving)
    wrap(_Future, resolving, methods.announce)
    wrap(_Future, "set_exception", _before_failing)
    wrap(_Future, "cancel running", _before_cancelling)
    wrap(_Future, "done add_done_callback", _before_looking)
    wrap(_Future, "result exception", after=_after_waiting)
    wrap(_Future, "done result exception", after=methods.hear_if(_stock_done))
    # wait and as_completed make one of these.
    wrap(sys.modules[_Future.__module__]._Waiter, "__init__", _before_waiting_for_any)


def _before_waiting_for_any(*_: object) -> None:
    runs.current.learn(points.JOB_END)


def _log_crash(*args: Any, **options: Any) -> None:
    """Each worker of a run that is abandoned comes here, and a traceback is slow to format."""
    if not runs.current.over:
        logging.Logger.critical(_pools._base.LOGGER, *args, **options)


def install() -> None:
    _pools._base.LOGGER.critical = _log_crash
    _pools._WorkItem.run = _run
    _Future.__hash__ = lambda _: 0
    _wrap_futures()
    for module in asyncio, asyncio.tasks:
        vars(module).update(run_coroutine_threadsafe=_run_coroutine)
    waiting.shorthands.add(_run_coroutine.__code__)
    executor = concurrent.futures.ThreadPoolExecutor
    methods.wrap(executor, "submit map shutdown", methods.keep_apart)
    methods.wrap(executor, "submit map", after=lambda _, caller, __: waiting.after_waking(caller))


def reset() -> None:
    _pools.ThreadPoolExecutor._counter = itertools.count().__next__
    if _pools._threads_queues:
        _pools._threads_queues.clear()

"""The event loop. It hands all that is scheduled to the run, which decides what goes next."""

import asyncio
import concurrent.futures
import sys
import threading
import weakref
from contextvars import Context, copy_context
from types import BuiltinMethodType, CoroutineType
from typing import Any

from . import clock, frames, ready, runs
from .jobs import Job
from .tasks import Future, StockTask, Task
from .timers import NEVER, Timer, nanoseconds

_BaseEventLoop: Any = asyncio.BaseEventLoop


class Generators(weakref.WeakKeyDictionary[Any, str]):
    """The async generators to close at the end, by the places of the tasks that began them."""

    def add(self, generator: object) -> None:
        self[generator] = runs.current.actor.place

    def discard(self, generator: object) -> None:
        self.pop(generator, None)

    def __iter__(self) -> Any:
        return iter(sorted(self.keys(), key=self.__getitem__))


class Loop(_BaseEventLoop):  # type: ignore[misc]
    def __init__(self) -> None:
        self.run = runs.current
        super().__init__()
        self._asyncgens = Generators()
        self.own_attributes = len(vars(self)) + 1

    def __del__(self) -> None:
        """There is nothing to warn of, as the loop holds no resource."""

    def set_debug(self, enabled: bool) -> None:
        """Debug mode would record stacks and read the clock."""
        self._debug = False

    def time(self) -> Any:
        if sys._getframe(1).f_code in clock.DEADLINE_MAKERS and not self.run.settings.clocked:
            return clock.Instant(self.run.now)
        return clock.elapsed()

    def create_future(self) -> Future:
        return Future(loop=self)

    def create_task(self, coro: Any, **options: Any) -> Any:
        if self._task_factory is None and not self._closed:
            return Task(coro, loop=self, **options)
        return super().create_task(coro, **options)

    def call_soon(self, callback: Any, *args: Any, context: Context | None = None) -> ready.Call:
        if self._closed:
            raise RuntimeError("Event loop is closed")
        call = ready.Call(callback, args, self, copy_context() if context is None else context)
        task = stepped_by(callback)
        if task is not None:
            if not isinstance(task, Task):
                self.run.refuse("makes a task that is not an asyncio.Task")
            call.actor, task.ravel_actor.step = task.ravel_actor, call
            self.run.woken.append(task.ravel_actor)
        self.run.ready.add(call)
        return call

    call_soon_threadsafe = call_soon

    def call_later(self, delay: float, callback: Any, *args: Any, context: Any = None) -> Timer:
        return self.set_timer(self.run.now + max(nanoseconds(delay), 0), callback, args, context)

    def call_at(self, when: Any, callback: Any, *args: Any, context: Any = None) -> Timer:
        if not isinstance(when, clock.Instant):
            when = clock.Instant(self.run.now) + (when - clock.elapsed())
        return self.set_timer(when.at, callback, args, context)

    def set_timer(self, deadline: int, callback: Any, args: Any, context: Any) -> Timer:
        self._check_closed()
        timer = Timer(callback, args, self, copy_context() if context is None else context)
        timer.deadline = deadline
        if deadline < NEVER:
            self.run.timers.add(timer)
        return timer

    def run_in_executor(self, executor: Any, function: Any, *args: Any) -> Any:
        executor = executor or self._default_executor
        if executor and not isinstance(executor, concurrent.futures.ThreadPoolExecutor):
            self.run.refuse("uses an executor of processes; real subprocesses cannot be explored")
        return Job(self, executor, function, args).future

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        while self.run.jobs:
            await min(self.run.jobs, key=lambda job: str(job.actor.place)).finished

    def add_signal_handler(self, *_: object) -> None:
        """No signal ever arrives."""

    def remove_signal_handler(self, _: object) -> bool:
        return True

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        # The run knows of these by itself, and not only when the garbage is collected.
        collected = context.get("message", "").endswith("never retrieved")
        if not (self.run.over or collected):
            super().call_exception_handler(context)

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        # Only some versions report this, and the program may yet retrieve it.
        is_shielded = context.get("message", "").endswith("in shielded future")
        if self.run.failure is None and not is_shielded:
            self.run.failure = context.get("exception")

    def run_until_complete(self, future: Any) -> Any:
        run = self.run
        is_cleanup = sys._getframe(1).f_code in _CLEANUP
        if type(future) is CoroutineType and future.cr_code in _SHUTDOWN:
            if run.over or (run.is_quiet() and not self._asyncgens):
                return future.close()
            is_cleanup = True
        self._enter(is_cleanup)
        future = asyncio.ensure_future(future, loop=self)
        future.add_done_callback(ready.stop)
        run.pinned.append(future)
        if not run.steps and isinstance(future, Task) and type(future._coro) is CoroutineType:
            run.pinned += frames.variables(future._coro.cr_frame).values()
        try:
            self._take_steps()
        except SystemExit:
            if future.done() and not future.cancelled():
                future.exception()  # it reaches the caller by this way instead
            raise
        finally:
            future.remove_done_callback(ready.stop)
        if not future.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        if not is_cleanup:
            run.result = future.result()
        return future.result()

    def run_forever(self) -> None:
        self._enter(False)
        self._take_steps()

    def stop(self) -> None:
        self.run.ready.stop_soon(ready.Call(ready.stop, (), self, Context()))

    def close(self) -> None:
        super().close()
        self.run.timers.pending.clear()

    def _enter(self, is_cleanup: bool) -> None:
        if self.run.over:
            raise runs.Abandon
        self._check_closed()
        self._check_running()
        if any(frame.f_code is Job.call.__code__ for frame in frames.callers(sys._getframe())):
            self.run.refuse("runs a loop in an executor; real threads cannot be explored")
        if self.run.steps and not is_cleanup:
            # A running frame does not show its operand stack, which may now hold a result.
            self.run.apart = "the code that runs the event loop a second time"
        self.run.loop = self

    def _take_steps(self) -> None:
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(self._asyncgen_firstiter_hook, self._asyncgen_finalizer_hook)
        self._thread_id: int | None = threading.get_ident()
        asyncio._set_running_loop(self)
        try:
            self.run.until_stopped()
        finally:
            self._thread_id = None
            asyncio._set_running_loop(None)
            sys.set_asyncgen_hooks(*hooks)


def stepped_by(callback: Any) -> Any:
    """Returns the task of which a callback is the next step, if it is that."""
    kind = type(callback)
    if kind is BuiltinMethodType:
        is_step = callback.__name__ == "task_wakeup" and isinstance(callback.__self__, StockTask)
    else:
        is_step = kind.__name__ == "TaskStepMethWrapper"
    return callback.__self__ if is_step else None


_SHUTDOWN = {Loop.shutdown_asyncgens.__code__, Loop.shutdown_default_executor.__code__}
_CLEANUP = {vars(asyncio.runners)["_cancel_all_tasks"].__code__}

_events = vars(asyncio.events)
_policy = _events.get("_get_event_loop_policy") or _events["get_event_loop_policy"]


def install() -> None:
    type(_policy())._loop_factory = Loop


def reset() -> None:
    _events["_event_loop_policy"] = None

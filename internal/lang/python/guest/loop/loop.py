"""The event loop. It hands all that is scheduled to the run, which decides what goes next."""

import asyncio
import functools
import signal
import sys
import weakref
from contextvars import Context, copy_context
from types import BuiltinMethodType, CoroutineType, FunctionType
from typing import Any

from ..code import call_sites, frames, sources
from ..describe import assumptions, show, waits
from ..races import history
from ..schedule import ready, runs
from ..schedule.threads import Suspension
from ..schedule.timers import NEVER, Timer, nanoseconds
from ..stdlib import clock
from ..threads import jobs, starting, waiting
from . import unretrieved
from .tasks import Future, JobFuture, StockTask, Task

_BaseEventLoop: Any = asyncio.BaseEventLoop
_stock_wrap_future = asyncio.wrap_future
# In newer versions a job that is done by the time it is wrapped is awaited without suspending.
_RESOLVES_AT_ONCE = any(
    "_get_running_loop" in code.co_names
    for code in sources.nested(vars(asyncio.futures)["_chain_future"].__code__)
    if code.co_name == "_call_set_state"
)
_UNCATCHABLE = {getattr(signal, name, None) for name in ("SIGKILL", "SIGSTOP")}

# Callbacks with which newer versions of asyncio only keep their own records. They are dropped, so
# that the count of states does not depend on the version.
_BOOKKEEPING = {"_discard_awaited_by", "_clear_awaited_by_callback", "_log_on_exception"}
# The done callback with which a future cancels the job that it stands for, if it was cancelled.
_FORWARD_CANCELLATION = "_chain_future.<locals>._call_check_cancel"


class Generators(weakref.WeakKeyDictionary[Any, str]):
    """The async generators to close at the end, by the places of the tasks that began them."""

    def add(self, generator: object) -> None:
        self[generator] = runs.current.actor.place

    def discard(self, generator: object) -> None:
        self.pop(generator, None)

    def __iter__(self) -> Any:
        return iter(sorted(self.keys(), key=self.__getitem__))


class Loop(_BaseEventLoop):  # type: ignore[misc]
    _thread_id: int | None

    def __init__(self, selector: object = None) -> None:
        run = self.run = runs.current
        self.ready: ready.FirstInFirstOut | ready.AnyOrder
        self.ready = ready.FirstInFirstOut() if run.settings.fifo else ready.AnyOrder()
        self.is_asleep = False  # it does not know of what another thread has made ready
        self.is_debugging = False
        self.signals: frozenset[int] = frozenset()  # that have a handler
        # What a real loop would keep alive: the handlers of signals, and timers that never fire.
        self.kept: dict[object, object] = {}
        self._debug = False  # or else asyncio would record stacks and read the clock
        super().__init__()
        self._asyncgens = Generators()
        self.own_attributes = len(vars(self)) + 1
        run.loops.append(self)

    def __del__(self) -> None:
        """There is nothing to warn of, as the loop holds no resource."""

    def set_debug(self, enabled: bool) -> None:
        """Of debug mode, only the errors that it raises are kept."""
        self.is_debugging = enabled
        self.get_debug = self._is_asked_by_user if enabled else bool  # each new future calls it

    @staticmethod
    def _is_asked_by_user() -> bool:
        caller = sys._getframe(1)
        return frames.is_own(caller) and "get_debug" in caller.f_code.co_names

    def time(self) -> Any:
        caller = sys._getframe(1)
        if caller.f_code is clock.TIMEOUT or caller.f_code is clock.RESCHEDULE:
            return clock.Instant(self.run.now)
        return clock.monotonic_at(self.run.read_clock(caller if frames.is_own(caller) else None))

    def create_future(self) -> Future:
        return Future(loop=self)

    def create_task(self, coro: Any, **options: Any) -> Any:
        if self._task_factory is None and not self._closed:
            return Task(coro, loop=self, **options)
        return super().create_task(coro, **options)

    def call_soon(self, callback: Any, *args: Any, context: Context | None = None) -> ready.Call:
        run = self.run
        if self._closed or self.is_debugging:
            self._check_call(callback, "call_soon")
        if run.threads and self._thread_id not in (None, run.thread.ident):
            self._note_call_from_other_thread()
        call = ready.Call(callback, args, self, copy_context() if context is None else context)
        task = stepped_by(callback)
        if task is not None:
            if not isinstance(task, Task):
                run.refuse("makes a task that is not an asyncio.Task")
            actor = call.actor = task.ravel_actor
            actor.step = call
            run.woken.append(actor)
            ahead = run.scheduled.ahead_of(is_yielding=task is run.work)
            if task is not run.work:  # a task that it has started has run by the time it is woken
                if run.settings.check:
                    run.tree.look_at_children(actor)
                ahead += (first for first in actor.first_steps if first.actor.step is first)
            actor.first_steps = []
            self.ready.add(call, ahead)
            run.scheduled.steps.append(call)
        elif not _has_no_effect(callback, args):
            self.ready.add(call)
            if callback is not ready.stop:
                run.scheduled.callback = call
        return call

    def _note_call_from_other_thread(self) -> None:
        """An idle loop may be waiting in select, which only call_soon_threadsafe interrupts."""
        run = self.run
        is_idle = not self.ready and any(t.loop is self and t.awaits_loop() for t in run.threads)
        if is_idle and not run.over and run.work is not None and run.pick(2):
            self.is_asleep = True
            run.notes.append(("does not wake the loop,", "as its call is not thread-safe"))

    def call_soon_threadsafe(self, callback: Any, *args: Any, context: Any = None) -> ready.Call:
        run = self.run
        is_foreign = self._thread_id != run.thread.ident
        if is_foreign and waiting.is_users_call(sys._getframe(1)):
            waiting.let_others_run(sys._getframe(1))
        elif is_foreign:
            waiting.keep_apart()
        thread, self._thread_id, self.is_asleep = self._thread_id, None, False
        try:
            call = self.call_soon(callback, *args, context=context)
        finally:
            self._thread_id = thread
        if is_foreign:
            call.message = history.send(run.thread)
        return call

    def _check_call(self, callback: Any, method: str) -> None:
        self._check_closed()
        if self.is_debugging:
            self._check_thread()
            self._check_callback(callback, method)

    def call_later(self, delay: float, callback: Any, *args: Any, context: Any = None) -> Timer:
        if delay is None:
            raise TypeError("delay must not be None")
        deadline = self.run.now + max(nanoseconds(0.0 + delay), 0)
        return self.set_timer(deadline, callback, args, context)

    def call_at(self, when: Any, callback: Any, *args: Any, context: Any = None) -> Timer:
        if when is None:
            raise TypeError("when cannot be None")
        if isinstance(when, clock.Instant):
            return self.set_timer(when.at, callback, args, context)
        is_absolute = not call_sites.adds_to_new_reading(sys._getframe(1))
        return self.set_timer(clock.deadline_at(when), callback, args, context, is_absolute)

    def set_timer(
        self, deadline: int, callback: Any, args: Any, context: Any, is_absolute: bool = False
    ) -> Timer:
        self._check_call(callback, "call_at")
        timer = Timer(
            self.run, self, callback, args, copy_context() if context is None else context
        )
        timer.deadline, timer.is_absolute = deadline, is_absolute
        if deadline < NEVER:
            self.run.set_timer(timer)
        else:
            self.kept[object()] = timer
        return timer

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:
        if self.is_debugging:
            self._check_callback(func, "run_in_executor")
        waiting.keep_apart()
        future = super().run_in_executor(executor, func, *args)
        if not call_sites.is_awaited(sys._getframe(1)):
            waiting.after_waking(sys._getframe(1))
        return future

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        """Stock asyncio starts one more thread to wait for the others, which would add steps."""
        self._executor_shutdown_called = True
        if (executor := self._default_executor) is not None and not jobs.is_idle(executor):
            executor.shutdown(wait=False)
            for thread in sorted(executor._threads, key=lambda thread: int(thread.ident)):
                await starting.ending_of(thread, self)

    def add_signal_handler(self, sig: Any, callback: Any, *args: object) -> None:
        """No signal ever arrives, but the errors are those of the real loop."""
        if not callable(callback):
            callback = callback if asyncio.iscoroutine(callback) else print
        self._check_callback(callback, "add_signal_handler")
        _check_signal(sig)
        self._check_closed()
        if self.run.thread is not self.run.main:
            raise RuntimeError("set_wakeup_fd only works in main thread of the main interpreter")
        if sig in _UNCATCHABLE:
            raise RuntimeError(f"sig {sig:d} cannot be caught")
        self.signals |= {int(sig)}
        self.kept[sig] = callback, args
        self.run.assume(assumptions.SIGNALS)

    def remove_signal_handler(self, sig: Any) -> bool:
        _check_signal(sig)
        self.kept.pop(sig, None)
        had_handler, self.signals = sig in self.signals, self.signals - {sig}
        return had_handler

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if self.run.over:
            return
        if not unretrieved.is_report(context):
            super().call_exception_handler(context)
        elif not sources.hears_of_lost_exceptions():
            unretrieved.note_freed(context["future"])
        elif "set_exception_handler" in sources.words:
            super().call_exception_handler(context)
        else:  # any handler is that of a test runner
            self.default_exception_handler(context)

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        if unretrieved.is_report(context):
            unretrieved.note_freed(context["future"])
            super().default_exception_handler(context)
        elif context.get("exception") is None or _is_reported_by_user(context):
            super().default_exception_handler(context)
        else:
            self.run.fail_unseen(context["exception"])

    def run_until_complete(self, future: Any) -> Any:
        run = self.run
        is_cleanup = sys._getframe(1).f_code.co_name == "_cancel_all_tasks"
        if type(future) is CoroutineType and future.cr_code.co_name in _SHUTDOWN:
            if run.over or self._has_nothing_to_shut_down():
                self._executor_shutdown_called |= future.cr_code.co_name == _SHUTDOWN[1]
                return future.close()
            is_cleanup = True
        self._check_startable()
        is_new = not asyncio.isfuture(future)
        future = asyncio.ensure_future(future, loop=self)
        future.add_done_callback(ready.stop)
        pinned = [future]
        if isinstance(future, Task) and not is_cleanup:
            if run.entry is not None and run.entry.work is None:
                run.ended_entries.add(run.entry.place)
            run.entry = future.ravel_actor
            run.ended_entries.discard(future.ravel_actor.place)
            if type(future._coro) is CoroutineType and future._coro.cr_frame is not None:
                pinned += frames.variables(future._coro.cr_frame).values()
        run.pinned.append(pinned)
        try:
            self._take_steps(is_cleanup)
        except BaseException as error:
            is_exit = isinstance(error, SystemExit | KeyboardInterrupt)
            if (is_new or is_exit) and future.done() and not future.cancelled():
                future.exception()  # it reaches the caller by this way instead
            raise
        finally:
            future.remove_done_callback(ready.stop)
            if _frees_entries(run):
                run.pinned = [other for other in run.pinned if other is not pinned]
        if not future.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        if not is_cleanup:
            waits.note_tasks_left_at_locks(run)
            run.result = _Repr(future.result()) if _frees_entries(run) else future.result()
        return future.result()

    def _has_nothing_to_shut_down(self) -> bool:
        run, executor = self.run, self._default_executor
        if self.ready or self._asyncgens or (run.settings.any_timers and run.timers.pending):
            return False
        return executor is None or jobs.is_idle(executor)

    def run_forever(self) -> None:
        self._check_startable()
        self._take_steps(False)

    def stop(self) -> None:
        self.ready.stop_soon(ready.Call(ready.stop, (), self, Context()))

    def close(self) -> None:
        super().close()
        run = self.run
        if self in run.loops:
            run.loops.remove(self)
            run.timers.pending[:] = [t for t in run.timers.pending if t._loop is not self]

    def _check_startable(self) -> None:
        if self.run.over:
            raise runs.Abandon
        self._check_closed()
        self._check_running()

    def _take_steps(self, is_cleanup: bool) -> None:
        """Runs the loop until it stops.

        A running frame does not show its operand stack, and a framework's frames are not read.
        What they hold follows from the state in which a loop last stopped, so the id of that
        state is part of all that follow. The clean-up of asyncio.run hides nothing new,
        as long as the entry is pinned.
        """
        run, thread = self.run, self.run.thread
        if is_cleanup and thread.loop_entry is not None and not _frees_entries(run):
            origin = thread.loop_entry.origin
        else:
            origin = run.origin
        thread.loop, thread.loop_entry = self, Suspension(sys._getframe(1), origin)
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(self._asyncgen_firstiter_hook, self._asyncgen_finalizer_hook)
        self._thread_id, self.is_asleep = thread.ident, False
        asyncio._set_running_loop(self)
        try:
            run.until_stopped(self)
            if not run.is_last_loop:
                run.origin = run.director.identify(run, "stop")
        finally:
            thread.loop = self._thread_id = thread.loop_entry.frame = None
            thread.loop_entry.frames, thread.loop_entry.operands = None, []
            asyncio._set_running_loop(None)
            sys.set_asyncgen_hooks(*hooks)


def _frees_entries(run: runs.Run) -> bool:
    """Tells whether the program could notice if a loop's result outlived its own references."""
    return sources.sees_lifetimes() and not run.is_last_loop


class _Repr:
    """Has the repr that a value had, and does not keep the value alive."""

    def __init__(self, value: object) -> None:
        self.text = show.in_full(value)

    def __repr__(self) -> str:
        return self.text


def _is_reported_by_user(context: dict[str, Any]) -> bool:
    """An exception that the user's code hands to the loop was caught, and is only to be logged."""
    for frame in frames.callers(sys._getframe(1)):
        if frame.f_code is Loop.call_exception_handler.__code__ and frame.f_back is not None:
            return frame.f_locals["context"] is context and frames.is_own(frame.f_back)
    return True  # it has called the default handler itself


def _check_signal(sig: object) -> None:
    if not isinstance(sig, int):
        raise TypeError(f"sig must be an int, not {sig!r}")
    if sig not in signal.valid_signals():
        raise ValueError(f"invalid signal number {sig}")


def _has_no_effect(callback: Any, args: tuple[Any, ...]) -> bool:
    function = callback.func if type(callback) is functools.partial else callback
    if type(function) is not FunctionType:
        return False
    if function.__qualname__ == _FORWARD_CANCELLATION:
        return not args[0].cancelled()
    return function.__name__ in _BOOKKEEPING and function.__module__ == "asyncio.tasks"


def stepped_by(callback: Any) -> Any:
    """Returns the task of which a callback is the next step, if it is that."""
    kind = type(callback)
    if kind is BuiltinMethodType:
        is_step = callback.__name__ == "task_wakeup" and isinstance(callback.__self__, StockTask)
    else:
        is_step = kind.__name__ == "TaskStepMethWrapper"
    return callback.__self__ if is_step else None


_SHUTDOWN = "shutdown_asyncgens", "shutdown_default_executor"

_events = vars(asyncio.events)
_policy = _events.get("_get_event_loop_policy") or _events["get_event_loop_policy"]


@functools.wraps(_stock_wrap_future)
def _wrap_future(future: Any, *, loop: Any = None) -> Any:
    """The new future answers for the job's exception. If it is cancelled, nobody wants that."""
    if _RESOLVES_AT_ONCE and sys._getframe(1).f_code.co_name == "run_in_executor":
        waiting.let_others_go_first()
    wrapped = _stock_wrap_future(future, loop=loop)
    if wrapped is not future and type(wrapped) is Future:
        wrapped.__class__ = JobFuture
        jobs.excuse(future)
    return wrapped


def install() -> None:
    for module in asyncio, asyncio.futures:
        vars(module).update(wrap_future=_wrap_future)
    type(_policy())._loop_factory = Loop
    for name in "SelectorEventLoop", "ProactorEventLoop", "EventLoop":
        if hasattr(asyncio, name):
            setattr(asyncio, name, Loop)


def reset() -> None:
    _events["_event_loop_policy"] = None

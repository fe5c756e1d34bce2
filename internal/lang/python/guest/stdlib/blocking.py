"""Makes tasks of threads: starting one spawns an actor, and a blocking call ends a step.

Only the lock, the simple queue and a few methods of Thread are replaced. Conditions, events,
queues and executors are the standard library's own, on top of these.
"""

import asyncio
import collections
import concurrent.futures
import concurrent.futures.thread
import contextlib
import contextvars
import functools
import itertools
import queue
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType, GenericAlias
from typing import Any

from ..code import call_sites, frames
from ..describe import assumptions, show
from ..schedule import runs, threads
from ..schedule.runs import Abandon, Run
from ..schedule.threads import MAIN_IDENT, ProgramThread, Wait
from ..schedule.timers import NEVER, Timer, nanoseconds

_MAX_REFUSALS_TO_END = 20
_real_sleep = time.sleep
_threading: Any = threading
_pools: Any = concurrent.futures.thread
_Thread: Any = threading.Thread
_stock_start, _stock_join, _stock_is_alive = _Thread.start, _Thread.join, _Thread.is_alive


def block(
    condition: Callable[[], Any], timeout: float | None = None, is_guard: bool = False
) -> bool:
    """Ends the step, and goes on once the condition holds or the time is up. Tells which.

    No stall overtakes the timeout of a guard.
    """
    run = runs.current
    thread = run.thread
    if threads.real_ident() != thread.real_ident or frames.importing():
        return _poll(condition, timeout)
    if run.over:
        return bool(condition()) or _unwind(run)
    if not run.threads:
        run.threads.append(thread)
    actor = run.actor = _blocking_actor(run)
    wait = thread.wait = actor.wait = Wait(sys._getframe(1), run.origin, actor, condition)
    timer = Timer(run, None, wait.expire, (), contextvars.Context())
    if timeout is not None and timeout <= 0:
        wait.expire()
    elif timeout is not None:
        timer.deadline = run.now + nanoseconds(timeout)
        if timer.deadline < NEVER:
            run.set_timer(timer, is_guard)
    if run.has_read_clock and wait.is_over():
        run.note_poll(actor)
    if thread.loop is not None and not run.settings.fifo:
        wait.scheduled = run.scheduled
    try:
        run.next_move()
    finally:
        thread.wait = actor.wait = wait.frame = wait.frames = None
        run.timers.discard(timer)
    run.scheduled = wait.scheduled or run.scheduled
    return bool(condition())


def _blocking_actor(run: Run) -> Any:
    """A blocking call in a task is that task's, and any other is its thread's."""
    thread = run.thread
    task: Any = thread.loop and asyncio.current_task(thread.loop)
    if task is not None:
        return task.ravel_actor
    if thread.actor is None:
        thread.actor = run.spawn(run.tree.top, thread, "main thread")
    return thread.actor


def _poll(condition: Callable[[], Any], timeout: float | None) -> bool:
    """Really waits, for the threads that an installed package starts while it is imported."""
    pause = 0.005
    for count in itertools.count():
        if condition() or (timeout is not None and count * pause >= timeout):
            break
        _real_sleep(pause)
    return bool(condition())


def _unwind(run: Run) -> bool:
    """Ends a thread of an abandoned run. One that catches every exception is left waiting."""
    thread = run.thread
    thread.refused_to_end += 1
    if thread is not run.main and thread.refused_to_end > _MAX_REFUSALS_TO_END:
        run.threads.remove(thread)
        run.pass_turn(run.main, "")
        thread.await_turn()
    raise Abandon


def _always() -> bool:
    return True


def _is_users_call(caller: FrameType) -> bool:
    """Tells whether the user's own code makes a call, itself or through a shorthand for it."""
    while caller.f_code in _SHORTHANDS and caller.f_back is not None:
        caller = caller.f_back
    return frames.is_own(caller)


def let_others_run(caller: FrameType) -> None:
    """Makes a scheduling point of a call that need not wait, if the user's own code made it."""
    if len(runs.current.threads) > 1 and _is_users_call(caller):
        block(_always)


def after_waking(caller: FrameType) -> None:
    """A thread that is given work may do it before the giver goes on, unless that awaits it."""
    if len(runs.current.threads) > 1 and not call_sites.is_awaited(caller):
        let_others_run(caller)


def _after_handing_over(caller: FrameType) -> None:
    """Others may use a lock or an item before the code that follows runs, if there is any."""
    if len(runs.current.threads) > 1 and _is_users_call(caller) and _has_more_to_run(caller):
        block(_always)


def _has_more_to_run(caller: FrameType) -> bool:
    own = filter(frames.is_own, frames.callers(caller))
    return not all(map(call_sites.is_last_in_function, own))


def sleep(seconds: float) -> None:
    block(bool, seconds)


class Lock:
    """Takes the place of threading.Lock. Any of its waiters may get it next."""

    __slots__ = ("__weakref__", "holder", "is_held")

    def __init__(self) -> None:
        self.is_held, self.holder = False, ""  # the second is a place

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if timeout != -1 and not blocking:
            raise ValueError("can't specify a timeout for a non-blocking call")
        if timeout < 0 and timeout != -1:
            raise ValueError("timeout value must be a non-negative number")
        if self.is_held and blocking and timeout:
            block(self._is_free, None if timeout < 0 else timeout)
        elif len(runs.current.threads) > 1 and _is_users_call(sys._getframe(1)):
            is_waiting = blocking and timeout
            block(self._is_free if is_waiting else _always, timeout if timeout > 0 else None)
        if self.is_held:
            return False
        self.is_held, self.holder = True, runs.current.actor.place
        return True

    __enter__ = acquire

    def _is_free(self) -> bool:
        return not self.is_held

    def release(self) -> None:
        if not self.is_held:
            raise RuntimeError("release unlocked lock")
        self.is_held, self.holder = False, ""

    def __exit__(self, *_: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self.is_held

    def _at_fork_reinit(self) -> None:
        self.is_held = False

    def __hash__(self) -> int:
        return 0

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle '_thread.lock' object")

    def __repr__(self) -> str:
        return f"<{'locked' if self.is_held else 'unlocked'} _thread.lock object>"


class SimpleQueue:
    """Takes the place of queue.SimpleQueue."""

    __slots__ = ("__weakref__", "items")
    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self) -> None:
        self.items: collections.deque[Any] = collections.deque()

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        self.items.append(item)

    put_nowait = put

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if block and timeout is not None and timeout < 0:
            raise ValueError("'timeout' must be a non-negative number")
        if self.items:
            let_others_run(sys._getframe(1))
        if block and not self.items:
            _block(self.qsize, timeout)
        if not self.items:
            raise queue.Empty
        return self.items.popleft()

    def get_nowait(self) -> Any:
        return self.get(False)

    def empty(self) -> bool:
        return not self.items

    def qsize(self) -> int:
        return len(self.items)


class Local:
    """Takes the place of threading.local, whose values for other threads cannot be read.

    The object's own dictionary is the main thread's. Other threads keep theirs.
    """

    __slots__ = ("__dict__", "__weakref__", "_ravel_arguments")

    def __new__(cls, /, *args: Any, **options: Any) -> "Local":
        self = object.__new__(cls)
        object.__setattr__(self, "_ravel_arguments", (args, options))
        return self

    def __getattribute__(self, name: str) -> Any:
        return _for_this_thread(object.__getattribute__, self, name)

    def __setattr__(self, name: str, value: object) -> None:
        _for_this_thread(object.__setattr__, self, name, value)

    def __delattr__(self, name: str) -> None:
        _for_this_thread(object.__delattr__, self, name)


def _for_this_thread(access: Any, local: Local, *args: object) -> Any:
    thread = runs.current.thread
    if thread.handle is None:
        return access(local, *args)
    values = next((values for other, values in thread.locals if other is local), None)
    if values is None:
        values = {}
        thread.locals.append((local, values))
        if type(local).__init__ is not object.__init__:
            given, options = object.__getattribute__(local, "_ravel_arguments")
            type(local).__init__(local, *given, **options)
    before = object.__getattribute__(local, "__dict__")
    object.__setattr__(local, "__dict__", values)
    try:
        return access(local, *args)
    finally:
        object.__setattr__(local, "__dict__", before)


_SHORTHANDS = {
    function.__code__
    for function in (
        queue.Queue.get_nowait,
        queue.Queue.put_nowait,
        SimpleQueue.get_nowait,
        contextlib.ExitStack.enter_context,
        asyncio.run_coroutine_threadsafe,
    )
}
_block = block  # for where a parameter hides it


def _start(handle: Any) -> None:
    run = runs.current
    if threads.real_ident() != run.thread.real_ident or frames.importing():
        _stock_start(handle)
        return
    if not handle._initialized:
        raise RuntimeError("thread.__init__() not called")
    if handle._started.is_set():
        raise RuntimeError("threads can only be started once")
    if run.over:
        raise Abandon
    thread: ProgramThread = ProgramThread(handle, lambda: _run_thread(run, thread))
    actor = thread.actor = run.spawn(run.actor, thread, _label(handle))
    actor.site, thread.suffix = run.where(), " " + actor.place
    thread.ident = handle._ident = handle._native_id = hash(actor.place) % (1 << 48) + 2
    thread.wait = actor.wait = Wait(None, 0, actor, _always)
    thread.wait.exception, thread.wait.context = None, contextvars.Context()
    handle.ravel_endings = []  # futures to resolve when it ends; None once it has
    handle._started.set()
    _threading._active[thread.ident] = handle
    run.threads = sorted([*(run.threads or [run.main]), thread], key=lambda other: other.suffix)
    run.assume(assumptions.THREADS)
    let_others_run(sys._getframe(1))


def _label(handle: Any) -> str:
    if handle._target is _pools._worker:
        return "worker thread"
    if not handle.name.startswith("Thread-"):
        return str(handle.name)
    if handle._target is None:
        return f"thread {type(handle).__name__}"
    return "thread " + show.applied(show.name(handle._target), handle._args)


def _run_thread(run: Run, thread: ProgramThread) -> None:
    """Is the whole life of a real thread, which has the turn when it begins."""
    handle, actor = thread.handle, thread.actor
    assert actor is not None
    thread.real_ident, thread.wait, actor.wait = threads.real_ident(), None, None
    try:
        (getattr(handle, "_context", None) or contextvars.Context()).run(_run_with_hook, handle)
    except Abandon:
        pass
    except BaseException as error:
        _fail_thread(error)
    _threading._active.pop(thread.ident, None)
    endings, handle.ravel_endings = handle.ravel_endings, None
    run.threads.remove(thread)
    run.tree.end(actor)
    del handle
    move, successor = "", run.main
    if not run.over:
        for future in endings:
            if not future.done():
                future.get_loop().call_soon_threadsafe(future.set_result, None)
        try:
            move = run.choose()
            successor = run.owner_of(move)
        except Abandon:
            pass
    run.pass_turn(successor, move)


def _run_with_hook(handle: Any) -> None:
    try:
        handle.run()
    except BaseException as error:
        if runs.current.over:
            raise
        raised = type(error), error, error.__traceback__
        threading.excepthook(_threading.ExceptHookArgs([*raised, handle]))


def _default_hook(args: Any, /) -> None:
    _fail_thread(args.exc_value)


def _fail_thread(error: BaseException) -> None:
    run = runs.current
    if not isinstance(error, SystemExit):
        run.thread.result = error
        run.fail_unseen(error)


def _join(handle: Any, timeout: float | None = None) -> None:
    if not hasattr(handle, "ravel_endings"):
        _stock_join(handle, timeout)
    elif handle is runs.current.thread.handle:
        raise RuntimeError("cannot join current thread")
    elif _is_alive(handle):
        block(lambda: not _is_alive(handle), timeout)


def _is_alive(handle: Any) -> bool:
    if hasattr(handle, "ravel_endings"):
        return handle.ravel_endings is not None
    return bool(_stock_is_alive(handle))


async def ending_of(handle: Any, loop: Any) -> None:
    """Joins a thread without blocking the loop."""
    if _is_alive(handle):
        handle.ravel_endings.append(future := loop.create_future())
        await future


def _get_ident() -> int:
    real, thread = threads.real_ident(), runs.current.thread
    return thread.ident if real == thread.real_ident else real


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


def join_at_exit() -> None:
    """Waits, as Python does before it exits, for the threads that are no daemons."""
    run = runs.current

    def are_done() -> bool:
        others = (thread for thread in run.threads if thread is not run.main)
        return all(thread.handle.daemon or is_idle_worker(thread) for thread in others)

    if not are_done():
        block(are_done)


def end_all(run: Run) -> None:
    """Unwinds the threads of a run that is over, one at a time. The main thread calls it."""
    for thread in run.threads.copy():
        if thread is not run.main and thread.body is None:
            run.pass_turn(thread, "")
            run.main.await_turn()
        _threading._active.pop(thread.ident if thread.handle else None, None)
    run.threads.clear()


def _replace_method(cls: Any, name: str, method: Any) -> None:
    method.__code__ = method.__code__.replace(co_name=name)  # module stacks goes by this name
    _SHORTHANDS.add(method.__code__)  # it may call another of its kind
    setattr(cls, name, method)


def _yielding(cls: Any, name: str, would_not_wait: Callable[[Any], Any] | None = None) -> None:
    """Makes a method a scheduling point also when it has nothing to wait for."""
    stock = getattr(cls, name)

    @functools.wraps(stock)
    def method(self: Any, *args: Any, **options: Any) -> Any:
        if len(runs.current.threads) > 1 and (would_not_wait is None or would_not_wait(self)):
            let_others_run(sys._getframe(1))
        return stock(self, *args, **options)

    _replace_method(cls, name, method)


def _waking(cls: Any, name: str, point: Callable[[FrameType], None] = after_waking) -> None:
    """Puts a scheduling point after a method that may let another thread go on."""
    stock = getattr(cls, name)

    @functools.wraps(stock)
    def method(self: Any, /, *args: Any, **options: Any) -> Any:
        result = stock(self, *args, **options)
        point(sys._getframe(1))
        return result

    _replace_method(cls, name, method)


def _name_jobs() -> None:
    """Makes a worker thread's step say which job it runs."""
    stock_run = _pools._WorkItem.run

    def run(item: Any, *context: Any) -> None:
        function, args, *_ = getattr(item, "task", None) or (item.fn, item.args)
        # to_thread submits a partial of Context.run.
        if isinstance(function, functools.partial) and show.name(function.func) == "run":
            function, *args = function.args or (function,)
        verb = "drops" if item.future.cancelled() else "runs"
        runs.current.notes.append((verb, show.applied(show.name(function), args)))
        del function, args, _
        stock_run(item, *context)

    _pools._WorkItem.run = run


def install() -> None:
    main = _threading._main_thread
    main._ident = main._native_id = MAIN_IDENT
    _threading._active.clear()
    _threading._active[MAIN_IDENT] = main
    lock = _threading._PyRLock
    vars(threading).update(Lock=Lock, _allocate_lock=Lock, _CRLock=None, get_ident=_get_ident)
    vars(threading).update(local=Local, excepthook=_default_hook, __excepthook__=_default_hook)
    vars(queue).update(SimpleQueue=SimpleQueue)
    _Thread.start, _Thread.join, _Thread.is_alive = _start, _join, _is_alive
    for cls in _Thread, concurrent.futures.Future:
        cls.__hash__ = lambda _: 0
    for name in "acquire", "__enter__":
        _yielding(lock, name, lambda lock: not lock._block.is_held)
        _yielding(threading.Semaphore, name, lambda semaphore: semaphore._value)
    _yielding(threading.Event, "wait", lambda event: event._flag)
    _yielding(queue.Queue, "get", lambda items: items._qsize())
    _yielding(queue.Queue, "put", lambda items: not 0 < items.maxsize <= items._qsize())
    for name in "result", "exception":
        _yielding(concurrent.futures.Future, name, concurrent.futures.Future.done)
    # What a thread has learnt from one of these may be untrue by the next.
    for owner, names in {
        Lock: "locked",
        _Thread: "is_alive",
        threading.Condition: "__enter__",
        threading.Event: "is_set set clear",
        queue.Queue: "empty full qsize",
        SimpleQueue: "empty qsize",
        concurrent.futures.Future: "done cancel set_result set_exception",
    }.items():
        for name in names.split():
            _yielding(owner, name)
    for name in "submit", "map":
        _waking(concurrent.futures.ThreadPoolExecutor, name)
    for name in "set_result", "set_exception":
        _waking(concurrent.futures.Future, name)
    _waking(threading.Event, "set")
    _waking(threading.Barrier, "wait")
    _waking(queue.Queue, "task_done")
    for cls in Lock, lock, threading.Semaphore:
        for name in "release", "__exit__":
            _waking(cls, name, _after_handing_over)
    _waking(threading.Condition, "__exit__", _after_handing_over)
    for cls, name in (queue.Queue, "put"), (SimpleQueue, "put"), (SimpleQueue, "put_nowait"):
        _waking(cls, name, _after_handing_over)
    _name_jobs()


def reset() -> None:
    _threading._counter = itertools.count(1).__next__
    _pools.ThreadPoolExecutor._counter = itertools.count().__next__
    if _pools._threads_queues:
        _pools._threads_queues.clear()

"""How a thread starts, ends and is joined."""

import contextvars
import functools
import itertools
import sys
import threading
from collections.abc import Callable
from typing import Any

from ..describe import assumptions, show
from ..races import history, points, watch
from ..schedule import runs, threads
from ..schedule.runs import Abandon, Run
from ..schedule.threads import MAIN_IDENT, ProgramThread, Wait
from . import jobs, waiting

_threading: Any = threading
_Thread: Any = threading.Thread
_stock_start, _stock_join, _stock_is_alive = _Thread.start, _Thread.join, _Thread.is_alive

on_start: list[Callable[[str], None]] = []  # each is called on a new thread, with its name


def _start(handle: Any) -> None:
    run = runs.current
    if not waiting.is_programs_thread():
        _stock_start(handle)
        return
    if not handle._initialized:
        raise RuntimeError("thread.__init__() not called")
    if waiting.is_users_call(sys._getframe(1)):
        waiting.keep_apart()
    if handle._started.is_set():
        raise RuntimeError("threads can only be started once")
    if run.over:
        raise Abandon
    races = run.races or watch.begin(run)
    thread: ProgramThread = ProgramThread(handle, lambda: _run_thread(run, thread))
    races.start(thread, history.send(run.thread))
    thread.is_in_pool = jobs.may_be_in_pool(handle, sys._getframe(1))
    actor = thread.actor = run.spawn(run.actor, thread, _label(handle))
    actor.site, thread.suffix = run.where(), " " + actor.place
    thread.ident = handle._ident = handle._native_id = hash(actor.place) % (1 << 48) + 2
    thread.wait = actor.wait = Wait(None, 0, actor, waiting.always)
    thread.wait.exception, thread.wait.context = None, contextvars.Context()
    handle.ravel_endings = []  # futures to resolve when it ends; None once it has
    handle._started.set()
    _threading._active[thread.ident] = handle
    run.threads = sorted([*(run.threads or [run.main]), thread], key=lambda other: other.suffix)
    run.assume(assumptions.THREADS)
    waiting.after_waking(sys._getframe(1))


def _label(handle: Any) -> str:
    if jobs.is_worker(handle):
        return "worker thread"
    if not handle.name.startswith("Thread-"):
        return str(handle.name)
    if handle._target is None:
        return f"thread {type(handle).__name__}"
    return "thread " + show.applied(show.name(handle._target), handle._args)


def _run_thread(run: Run, thread: ProgramThread) -> None:
    """Is the whole life of a real thread, which has the turn when it begins."""
    handle, actor = thread.handle, thread.actor
    assert actor is not None and run.races is not None
    thread.real_ident, thread.wait, actor.wait = threads.real_ident(), None, None
    for function in on_start:
        function(actor.name)
    run.enter_program()
    try:
        (getattr(handle, "_context", None) or contextvars.Context()).run(_run_with_hook, handle)
    except Abandon:
        pass
    except BaseException as error:
        _fail_thread(error)
    run.races.let_go()
    run.races.end(thread)
    _threading._active.pop(thread.ident, None)
    endings, handle.ravel_endings = handle.ravel_endings, None
    run.threads.remove(thread)
    run.tree.end(actor)
    del handle
    run.leave_program()
    move, successor = "", run.main
    if not run.over:
        run.has_acted = False  # it is too late for a scheduling point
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
        if handle._target is not None:
            watch.call(handle._target, handle._args)
        handle.run()
        if runs.current.stops_at(points.THREAD_END):
            waiting.keep_apart()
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
        return
    if handle is runs.current.thread.handle:
        raise RuntimeError("cannot join current thread")
    if handle.ravel_endings is not None:
        waiting.block(lambda: handle.ravel_endings is None, timeout)
    _is_alive(handle)


def _is_alive(handle: Any) -> bool:
    if not hasattr(handle, "ravel_endings"):
        return bool(_stock_is_alive(handle))
    run, is_alive = runs.current, handle.ravel_endings is not None
    if is_alive:
        run.learn(points.THREAD_END)
    elif run.races is not None:
        run.races.hear(run.thread, handle)
    return is_alive


async def ending_of(handle: Any, loop: Any) -> None:
    """Joins a thread without blocking the loop."""
    if getattr(handle, "ravel_endings", None) is not None:
        handle.ravel_endings.append(future := loop.create_future())
        await future


def may_outlive_run(thread: ProgramThread) -> bool:
    """Tells whether a run may end without a thread, other than the main one."""
    handle = thread.handle
    if handle.daemon or jobs.is_idle_worker(thread):
        return True
    function = getattr(handle, "_target", None) or type(handle).run
    while isinstance(function, functools.partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    names = handle.name, f"{getattr(named, '__module__', '')}.{named.__qualname__}"
    return any(leak.search(name) for leak in runs.current.allowed_leaks for name in names)


def join_at_exit() -> None:
    """Waits, as Python does before it exits, for the threads that are no daemons."""
    run = runs.current

    def are_done() -> bool:
        others = (thread for thread in run.threads if thread is not run.main)
        return all(map(may_outlive_run, others))

    if not are_done():
        waiting.block(are_done)


def end_all(run: Run) -> None:
    """Unwinds the threads of a run that is over, one at a time. The main thread calls it."""
    for thread in run.threads.copy():
        if thread is not run.main and thread.body is None:
            run.pass_turn(thread, "")
            run.main.await_turn()
        _threading._active.pop(thread.ident if thread.handle else None, None)
    run.threads.clear()


def install() -> None:
    main = _threading._main_thread
    main._ident = main._native_id = MAIN_IDENT
    main._stderr = None  # as an open file, it would keep apart all states that hold the thread
    _threading._active.clear()
    _threading._active[MAIN_IDENT] = main
    vars(threading).update(excepthook=_default_hook, __excepthook__=_default_hook)
    _Thread.start, _Thread.join, _Thread.is_alive = _start, _join, _is_alive
    _Thread.__hash__ = lambda _: 0


def reset() -> None:
    _threading._counter = itertools.count(1).__next__

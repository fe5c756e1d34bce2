"""Ends the step of a thread, where it has to wait or where another might go first."""

import asyncio
import contextlib
import contextvars
import itertools
import queue
import sys
import time
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from ..code import frames
from ..schedule import runs, threads
from ..schedule.runs import Abandon, Run
from ..schedule.threads import Wait
from ..schedule.timers import NEVER, Timer, nanoseconds

_MAX_REFUSALS_TO_END = 20
_real_sleep = time.sleep

# A call that one of these functions makes counts as made by its own caller.
shorthands: set[CodeType] = {
    function.__code__
    for function in (
        queue.Queue.get_nowait,
        queue.Queue.put_nowait,
        contextlib.ExitStack.enter_context,
        asyncio.run_coroutine_threadsafe,
    )
}


def block(
    condition: Callable[[], Any], timeout: float | None = None, is_guard: bool = False
) -> bool:
    """Ends the step, and goes on once the condition holds or the time is up. Tells which.

    No stall overtakes the timeout of a guard.
    """
    run = runs.current
    if not is_programs_thread():
        return _poll(condition, timeout)
    if run.over:
        return bool(condition()) or _unwind(run)
    run.thread.racy_writes = 0
    _suspend(run, _new_wait(run, sys._getframe(1), condition), timeout, is_guard)
    run.has_acted = _serves_user(sys._getframe(1))
    return bool(condition())


def pause(frame: FrameType, intent: Callable[[], str], operands: list[Any]) -> None:
    """Ends the step in the middle of the user's code, before an access that races."""
    run = runs.current
    wait = _new_wait(run, frame, always)
    wait.intent, wait.operands = intent, operands
    _suspend(run, wait)
    run.has_acted = True


def is_programs_thread() -> bool:
    """An installed package may start threads of its own while it is imported, and wait for them."""
    return threads.real_ident() == runs.current.thread.real_ident and not frames.importing()


def _new_wait(run: Run, frame: FrameType, condition: Callable[[], Any]) -> Wait:
    if run.races is not None:
        run.races.let_go()
    if not run.threads:
        run.threads.append(run.thread)
    run.actor = _blocking_actor(run)
    return Wait(frame, run.origin, run.actor, condition)


def _suspend(run: Run, wait: Wait, timeout: float | None = None, is_guard: bool = False) -> None:
    thread, actor = run.thread, wait.actor
    thread.wait = actor.wait = wait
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
        wait.operands, wait.intent = [], None
        run.timers.discard(timer)
    run.scheduled = wait.scheduled or run.scheduled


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


def always() -> bool:
    return True


def is_users_call(caller: FrameType) -> bool:
    """Tells whether the user's own code makes a call, itself or through a shorthand for it."""
    while caller.f_code in shorthands and caller.f_back is not None:
        caller = caller.f_back
    return frames.is_own(caller)


def _serves_user(frame: FrameType) -> bool:
    """Tells whether it was the user's code that asked the standard library to wait."""
    for caller in frames.callers(frame):
        if not frames.is_drivers(caller) and not frames.is_synchronising(caller):
            return frames.is_own(caller)
    return False


def let_others_run(caller: FrameType) -> None:
    """Makes a scheduling point of a call that need not wait, if the user's own code made it."""
    if len(runs.current.threads) > 1 and is_users_call(caller):
        block(always)


def let_others_go_first() -> None:
    """Makes a scheduling point, after which the step has so far done nothing that others see."""
    run = runs.current
    if len(run.threads) > 1:
        block(always)
        run.has_acted = False


def keep_apart() -> None:
    """Lets others see what the user's code has done in this step, before they see what follows."""
    if runs.current.has_acted:
        let_others_go_first()


def after_waking(caller: FrameType) -> None:
    """A thread that the user's code gives work may do it before the giver goes on."""
    if is_users_call(caller):
        let_others_go_first()


def sleep(seconds: float) -> None:
    block(bool, seconds)

"""The lock, on which the standard library builds all other ways to wait."""

import _thread
import fcntl
import functools
import sys
import threading
from types import FrameType, ModuleType
from typing import Any

from ..code import frames
from ..describe import names
from ..files import calls
from ..races import points
from ..schedule import runs, threads
from . import local, waiting

_CONDITION_WAIT = threading.Condition.wait.__code__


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
        run, caller, is_waiting = runs.current, sys._getframe(1), blocking and timeout
        if not blocking or timeout >= 0:
            note_look(caller)
        if self.is_held and is_waiting:
            waiting.block(self._is_free, None if timeout < 0 else timeout)
        elif len(run.threads) > 1 and waiting.is_users_call(caller):
            condition = self._is_free if is_waiting else waiting.always
            waiting.block(condition, timeout if timeout > 0 else None)
        if self.is_held:
            if frames.is_own(caller):
                run.notes.append(("finds", f"{names.of(self, caller) or 'a lock'} held"))
            return False
        self.is_held, self.holder = True, run.actor.place
        if caller.f_code is not _CONDITION_WAIT:  # whose own lock is a signal, and guards nothing
            run.thread.locks += (self,)
        return True

    __enter__ = acquire

    def _is_free(self) -> bool:
        return not self.is_held

    def release(self) -> None:
        before_release(sys._getframe(1))
        if not self.is_held:
            raise RuntimeError("release unlocked lock")
        self.is_held, self.holder = False, ""
        run = runs.current
        for thread in run.threads or (run.main,):
            if self in thread.locks:
                thread.locks = tuple(lock for lock in thread.locks if lock is not self)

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


RecursiveLock: Any = vars(threading)["_PyRLock"]


def note_look(caller: FrameType) -> None:
    """Is called when some code finds out whether a lock is held, and does not wait for it."""
    if len(runs.current.threads) > 1 and waiting.is_users_call(caller):
        runs.current.learn(points.RELEASE)


def before_release(caller: FrameType) -> None:
    if runs.current.stops_at(points.RELEASE):
        waiting.let_others_run(caller)


def _wait_for_file(call: Any, file: Any, operation: int, *_: object) -> None:
    """A thread that really waited in flock would keep the holder from ever going on."""

    def is_free() -> bool:
        if is_taken := _try_file(call, file, operation):
            call(file, fcntl.LOCK_UN)
        return is_taken

    may_wait = call.__name__ == "flock" and operation in (fcntl.LOCK_SH, fcntl.LOCK_EX)
    if may_wait and len(runs.current.threads) > 1 and not _try_file(call, file, operation):
        waiting.block(is_free)


def _try_file(flock: Any, file: Any, operation: int) -> bool:
    try:
        flock(file, operation | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _get_ident() -> int:
    real, thread = threads.real_ident(), runs.current.thread
    return thread.ident if real == thread.real_ident else real


def _low_level_module() -> ModuleType:
    """Whoever imports _thread from now on gets this. The import system keeps its real locks."""
    module = ModuleType("_thread")
    vars(module).update(__spec__=_thread.__spec__, __getattr__=functools.partial(getattr, _thread))
    vars(module).update(dict.fromkeys(("allocate_lock", "allocate", "LockType", "lock"), Lock))
    vars(module).update(RLock=RecursiveLock, get_ident=_get_ident, _local=local.Local)
    return module


def install() -> None:
    calls.before_locking.append(_wait_for_file)
    waiting.shorthands.add(Lock.__exit__.__code__)
    vars(threading).update(Lock=Lock, _allocate_lock=Lock, _CRLock=None, get_ident=_get_ident)
    vars(functools).update(RLock=RecursiveLock)  # which cached_property takes, up to 3.11
    sys.modules["_thread"] = _low_level_module()

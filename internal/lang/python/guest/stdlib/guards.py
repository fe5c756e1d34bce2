"""Notices when the program reaches out of the process, before it has done so."""

import _thread
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from ..code import frames
from ..describe import assumptions
from ..files import audit
from ..loop.loop import Loop
from ..schedule import runs, trust
from ..sockets.polling import DESCRIPTOR
from . import environment

_SOCKET = "uses the network; real sockets cannot be explored"
_PROCESS = "starts a process; real subprocesses cannot be explored"
_SIGNAL = "sends a signal, which cannot be explored"
_THREAD = "starts a thread through _thread, which cannot be explored; threading.Thread can"


def _each(words: str, reason: str) -> dict[str, str]:
    return dict.fromkeys(words.split(), reason)


# By audit event.
_REFUSED = {
    **_each("socket.__new__ socket.connect socket.getaddrinfo socket.getnameinfo", _SOCKET),
    **_each("socket.gethostbyname socket.gethostbyaddr", _SOCKET),
    **_each("subprocess.Popen _posixsubprocess.fork_exec _winapi.CreateProcess", _PROCESS),
    **_each("os.system os.exec os.fork os.forkpty os.spawn os.posix_spawn os.startfile", _PROCESS),
    "raw thread": _THREAD,
    **_each("os.kill os.killpg signal.pthread_kill", _SIGNAL),
}
_WATCHED = frozenset({*_REFUSED, *audit.EVENTS, "os.putenv", "os.unsetenv", "os.chdir"})
_stock_pipe = os.pipe

# By method of the loop.
_REFUSED_METHODS = {
    "create_datagram_endpoint": "uses the network; UDP cannot be explored",
    "getnameinfo": _SOCKET,
    **_each("subprocess_exec subprocess_shell", _PROCESS),
    **_each("connect_read_pipe connect_write_pipe", DESCRIPTOR),
}


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _WATCHED:
        return
    if event in audit.EVENTS:
        trust.note_visible()
        if not audit.is_from_here(sys._getframe(1)):
            audit.check(event, args)
    elif frames.importing():
        return
    elif event in _REFUSED:
        runs.current.refuse(_REFUSED[event])
    elif event == "os.chdir":
        environment.note_folder()
    elif event in ("os.putenv", "os.unsetenv"):
        environment.note_variable(args[0])


def _pipe() -> tuple[int, int]:
    """What is in a pipe cannot be read without taking it out."""
    run = runs.current
    if not (run.apart or frames.importing()):
        run.apart = f"what follows when {run.where()} makes a pipe"
    return _stock_pipe()


def _refusal(reason: str) -> Callable[..., NoReturn]:
    return lambda *_, **__: runs.current.refuse(reason)


def _unset_timer(time_left: object) -> Callable[..., object]:
    """A real timer would go off in some later run."""

    def set_timer(*_: object) -> object:
        runs.current.assume(assumptions.SIGNALS)
        return time_left

    return set_timer


def _audited(module: object, name: str, event: str) -> None:
    def call(*args: object, **options: object) -> object:
        _audit(event, args)
        return stock(*args, **options)

    stock: Any = getattr(module, name, None)
    if stock is not None:
        setattr(module, name, call)


def install_for_real_run() -> None:
    """That has real sockets and threads, which are kept within the process in other ways."""
    for event in "socket.__new__", "socket.connect", "raw thread":
        _REFUSED.pop(event, None)
    install()


def install() -> None:
    for method, reason in _REFUSED_METHODS.items():
        setattr(Loop, method, _refusal(reason))
    for name in "_exit", "abort":
        setattr(os, name, _refusal(f"calls os.{name}, which would end the search with the run"))
    vars(os).update(pipe=_pipe)
    vars(signal).update(raise_signal=_refusal(_SIGNAL))
    vars(signal).update(alarm=_unset_timer(0), setitimer=_unset_timer((0.0, 0.0)))
    # For these, some or all versions raise no audit event.
    _audited(_thread, "start_new_thread", "raw thread")
    _audited(sys.modules.get("_posixsubprocess"), "fork_exec", "_posixsubprocess.fork_exec")
    sys.addaudithook(_audit)

"""Notices when the program reaches out of the process, before it has done so."""

import _thread
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from ..code import frames
from ..describe import assumptions
from ..loop.loop import Loop
from ..schedule import runs
from ..sockets.polling import DESCRIPTOR
from . import environment, scratch

_SOCKET = "uses the network; real sockets cannot be explored"
_PROCESS = "starts a process; real subprocesses cannot be explored"
_SIGNAL = "sends a signal, which cannot be explored"
_THREAD = "starts a thread through _thread, which cannot be explored; threading.Thread can"


def _each(words: str, reason: str) -> dict[str, str]:
    return dict.fromkeys(words.split(), reason)


# By audit event.
_REFUSED = {
    **_each("socket.__new__ socket.getaddrinfo socket.getnameinfo", _SOCKET),
    **_each("socket.gethostbyname socket.gethostbyaddr", _SOCKET),
    **_each("subprocess.Popen _posixsubprocess.fork_exec _winapi.CreateProcess", _PROCESS),
    **_each("os.system os.exec os.fork os.forkpty os.spawn os.posix_spawn os.startfile", _PROCESS),
    "raw thread": _THREAD,
    **_each("os.kill os.killpg signal.pthread_kill", _SIGNAL),
}
# The positions of the paths that each changes, each with that of its dir_fd, if it has one.
_CHANGED_PATHS: dict[str, list[tuple[int, int | None]]] = {
    "open": [(0, None)],
    "sqlite3.connect": [(0, None)],
    "os.truncate": [(0, None)],
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.mkdir": [(0, 2)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.utime": [(0, 3)],
    "os.symlink": [(1, 2)],
    "os.rename": [(0, 2), (1, 3)],
    "os.link": [(0, 2), (1, 3)],
}
_WATCHED = frozenset({*_REFUSED, *_CHANGED_PATHS, "os.putenv", "os.unsetenv", "os.chdir"})
_stock_pipe = os.pipe
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# By method of the loop.
_REFUSED_METHODS = {
    "create_datagram_endpoint": "uses the network; UDP cannot be explored",
    "getnameinfo": _SOCKET,
    **_each("subprocess_exec subprocess_shell", _PROCESS),
    **_each("connect_read_pipe connect_write_pipe", DESCRIPTOR),
}


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _WATCHED or _changes_nothing(event, args) or frames.importing():
        return
    if event in _REFUSED:
        runs.current.refuse(_REFUSED[event])
    elif event == "os.chdir":
        environment.note_folder()
    elif event not in _CHANGED_PATHS:
        environment.note_variable(args[0])
    elif _stays_in_scratch(event, args):
        scratch.make()
    else:
        _note_write(event)


def _changes_nothing(event: str, args: tuple[Any, ...]) -> bool:
    if event == "open":
        return not args[2] & _WRITING or args[0] == os.devnull
    if event == "os.remove":  # as when a Unix server clears its path
        return args[1] in (None, -1) and not os.path.lexists(args[0])
    return event == "sqlite3.connect" and args[0] == ":memory:"


def _stays_in_scratch(event: str, args: tuple[Any, ...]) -> bool:
    if event == "sqlite3.connect" and os.fsdecode(args[0]).startswith("file:"):
        return False  # a URI, and no relative path
    positions = _CHANGED_PATHS[event]
    return all(scratch.holds(args[path], dir_fd and args[dir_fd]) for path, dir_fd in positions)


def _note_write(event: str) -> None:
    run = runs.current
    if run.over:
        # The program may clean up, but what it has written must not look like a whole run's.
        if event in ("open", "sqlite3.connect"):
            raise runs.Abandon
    elif not run.reached_out:
        run.reached_out = True
        deed = "opens a database" if event == "sqlite3.connect" else "writes a file"
        run.caveat = f"{run.where()} {deed}, which is not part of the state"
        run.apart = f"what follows when {run.where()} {deed}"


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

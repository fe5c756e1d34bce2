"""Notices when the program reaches out of the process, before it has done so."""

import _thread
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from . import frames, runs
from .loop import Loop
from .polling import DESCRIPTOR

_SOCKET = "uses the network; real sockets cannot be explored"
_PROCESS = "starts a process; real subprocesses cannot be explored"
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
    **_each("os.kill os.killpg", "sends a signal, which cannot be explored"),
}
_UNSEEN = {
    **_each("open os.truncate os.remove os.rename os.link os.symlink", "writes a file"),
    **_each("os.mkdir os.rmdir os.chmod os.chown os.utime", "writes a file"),
    **_each("os.putenv os.unsetenv os.chdir", "changes the environment"),
    "sqlite3.connect": "opens a database",
}
_WATCHED = frozenset({*_REFUSED, *_UNSEEN})
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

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
    if event == "open" and (not args[2] & _WRITING or args[0] == os.devnull):
        return
    if event == "os.remove" and args[1] in (None, -1) and not os.path.lexists(args[0]):
        return  # which changes nothing, as when a Unix server clears its path
    if frames.importing():
        return
    run = runs.current
    if event in _REFUSED:
        run.refuse(_REFUSED[event])
    if run.over:
        # The program may clean up, but what it has written must not look like a whole run's.
        if event in ("open", "sqlite3.connect"):
            raise runs.Abandon
    elif not run.reached_out:
        run.reached_out = True
        run.caveat = f"{run.where()} {_UNSEEN[event]}, which is not part of the state"
        run.apart = f"what follows when {run.where()} {_UNSEEN[event]}"


def _refusal(reason: str) -> Callable[..., NoReturn]:
    return lambda *_, **__: runs.current.refuse(reason)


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
    # For these, some or all versions raise no audit event.
    _audited(_thread, "start_new_thread", "raw thread")
    _audited(sys.modules.get("_posixsubprocess"), "fork_exec", "_posixsubprocess.fork_exec")
    sys.addaudithook(_audit)

"""The files of Unix sockets. They are in memory, where the usual functions of os find them."""

import errno
import os
import stat
from collections.abc import Callable
from typing import Any

from . import addresses

modes: dict[str, int] = {}  # the permissions of each file, by its absolute path


def create(path: str, replaces_socket: bool) -> None:
    """A real socket's file is never removed. If it is to be replaced, it is only hidden."""
    if os.path.lexists(path) and not (replaces_socket and stat.S_ISSOCK(os.lstat(path).st_mode)):
        raise addresses.error(errno.EADDRINUSE)
    if not os.path.isdir(os.path.dirname(path)):
        raise addresses.error(errno.ENOENT)
    modes[path] = 0o755
    vars(os).update(_REPLACED)


def _stat(path: str) -> os.stat_result:
    return os.stat_result((stat.S_IFSOCK | modes[path], 1, 0, 1, 0, 0, 0, 0, 0, 0))


def _remove(path: str) -> None:
    del modes[path]


def _chmod(path: str, mode: int) -> None:
    modes[path] = mode


def _replacement(name: str, in_memory: Callable[..., Any]) -> Callable[..., Any]:
    def function(path: Any, *args: Any, **options: Any) -> Any:
        is_named = isinstance(path, str | bytes | os.PathLike) and options.get("dir_fd") is None
        if is_named and (absolute := os.path.abspath(os.fsdecode(path))) in modes:
            return in_memory(absolute, *args, *([options["mode"]] if "mode" in options else ()))
        return _STOCK[name](path, *args, **options)

    return function


_IN_MEMORY: dict[str, Callable[..., Any]] = {
    "stat": _stat,
    "lstat": _stat,
    "unlink": _remove,
    "remove": _remove,
    "chmod": _chmod,
}
_STOCK = {name: getattr(os, name) for name in _IN_MEMORY}
_REPLACED = {name: _replacement(name, function) for name, function in _IN_MEMORY.items()}


def reset() -> None:
    modes.clear()
    if os.stat is _REPLACED["stat"]:
        vars(os).update(_STOCK)

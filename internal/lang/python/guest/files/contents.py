"""What a run has done to files is part of its state, and is undone before the next."""

import contextlib
import hashlib
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

from ..code import frames
from ..schedule import runs
from . import calls, copying, native, store, tree
from .replacing import StockFileIO
from .store import stock

_MAX_READ = 4 << 20  # bytes of one file, which are read again for each state

_first_mask: int = stock.umask(0)
stock.umask(_first_mask)

# An installed package is imported in one run only, so what it writes then is written again for
# each later run: these are the paths, and then the mode and the content of each.
_written_on_import: list[str] = []
_kept: dict[str, tuple[int, bytes]] = {}


class Files:
    """Stands for the run's files in a state."""

    def parts(self) -> list[Any]:
        if calls.descriptors:
            raise NotImplementedError("an open file")
        found: list[Any] = []
        numbers: dict[int, int] = {}  # by inode, as two names may lead to one file
        for top in store.copies, store.temporary, *copying.copied():
            for path, status in _walk(top):
                found += path, numbers.setdefault(status.st_ino, len(numbers))
                found += _attributes(path, status), _content(path, status)
        return found


def parts() -> list[Any]:
    mask = stock.umask(_first_mask)
    if mask != _first_mask:
        stock.umask(mask)
    return [Files(), mask] if store.is_used or calls.descriptors or mask != _first_mask else []


def _walk(path: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yields each folder before it looks inside."""
    try:
        status = stock.lstat(path)
    except FileNotFoundError:
        return
    yield path, status
    if stat.S_ISDIR(status.st_mode):
        if not stock.access(path, os.R_OK | os.X_OK):
            raise NotImplementedError("a folder that cannot be read")
        for name in sorted(stock.listdir(path)):
            yield from _walk(f"{path}/{name}")


def _has_real_time(status: os.stat_result) -> bool:
    """Tells whether the system has given a file the time at which the run changed it."""
    original = copying.original_of(status)
    is_as_before = original is not None and original.st_mtime_ns == status.st_mtime_ns
    return not is_as_before and status.st_mtime_ns not in calls.set_times


def with_real_times() -> list[str]:
    found: list[str] = []
    with contextlib.suppress(NotImplementedError):  # the rest keep theirs
        for top in store.copies, store.temporary:
            found += (path for path, status in _walk(top) if _has_real_time(status))
    return found


def _attributes(path: str, status: os.stat_result) -> str:
    """A time counts only if it is the original's, or if the run has chosen it."""
    time = status.st_mtime_ns if status.st_mtime_ns in calls.set_times else _has_real_time(status)
    extended: list[Any] = []
    with contextlib.suppress(OSError, AttributeError):  # not every system has these
        names = sorted(stock.listxattr(path, follow_symlinks=False))
        extended = [(name, stock.getxattr(path, name)) for name in names]
    return f"{status.st_mode} {status.st_uid} {status.st_gid} {time} {extended}"


def _content(path: str, status: os.stat_result) -> Any:
    if stat.S_ISLNK(status.st_mode):
        return stock.readlink(path)
    if stat.S_ISDIR(status.st_mode):
        beneath = tree.merged.get(path)
        return beneath and "/".join([beneath.original, "", *sorted(beneath.taken)])
    if not stat.S_ISREG(status.st_mode):
        raise NotImplementedError("a named pipe")
    if status.st_size > _MAX_READ:
        raise NotImplementedError(f"a file of over {_MAX_READ >> 20} MiB that the run has written")
    if not stock.access(path, os.R_OK):
        raise NotImplementedError("a file that cannot be read")
    with StockFileIO(path) as file:
        data = native.without_random_bytes(path, file.readall())
    return hashlib.blake2b(store.without_name_in_bytes(data)).digest()


def _note_import(place: tree.Place) -> None:
    if not store.holds(place.path) and frames.importing():
        _written_on_import.append(place.path)


def _keep_what_imports_wrote() -> None:
    for path in _written_on_import:
        with contextlib.suppress(OSError):
            mode = os.stat(path).st_mode
            if stat.S_ISDIR(mode):
                _kept[path] = mode, b""
            elif stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    _kept[path] = mode, file.read()
    _written_on_import.clear()


def _write_again(path: str, mode: int, content: bytes) -> None:
    if stat.S_ISDIR(mode):
        os.makedirs(path, stat.S_IMODE(mode), exist_ok=True)
        return
    with open(path, "wb") as file:
        file.write(content)
    os.chmod(path, stat.S_IMODE(mode))


def _close_descriptors() -> None:
    """A run that is left at some step would otherwise use up a few each time."""
    for descriptor, inode in calls.descriptors.items():
        with contextlib.suppress(OSError):
            if copying.inode(stock.fstat(descriptor)) == inode:
                stock.close(descriptor)
    calls.descriptors.clear()


def _forget_listings() -> None:
    """The import system keeps the names in each folder, and would miss that they have changed."""
    for path in [*sys.path_importer_cache]:
        if store.holds(path) or (tree.merged and calls.is_changed(path)):
            del sys.path_importer_cache[path]


def _refuse(reason: str) -> NoReturn:
    runs.current.refuse(reason)


def install() -> None:
    calls.before_change.append(_note_import)
    calls.is_importing = frames.importing
    store.refuse = _refuse


def reset() -> None:
    native.close_databases()
    stock.umask(_first_mask)
    if calls.descriptors:
        _close_descriptors()
    if store.is_used:
        _keep_what_imports_wrote()
        _forget_listings()
        calls.set_times.clear()
    tree.reset()
    for path, (mode, content) in _kept.items():
        with contextlib.suppress(OSError):
            _write_again(path, mode, content)

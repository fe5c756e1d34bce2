"""The folder for a run's temporary files. It starts empty, and its contents are part of the state.

Each process has a folder of its own, so the folder's name is kept out of ids and reports.
"""

import contextlib
import hashlib
import os
import re
import stat
from collections.abc import Iterator
from io import FileIO

# Imported by name, as a test may put mocks in their place.
from os import chmod, fstat, listdir, lstat, makedirs, readlink, rmdir, unlink
from os.path import isdir, realpath
from typing import Any

_NAME = r"ravel-tmp-[0-9a-f]{16}"  # of the folder, and of the one around it that ravel removes
_IN_TEXT, _IN_BYTES = re.compile(_NAME), re.compile(_NAME.encode())

folder = ""
is_used = False  # by this run


def choose(parent: str) -> None:
    global folder
    folder = f"{realpath(parent)}/ravel-tmp-{os.getpid():016x}"


def make() -> None:
    """Is called before each write in the folder, as most runs never need it."""
    global is_used
    if not is_used:
        is_used = True
        for path in os.path.dirname(folder), folder:
            makedirs(path, 0o700, exist_ok=True)


def without_name(text: str) -> str:
    return _IN_TEXT.sub("ravel-tmp", text) if is_used else text


def without_name_in_bytes(data: bytes) -> bytes:
    return _IN_BYTES.sub(b"ravel-tmp", data) if is_used else data


def holds(path: Any, dir_fd: int | None = None) -> bool:
    """Tells whether a path or a descriptor leads into the folder."""
    if isinstance(path, int):
        return is_used and any(_is_open_on(path, status) for _, status in _walk(folder))
    path = os.fsdecode(path)
    if dir_fd not in (None, -1) and not os.path.isabs(path):
        return os.pardir not in path.split("/") and holds(dir_fd)
    real = realpath(path)
    return real == os.path.dirname(folder) or f"{real}/".startswith(f"{folder}/")


def _is_open_on(descriptor: int, status: os.stat_result) -> bool:
    with contextlib.suppress(OSError):
        return os.path.samestat(fstat(descriptor), status)
    return False


def _walk(path: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yields each folder before it looks inside."""
    status = lstat(path)
    yield path, status
    if stat.S_ISDIR(status.st_mode):
        for name in sorted(listdir(path)):
            yield from _walk(f"{path}/{name}")


class Files:
    """Stands for the folder's contents in a state."""

    def parts(self) -> list[Any]:
        found: list[Any] = []
        numbers: dict[int, int] = {}  # by inode, as two names may lead to one file
        descriptors = [*map(int, listdir("/dev/fd"))]
        for path, status in _walk(folder):
            if any(_is_open_on(descriptor, status) for descriptor in descriptors):
                raise NotImplementedError("an open file")
            found += path, status.st_mode, numbers.setdefault(status.st_ino, len(numbers))
            if stat.S_ISLNK(status.st_mode):
                found.append(readlink(path))
            elif stat.S_ISREG(status.st_mode):
                with FileIO(path) as file:
                    found.append(hashlib.blake2b(without_name_in_bytes(file.readall())).digest())
        return found


def reset() -> None:
    global is_used
    if is_used and isdir(folder):
        _remove(folder)
    is_used = False


def _remove(path: str) -> None:
    if not stat.S_ISDIR(lstat(path).st_mode):
        unlink(path)
        return
    chmod(path, 0o700)
    for name in listdir(path):
        _remove(f"{path}/{name}")
    rmdir(path)

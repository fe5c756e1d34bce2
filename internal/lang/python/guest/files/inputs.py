"""Logs what this process reads from outside, so that ravel knows when a verdict no longer holds.

Each record is a letter for its kind, a path or a name, and a NUL, as package inputs reads them.
"""

import os
from collections.abc import Callable

from . import store
from .store import stock

FILE, MISSING, LISTING, VARIABLE, ENVIRONMENT, UNKNOWN = "f", "m", "l", "v", "e", "u"

# Packages whose native extensions open no file.
_OPEN_NO_FILE = """aiohttp charset_normalizer coverage frozenlist greenlet httptools markupsafe
    multidict propcache pydantic_core uvloop websockets yaml yarl"""

_PRIVATE = os.path.dirname(store.folder) + "/"  # has another name each time

_log: int = stock.open(f"{store.folder}/inputs", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
_noted: set[tuple[str, str]] = set()
native_files: set[str] = set()  # the extensions that this process has looked at, and does not know


def _never(kind: str, name: str) -> bool:
    return False


# Tells whether the present call reads something that cannot change what a test does.
is_irrelevant: Callable[[str, str], bool] = _never


def is_of_kernel(path: str) -> bool:
    """Such a file changes with no trace in its size or times. /dev/shm is a place for any file."""
    folder = f"{path}/"
    return folder.startswith(("/dev/", "/proc/", "/sys/")) and not folder.startswith("/dev/shm/")


def _may_read_unseen(path: str) -> bool:
    """Tells whether a file is native code, whose own reads no hook sees."""
    if not path.endswith(".so") or "/lib-dynload/" in path:  # that has the standard library's
        return False
    package = path.partition("-packages/")[2].partition("/")[0]
    return package not in _OPEN_NO_FILE.split()


def note(kind: str, name: str = "") -> None:
    """A path must be absolute. A file that does not exist is logged as missing."""
    if (kind, name) in _noted:
        return
    is_path = kind in (FILE, LISTING)
    is_private = is_path and f"{name}/".startswith(_PRIVATE)
    if "\0" in name or is_private or is_irrelevant(kind, name):
        return
    _noted.add((kind, name))
    if is_path and not stock.access(name, os.F_OK):
        kind = MISSING
    elif kind == FILE and _may_read_unseen(name):
        kind = UNKNOWN
        native_files.add(name)
    stock.write(_log, os.fsencode(f"{kind}{name}\0"))

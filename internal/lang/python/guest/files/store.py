"""The one folder in which this process really writes. ravel makes and removes it.

Each process has a folder of its own, so the folder's name is kept out of ids and reports.
"""

import os
import posix
import re
import stat
import types
from collections.abc import Callable
from typing import Any, NoReturn

# The system's own calls. The program gets others.
stock: Any = types.SimpleNamespace(**vars(posix))

_NAME = r"ravel-tmp-[0-9a-f]{16}"
_IN_TEXT, _IN_BYTES = re.compile(_NAME), re.compile(_NAME.encode())

temporary = os.environ["TMPDIR"]  # the run's temporary files
folder = os.path.dirname(temporary)
copies = f"{folder}/root"  # stands for the root of the file system, with what the run has changed
links = f"{folder}/links"  # one more name for each copy of a file
lasting = f"{folder}/imports"  # the temporary files that installed packages make on import

is_used = False  # by this run

refuse: Callable[[str], NoReturn]


def holds(real: str) -> bool:
    return real.startswith(f"{folder}/")


def use() -> None:
    """Is called before each change to a file."""
    global is_used
    is_used = True


def without_name(text: str) -> str:
    return _IN_TEXT.sub("ravel-tmp", text) if "ravel-tmp-" in text else text


def without_name_in_bytes(data: bytes) -> bytes:
    return _IN_BYTES.sub(b"ravel-tmp", data) if b"ravel-tmp-" in data else data


def empty() -> None:
    global is_used
    if is_used:
        for path in copies, temporary, links:
            _remove(path)
        make_folder(temporary)
    else:
        for name in stock.listdir(temporary):  # native code may have written there
            _remove(f"{temporary}/{name}")
    is_used = False


def make_folder(path: str) -> None:
    stock.mkdir(path)
    stock.chmod(path, 0o700)


def _remove(path: str) -> None:
    try:
        mode = stock.lstat(path).st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISDIR(mode):
        stock.unlink(path)
        return
    if mode & 0o700 != 0o700:
        stock.chmod(path, 0o700)
    for name in stock.listdir(path):
        _remove(f"{path}/{name}")
    stock.rmdir(path)

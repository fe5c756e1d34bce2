"""Puts the calls that keep files private in place of Python's own.

The bootstrap does so before it imports the rest of the driver, as modules keep the functions
that they find when they are imported.
"""

import abc
import fcntl
import functools
import gc
import io
import os
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from . import calls, listing
from .calls import Call
from .store import stock

StockFileIO: Any = io.FileIO

_CALLS: dict[str, Call] = {
    "stat lstat": calls.status,
    "fstat": calls.status_of_descriptor,
    "access": calls.access,
    "readlink statvfs pathconf getxattr listxattr": calls.look,
    "open": calls.open_raw,
    "dup": calls.duplicate,
    "close": calls.close,
    "mkdir mkfifo": calls.create,
    "mknod": calls.create_node,
    "symlink": calls.symlink,
    "link": calls.link,
    "remove unlink rmdir": calls.remove,
    "rename replace": calls.rename,
    "chmod lchmod chown lchown chflags lchflags utime truncate setxattr removexattr": calls.change,
    "fchmod fchown": calls.change_descriptor,
    "chdir": calls.change_folder,
    "getcwd getcwdb": calls.working_folder,
    "listdir": listing.names,
    "scandir": listing.Entries,
}


class Replacement(functools.partial[Any]):
    """Like a built-in function, it does not become a method when a class holds it."""

    def __get__(self, *_: object) -> "Replacement":
        return self

    def __reduce__(self) -> str:
        return str(self.args[0].__name__)

    def __repr__(self) -> str:
        return repr(self.args[0])


def replacement(call: Call, original: Call) -> Call:
    return functools.update_wrapper(Replacement(call, original), original)


def _opener(file: Any, closes: bool, opener: Call | None) -> Call | None:
    """A file object closes its own descriptor, so the run need not."""

    def open_and_hand_over(path: Any, flags: int) -> Any:
        descriptor = opener(path, flags) if opener else calls.open_descriptor(path, flags)
        calls.descriptors.pop(descriptor, None)
        return descriptor

    if not isinstance(file, int):
        return open_and_hand_over
    if closes:
        calls.descriptors.pop(file, None)
    return opener


def _open(
    call: Call,
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Call | None = None,
) -> Any:
    opener = _opener(file, closefd, opener)
    return call(file, mode, buffering, encoding, errors, newline, closefd, opener)


class _FileType(abc.ABCMeta):
    """What open returns holds an instance of the stock class."""

    def __instancecheck__(cls, item: object) -> bool:
        return type.__instancecheck__(StockFileIO if cls is FileIO else cls, item)

    def __subclasscheck__(cls, other: type) -> bool:
        return type.__subclasscheck__(StockFileIO if cls is FileIO else cls, other)


class FileIO(StockFileIO, metaclass=_FileType):  # type: ignore[misc]
    def __init__(
        self, file: Any, mode: str = "r", closefd: bool = True, opener: Call | None = None
    ) -> None:
        super().__init__(file, mode, closefd, _opener(file, closefd, opener))


def _replace_everywhere(by_original: dict[Any, Any]) -> None:
    """A .pth file may have imported modules, whose classes and defaults hold the originals too."""

    def new(value: Any) -> Any:
        if type(value) is staticmethod:
            return new(value.__func__) if new(value.__func__) is not value.__func__ else value
        return (
            by_original.get(value, value) if type(value) in (BuiltinFunctionType, type) else value
        )

    def changes(members: Any) -> dict[str, Any]:
        return {key: new(value) for key, value in members.items() if new(value) is not value}

    for item in gc.get_objects():
        if type(item) is FunctionType and (item.__defaults__ or item.__kwdefaults__):
            item.__defaults__ = item.__defaults__ and tuple(map(new, item.__defaults__))
            if item.__kwdefaults__:
                item.__kwdefaults__ |= changes(item.__kwdefaults__)
        elif type(item) is ModuleType and not item.__name__.startswith("_ravel"):
            vars(item).update(changes(vars(item)))
        elif issubclass(type(item), type):
            for key, value in changes(vars(item)).items():
                type.__setattr__(item, key, value)


def install() -> None:
    by_original: dict[Any, Any] = {StockFileIO: FileIO, stock.DirEntry: listing.DirEntry}
    by_original[io.open] = replacement(_open, io.open)
    original: Any
    for original in fcntl.flock, fcntl.lockf:
        by_original[original] = replacement(calls.lock_file, original)
    for names, call in _CALLS.items():
        for original in filter(None, map(vars(stock).get, names.split())):
            by_original[original] = replacement(call, original)
    _replace_everywhere(by_original)
    for name in "dir_fd", "fd", "follow_symlinks", "effective_ids":
        supported = vars(os)[f"supports_{name}"]
        supported |= {by_original[call] for call in supported if call in by_original}

"""Makes the private copy of one file, and lets it pass for its original."""

import contextlib
import fcntl
import os
import stat
from collections.abc import Iterator
from typing import Any

from . import store
from .store import stock

_LARGE = 1 << 20  # bytes; a smaller file is copied even if it is about to be removed
_ACCESS = {stat.S_IRUSR: os.R_OK, stat.S_IWUSR: os.W_OK, stat.S_IXUSR: os.X_OK}

_Inode = tuple[int, int]

_originals: dict[_Inode, os.stat_result] = {}  # by the inode of the copy
_copies: dict[_Inode, str] = {}  # the name in store.links, by the inode of the original
_names_taken: dict[_Inode, int] = {}  # of each original; it may have several


def inode(status: os.stat_result) -> _Inode:
    return status.st_dev, status.st_ino


def original_of(status: os.stat_result) -> os.stat_result | None:
    return _originals.get(inode(status))


def copy_of(status: os.stat_result) -> str | None:
    return _copies.get(inode(status))


def copied() -> list[str]:
    """Returns the copies of the files that have other names, which have not been taken."""
    originals = {inode(status): status for status in _originals.values()}
    return [_copies[key] for key in sorted(_copies) if _names_taken[key] < originals[key].st_nlink]


def is_foreign(status: os.stat_result) -> bool:
    """Tells whether a file is another user's. Its copy cannot be."""
    return stock.geteuid() not in (0, (original_of(status) or status).st_uid)


def copy(source: str, target: str, status: os.stat_result, needs_content: bool) -> None:
    """A folder is copied without what is in it."""
    with unnoticed_in(os.path.dirname(target)):
        if original := original_of(status):  # it has been copied under another name
            stock.link(source, target, follow_symlinks=False)
            _names_taken[inode(original)] += 1
            return
        is_whole = _create(source, target, status, needs_content)
        if not stat.S_ISDIR(status.st_mode):
            link = _copies[inode(status)] = f"{store.links}/{len(_copies)}"
            _names_taken[inode(status)] = 1
            stock.link(target, link, follow_symlinks=False)
        if is_whole:
            _move_descriptors(status, target)
        _copy_attributes(source, target, status)
        _originals[inode(stock.lstat(target))] = status


@contextlib.contextmanager
def unnoticed_in(folder: str) -> Iterator[None]:
    """Lets a file be added to a folder, whatever its mode, and leaves its times as they were."""
    status = stock.lstat(folder)
    stock.chmod(folder, 0o700)
    yield
    stock.chmod(folder, stat.S_IMODE(status.st_mode))
    stock.utime(folder, ns=(status.st_atime_ns, status.st_mtime_ns))


def _create(source: str, target: str, status: os.stat_result, needs_content: bool) -> bool:
    """Tells whether the copy can be read in place of the original."""
    if stat.S_ISLNK(status.st_mode):
        stock.symlink(stock.readlink(source), target)
        return False
    if stat.S_ISDIR(status.st_mode):
        store.make_folder(target)
        return True
    if not stat.S_ISREG(status.st_mode):
        stock.mkfifo(target)  # holds the name of a device or a socket, which is never written
        return False
    is_cheap = status.st_size < _LARGE and stock.access(source, os.R_OK)
    is_whole = bool(needs_content or is_cheap or status.st_nlink > 1)
    output = stock.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        if is_whole:
            _copy_content(source, output)
    finally:
        stock.close(output)
    return is_whole


def _copy_content(source: str, output: int) -> None:
    descriptor = stock.open(source, os.O_RDONLY)
    try:
        while data := stock.read(descriptor, _LARGE):
            while data:
                data = data[stock.write(output, data) :]
    finally:
        stock.close(descriptor)


def _move_descriptors(status: os.stat_result, target: str) -> None:
    """Whoever is reading the original must see what is now written to the copy."""
    for number in map(int, stock.listdir("/dev/fd")):
        try:
            if inode(stock.fstat(number)) != inode(status):
                continue
        except OSError:  # that of the listing itself
            continue
        moved = stock.open(target, fcntl.fcntl(number, fcntl.F_GETFL))
        with contextlib.suppress(OSError):  # not every descriptor has a position
            stock.lseek(moved, stock.lseek(number, 0, os.SEEK_CUR), os.SEEK_SET)
        stock.dup2(moved, number, stock.get_inheritable(number))
        stock.close(moved)


def _copy_attributes(source: str, target: str, status: os.stat_result) -> None:
    with contextlib.suppress(OSError):  # only root may give a file away
        stock.chown(target, status.st_uid, status.st_gid, follow_symlinks=False)
    if not stat.S_ISLNK(status.st_mode):
        with contextlib.suppress(OSError, AttributeError):  # not every system has these
            for name in stock.listxattr(source):
                stock.setxattr(target, name, stock.getxattr(source, name))
        mode = stat.S_IMODE(status.st_mode)
        if is_foreign(status):  # as its owner, the user gets the rights that they had before
            rights = sum(bit for bit, kind in _ACCESS.items() if stock.access(source, kind))
            mode = mode & ~stat.S_IRWXU | rights
        stock.chmod(target, mode)
    stock.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)


def as_original(status: os.stat_result) -> os.stat_result:
    """Returns the status that a copy's original would have, if it had been changed itself."""
    original = _originals.get(inode(status)) if _originals else None
    if original is None:
        return status
    reduced: Any = status.__reduce__()
    fields, others = list(reduced[1][0]), reduced[1][1]
    fields[stat.ST_DEV], fields[stat.ST_INO] = inode(original)
    fields[stat.ST_MODE] = stat.S_IFMT(original.st_mode) | stat.S_IMODE(status.st_mode)
    if stat.S_ISDIR(status.st_mode):
        fields[stat.ST_NLINK], fields[stat.ST_SIZE] = original.st_nlink, original.st_size
    else:
        fields[stat.ST_NLINK] += original.st_nlink - _names_taken[inode(original)] - 1
    if is_foreign(original):
        for field in stat.ST_MODE, stat.ST_UID, stat.ST_GID:
            fields[field] = original[field]
    return os.stat_result(fields, others)


def forget(folder: os.stat_result) -> None:
    """A new file may get the inode of a folder that is removed. Other copies keep a name."""
    _originals.pop(inode(folder), None)


def reset() -> None:
    _originals.clear()
    _copies.clear()
    _names_taken.clear()

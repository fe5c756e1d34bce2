"""Refuses an access that has gone round the calls that keep files private.

That happens if something kept one of Python's own functions before the driver was loaded, or if
native code calls one. Python raises its audit event before it makes the system call.
"""

import contextlib
import os
from types import FrameType
from typing import Any

from . import calls, store, tree

# The positions of the paths that each event changes.
_CHANGED: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("open", "sqlite3.connect", "os.truncate", "os.mkdir", "os.utime"), (0,)),
    **dict.fromkeys(("os.remove", "os.rmdir", "os.chmod", "os.chown", "os.chflags"), (0,)),
    **dict.fromkeys(("os.setxattr", "os.removexattr"), (0,)),
    "os.rename": (0, 1),
    "os.link": (0, 1),
    "os.symlink": (1,),
}
EVENTS = frozenset(_CHANGED)
_FOLDER = __name__.rpartition(".")[0] + "."


def is_from_here(caller: FrameType) -> bool:
    """Tells whether the code that raises an event is that which keeps files private."""
    return str(caller.f_globals.get("__name__")).startswith(_FOLDER)


def check(event: str, args: tuple[Any, ...]) -> None:
    for path in map(args.__getitem__, _CHANGED[event]):
        if isinstance(path, int) and event in ("open", "os.truncate"):
            continue  # a descriptor that can write leads to a private file
        name = f"descriptor {path}" if isinstance(path, int) else os.fsdecode(path)
        if event == "open" and not args[2] & calls.WRITING:
            if tree.merged:
                _check_read(name)
        elif name not in (os.devnull, ":memory:"):
            store.refuse(f"changes {name} by a call that ravel cannot keep private")


def _check_read(name: str) -> None:
    with contextlib.suppress(OSError):
        place = calls.find(name)
        if store.holds(place.real) and not store.holds(place.path) and not place.is_folder():
            store.refuse(f"reads {name} by a call that cannot see what this run has written")

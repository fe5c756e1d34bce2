"""In a search, SQLite waits in the scheduler, and takes its time and its chance from the run."""

import functools
import time
from collections.abc import Callable
from typing import Any

from ..schedule import draws, runs
from ..threads import waiting

# The functions of SQL that take a time, which may be "now", and the position of that argument.
_OF_TIME = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1}
_OF_NOW = {"current_date": "date", "current_time": "time", "current_timestamp": "datetime"}

is_on = False
_waiters: list[list[bool]] = []  # each gets an item when it may try again


def wake_waiters() -> None:
    while _waiters:
        _waiters.pop().append(True)


def wait_for_others(timeout: float) -> bool:
    """Tells whether another thread has used a database before the time was up."""
    if timeout <= 0 or len(runs.current.threads) < 2:
        return False
    woken: list[bool] = []
    _waiters.append(woken)
    return waiting.block(woken.__len__, timeout, is_guard=True)


@functools.cache
def _calculator() -> Any:
    """Returns a connection whose functions are SQLite's own."""
    from .sqlite import _Connection

    return _Connection(":memory:", check_same_thread=False)


def _with_virtual_time(name: str, *given: Any) -> Any:
    args, position = list(given), _OF_TIME[name]
    if len(args) == position:
        args.append("now")
    if len(args) > position and str(args[position]).lower() == "now":
        args[position : position + 1] = time.time(), "unixepoch"
    return _calculator().execute(f"select {name}({', '.join('?' * len(args))})", args).fetchone()[0]


def add_functions(add: Callable[..., None]) -> None:
    if not is_on:
        return
    for name in _OF_TIME:
        add(name, -1, functools.partial(_with_virtual_time, name), deterministic=True)
    for name, function in _OF_NOW.items():
        add(name, 0, functools.partial(_with_virtual_time, function))
    add("random", 0, lambda: int.from_bytes(draws.token(8), "big", signed=True))
    add("randomblob", 1, lambda size: draws.token(max(int(size), 1)))


def install() -> None:
    global is_on
    is_on = True


def reset() -> None:
    _waiters.clear()

"""Tells loops, and callers of select and poll, which sockets are ready.

Under --order any, each callback of a ready socket is a move of its own, so bytes may arrive
late. Under --order fifo it joins the loop's next round, as it does on a real loopback.
"""

import asyncio
import select
import selectors
from collections.abc import Callable
from contextvars import Context, copy_context
from typing import Any

from ..code import frames
from ..schedule import runs
from ..schedule.ready import SOCKET, AnyOrder, Call, stop
from ..schedule.runs import Run
from ..threads import waiting
from . import network
from .network import Endpoint

READ, WRITE = selectors.EVENT_READ, selectors.EVENT_WRITE
DESCRIPTOR = "waits on a file descriptor; real sockets and pipes cannot be explored"

_stock_select, _stock_poll = select.select, getattr(select, "poll", None)
_POLL_IN, _POLL_OUT = getattr(select, "POLLIN", 1), getattr(select, "POLLOUT", 4)


class _Watch:
    """A reader or a writer that a loop has been given."""

    def __init__(self, endpoint: Endpoint, call: Call) -> None:
        self.endpoint, self.call = endpoint, call
        # Once it is ready: the callbacks that were scheduled before. A real loop runs those before
        # it polls again, and code relies on that to remove a reader before it fires twice.
        self.ahead: list[Any] | None = None


_watches: dict[tuple[int, int, Any], _Watch] = {}  # by descriptor, event and loop


def _number(file: Any) -> int:
    try:
        number = file if isinstance(file, int) else int(file.fileno())
    except (AttributeError, TypeError, ValueError):
        raise ValueError(f"Invalid file object: {file!r}") from None
    if number < 0:
        raise ValueError(f"Invalid file descriptor: {number}")
    return number


def endpoint_of(file: Any) -> Endpoint:
    if (number := _number(file)) < network.FIRST_DESCRIPTOR:
        runs.current.refuse(DESCRIPTOR)
    if number not in network.descriptors:
        raise OSError(9, "Bad file descriptor")
    return network.descriptors[number]


def _is_ready(endpoint: Endpoint, event: int) -> bool:
    return endpoint.is_readable() if event == READ else endpoint.is_writable()


def on_ready(watch_key: tuple[int, int], callback: Any, *args: Any) -> None:
    """Is the callback of every step that a ready socket causes."""
    if watch := _watches.get((*watch_key, asyncio.get_running_loop())):
        watch.ahead = None
    callback(*args)


def watch(
    loop: Any, event: int, file: Any, callback: Any, *args: Any, context: Context | None = None
) -> Call:
    loop._check_closed()
    endpoint, number = endpoint_of(file), _number(file)
    unwatch(loop, event, number)
    context = copy_context() if context is None else context
    call = Call(on_ready, ((number, event), callback, *args), loop, context)
    _watches[number, event, loop] = _Watch(endpoint, call)
    return call


def unwatch(loop: Any, event: int, file: Any) -> bool:
    if not isinstance(file, int) and file.fileno() < 0:  # it was closed first
        keys = (k for k, w in _watches.items() if w.endpoint is getattr(file, "_endpoint", None))
        file = next(keys, (0,))[0]
    found = _watches.pop((file if isinstance(file, int) else file.fileno(), event, loop), None)
    if found is not None:
        found.call.cancel()
    return found is not None


def is_watched(loop: Any, number: int, event: int) -> bool:
    return (number, event, loop) in _watches


def _watches_of(loop: Any) -> list[tuple[int, int, _Watch]]:
    return sorted(
        (n, event, watch) for (n, event, owner), watch in _watches.items() if owner is loop
    )


def poll(run: Run) -> None:
    """Offers each running loop the callbacks of its ready sockets."""
    for thread in run.threads or (run.main,):
        loop = thread.loop
        if loop is None or thread.wait is not None:
            continue
        if isinstance(loop.ready, AnyOrder):
            _offer_moves(loop, thread.suffix.replace(" ", ":"))
        elif loop.ready.is_between_rounds():
            calls = [w.call for _, event, w in _watches_of(loop) if _is_due(w, event)]
            for call in run.in_some_order(calls):
                loop.ready.add(call)
                loop.is_asleep = False
    unanswered = [endpoint for endpoint in network.descriptors.values() if endpoint.wanted]
    if unanswered and not run.count_runnable():
        unanswered[0].refuse_if_unanswered()


def _is_due(watch: _Watch, event: int) -> bool:
    return not watch.endpoint.is_closed and _is_ready(watch.endpoint, event)


def _offer_moves(loop: Any, suffix: str) -> None:
    ready = loop.ready
    ready.sockets = {}
    for number, event, watch in _watches_of(loop):
        if not _is_due(watch, event):
            watch.ahead = None
            continue
        loop.is_asleep = False
        ahead = ready.callbacks if watch.ahead is None else watch.ahead
        watch.ahead = [
            call for call in ahead if call in ready.callbacks and call._callback is not stop
        ]
        if not watch.ahead:
            ready.sockets[f"{SOCKET}:{number}:{event}{suffix}"] = watch.call


def _select(readers: Any, writers: Any, others: Any, timeout: float | None = None) -> Any:
    lists = list(readers), list(writers), list(others)
    files = [file for files in lists for file in files]
    if frames.importing() or all(_number(file) < network.FIRST_DESCRIPTOR for file in files):
        return _on_real_descriptors(lambda limit: _stock_select(*lists, limit), timeout)
    wanted = [
        (endpoint_of(f), event) for event, fs in ((READ, lists[0]), (WRITE, lists[1])) for f in fs
    ]
    _wait_for_any(wanted, timeout)
    readable = [file for file in lists[0] if _is_ready_or_closed(file, READ)]
    return readable, [file for file in lists[1] if _is_ready_or_closed(file, WRITE)], []


def _on_real_descriptors(wait: Callable[[float | None], Any], timeout: float | None) -> Any:
    """No other thread could run during a real wait, and so none could end it."""
    run = runs.current
    if len(run.threads) > 1 and timeout != 0 and not frames.importing():
        run.refuse(DESCRIPTOR)
    return wait(timeout)


def _is_ready_or_closed(file: Any, event: int) -> bool:
    endpoint = network.descriptors.get(file if isinstance(file, int) else file.fileno())
    return endpoint is None or _is_ready(endpoint, event)


def _wait_for_any(wanted: list[tuple[Endpoint, int]], timeout: float | None) -> None:
    def is_any_ready() -> bool:
        return any(_is_ready(*pair) for pair in wanted)

    if timeout != 0 and not is_any_ready():
        waiting.block(is_any_ready, timeout)


class _Poll:
    """Takes the place of what select.poll returns."""

    def __init__(self) -> None:
        self.masks: dict[int, int] = {}

    def register(self, file: Any, mask: int = _POLL_IN | _POLL_OUT) -> None:
        self.masks[_number(file)] = mask

    modify = register

    def unregister(self, file: Any) -> None:
        del self.masks[_number(file)]

    def poll(self, timeout: float | None = None) -> list[tuple[int, int]]:
        if _stock_poll and all(number < network.FIRST_DESCRIPTOR for number in self.masks):
            real = _stock_poll()
            for pair in self.masks.items():
                real.register(*pair)
            return list(_on_real_descriptors(real.poll, timeout))
        bits = {READ: _POLL_IN, WRITE: _POLL_OUT}
        wanted = [
            (n, event) for n, mask in self.masks.items() for event in bits if mask & bits[event]
        ]
        seconds = None if timeout is None or timeout < 0 else timeout / 1000
        _wait_for_any([(endpoint_of(number), event) for number, event in wanted], seconds)
        found: dict[int, int] = {}
        for number, event in wanted:
            if _is_ready_or_closed(number, event):
                found[number] = found.get(number, 0) | bits[event]
        return list(found.items())


def parts() -> list[Any]:
    found: list[Any] = []
    for index, loop in enumerate(runs.current.loops if _watches else ()):
        for _, _, watch in _watches_of(loop):
            found += (
                index,
                watch.call,
                watch.endpoint,
                None if watch.ahead is None else len(watch.ahead),
            )
    return found


def install() -> None:
    vars(select).update(select=_select, poll=_Poll)
    by_select: Any = selectors.SelectSelector
    by_select._select = staticmethod(_select)
    for name in "Default", "Poll", "Epoll", "Kqueue", "Devpoll":
        if hasattr(selectors, name + "Selector"):
            setattr(selectors, name + "Selector", by_select)


def reset() -> None:
    _watches.clear()

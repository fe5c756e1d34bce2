"""Makes a choice of each order that asyncio or concurrent.futures takes from a set of futures."""

import asyncio
import itertools
import sys
from collections.abc import Callable, Iterator
from types import GeneratorType
from typing import Any

from ..code import frames
from ..schedule import runs
from ..stdlib.sets import ChosenSet
from .tasks import Task

_members: Any = vars(asyncio.tasks)
_stock_wait, _stock_as_completed = _members["_wait"], _members["as_completed"]
_CANCEL_ALL = vars(asyncio.runners)["_cancel_all_tasks"].__code__


async def _wait(*args: Any) -> tuple[ChosenSet, ChosenSet]:
    done, pending = await _stock_wait(*args)
    return ChosenSet(done), ChosenSet(pending)


def _all_tasks(loop: object = None) -> set[Task]:
    run, loop = runs.current, loop or asyncio.get_running_loop()
    works = [] if run.over else [actor.work for actor in run.tree.in_order()]
    tasks = {work for work in works if isinstance(work, Task) and work._loop is loop}
    # Tasks that asyncio.run cancels together go on in any order anyway, unless the order is fifo.
    caller = sys._getframe(1)
    is_ordered = run.settings.fifo if caller.f_code is _CANCEL_ALL else frames.is_own(caller)
    return ChosenSet(tasks) if is_ordered else tasks


def _as_completed(fs: Any, **options: Any) -> Any:
    """Stock asyncio goes by addresses, both to start coroutines and to yield what is done."""
    if asyncio.isfuture(fs) or asyncio.iscoroutine(fs):
        return _stock_as_completed(fs, **options)
    run, given = runs.current, list(dict.fromkeys(fs))
    futures = [item for item in given if asyncio.isfuture(item)]
    others = [item for item in given if not asyncio.isfuture(item)]
    futures += map(
        asyncio.ensure_future, run.in_some_order(others) if run.settings.fifo else others
    )
    iterator = _with_callbacks_in_some_order(lambda: _stock_as_completed(futures, **options))
    return _started_lazily(iterator) if type(iterator) is GeneratorType else iterator


def _started_lazily(generator: Any) -> Iterator[Any]:
    """Before 3.13, as_completed does nothing until its first item is taken."""
    first = _with_callbacks_in_some_order(lambda: list(itertools.islice(generator, 1)))
    if first:
        yield first.pop()
        yield from generator


def _with_callbacks_in_some_order(schedule: Callable[[], Any]) -> Any:
    run = runs.current
    if run.thread.loop is None:
        return schedule()
    queue = run.thread.loop.ready.newest()
    before = len(queue)
    result = schedule()
    added = [queue.pop() for _ in range(len(queue) - before)]
    if added:
        queue.extend(run.in_some_order(added[::-1]))
        run.scheduled.callback = queue[-1]
    return result


def _adapt_jobs(module: Any) -> None:
    """Adapts wait and as_completed of concurrent.futures, through globals that only they use."""
    pair = module.DoneAndNotDoneFutures
    module.DoneAndNotDoneFutures = lambda done, rest: pair(ChosenSet(done), ChosenSet(rest))
    module.list = lambda done: list(ChosenSet(done))


def install() -> None:
    _adapt_jobs(sys.modules["concurrent.futures._base"])
    _members.update(_wait=_wait, all_tasks=_all_tasks, as_completed=_as_completed)
    vars(asyncio).update(all_tasks=_all_tasks, as_completed=_as_completed)

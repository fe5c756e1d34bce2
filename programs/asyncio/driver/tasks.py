"""asyncio's own tasks and futures, with places, and with hashes that are not addresses."""

import asyncio
import contextvars
from types import CoroutineType
from typing import Any

from . import runs, show, sources

StockFuture: Any = asyncio.Future
StockTask: Any = asyncio.Task
Gathering: Any = vars(asyncio.tasks)["_GatheringFuture"]


class _Idle:
    def get_debug(self) -> bool:
        return False


FutureIterator = type(iter(StockFuture(loop=_Idle())))  # what an await of a future holds

_stock_as_completed = asyncio.as_completed
_set = StockTask.__setattr__


class Future(StockFuture):  # type: ignore[misc]
    def __hash__(self) -> int:
        return 0


class Task(StockTask, Future):  # type: ignore[misc]
    """Its own attributes have a prefix, as programs add theirs."""

    ravel_plain = True  # never cancelled or given attributes, and its context is its own

    def __init__(self, coro: Any, *, name: Any = None, context: Any = None, **options: Any) -> None:
        if type(coro) is not CoroutineType and not asyncio.iscoroutine(coro):
            raise TypeError(f"a coroutine was expected, got {coro!r}")
        run = runs.current
        if run.on_entry is not None:
            on_entry, run.on_entry = run.on_entry, None
            coro = on_entry(coro)
        parent = run.actor
        actor = run.tree.spawn(parent)
        _set(self, "ravel_actor", actor)
        actor.work, actor.label = self, show.call(coro) if name is None else str(name)
        if type(coro) is not CoroutineType or coro.cr_code.co_filename not in sources.shown:
            actor.site = run.where()
        run.born.append((actor, self))
        run.tasks_made += 1
        if name is None:
            name = f"Task-{run.tasks_made if are_numbered() else actor.place}"
        if context is None:
            context = contextvars.copy_context()
        else:
            _set(self, "ravel_plain", False)
        _set(self, "ravel_context", context)
        run.actor = actor  # an eager task takes its first step at once
        try:
            StockTask.__init__(self, coro, name=name, context=context, **options)
        finally:
            run.actor = parent
        _set(self, "_log_destroy_pending", False)
        if actor.step is None and self.done():
            run.end(actor)

    def __hash__(self) -> int:
        number: int = self.ravel_actor.number
        return number

    def __setattr__(self, name: str, value: object) -> None:
        _set(self, name, value)
        if name not in ("_asyncio_future_blocking", "_log_destroy_pending"):
            _set(self, "ravel_plain", False)

    def set_name(self, value: object) -> None:
        if value is not None:  # some versions pass on that create_task was given none
            self.ravel_actor.label, self.ravel_actor.template = str(value), None
            super().set_name(value)

    def get_coro(self) -> Any:
        self.ravel_actor.template = None  # the caller may keep it
        return self._coro

    if hasattr(StockTask, "get_context"):

        def get_context(self) -> Any:
            self.ravel_plain = False
            return self.ravel_context

    def cancel(self, msg: object = None) -> bool:
        """Stock asyncio takes this for retrieving the exception of a task that is done."""
        if self.done():
            return False
        self.ravel_plain = False
        return bool(super().cancel(msg))


def are_numbered() -> bool:
    """Tells whether tasks get stock names, whose count then keeps states apart."""
    return "get_name" in sources.words


def _all_tasks(loop: object = None) -> set[Task]:
    run = runs.current
    actors = [] if run.over else run.tree.in_order()
    return {actor.work for actor in actors if isinstance(actor.work, Task)}


def _as_completed(fs: Any, **options: Any) -> Any:
    """Stock asyncio starts the coroutines in the order of their addresses."""
    if not (asyncio.isfuture(fs) or asyncio.iscoroutine(fs)):
        fs = [asyncio.ensure_future(f) for f in dict.fromkeys(fs)]
    return _stock_as_completed(fs, **options)


def _fail_gathering(self: Any, error: BaseException) -> None:
    """A gather retrieves its tasks' exceptions, so it is the gather's that must be retrieved."""
    StockFuture.set_exception(self, error)
    if not isinstance(error, asyncio.CancelledError):
        runs.current.raised.append(self)


def install() -> None:
    # The run knows its tasks, so the weak set that asyncio keeps of them would only cost time.
    members: Any = vars(asyncio.tasks)
    members.get("_all_tasks", members.get("_scheduled_tasks")).add = bool
    Gathering.__bases__ = (Future,)
    Gathering.set_exception = _fail_gathering
    replaced = {"Task": Task, "all_tasks": _all_tasks, "as_completed": _as_completed}
    if factory := getattr(asyncio, "create_eager_task_factory", None):
        replaced["eager_task_factory"] = factory(Task)
    vars(asyncio.tasks).update(replaced)
    vars(asyncio.futures).update(Future=Future)
    vars(asyncio).update(replaced, Future=Future)

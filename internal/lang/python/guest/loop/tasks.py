"""asyncio's own tasks and futures, with places, and with hashes that are not addresses."""

import asyncio
import contextvars
import functools
import sys
from types import CoroutineType
from typing import Any

from ..code import sources
from ..describe import show
from ..schedule import runs, trust
from ..schedule.actors import DONE

StockFuture: Any = asyncio.Future
StockTask: Any = asyncio.Task
Gathering: Any = vars(asyncio.tasks)["_GatheringFuture"]


class _Idle:
    def get_debug(self) -> bool:
        return False


FutureIterator = type(iter(StockFuture(loop=_Idle())))  # what an await of a future holds

_set = StockTask.__setattr__
_OF_RUNNING_TASK = """get_name get_coro cancelling uncancel
    _coro _fut_waiter _must_cancel _cancel_message"""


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
        is_entry = run.thread.loop is None
        if is_entry and run.on_entry is not None:
            coro = run.on_entry(coro)
        if name is not None:
            label = _label(name)
        elif is_entry and getattr(coro, "__name__", "") == "main":
            label = "main"
        else:
            label = show.call(coro)
        parent = run.actor
        actor = run.spawn(parent, self, label)
        _set(self, "ravel_actor", actor)
        if type(coro) is not CoroutineType or coro.cr_code.co_filename not in sources.shown:
            actor.site, actor.is_of_library = run.where(), trust.is_called_by_library()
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
        except BaseException:
            run.tree.end(actor)
            run.born.remove((actor, self))
            raise
        finally:
            run.actor = parent
        _set(self, "_log_destroy_pending", False)
        if actor.step is None and self.done():
            run.end(actor)
        elif run.settings.check and isinstance(parent.work, Task) and actor.step is not None:
            parent.first_steps.append(actor.step)

    def __hash__(self) -> int:
        number: int = self.ravel_actor.number
        return number

    def __setattr__(self, name: str, value: object) -> None:
        _set(self, name, value)
        if name == "_log_destroy_pending":
            is_by_asyncio = sys._getframe(1).f_globals.get("__package__") == "asyncio"
            self.ravel_actor.may_be_lost = not (value or is_by_asyncio)
        elif name != "_asyncio_future_blocking":
            _note_look(self)
            _set(self, "ravel_plain", False)

    def set_name(self, value: object) -> None:
        if value is not None:  # some versions pass on that create_task was given none
            _note_look(self)
            actor = self.ravel_actor
            actor.label, actor.serial, actor.alias, actor.template = _label(value), "", "", None
            super().set_name(value)

    if hasattr(StockTask, "get_context"):

        def get_context(self) -> Any:
            self.ravel_plain = False
            return self.ravel_context

    def cancel(self, msg: object = None) -> bool:
        """Stock asyncio takes this for retrieving the exception of a task that is done."""
        if self.done():
            return False
        self.ravel_plain = False
        trust.note_cancellation([self.ravel_actor])
        runs.current.notes.append(("cancels", self.ravel_actor))
        return bool(super().cancel(msg))


def _note_look(task: Any, ending: str = "") -> None:
    """A subclass may set attributes before the task has its place."""
    if actor := getattr(task, "ravel_actor", None):
        runs.current.tree.looked_at.add(actor.place + ending)


def _note_looks_through(name: str, ending: str = "") -> None:
    """Replaces a method or an attribute whose result differs among the tasks that are not done."""
    stock = getattr(StockTask, name)
    read = stock if callable(stock) else stock.__get__

    @functools.wraps(stock)
    def look(task: Any, /, *args: Any) -> Any:
        _note_look(task, ending)
        return read(task, *args)

    setattr(Task, name, look if callable(stock) else property(look, stock.__set__))


def _label(name: object) -> str:
    """anyio names a task by its function's module and qualified name, of which the end will do."""
    module, dot, _ = (text := str(name)).partition(".")
    is_path = dot and module in sys.modules and " " not in text
    return text.rpartition(".")[2] if is_path else text


def are_numbered() -> bool:
    """Tells whether tasks get stock names, whose count then keeps states apart."""
    return "get_name" in sources.words


def _fail_watched(self: Any, error: BaseException) -> None:
    """Fails a future that stands for tasks or a job, whose exception must then be retrieved."""
    StockFuture.set_exception(self, error)
    if not isinstance(error, asyncio.CancelledError):
        runs.current.note_raised(self)


class JobFuture(Future):
    """The result of a function that runs in an executor."""

    set_exception = _fail_watched


def install() -> None:
    for name in _OF_RUNNING_TASK.split():
        _note_looks_through(name)
    for name in "_callbacks", "remove_done_callback":
        _note_looks_through(name, DONE)
    # The run knows its tasks, so the weak set that asyncio keeps of them would only cost time.
    members: Any = vars(asyncio.tasks)
    members.get("_all_tasks", members.get("_scheduled_tasks")).add = bool
    Gathering.__bases__ = (Future,)
    Gathering.set_exception = _fail_watched
    replaced = {"Task": Task}
    if factory := getattr(asyncio, "create_eager_task_factory", None):
        replaced["eager_task_factory"] = factory(Task)
    vars(asyncio.tasks).update(replaced)
    vars(asyncio.futures).update(Future=Future)
    vars(asyncio).update(replaced, Future=Future)

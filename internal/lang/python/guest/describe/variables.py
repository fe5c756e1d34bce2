"""Lists the values that people want to see change."""

import enum
import threading
from collections import deque
from collections.abc import Sequence
from types import CoroutineType, FrameType, FunctionType, ModuleType
from typing import Any

from ..code import frames, sources
from ..loop.tasks import Task
from ..schedule.actors import Actor
from ..schedule.runs import Run
from ..schedule.threads import ProgramThread
from . import show

_DATA = (list, tuple, dict, set, frozenset, deque, enum.Enum)
_UNSHOWN = {FunctionType, ModuleType, Task}
_UNNAMED = {"_", "__file__", "__builtins__", "pytest_plugins", "pytestmark", *vars(ModuleType(""))}
_MAX_VARIABLES = 200
_MAX_DOTS = 3
_MAX_TASKS = 200  # among more, only the variables of the one that moved are read


class Shown:
    """Holds globals and the entry's variables, or every task's if lines are wanted."""

    def __init__(self) -> None:
        self.values: dict[tuple[str, str], str] = {}  # by scope and name
        self._arguments: dict[str, tuple[str, ...]] = {}  # by scope
        self._met: set[int] = set()  # an object is listed under its first name only

    def read(self, run: Run) -> "Shown":
        for index, (name, module) in enumerate(sources.modules.items()):
            self._add("", f"{name}." if index else "", vars(module))
        actors: Sequence[Actor | None] = [run.entry]
        if run.settings.lines and len(run.tree.live) > _MAX_TASKS:
            actors = [run.entry, run.mover]
        elif run.settings.lines:
            actors = run.tree.in_order()
        for actor in actors:
            if actor is not None and isinstance(actor.work, Task):
                for frame in _frames(actor.work, run.settings.lines):
                    self._add_frame(actor.place, frame)
        for thread in run.threads:
            for frame in _frames_of_thread(thread, run.settings.lines):
                self._add_frame(thread.suffix, frame)
        return self

    def changes_since(self, before: "Shown") -> list[dict[str, str]]:
        """Leaves out the arguments of a new call, which are no news."""
        if self.values == before.values:
            return []
        return [
            {"key": scope + name, "name": name, "value": value}
            for (scope, name), value in sorted(self.values.items() - before.values.items())
            if (scope, name) in before.values or name not in self._arguments.get(scope, ())
        ]

    def _add_frame(self, place: str, frame: FrameType) -> None:
        code, values = frame.f_code, frames.variables(frame)
        scope = f"{place} {code.co_name} "
        self._arguments[scope] = code.co_varnames[: code.co_argcount]
        for name in code.co_freevars:  # they are shown where they belong
            values.pop(name, None)
        self._add(scope, "", values)

    def _add(self, scope: str, prefix: str, values: dict[str, Any]) -> None:
        for name, item in values.items():
            if (kind := type(item)) in _UNSHOWN or name in _UNNAMED:
                continue
            if str(name).startswith(("__", "@")) or len(self.values) > _MAX_VARIABLES:
                continue
            if kind in show.SIMPLE:
                self.values[scope, f"{prefix}{name}"] = show.value(item)
            elif (address := object.__hash__(item)) not in self._met:
                self._met.add(address)
                self._add_object(scope, f"{prefix}{name}", item)

    def _add_object(self, scope: str, path: str, item: Any) -> None:
        kind = type(item)
        if kind.__module__ == "unittest.mock":  # its `call` is a tuple, but no data
            return
        if issubclass(kind, _DATA):
            if kind not in (list, set, tuple) or not _is_actor(next(iter(item), None)):
                self.values[scope, path] = show.value(item)
        elif words := show.primitive(item):
            self.values[scope, path] = words
        elif path.count(".") < _MAX_DOTS:
            if kind.__module__ in sources.modules:
                self._add(scope, path + ".", show.fields(item))
            elif kind is type and item.__module__ in sources.modules:
                self._add(scope, path + ".", show.public(item, dict(vars(item))))


def _is_actor(item: object) -> bool:
    return type(item) is Task or issubclass(type(item), threading.Thread)


def _frames_of_thread(thread: ProgramThread, nested: bool) -> list[FrameType]:
    """The outermost function of the main thread is an entry too, such as a plain test."""
    if thread.wait is None or thread.loop is not None or not (nested or thread.handle is None):
        return []
    own = filter(frames.is_own, frames.callers(thread.wait.frame))
    found = list(filter(frames.is_function, own))[::-1]
    return found if nested else found[:1]


def _frames(task: Task, nested: bool) -> list[FrameType]:
    coroutine = task._coro
    if type(coroutine) is not CoroutineType or coroutine.cr_frame is None:
        return []
    if nested:
        return list(filter(frames.is_own, frames.awaiting(coroutine)))
    return [] if task.ravel_actor.site else [coroutine.cr_frame]

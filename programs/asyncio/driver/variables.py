"""Lists the values that people want to see change."""

import enum
from collections import deque
from types import CoroutineType, FrameType, FunctionType, ModuleType
from typing import Any

from . import frames, show, sources
from .runs import Run
from .tasks import Task

Shown = dict[str, tuple[str, str]]  # name and value, by key

_DATA = (list, tuple, dict, set, frozenset, deque, enum.Enum)
_UNSHOWN = {FunctionType, ModuleType, Task}
_UNNAMED = {"_", "__file__", "__builtins__", *vars(ModuleType(""))}
_MAX_VARIABLES = 200


def visible(run: Run) -> Shown:
    """Returns globals and the entry's variables, or every task's if lines are wanted."""
    found: Shown = {}
    met: set[int] = set()  # an object is listed under its first name only
    for index, (name, module) in enumerate(sources.modules.items()):
        _add(found, met, "", f"{name}." if index else "", vars(module))
    first = run.tree.live.get("1")
    for actor in run.tree.in_order() if run.settings.lines else [first] if first else []:
        if isinstance(actor.work, Task):
            for frame in _frames(actor.work, run.settings.lines):
                scope = f"{actor.place} {frame.f_code.co_name} "
                _add(found, met, scope, "", frames.variables(frame), frame.f_code.co_freevars)
    return found


def _frames(task: Task, nested: bool) -> list[FrameType]:
    coroutine = task._coro
    if type(coroutine) is not CoroutineType or coroutine.cr_frame is None:
        return []
    if nested:
        return list(filter(frames.is_own, frames.awaiting(coroutine)))
    return [] if task.ravel_actor.site else [coroutine.cr_frame]


def _add(
    found: Shown,
    met: set[int],
    scope: str,
    prefix: str,
    values: dict[str, Any],
    borrowed: tuple[str, ...] = (),
) -> None:
    for name, item in values.items():
        if name in _UNNAMED or (kind := type(item)) in _UNSHOWN:
            continue
        if name.startswith("__") or name in borrowed or len(found) > _MAX_VARIABLES:
            continue
        path = prefix + name
        if kind in show.SIMPLE:
            found[scope + path] = path, show.value(item)
        elif (address := object.__hash__(item)) not in met:
            met.add(address)
            if issubclass(kind, _DATA):
                if not _holds_tasks(item):
                    found[scope + path] = path, show.value(item)
            elif kind.__module__ == "builtins":
                if kind is type and item.__module__ in sources.modules:
                    _add(found, met, scope, path + ".", dict(vars(item)))
            elif words := show.primitive(item):
                found[scope + path] = path, words
            elif kind.__module__ in sources.modules and path.count(".") < 3:
                _add(found, met, scope, path + ".", show.attributes(item))


def _holds_tasks(item: Any) -> bool:
    return type(item) in (list, set, tuple) and isinstance(next(iter(item), None), Task)


def changed(before: Shown, after: Shown) -> list[dict[str, str]]:
    if before == after:
        return []
    keys = sorted(key for key, shown in after.items() if before.get(key) != shown)
    return [{"key": key, "name": after[key][0], "value": after[key][1]} for key in keys]

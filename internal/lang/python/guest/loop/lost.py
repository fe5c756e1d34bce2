"""Finds a waiting task that the garbage collector could destroy.

A loop refers only to the tasks that are ready or have a timer. Any other lives as long as something
refers to it, or to the future that it awaits. The collector never runs during a run, so this does
its sums for the objects near such tasks: one with more references than those objects hold is held
from outside, and keeps alive all that it leads to. Leaving an object out can only hide a loss.
"""

import asyncio
import gc
import sys
from types import (
    AsyncGeneratorType,
    CodeType,
    CoroutineType,
    FunctionType,
    GeneratorType,
    ModuleType,
)
from typing import Any

from ..code import frames, sources
from ..races.history import UNSHARED
from ..schedule.actors import Actor
from ..schedule.runs import Run
from .loop import Loop
from .tasks import Gathering, StockTask, Task

_MAX_OBJECTS = 500
_MAX_TASKS = 200  # among more, only the one that has just moved is looked at
_LASTING = type, ModuleType, CodeType, Loop, Actor
# From 3.14 on, an operand may be a second reference to a variable's value that is not counted.
_BORROWING = (
    {CoroutineType, GeneratorType, AsyncGeneratorType} if sys.version_info >= (3, 14) else set()
)
_SLEEP = asyncio.sleep.__code__
_GATHER_CALLBACK = "gather.<locals>._done_callback"

_address = object.__hash__
_awaited_by, _callbacks_of = StockTask._fut_waiter.__get__, StockTask._callbacks.__get__
_coroutine_of = StockTask._coro.__get__


def find(run: Run) -> Any:
    """Returns such a task, if any. Those that an entry leaves behind when it ends do not count."""
    if run.entry is not None and run.entry.work is None:
        return None
    live = run.tree.live
    actors = [a for a in (live.values() if len(live) <= _MAX_TASKS else [run.mover]) if _waits(a)]
    actors = [a for a in actors if a.place.partition(".")[0] not in run.ended_entries]
    if not actors:
        return None
    unreachable = _unreachable(run, actors)
    lost = [actor for actor in actors if _address(actor.work) in unreachable]
    if not lost or not _has_own_code_to_run(run, unreachable):
        return None
    return min(lost, key=lambda actor: actor.place).work


def _waits(actor: Actor) -> bool:
    """Tells whether a task waits for something else than time, and no library waits for it."""
    task = actor.work
    if actor.step or actor.wait or actor.may_be_lost or not isinstance(task, Task):
        return False
    if not all(_is_programs(callback) for callback, _ in _callbacks_of(task) or ()):
        return False
    inner = frames.awaiting(_coroutine_of(task))[-1:]
    return _awaited_by(task) is not None and not (inner and inner[0].f_code is _SLEEP)


def _is_programs(callback: Any) -> bool:
    """Tells whether a done callback is the program's own, or of a gather that nobody awaits."""
    function = getattr(callback, "func", callback)
    if type(function) is FunctionType and function.__qualname__ == _GATHER_CALLBACK:
        held = [*(function.__defaults__ or ()), *gc.get_referents(*function.__closure__ or ())]
        return not any(isinstance(outer, Gathering) and outer._callbacks for outer in held)
    code = getattr(getattr(function, "__func__", function), "__code__", None)
    return isinstance(code, CodeType) and code.co_filename in sources.shown


def _has_own_code_to_run(run: Run, unreachable: set[int]) -> bool:
    """A test may have ended though its runner's task has not."""
    tasks = (actor.work for actor in run.tree.live.values() if isinstance(actor.work, Task))
    stacks = (frames.awaiting(_coroutine_of(t)) for t in tasks if _address(t) not in unreachable)
    return run.entry is None or any(frames.is_own(frame) for stack in stacks for frame in stack)


def _referents(item: Any) -> list[Any]:
    found = gc.get_referents(item)
    kind: type = type(item)
    if kind is FunctionType:
        found = [f for f in found if f is not item.__globals__ and f is not item.__builtins__]
    elif kind in _BORROWING:
        found = [*dict(zip(map(_address, found), found, strict=True)).values()]
    return [f for f in found if gc.is_tracked(f) and not issubclass(type(f), _LASTING)]


def _graph(actors: list[Actor]) -> tuple[dict[int, Any], dict[int, list[int]]]:
    """Returns the objects near some tasks, and what each refers to, by their addresses."""
    queue = [actor.work for actor in actors]
    objects = {_address(task): task for task in queue}
    edges: dict[int, list[int]] = {}
    for item in queue:
        if len(edges) == _MAX_OBJECTS:
            break
        targets = edges[_address(item)] = []
        for target in _referents(item):
            targets.append(at := _address(target))
            if at not in objects:
                objects[at] = target
                queue.append(target)
    return objects, edges


def _held_by_driver(run: Run, objects: dict[int, Any]) -> list[int]:
    """Returns an address for each reference to a task, or its variables, that only ravel has."""
    held = [run.work, *(work for _, work in run.born)]
    for actor in run.tree.live.values():
        if _address(actor.work) in objects:
            held += actor.work, *(actor.template or ())
    return [*map(_address, held)]


def _unreachable(run: Run, actors: list[Actor]) -> set[int]:
    objects, edges = _graph(actors)
    outside = {at: sys.getrefcount(objects[at]) - UNSHARED for at in objects}
    for targets in _held_by_driver(run, objects), *edges.values():
        for at in targets:
            if at in outside:
                outside[at] -= 1
    pending = [at for at, count in outside.items() if count > 0]
    unreachable = objects.keys() - pending
    while pending:
        for at in edges.get(pending.pop(), ()):
            if at in unreachable:
                unreachable.remove(at)
                pending.append(at)
    return unreachable

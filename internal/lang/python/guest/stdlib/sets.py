"""Makes a choice of each order that asyncio or concurrent.futures takes from a set of futures."""

import ast
import asyncio
import collections
import concurrent.futures
import itertools
import sys
from collections.abc import Callable, Iterator
from types import CoroutineType, GeneratorType
from typing import Any

from ..code import frames, sources
from ..describe import show
from ..loop.tasks import Task
from ..schedule import runs

_members: Any = vars(asyncio.tasks)
_stock_wait, _stock_as_completed = _members["_wait"], _members["as_completed"]
_TASK_MAKERS = {"create_task", "ensure_future", "create_future", "Future", "run_in_executor"}
_TASK_MAKERS |= {"submit", "current_task"}
_FUTURE_SET = "__set of futures__"
_CANCEL_ALL = vars(asyncio.runners)["_cancel_all_tasks"].__code__


def _is_future(item: object) -> bool:
    return asyncio.isfuture(item) or isinstance(item, concurrent.futures.Future)


def _has_chosen_order(items: set[Any]) -> bool:
    """Any other members have the order of a plain set."""
    members = list(set.__iter__(items))
    return all(map(_is_future, members)) or {*map(type, members)} == {CoroutineType}


class _Iterator:
    """Fails as a set's own iterator does, once the set has changed its size."""

    def __init__(self, members: set[Any], order: list[Any]) -> None:
        self.members, self.size, self.rest = members, len(members), iter(order)

    def __iter__(self) -> "_Iterator":
        return self

    def __next__(self) -> Any:
        if len(self.members) != self.size:
            raise RuntimeError("Set changed size during iteration")
        return next(self.rest)


class FutureSet(set[Any]):
    """A set whose order is chosen when it is first needed, and kept until its members change."""

    __slots__ = ("_order",)

    def _ordered(self) -> list[Any]:
        order: list[Any] = getattr(self, "_order", [])
        if len(order) != len(self) or not self.issuperset(order):
            order = list(set.__iter__(self))
            if order and type(order[0]) is CoroutineType:  # these hash by address
                order.sort(key=show.call)
            order = self._order = runs.current.in_some_order(order)
        return order

    def __iter__(self) -> Iterator[Any]:
        return _Iterator(self, self._ordered()) if _has_chosen_order(self) else set.__iter__(self)

    def pop(self) -> Any:
        if not (self and _has_chosen_order(self)):
            return set.pop(self)
        member, *self._order = self._ordered()
        self.remove(member)
        return member

    def __repr__(self) -> str:
        return repr(set.copy(self))

    def __reduce__(self) -> Any:
        return set, (list(self),)


def _converting_sets_of_tasks(_: str, __: bytes, tree: ast.Module) -> None:
    """Compiles the user's own sets as FutureSets, where the source shows tasks or coroutines."""
    nodes = list(ast.walk(tree))
    assigned = [
        (_last_name(target), node.value)
        for node in nodes
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
    ]
    tasks = _names_of_tasks(nodes, assigned)
    filled = {value for name, value in assigned if name in tasks}
    unpacked = {node.value for node in nodes if isinstance(node, ast.Starred)}
    coroutines = {node.name for node in nodes if isinstance(node, ast.AsyncFunctionDef)}

    def may_hold_coroutines(node: Any) -> bool:
        first = node.elts[0] if isinstance(node, ast.Set) else getattr(node, "elt", None)
        return isinstance(first, ast.Call) and (
            node in unpacked or _last_name(first.func) in coroutines
        )

    class Converter(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            is_call = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "set"
            is_set = is_call or isinstance(node, ast.Set | ast.SetComp)
            if not is_set or not (
                node in filled or _mentions(node, tasks) or may_hold_coroutines(node)
            ):
                return self.generic_visit(node)
            call = ast.Call(ast.Name(_FUTURE_SET, ast.Load()), [node], [])
            return ast.fix_missing_locations(ast.copy_location(call, node))

    Converter().visit(tree)


def _names_of_tasks(nodes: list[ast.AST], assigned: list[tuple[str, ast.expr]]) -> set[str]:
    """Follows tasks by name through assignments, loops, collections and the file's own calls."""
    flows = assigned.copy()
    functions = [n for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
    parameters = {f.name: [a.arg for a in f.args.args if a.arg != "self"] for f in functions}
    for node in nodes:
        match node:
            case ast.For(target, given) | ast.comprehension(target, given):
                flows.append((_last_name(target), given))
            case ast.Call(ast.Attribute(holder, "add" | "append" | "extend" | "update"), [given]):
                flows.append((_last_name(holder), given))
            case ast.Call(function, arguments):
                flows += zip(parameters.get(_last_name(function), ()), arguments, strict=False)
    receivers = collections.defaultdict(set)
    for name, value in flows:
        for part in ast.walk(value) if name else ():
            receivers[_last_name(part)].add(name)
    found = list(_TASK_MAKERS)
    for name in found:
        found += receivers.pop(name, ())
    return set(found)


def _last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _mentions(tree: ast.AST, names: set[str]) -> bool:
    return any(_last_name(node) in names for node in ast.walk(tree))


def _keeping_class(name: str) -> Callable[..., Any]:
    def method(self: FutureSet, *others: Any) -> Any:
        result = getattr(set, name)(self, *others)
        return result if result is NotImplemented else FutureSet(result)

    return method


async def _wait(*args: Any) -> tuple[FutureSet, FutureSet]:
    done, pending = await _stock_wait(*args)
    return FutureSet(done), FutureSet(pending)


def _all_tasks(loop: object = None) -> set[Task]:
    run, loop = runs.current, loop or asyncio.get_running_loop()
    works = [] if run.over else [actor.work for actor in run.tree.in_order()]
    tasks = {work for work in works if isinstance(work, Task) and work._loop is loop}
    # Tasks that asyncio.run cancels together go on in any order anyway, unless the order is fifo.
    caller = sys._getframe(1)
    is_ordered = run.settings.fifo if caller.f_code is _CANCEL_ALL else frames.is_own(caller)
    return FutureSet(tasks) if is_ordered else tasks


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
    module.DoneAndNotDoneFutures = lambda done, rest: pair(FutureSet(done), FutureSet(rest))
    module.list = lambda done: list(FutureSet(done))


def install() -> None:
    FutureSet.__name__ = "set"
    sources.before_compiling.append(_converting_sets_of_tasks)
    sources.shadows[_FUTURE_SET] = lambda made: FutureSet(made) if _has_chosen_order(made) else made
    operators = [f"__{side}{name}__" for name in ("or", "and", "sub", "xor") for side in ("", "r")]
    for name in "copy", "union", "intersection", "difference", "symmetric_difference", *operators:
        setattr(FutureSet, name, _keeping_class(name))
    _adapt_jobs(sys.modules["concurrent.futures._base"])
    _members.update(_wait=_wait, all_tasks=_all_tasks, as_completed=_as_completed)
    vars(asyncio).update(all_tasks=_all_tasks, as_completed=_as_completed)

"""Makes a choice of each order that asyncio or concurrent.futures takes from a set of futures."""

import ast
import asyncio
import concurrent.futures
import itertools
import sys
from collections.abc import Callable, Iterator
from types import CoroutineType, GeneratorType
from typing import Any

from . import frames, runs, show, sources
from .tasks import Task

_members: Any = vars(asyncio.tasks)
_stock_wait, _stock_as_completed = _members["_wait"], _members["as_completed"]
_TASK_MAKERS = {"create_task", "ensure_future", "create_future", "Future", "run_in_executor"}
_TASK_MAKERS |= {"submit"}
_FUTURE_SET = "__set of futures__"
_CANCEL_ALL = vars(asyncio.runners)["_cancel_all_tasks"].__code__


def _is_future(item: object) -> bool:
    return asyncio.isfuture(item) or isinstance(item, concurrent.futures.Future)


class FutureSet(set[Any]):
    """A set whose order is chosen when it is first needed, and kept until its members change."""

    __slots__ = ("_order",)

    def _ordered(self) -> list[Any]:
        order: list[Any] = getattr(self, "_order", [])
        if len(order) != len(self) or not self.issuperset(order):
            order = list(set.__iter__(self))
            if all(map(_is_future, order)):
                order = runs.current.in_some_order(order)
            elif all(type(member) is CoroutineType for member in order):  # these hash by address
                order = runs.current.in_some_order(sorted(order, key=show.call))
            self._order = order
        return order

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ordered())

    def pop(self) -> Any:
        if not self:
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
    tasks = set(_TASK_MAKERS)
    tasks |= {name for name, value in assigned if name and _mentions(value, _TASK_MAKERS)}
    holders = {
        _last_name(node.func.value)
        for node in nodes
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if node.func.attr in ("add", "update") and any(_mentions(a, tasks) for a in node.args)
    }
    filled = {value for name, value in assigned if name and name in holders}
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
        run.last_callback = queue[-1]
    return result


def _adapt_jobs(module: Any) -> None:
    """Adapts wait and as_completed of concurrent.futures, through globals that only they use."""
    pair = module.DoneAndNotDoneFutures
    module.DoneAndNotDoneFutures = lambda done, rest: pair(FutureSet(done), FutureSet(rest))
    module.list = lambda done: list(FutureSet(done))


def install() -> None:
    FutureSet.__name__ = "set"
    sources.before_compiling.append(_converting_sets_of_tasks)
    sources.shadows[_FUTURE_SET] = FutureSet
    operators = [f"__{side}{name}__" for name in ("or", "and", "sub", "xor") for side in ("", "r")]
    for name in "copy", "union", "intersection", "difference", "symmetric_difference", *operators:
        setattr(FutureSet, name, _keeping_class(name))
    _adapt_jobs(sys.modules["concurrent.futures._base"])
    _members.update(_wait=_wait, all_tasks=_all_tasks, as_completed=_as_completed)
    vars(asyncio).update(all_tasks=_all_tasks, as_completed=_as_completed)

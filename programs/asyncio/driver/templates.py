"""The frames of a suspended task, which cannot change until it takes its next step.

So they are read once, into a template: their simple values as bytes, and the other objects.
"""

import gc
import marshal
import sys
from types import CoroutineType
from typing import Any

from . import frames, runs
from .actors import Actor
from .show import SIMPLE
from .tasks import FutureIterator, Task

_address = object.__hash__
# Of a coroutine that nothing else holds: its awaiter's or its task's, and three of _chain.
_OWN_REFERENCES = 4


def of(task: Any) -> list[Any]:
    """Returns a task's template, which is kept unless others could resume its coroutines."""
    actor: Actor = task.ravel_actor
    values = [actor.place, actor.name, actor.site, actor.children, task.get_name()]
    chain: list[Any] = []
    is_private = True
    if actor.wait is not None:  # its frames are on the stack of a thread
        is_private = False
    elif actor.work is not None:
        chain, is_private = _chain(task)
        values += task._fut_waiter, None if chain else task._coro
        for coroutine in chain:
            contents = frames.contents(coroutine, coroutine.cr_frame)
            values += len(contents), *contents
        if actor.step is not None and not actor.step._args:
            # It is resumed with an error if it has awaited something that cannot be.
            resumed_with = gc.get_referents(actor.step._callback)
            values += [item for item in resumed_with if isinstance(item, BaseException)]
    template = _split(values, chain)
    if is_private:
        actor.template = template
    return template


def _chain(task: Any) -> tuple[list[Any], bool]:
    chain, is_private = [], True
    coroutine = task._coro
    while type(coroutine) is CoroutineType and coroutine.cr_frame is not None:
        chain.append(coroutine)
        is_private = is_private and sys.getrefcount(chain[-1]) <= _OWN_REFERENCES
        coroutine = coroutine.cr_await
    return chain, is_private


def _split(values: list[Any], chain: list[Any]) -> list[Any]:
    template: list[Any] = [b""]
    numbers: dict[int, tuple[int]] = {}
    for depth in range(1, len(chain)):
        numbers[_address(chain[depth])] = (-depth,)
    for i, value in enumerate(values):
        kind = type(value)
        if kind in SIMPLE:
            continue
        is_awaited = kind is FutureIterator
        if is_awaited:
            value = gc.get_referents(value)[-1]
        if (at := _address(value)) not in numbers:
            numbers[at] = (len(template),)
            template.append(value)
        values[i] = [numbers[at]] if is_awaited else numbers[at]
    template[0] = marshal.dumps(values, 2)
    return template


def coroutine(item: Any) -> list[Any]:
    """Returns the parts of a coroutine that was met other than as a task's."""
    if item.cr_frame is None or item.cr_running:
        return ["coroutine", item.cr_running]
    for actor in runs.current.tree.in_order():
        if isinstance(actor.work, Task) and actor.template is None and actor.wait is None:
            for depth, link in enumerate(_chain(actor.work)[0]):
                if link is item:
                    return ["coroutine", actor.place, depth]
    return frames.contents(item, item.cr_frame)

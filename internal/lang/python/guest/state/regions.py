"""Divides a state among its tasks, so that ravel can repeat a step without running it.

A state with one event loop and no other thread has these regions, in this order:

- "": all that the program's modules, the loop's callbacks and timers, and the driver hold;
- "1.2": the frames of task 1.2, and whether it is runnable;
- "1.2 done": the callbacks that wait for task 1.2 to end, and who refers to the task.

The state's id is the sum of their hashes. A step can reach only the objects of region "", of its
own task, and of their lenders. The one way further is through another live task, whose methods
note each look (see Tree.looked_at). So in any state in which those regions, and the ones that
the step has changed, are as they were, the step does the same again and leaves the rest alone.

A step may also change a region that it cannot reach, by letting go of an object that this one
has borrowed, or by ending a task to which it refers. As a lender's hash names its borrowers,
the same regions are changed in every such state.
"""

from typing import Any

from ..code import sources
from ..loop.tasks import Task
from ..schedule.actors import DONE, EVERY_TASK, Actor
from ..schedule.ready import AnyOrder
from ..schedule.runs import Run
from . import digest, machinery, templates
from .digest import Region

_MAX_TASKS = 60  # among more, no step is repeated
# With these a program could look at another task, and that would not be noted.
_INSPECTORS = frozenset({"gc", "cr_frame", "cr_await", "cr_suspended", "getcoroutinestate"})
_INSPECTORS |= {"getcoroutinelocals", "print_call_graph", "format_call_graph", "capture_call_graph"}


def can_divide(run: Run) -> bool:
    """The answer depends on the state alone, as its id does on the answer."""
    main = run.main
    if len(run.threads) > 1 or main.wait is not None or run.loops != [main.loop]:
        return False
    kinds = {type(actor.work) for actor in run.tree.live.values()}
    return type(main.loop.ready) is AnyOrder and kinds <= {Task}


class _LiveTask:
    """Lends a task as no more than its name, and the fact that it is not done."""

    __slots__ = ("loans", "reference")

    def __init__(self, actor: Actor, done: Region) -> None:
        self.reference, self.loans = (actor.place, actor.name_in_state), done.loans

    def lend(self, _: int, borrower: Region) -> tuple[Any, ...]:
        self.loans.append(borrower.name)
        return self.reference


class Regions:
    """The hashes of one state. It keeps none of the program's data alive."""

    def __init__(self, run: Run, shared_roots: list[Any]) -> None:
        runnable, actors = run.main.loop.ready.tasks, run.tree.in_order()
        regions, endings, owners = [Region("", shared_roots)], [], dict[int, digest.Lender]()
        for actor in actors:
            task, place = actor.work, actor.place
            regions.append(Region(place, [place in runnable, *machinery.running(task)]))
            endings.append(done := Region(place + DONE, machinery.waiting_for(task)))
            owners[digest.address(task)] = _LiveTask(actor, done)
        regions += endings
        walk, templates.has_met_inner_coroutine = digest.Walk(owners), False
        for region in regions:
            if region.met[0]:
                walk.read(region)

        self.hashes = {region.name: region.hash() for region in regions}
        self.id, self.unknown = sum(self.hashes.values()) & (1 << 64) - 1, walk.unknown
        self._lenders = {region.name: region.lenders for region in regions}
        self._definitions = walk.definitions  # is only kept, so that their addresses stay unique
        self._numbers, self._now = walk.numbers, run.now
        self._sets = {
            digest.address(items): {*map(digest.address, items)}
            for items in walk.sets
            if len(items) > 1
        }
        # Whether a step can depend on another task only in the ways that are noted.
        self.is_separable = not (
            walk.unknown
            or run.apart
            or run.threads
            or run.poll
            or run.watchers
            or len(actors) > _MAX_TASKS
            or templates.has_met_inner_coroutine
            or any(machinery.added_attributes(a.work) for a in actors if not a.work.ravel_plain)
            or not _INSPECTORS.isdisjoint(sources.words)
        )

    def reach(self, names: set[str]) -> set[str]:
        """Returns the regions whose objects can be reached from some."""
        return {"", *names}.union(*(self._lenders.get(name, ()) for name in names))

    def can_repeat(self, after: "Regions", looked_at: set[str]) -> bool:
        """Tells whether the regions that a step from here can reach or has changed decide it."""
        return (
            EVERY_TASK not in looked_at
            and self._now == after._now
            and self._numbers == after._numbers
            # Where a set puts a new member depends on those that it once had, which no hash shows.
            and all(members <= self._sets.get(at, set()) for at, members in after._sets.items())
        )

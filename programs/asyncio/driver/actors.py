"""Names tasks by their places in the spawn tree."""

from typing import Any

# A parent's later children take the lowest place that is free, so that the count of
# children is bounded and a loop that starts tasks comes back to the same state.
_LASTING_PLACES = 4


class Actor:
    """A task, or a function that was handed to an executor."""

    __slots__ = (
        "children",
        "holds",
        "label",
        "number",
        "place",
        "site",
        "step",
        "template",
        "tried",
        "work",
    )

    def __init__(self, place: str, number: int, holds: tuple[str, ...]) -> None:
        self.place = place
        self.number = number  # the last of its place
        self.holds = holds  # the reusable places at and above its own
        self.label = ""
        self.site = ""  # the line that started it, if it runs none of the user's
        self.children = 0
        self.tried = 0  # in this step, no place up to this one is free
        self.work: Any = None  # the Task or Job, until it ends
        self.step: Any = None  # the handle of a task that is runnable
        self.template: list[Any] | None = None


class Tree:
    """The actors that have not ended."""

    def __init__(self) -> None:
        self.top = Actor("", 0, ())  # stands for set-up and plain callbacks
        self.live: dict[str, Actor] = {}
        self._held: dict[str, int] = {}  # by how many live actors each reusable place is

    def spawn(self, parent: Actor) -> Actor:
        prefix = parent.place and parent.place + "."
        if parent.children < _LASTING_PLACES:
            parent.children += 1
            child = Actor(f"{prefix}{parent.children}", parent.children, parent.holds)
        else:
            number = max(parent.tried, _LASTING_PLACES) + 1
            while self._held.get(place := f"{prefix}{number}"):
                number += 1
            parent.tried = number
            child = Actor(place, number, (*parent.holds, place))
        for place in child.holds:
            self._held[place] = self._held.get(place, 0) + 1
        self.live[child.place] = child
        return child

    def end(self, actor: Actor) -> None:
        del self.live[actor.place]
        actor.work = None
        for place in actor.holds:
            self._held[place] -= 1

    def in_order(self) -> list[Actor]:
        """Returns the live actors in an order that does not depend on the schedule."""
        return [self.live[place] for place in sorted(self.live)]

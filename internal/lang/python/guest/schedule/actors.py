"""Names tasks and threads by their places in the spawn tree."""

from typing import Any

# A parent's later children take the lowest place that is free, so that the count of
# children is bounded and a loop that starts tasks comes back to the same state.
_PERMANENT_PLACES = 4

EVERY_TASK = "*"
DONE = " done"  # after a task's place, it stands for the callbacks that wait for the task


class Actor:
    """A task or a thread."""

    __slots__ = (
        "alias",
        "chain",
        "children",
        "first_steps",
        "is_of_library",
        "label",
        "may_be_lost",
        "number",
        "place",
        "reusable",
        "serial",
        "site",
        "step",
        "template",
        "wait",
        "work",
    )

    def __init__(self, place: str, number: int, reusable: tuple[str, ...]) -> None:
        self.place = place
        self.number = number  # the last number in its place
        self.reusable = reusable  # the reusable places among its own and its ancestors'
        self.label = ""
        self.serial = ""  # tells it from others with the same label: "2", or "2.1" for a child
        self.alias = ""  # its name in a report of one run, if another has had the same
        self.site = ""  # the line that started it, if it runs none of the user's
        self.is_of_library = False  # a trusted one has started it
        self.may_be_lost = False  # the program has told asyncio not to report that
        self.children = 0
        self.work: Any = None  # the Task or the ProgramThread, until it ends
        self.step: Any = None  # the handle of a task that is runnable
        self.first_steps: list[Any] = []  # those of the tasks that its last step has started
        self.wait: Any = None  # the blocking call that it is in
        self.template: Any = None  # of a task, until its next step
        self.chain: list[int] = []  # the addresses of the coroutines in the template

    @property
    def name(self) -> str:
        return self.alias or self.name_in_state

    @property
    def name_in_state(self) -> str:
        return f"{self.label} #{self.serial}" if self.serial else self.label


class Tree:
    """The actors that have not ended."""

    def __init__(self) -> None:
        self.top = Actor("", 0, ())  # stands for set-up and plain callbacks
        self.live: dict[str, Actor] = {}
        self.most_live = 0
        self.unnumbered: list[tuple[Actor, Actor]] = []  # new actors, with their parents
        # The places of the tasks that the present step has looked at, with or without DONE, or
        # EVERY_TASK. A task that does not exist counts too, if that has mattered.
        self.looked_at: set[str] = set()
        self._users: dict[str, int] = {}  # how many live actors have each reusable place
        self._lowest_free: dict[str, int] = {}  # by parent: no child's number below it is free
        self._namesakes: dict[tuple[str, str], set[int]] = {}  # ranks, by parent and label
        self._names: dict[str, int] = {}  # how many actors have had each
        self._ranks: dict[str, tuple[set[int], int]] = {}  # each place's entry there

    def spawn(self, parent: Actor) -> Actor:
        parent.template = None  # it has the count of children
        self.look_at_children(parent)  # the child's name and place depend on them
        prefix = parent.place and parent.place + "."
        if parent.children < _PERMANENT_PLACES:
            parent.children += 1
            child = Actor(f"{prefix}{parent.children}", parent.children, parent.reusable)
        else:
            number = self._lowest_free.get(parent.place, _PERMANENT_PLACES + 1)
            while self._users.get(place := f"{prefix}{number}"):
                number += 1
            self._lowest_free[parent.place] = number + 1
            child = Actor(place, number, (*parent.reusable, place))
        for place in child.reusable:
            self._users[place] = self._users.get(place, 0) + 1
        self.live[child.place] = child
        self.unnumbered.append((child, parent))
        if len(self.live) > self.most_live:
            self.most_live += 1
        return child

    def look_at_children(self, parent: Actor) -> None:
        if parent.children >= _PERMANENT_PLACES:
            self.looked_at.add(EVERY_TASK)
        elif parent.children:
            prefix = parent.place and parent.place + "."
            self.looked_at.update(f"{prefix}{n + 1}" for n in range(parent.children))

    def number_namesakes(self, is_one_run: bool) -> None:
        """Numbers each new actor if a live sibling has the same label, or its parent a number.

        This waits for the end of the step, as a task may be given its name after it is made.
        Numbers for other namesakes depend on the schedule, and so suit only the account of one run.
        """
        new, self.unnumbered = [pair for pair in self.unnumbered if pair[0].work is not None], []
        for actor, parent in new:
            siblings = self._namesakes.setdefault((parent.place, actor.label), set())
            rank = len(siblings) + 1
            while rank in siblings:
                rank -= 1
            siblings.add(rank)
            self._ranks[actor.place] = siblings, rank
        for actor, parent in new:
            siblings, rank = self._ranks[actor.place]
            actor.serial = parent.serial
            if len(siblings) > 1:
                actor.serial += f".{rank}" if parent.serial else str(rank)
            if is_one_run:
                count = self._names[actor.name] = self._names.get(actor.name, 0) + 1
                if count > 1:
                    actor.alias = f"{actor.name}{'/' if actor.serial else ' #'}{count}"

    def end(self, actor: Actor) -> None:
        del self.live[actor.place]
        if actor.place in self._ranks:
            siblings, rank = self._ranks.pop(actor.place)
            siblings.remove(rank)
        actor.work = actor.template = None
        actor.first_steps = []
        for place in actor.reusable:
            self._users[place] -= 1
            if not self._users[place]:
                parent, _, number = place.rpartition(".")
                self._lowest_free[parent] = min(self._lowest_free[parent], int(number))

    def in_order(self) -> list[Actor]:
        """Returns the live actors in an order that does not depend on the schedule."""
        self.looked_at.add(EVERY_TASK)
        return [*map(self.live.__getitem__, sorted(self.live))]

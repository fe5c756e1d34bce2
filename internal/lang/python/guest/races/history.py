"""Remembers who touched what in one run, and finds the accesses that nothing keeps apart.

Two accesses race if they come from two threads, touch one location, one of them writes, they hold
no lock in common, and no message leads from one to the other. A message is the start or end of a
thread, an item of a queue, a result, an event, a barrier or a thread-safe call.

Who got a lock first orders nothing here. A search that merges states goes on from only one of the
ways to each state, and so would miss a race that this way happened to hide. Taking an access for
racy that is not costs only time, as a race is no failure, but a place to switch threads.
"""

import sys
import weakref
from collections.abc import Callable
from typing import Any

from ..schedule.threads import Clock, ProgramThread
from .unwatched import Unwatched

WHOLE = ""  # the field that stands for all that an object holds
Access = tuple[Any, str, bool]  # an object, one of its fields, and whether that is written

_address = object.__hash__
_FEW_KEPT = 256
_MAX_NEW_ROUNDS, _MAX_POINTS = 8, 100  # beyond either, a place is learned for all of its rounds

before_sending: list[Callable[[], None]] = []  # each is called before a thread sends a message


class History:
    def __init__(self, points: frozenset[str], unwatched: Unwatched) -> None:
        self.points = set(points)  # those at which this run stops
        self.learned: set[str] = set()  # those at which it should have
        self.unwatched = unwatched
        self.writes = 0
        self._numbers = 0  # that have been given to threads
        # By address: a weak reference if there can be one, and what is known of each field.
        self._objects: dict[int, tuple[Any, dict[Any, Any]]] = {}
        self._kept: dict[int, object] = {}  # the others, whose addresses must stay theirs
        self._most_kept = _FEW_KEPT

    def learn(self, point: str) -> None:
        """The point of a place may be followed by a space and that of one round, which will do."""
        place, _, of_round = point.partition(" ")
        if not place or place in self.points or of_round in self.points or of_round in self.learned:
            return
        has_room = len(self.learned) < _MAX_NEW_ROUNDS and len(self.points) < _MAX_POINTS
        self.learned.add(of_round if of_round and has_room else place)

    def start(self, thread: ProgramThread, message: Clock) -> None:
        """Gives a thread a new number, and no other past than what a message tells.

        That is also done for each job of a pool. One worker may well run all of them in the search
        so far, but only because nothing has yet stopped it in the middle of one.
        """
        merge(thread.past, thread.clock)
        self._numbers = thread.number = self._numbers + 1
        thread.clock = {**message, thread.number: 1}

    def end(self, thread: ProgramThread) -> None:
        merge(thread.clock, thread.past)
        self.announce(thread, thread.handle)

    def _fields(self, item: object) -> dict[Any, Any]:
        address = _address(item)
        known = self._objects.get(address)
        if known is None or (known[0] is not None and known[0]() is not item):
            if type(item).__weakrefoffset__:
                known = weakref.ref(item), {}
            else:
                known, self._kept[address] = (None, {}), item
            self._objects[address] = known
        return known[1]

    def let_go(self) -> None:
        """Frees the objects that the program no longer holds, as Python would have by now."""
        kept, unshared = self._kept, UNSHARED
        while unused := [address for address in kept if sys.getrefcount(kept[address]) == unshared]:
            for address in unused:
                del self._objects[address], kept[address]
        self._most_kept = _FEW_KEPT + 2 * len(kept)

    def record(self, thread: ProgramThread, point: str, accesses: list[Access]) -> None:
        me, clock, locks = thread.number, thread.clock, thread.locks
        for item, field, writes in accesses:
            fields = self._fields(item)
            if field not in fields:
                fields[field] = {}, {}
            reads_before, writes_before = fields[field]
            for before in (reads_before, writes_before) if writes else (writes_before,):
                for (other, other_point, other_locks), time in before.items():
                    if time > clock.get(other, 0) and not any(map(other_locks.__contains__, locks)):
                        self.learn(point)
                        self.learn(other_point)
            (writes_before if writes else reads_before)[me, point, locks] = clock[me]
            self.writes += writes
            self.unwatched.note_access(thread, item, field, writes)
        if len(self._kept) > self._most_kept:
            self.let_go()

    def announce(self, thread: ProgramThread, channel: object) -> None:
        """What the thread has done so far comes before all that follows any later `hear`."""
        merge(self._fields(channel).setdefault(None, {}), send(thread))

    def hear(self, thread: ProgramThread, channel: object) -> None:
        merge(thread.clock, self._fields(channel).get(None, {}))

    def put(self, thread: ProgramThread, queue: object, item: object) -> None:
        """What the thread has done so far comes before what the one that takes the item does."""
        self._fields(queue).setdefault(_address(item), []).append(send(thread))

    def take(self, thread: ProgramThread, queue: object, item: object, is_job: bool) -> None:
        clocks = self._fields(queue).get(_address(item))
        if clocks and is_job:
            self.start(thread, clocks.pop(0))
        elif clocks:
            merge(thread.clock, clocks.pop(0))


def send(thread: ProgramThread) -> Clock:
    """Returns what a message tells of its sender's past. What the sender does next is not in it."""
    for function in before_sending:
        function()
    message = thread.clock.copy()
    thread.clock[thread.number] += 1
    return message


def merge(clock: Clock, message: Clock) -> None:
    for number, time in message.items():
        if time > clock.get(number, 0):
            clock[number] = time


def _references_to_unshared() -> int:
    """What sys.getrefcount counts differs between versions of Python."""
    kept = {0: object()}
    return sys.getrefcount(kept[0])


UNSHARED = _references_to_unshared()  # the count of a value that only one dict holds

"""Tells whether the rounds of a long loop that were not watched could have raced.

Those rounds stand for an access to every location that their instructions could touch. Locations
are put in groups for that: one for each name of a variable or an attribute, and the three below.
"""

from collections.abc import Callable
from types import CellType

from ..code import sources
from ..schedule.threads import ProgramThread

CONTENTS = "the contents of containers, files and objects of libraries"
ATTRIBUTES = "the attributes of instances and classes"
NAMES = "all variables and attributes"

Use = tuple[str, bool]  # a group, and whether it is written

# With these a program reaches variables and attributes by names that it computes.
_REFLECTIVE = frozenset({"getattr", "hasattr", "setattr", "delattr", "__dict__", "vars", "globals"})


class Outside:
    """Its fields are the paths of files, and these."""

    LISTINGS, DATABASES, OUTPUT = "listings of folders", "databases", "output"


class Unwatched:
    def __init__(self, on_conflict: Callable[[str], None]) -> None:
        self._on_conflict = on_conflict  # is called with the line of the loop
        # The last time of each use, by the number of the thread.
        self._seen: dict[Use, dict[int, int]] = {}
        self._unseen: dict[Use, dict[int, tuple[int, str]]] = {}  # with the line

    def note_access(self, thread: ProgramThread, item: object, field: str, writes: bool) -> None:
        me = thread.number
        for group in _groups(item, field):
            self._seen.setdefault((group, writes), {})[me] = thread.clock[me]
            if self._unseen:
                self._compare_with_unseen(thread, group, writes)

    def note_rounds(self, thread: ProgramThread, uses: list[Use], where: str) -> None:
        """Notes that a thread may make these uses unseen, until it next sends a message."""
        me = thread.number
        if not _REFLECTIVE.isdisjoint(sources.words):
            may_write = any(writes for _, writes in uses)
            uses = [(NAMES, may_write), (CONTENTS, may_write)]
        for group, writes in uses:
            self._unseen.setdefault((group, writes), {})[me] = thread.clock[me], where
            self._compare_with_unseen(thread, group, writes)
            for use in _conflicting(group, writes):
                times = self._seen.get(use, {}).items()
                if any(time > thread.clock.get(other, 0) for other, time in times):
                    self._on_conflict(where)

    def _compare_with_unseen(self, thread: ProgramThread, group: str, writes: bool) -> None:
        for use in _conflicting(group, writes):
            for other, (time, where) in self._unseen.get(use, {}).items():
                if time > thread.clock.get(other, 0):
                    self._on_conflict(where)


def _conflicting(group: str, writes: bool) -> list[Use]:
    return [(group, True), (group, False)] if writes else [(group, True)]


def _groups(item: object, field: str) -> tuple[str, ...]:
    if item is Outside or not field.isidentifier():
        return (CONTENTS,)
    if type(item) is dict or type(item) is CellType:
        return field, NAMES
    return field, NAMES, ATTRIBUTES

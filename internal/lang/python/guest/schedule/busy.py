"""Lets time pass for a busy loop that never comes back to a state, as one that counts its rounds.

ravel itself moves the clock for a loop that is a cycle. For any other, the count of its steps has
to be part of the state, which would hide cycles. So that is done only once a run has shown one.
"""

from typing import TYPE_CHECKING

from ..races import points

if TYPE_CHECKING:
    from .runs import Run

_MIN_STEPS = 1000
_STEP = 20_000  # the nanoseconds that a step of a busy loop is taken to last
_SEEN = points.name("a busy loop keeps a timer waiting, and is no cycle")


class BusyLoop:
    def __init__(self) -> None:
        self.steps = 0  # in a row that have only yielded, while a timer was waiting
        self._states: set[int] = set()  # the ids of those that they have led to, if known

    def note_step(self, run: "Run") -> None:
        mover = run.mover
        has_yielded = mover.wait.is_over() if mover.wait else mover.step is not None
        if has_yielded and run.timers.waits(run.now):
            self.steps += 1
        elif run.work is not None:
            self.steps = 0

    def note_state(self, run: "Run", state: int) -> None:
        if not self.steps:
            self._states.clear()
            return
        self._states.add(state)
        is_long = len(self._states) >= _MIN_STEPS and self._has_outlasted_timer(run)
        if is_long and not run.stops_at(_SEEN):
            run.learned.add(_SEEN)

    def _has_outlasted_timer(self, run: "Run") -> bool:
        pending = run.timers.pending
        return bool(pending) and 0 < pending[0].deadline - run.now <= self.steps * _STEP

    def moves_clock(self, run: "Run") -> bool:
        """Tells whether the next step must be the clock's."""
        return self.steps >= _MIN_STEPS and run.stops_at(_SEEN) and self._has_outlasted_timer(run)

    def steps_in_state(self, run: "Run") -> int:
        return self.steps if run.stops_at(_SEEN) else 0

    def caveat(self) -> str:
        return f"a busy loop never repeats a state, so time passed after {self.steps:,} steps"

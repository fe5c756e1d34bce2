"""The one stall of a run, in which the clock goes on although something could move.

What is held up is a whole thread, with the event loop that it runs. asyncio never lets a timer
pass a task that is ready, nor one task pass another, so a search with stalls keeps to the order
of stock asyncio. Other orders would show failures that no machine can have.
"""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING, Any

from ..code import callables
from ..describe import assumptions
from .ready import DUE
from .threads import ProgramThread
from .timers import NEVER, Timer

if TYPE_CHECKING:
    from .runs import Run


_ON_TIMEOUT = vars(asyncio.Timeout)["_on_timeout"]


class Stall:
    def __init__(self, longest: int) -> None:
        self.longest = longest  # in nanoseconds; 0 if the run may have no stall
        self.length = 0
        self.is_over = not longest
        self.held: list[ProgramThread] = []  # the first step of any of them ends the stall
        self.fired: Counter[str] = Counter()  # the timers that it has passed, by their owners
        self.newest: Timer | None = None  # the last timer that the last step set, for some delay
        self.is_clock_read = False  # since the newest timer was set
        self.later: list[Timer] = []  # set after such a reading, which a stall would put off too
        self.has_grown = False  # in the last step
        self.delayed: Timer | None = None  # the timer that the last step has put off

    def note_timer(self, timer: Timer) -> None:
        if not timer.is_absolute:
            self.newest, self.later, self.is_clock_read = timer, [], False
        elif self.newest is not None and self.is_clock_read:
            self.later.append(timer)

    def note_move(self, thread: ProgramThread) -> None:
        """Is called before a thread, or its loop, takes a step."""
        self.newest = None
        if thread in self.held:
            self.is_over, self.held = True, []

    def is_offered(self, run: "Run") -> bool:
        """Tells whether the clock can move only by a stall, or by one as well."""
        return not self.is_over and bool(self._overtaken(run) or self._delays(run))

    def _overtaken(self, run: "Run") -> int:
        """Returns the next deadline, if a stall may hold up all that can move until then."""
        later = [timer for timer in run.timers.pending if timer.deadline > run.now]
        if not later or not run.count_runnable() or run.is_spinning():
            return 0
        deadline = later[0].deadline
        is_guarded = any(timer.is_guard for timer in later if timer.deadline == deadline)
        is_too_long = self.length + deadline - run.now > self.longest
        return 0 if is_guarded or is_too_long else deadline

    def _delays(self, run: "Run") -> list[tuple[int, bool]]:
        """Returns each stall that matters as the newest timer is set, and if it moves that.

        Only so can two timers of one loop change places. A stall just before the clock is read puts
        the timer behind another. One just after makes asyncio.timeout expire ahead of all timers.
        """
        newest, pending = self.newest, run.timers.pending
        if newest is None or self.length or newest not in pending:
            return []
        first_guard = next((timer.deadline for timer in pending if timer.is_guard), NEVER)
        others = [t for t in pending if t._loop is newest._loop and t is not newest]
        fixed = {t.deadline for t in others if t not in self.later}
        found = [(d - newest.deadline, True) for d in fixed if newest.deadline < d < first_guard]
        is_timeout = callables.function_of(newest._callback) is _ON_TIMEOUT
        if is_timeout and others and others[0].deadline <= newest.deadline < first_guard:
            found.append((newest.deadline - run.now, False))
        return sorted(delay for delay in found if delay[0] <= self.longest)

    def move_clock(self, run: "Run") -> bool:
        """Takes the clock's step, unless that turns out to be an ordinary one. Tells which."""
        overtaken, delays = self._overtaken(run), self._delays(run)
        has_plain_move = bool(overtaken) or not run.count_runnable()
        ways = has_plain_move + len(delays)
        way = (run.pick(ways) if ways > 1 else 0) - has_plain_move
        if way >= 0:
            self._delay_newest(run, *delays[way])
        elif overtaken:
            self._hold_up(run, overtaken)
        return self.has_grown

    def _delay_newest(self, run: "Run", delay: int, moves_deadline: bool) -> None:
        timer = self.delayed = self.newest
        assert timer is not None
        run.timers.discard(timer)
        if moves_deadline:
            timer.deadline += delay
            run.timers.add(timer)
        else:
            timer._loop.ready.add_due(timer)
        for other in filter(run.timers.discard, self.later):
            other.deadline += delay
            run.timers.add(other)
        self._grow(run, delay)
        self.is_over = True

    def _hold_up(self, run: "Run", deadline: int) -> None:
        for thread in run.threads or (run.main,):
            can_move = thread.is_runnable() or (thread.awaits_loop() and thread.loop.ready)
            if can_move and thread not in self.held:
                self.held.append(thread)
        self._grow(run, deadline - run.now)

    def _grow(self, run: "Run", delay: int) -> None:
        self.length, self.has_grown = self.length + delay, True
        run.advance(run.now + delay)
        due = run.timers.take(DUE, run.now)
        if due:
            run.fire(due)
        for timer in due:
            self._count(run, timer)

    def _count(self, run: "Run", timer: Timer) -> None:
        """Holds up a thread that polls, or else the stall could go on for ever."""
        self.fired[timer.owner] += 1
        if self.fired[timer.owner] < assumptions.MAX_WAKINGS:
            return
        for thread in run.threads:
            is_woken = thread.loop is timer._loop if timer._loop else thread.is_runnable()
            if is_woken and thread not in self.held:
                self.held.append(thread)
                run.assume(assumptions.LONG_STALLS)

    def parts(self, run: "Run") -> list[Any]:
        if not self.longest:
            return []
        if self.is_over:
            return [self.length]
        held = sorted(thread.suffix for thread in self.held)
        guards = [timer.is_guard for timer in run.timers.pending]
        rounds = [loop.ready.has_begun_round for loop in run.loops]
        newest = self.newest if self._delays(run) else None
        later = [timer in self.later for timer in run.timers.pending] if newest else []
        return [self.length, str((held, sorted(self.fired.items()), guards, rounds, later)), newest]

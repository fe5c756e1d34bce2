"""The one stall of a run, in which the clock goes on although something could move.

What is held up is a whole thread, with the event loop that it runs. asyncio never lets a timer
pass a task that is ready, nor one task pass another, so a search with stalls keeps to the order
of stock asyncio. Other orders would show failures that no machine can have.
"""

from collections import Counter
from typing import TYPE_CHECKING, Any

from ..describe import assumptions
from .ready import DUE
from .threads import ProgramThread
from .timers import Timer

if TYPE_CHECKING:
    from .runs import Run


class Stall:
    def __init__(self, longest: int) -> None:
        self.longest = longest  # in nanoseconds; 0 if the run may have no stall
        self.length = 0
        self.is_over = not longest
        self.held: list[ProgramThread] = []  # the first step of any of them ends the stall
        self.fired: Counter[str] = Counter()  # the timers that it has passed, by their owners
        self.newest: Timer | None = None  # the last timer that the last step set, for some delay
        self.has_grown = False  # in the last step
        self.delayed: Timer | None = None  # the timer that the last step has put off

    def note_move(self, thread: ProgramThread) -> None:
        """Is called before a thread, or its loop, takes a step."""
        self.newest = None
        if thread in self.held:
            self.is_over, self.held = True, []

    def is_offered(self, run: "Run") -> bool:
        """Tells whether the clock can move only by a stall, or by one as well."""
        return not self.is_over and bool(self._overtaken(run) or self._later_deadlines(run))

    def _overtaken(self, run: "Run") -> int:
        """Returns the next deadline, if a stall may hold up all that can move until then."""
        later = [timer for timer in run.timers.pending if timer.deadline > run.now]
        if not later or not run.count_runnable() or run.is_spinning():
            return 0
        deadline = later[0].deadline
        is_guarded = any(timer.is_guard for timer in later if timer.deadline == deadline)
        is_too_long = self.length + deadline - run.now > self.longest
        return 0 if is_guarded or is_too_long else deadline

    def _later_deadlines(self, run: "Run") -> list[int]:
        """Returns the deadlines that the newest timer would miss, had a stall come just before it.

        That is the only way for two timers of one loop to change places, and it takes a stall only
        as long as the difference between their deadlines.
        """
        newest, pending = self.newest, run.timers.pending
        if newest is None or self.length or newest not in pending:
            return []
        limit = min(
            [newest.deadline + self.longest] + [t.deadline - 1 for t in pending if t.is_guard]
        )
        rivals = (timer.deadline for timer in pending if timer._loop is newest._loop)
        return sorted({deadline for deadline in rivals if newest.deadline < deadline <= limit})

    def move_clock(self, run: "Run") -> bool:
        """Takes the clock's step, unless that turns out to be an ordinary one. Tells which."""
        overtaken, later = self._overtaken(run), self._later_deadlines(run)
        has_plain_move = bool(overtaken) or not run.count_runnable()
        ways = has_plain_move + len(later)
        way = (run.pick(ways) if ways > 1 else 0) - has_plain_move
        if way >= 0:
            self._put_off_newest(run, later[way])
        elif overtaken:
            self._hold_up(run, overtaken)
        return self.has_grown

    def _put_off_newest(self, run: "Run", deadline: int) -> None:
        timer = self.delayed = self.newest
        assert timer is not None
        run.timers.discard(timer)
        delay, timer.deadline = deadline - timer.deadline, deadline
        run.timers.add(timer)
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
        newest = self.newest if self._later_deadlines(run) else None
        return [self.length, str((held, sorted(self.fired.items()), guards, rounds)), newest]

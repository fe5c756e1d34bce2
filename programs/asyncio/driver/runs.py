"""One run of the program: all that the driver keeps of it, and how it takes a step."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any, NoReturn, Protocol

from . import frames, wire
from .actors import Actor, Tree
from .ready import CLOCK, DUE, STOP, AnyOrder, FirstInFirstOut
from .timers import SECOND, AnyTimers, ExactTimers, Timer

_EXACT_IN_FLOATS = SECOND >> 9  # multiples of this
_FIRST_SPIN, _LAST_SPIN = SECOND // 1000, SECOND * 10**6


@dataclass(frozen=True)
class Settings:
    path: str
    fifo: bool = False
    any_timers: bool = False
    clocked: bool = False
    lines: bool = False
    merge: bool = True


class Director(Protocol):
    """Makes the choices of a run."""

    def choose(self, run: "Run") -> str:
        """Returns the next move, or raises Abandon."""

    def pick(self, run: "Run", among: int, wide: bool) -> int:
        """Returns a number from 0 to among-1."""


class Abandon(BaseException):
    """Unwinds a run that is no longer wanted."""


class Run:
    def __init__(self, settings: Settings, director: Director) -> None:
        self.settings, self.director = settings, director
        self.tree = Tree()
        self.ready: AnyOrder | FirstInFirstOut
        self.ready = FirstInFirstOut() if settings.fifo else AnyOrder()
        self.timers: AnyTimers | ExactTimers
        self.timers = AnyTimers() if settings.any_timers else ExactTimers(settings.fifo)
        self.jobs: list[Any] = []  # handed to executors, oldest first
        self.now = 0
        self.roundings = 0  # moves of the clock since a float could last show it exactly
        self.watchers: set[str] = set()  # the tasks that have read the clock and then yielded
        self.spun = 0  # the time that has passed in busy loops since a timer fired
        self.steps = 0
        self.loop: Any = None  # the one that ran last
        self.on_entry: Callable[[Any], Any] | None = None  # sees the first task's coroutine
        self.pinned: list[Any] = []  # what the callers of the loop may still hold
        self.result: Any = None
        self.tasks_made = 0
        self.raised: list[Any] = []  # the futures whose exceptions someone must retrieve
        self.failure: BaseException | None = None  # of a callback
        self.early_draws = 0  # in set-up
        self.printed: list[str] = []
        self.written = 0  # characters, also to standard error
        self.apart = ""  # why all states from here on are kept apart
        self.reached_out = False  # it has changed something outside the process
        self.over = False

        # Of the last step:
        self.actor = self.tree.top
        self.handle: Any = None
        self.work: Any = None  # the actor's
        self.born: list[tuple[Actor, Any]] = []
        self.woken: list[Actor] = []
        self.caveat = ""
        self.has_read_clock = False

    def moves(self) -> list[str]:
        if self.failure is not None:
            return []
        moves = self.ready.moves()
        if self.jobs:
            moves += sorted(job.actor.place for job in self.jobs if job.is_runnable())
        return moves + self.timers.moves(self.now, bool(moves))

    def is_spinning(self) -> bool:
        """Tells whether all that is runnable may be in busy loops that watch the clock."""
        if not self.watchers or len(self.watchers) < len(self.ready) or self.spun >= _LAST_SPIN:
            return False
        return not (self.timers.is_due(self.now) or any(job.is_runnable() for job in self.jobs))

    def holds_clock(self, moves: list[str]) -> bool:
        """Tells whether time would pass, if these moves went on for ever."""
        is_wanted = self.timers.waits(self.now) or self.is_spinning()
        return is_wanted and bool(moves) and CLOCK not in moves

    def is_quiet(self) -> bool:
        return not (self.ready or self.jobs or (self.settings.any_timers and self.timers.pending))

    def until_stopped(self) -> None:
        """Takes steps for a loop. Stopping is a step only if there is an alternative."""
        while True:
            if self.ready.is_between_rounds() and self.timers.is_due(self.now):
                self._fire(self.timers.take(DUE, self.now))
            if self.ready.is_stopping() and self.moves() == [STOP]:
                self.ready.take(STOP)
                return
            move = self.director.choose(self)
            self._step(move)
            if self.raised:
                self.raised = [future for future in self.raised if future._log_traceback]
            if move == STOP:
                return

    def _step(self, move: str) -> None:
        self.steps += 1
        self.born, self.woken, self.caveat, self.has_read_clock = [], [], "", False
        actor = self.actor = self.tree.live.get(move) or self.tree.top
        work = self.work = actor.work
        self.handle, actor.step, actor.template, actor.tried = None, None, None, 0
        if move == CLOCK and self.is_spinning():
            self._spin()
        elif move.startswith((CLOCK, "timer")):
            self._fire(self._take(self.timers, move, self.now))
        elif self.jobs and work in self.jobs:
            work.step()
        elif work is None:
            handle = self._take(self.ready, move)
            self.handle = handle._callback, handle._args
            handle._run()
        else:
            self.watchers.discard(move)
            try:
                self._take(self.ready, move)._run()
            finally:
                if work.done():
                    self.end(actor)
            if self.has_read_clock and actor.step is not None:
                self.watchers.add(move)

    def _take(self, queue: Any, *args: object) -> Any:
        try:
            return queue.take(*args)
        except LookupError:
            self.stray()

    def advance(self, to: int) -> None:
        if to > self.now:
            self.now = to
            if self.roundings or to % _EXACT_IN_FLOATS:
                self.roundings += 1

    def _spin(self) -> None:
        """Doubles the time that a busy loop has taken, but passes no timer."""
        passing = max(self.spun, _FIRST_SPIN)
        self.spun += passing
        deadlines = [timer.deadline for timer in self.timers.pending if timer.deadline > self.now]
        self.advance(min([self.now + passing, *deadlines]))

    def _fire(self, due: list[Timer]) -> None:
        if not due:
            self.stray()
        self.advance(due[-1].deadline)
        self.spun = 0
        for timer in due:
            if timer.is_sleep and self.ready.may_skip_queue():
                timer._run()
            else:
                self.ready.add(timer)

    def end(self, actor: Actor) -> None:
        """Notes that a task is done."""
        if actor.work._log_traceback:
            self.raised.append(actor.work)
        self.tree.end(actor)

    def unretrieved(self) -> list[Any]:
        failed = [future for future in self.raised if future._log_traceback]
        return sorted(
            failed, key=lambda f: f.ravel_actor.place if hasattr(f, "ravel_actor") else ""
        )

    def read_clock(self) -> int:
        if not (self.over or frames.importing()):
            if not self.settings.clocked:
                wire.finish({"clock": True})
            self.has_read_clock = True
        return self.now

    def where(self, frame: FrameType | None = None) -> str:
        """Returns the user's line that is running, or else the one that started the actor."""
        for caller in frames.callers(frame or sys._getframe(1)):
            if frames.is_own(caller):
                return frames.position(caller)
            if caller.f_code is Run._step.__code__:
                break
        return self.actor.site or self.settings.path

    def refuse(self, deed: str) -> NoReturn:
        """Ends the search, as the program does something that cannot be explored."""
        if self.over:
            raise Abandon
        wire.refuse(f"{self.where()}: {deed}")

    def stray(self) -> NoReturn:
        wire.finish({"strayed": True})


current: Run  # also while it is cleared away

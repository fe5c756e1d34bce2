"""One run of the program: all that the driver keeps of it, and how it takes a step."""

import re
import sys
import weakref
from collections.abc import Callable
from contextvars import Context
from dataclasses import dataclass
from types import FrameType
from typing import Any, NoReturn, Protocol

from .. import wire
from ..code import frames, sources
from ..describe import assumptions
from ..describe.written import Written
from ..races import history
from . import orders
from .actors import EVERY_TASK, Actor, Tree
from .busy import BusyLoop
from .ready import CALLBACK, CLOCK, DUE, SOCKET, STOP, Call, Scheduled, cancelled
from .stalls import Stall
from .threads import ProgramThread, Wait
from .timers import GUARD, SECOND, AnyTimers, ExactTimers, Timer

_EXACT_IN_FLOATS = SECOND >> 9  # multiples of this
_FIRST_SPIN, _LAST_SPIN = SECOND // 1000, SECOND * 10**6
_FEW_RAISED = 64
_MAX_POLLS = 16  # steps of busy loops, after which readings of the clock no longer differ

# The parts of a variation that a run may use, as the protocol numbers them.
SEED, PHASE, DATE = 1, 4, 8


@dataclass(frozen=True)
class Settings:
    path: str
    fifo: bool = False
    any_timers: bool = False
    clocked: bool = False
    lines: bool = False
    check: bool = False
    merge: bool = True
    max_stall: int = 0  # in nanoseconds
    seed: int = 0
    date: int = 0  # the day on which the calendar starts, in days since 1970, or 0
    phase: int = 0  # the time of that day, in nanoseconds
    points: frozenset[str] = frozenset()  # the scheduling points that earlier runs have shown
    learns: bool = False  # ravel wants to know of more


class Watcher(Protocol):
    """Looks at the program's code while that runs."""

    def enter(self) -> None: ...

    def leave(self) -> None: ...


class Director(Protocol):
    """Makes the choices of a run."""

    def choose(self, run: "Run") -> str:
        """Returns the next move, or raises Abandon."""

    def pick(self, run: "Run", among: int, wide: bool) -> int:
        """Returns a number from 0 to among-1."""

    def identify(self, run: "Run", before: str) -> int:
        """Returns a number that only states with the same future have, before a step or a stop."""


class Abandon(BaseException):
    """Unwinds a run that is no longer wanted."""


class Run:
    def __init__(self, settings: Settings, director: Director) -> None:
        self.settings, self.director = settings, director
        self.tree = Tree()
        self.timers: AnyTimers | ExactTimers
        self.timers = AnyTimers() if settings.any_timers else ExactTimers(settings.fifo)
        self.stall = Stall(settings.max_stall)
        self.may_stall = False  # it has set a timer that a stall could overtake
        self.uses = 0
        self.main = self.thread = ProgramThread()  # the second is the one that has the turn
        self.threads: list[ProgramThread] = []  # empty until one is started, or the main one blocks
        self.races: history.History | None = None  # these two come with the first thread
        self.watcher: Watcher | None = None
        self.trusted_step: Watcher | None = None  # if the step began in a trusted library
        self.learned: set[str] = set()  # points, besides those of races
        self.loops: list[Any] = []  # those that are not closed
        self.poll: Callable[[Run], None] | None = None  # looks at the sockets, once there are any
        self.steps = 0
        self.history = 0  # a hash of all choices so far
        # A hash that determines all that the program holds, also where it cannot be read. Unlike
        # the history it starts again from a state's id, wherever one is taken for that purpose.
        self.origin = 0
        self.is_last_loop = False  # no code of the program's follows the loop that now runs
        self.on_entry: Callable[[Any], Any] | None = None  # sees the coroutines handed to a loop
        self.entry: Actor | None = None  # the task that run_until_complete last waited for
        self.ended_entries: set[str] = set()  # the places of those before it
        self.pinned: list[Any] = []  # part of the state, as the callers of the loop may hold it
        self.result: Any = None
        self.allowed_leaks: list[re.Pattern[str]] = []  # of the threads that may outlive a test
        self.tasks_made = 0
        self.tokens_made: dict[str, int] = {}  # by place
        self.raised: list[Any] = []  # the futures whose exceptions someone must retrieve
        self.raised_weakly: list[weakref.ref[Any]] = []  # the same, if the program may see them go
        self.failure: BaseException | None = None  # it ends the run at once
        self.stray_error: BaseException | None = None  # the failure, if of a callback or a thread
        self.early_draws = 0  # in set-up
        self.printed: list[str] = []
        self.written = 0  # characters, also to standard error
        self.output = Written() if settings.lines else None
        self.apart = ""  # why all states from here on are kept apart
        self.over = False

        self.now = 0
        self.roundings = 0  # moves of the clock since a float could last show it exactly
        self.watchers: set[str] = set()  # the tasks that have read the clock and then yielded
        self.spun = 0  # the time that has passed in busy loops since a timer fired
        self.polls = 0  # the steps of busy loops since a timer fired
        self.busy = BusyLoop()
        self.ticks = 0  # the microseconds that have been added to readings, so that they differ
        self.readers: set[str] = set()  # the actors that have seen the present reading
        self.saw_still_clock = False  # the user's code has read the same time twice

        # Of the last step:
        self.actor = self.mover = self.tree.top  # whose code is running, and who began the step
        self.handle: Any = None
        self.work: Any = None  # the mover's
        self.born: list[tuple[Actor, Any]] = []
        self.woken: list[Actor] = []
        self.notes: list[tuple[str, Any]] = []  # what else it did: a verb, and an actor or words
        self.messages: list[wire.Message] = []  # what it sent and received on sockets
        self.assumed: dict[str, int] = {}  # with the risk of each
        self.hints: list[str] = []  # for the report of a clean search
        self.waits_before: dict[ProgramThread, tuple[Wait | None, bool]] = {}
        self.scheduled = Scheduled()
        self.caveat = ""
        self.has_read_clock = False
        self.has_cancelled = False  # a callback or a timer
        self.is_described = False  # ravel is told of it, as it is no part of a replay
        self.access_at = ""  # the line of the racy access with which it began
        self.has_acted = False  # it began with something of the user's that other threads can see

    def shows_output(self) -> bool:
        """Tells whether what was printed is part of the outcome. It cannot change a verdict."""
        return bool(self.printed) and not self.settings.check

    def moves(self) -> list[str]:
        if self.failure is not None:
            return []
        if self.busy.moves_clock(self):
            return [CLOCK]
        moves: list[str]
        moves = self._moves_of_threads() if self.threads else self.main.loop.ready.moves()
        of_timers = self.timers.moves(self.now, bool(moves))
        if CLOCK not in of_timers and self.stall.is_offered(self):
            of_timers.append(CLOCK)
        return moves + of_timers

    def _moves_of_threads(self) -> list[str]:
        moves = []
        for thread in self.threads:
            if thread.awaits_loop():
                ready = thread.loop.ready.moves()
                moves += [m + thread.suffix if m in (CALLBACK, STOP) else m for m in ready]
            elif thread.wait is not None and thread.wait.is_over():
                moves.append(thread.wait.actor.place)
        return sorted(moves)

    def count_runnable(self) -> int:
        return len(self._moves_of_threads() if self.threads else self.main.loop.ready)

    def is_spinning(self) -> bool:
        """Tells whether all that is runnable may be in busy loops that watch the clock."""
        if not self.watchers or len(self.watchers) < self.count_runnable():
            return False
        return self.spun < _LAST_SPIN and not self.timers.is_due(self.now)

    def note_poll(self, actor: Actor) -> None:
        """Notes that an actor has read the clock, and then has stopped only to let others run."""
        self.watchers.add(actor.place)
        self.polls = min(self.polls + 1, _MAX_POLLS)

    def holds_clock(self, moves: list[str]) -> bool:
        """Tells whether time would pass, if these moves went on for ever."""
        is_wanted = self.timers.waits(self.now) or self.is_spinning()
        return is_wanted and bool(moves) and CLOCK not in moves

    def until_stopped(self, loop: Any) -> None:
        """Takes the steps of the current thread's loop."""
        live = self.tree.live
        while True:
            move = self.next_move()
            actor = live.get(move)
            handle = self._take(loop, move if actor else move.partition(" ")[0])
            if handle.message:
                history.merge(self.thread.clock, handle.message)
            if actor is not None:
                work = actor.work
                try:
                    handle._run()
                finally:
                    if work.done():
                        self.end(actor)
                if self.has_read_clock and actor.step is not None:
                    self.note_poll(actor)
                handle._callback = handle._args = None  # its creator may still list it
            elif move.startswith(STOP):
                return
            else:
                self.handle = handle._callback, handle._args
                handle._run()
            handle = work = None  # they must not keep the program's objects alive
            if self.handle is not None or self.born or self.mover.work is None:
                let_go_of_step(self)
            if self.raised:
                self._forget_retrieved()
            if self.races is not None:
                self.races.let_go()
            if self.over:
                raise Abandon

    def _take(self, loop: Any, move: str) -> Any:
        """Returns what a move runs.

        A step begins by letting go of the objects of the last one. Their finalizers may cancel
        the very callback that was chosen, and the step then does nothing.
        """
        try:
            handle = loop.ready.take(move)
            if not handle._cancelled:
                return handle
        except LookupError:
            if not self.has_cancelled:
                self.stray()
        return Call(cancelled, (), loop, Context())

    def next_move(self) -> str:
        """Lets others take steps until one is the current thread's to take, and returns it."""
        me = self.thread
        self.leave_program()
        move = self.choose()
        if self.threads and (owner := self.owner_of(move)) is not me:
            self.pass_turn(owner, move)
            move = me.await_turn()
            if self.over:
                raise Abandon
        self.enter_program()
        return move

    def enter_program(self) -> None:
        if self.watcher is not None:
            self.watcher.enter()
        if self.trusted_step is not None:
            self.trusted_step.enter()

    def leave_program(self) -> None:
        if self.watcher is not None:
            self.watcher.leave()
        if self.trusted_step is not None:
            self.trusted_step.leave()

    def stops_at(self, point: str) -> bool:
        return point in self.settings.points

    def learn(self, point: str) -> None:
        if self.races is not None:
            self.races.learn(point)

    def pass_turn(self, thread: ProgramThread, move: str) -> None:
        self.thread = thread
        thread.give_turn(move)

    def choose(self) -> str:
        """Takes the clock's steps, and returns the first move that some thread must make."""
        if self.tree.unnumbered:
            self.tree.number_namesakes(self.settings.lines)
        self.busy.note_step(self)
        while True:
            if self.poll is not None:
                self.poll(self)
            for thread in self.threads or (self.main,):
                if thread.wait is not None or thread.loop is None:
                    continue
                ready = thread.loop.ready
                if ready.is_between_rounds() and self.timers.is_due(self.now):
                    self.fire(self.timers.take(DUE, self.now))
                # Stopping is a step only if there is an alternative.
                if ready.can_only_stop() and self.moves() == [STOP + thread.suffix]:
                    self.tree.looked_at.add(EVERY_TASK)
                    return STOP + thread.suffix
            move = self.director.choose(self)
            self._begin(move)
            if move == CLOCK and self.busy.moves_clock(self):
                self.caveat = self.busy.caveat()
            if move == CLOCK and self.stall.is_offered(self) and self.stall.move_clock(self):
                pass
            elif move == CLOCK and self.is_spinning():
                self._spin()
            elif move.startswith((CLOCK, "timer")):
                try:
                    due = self.timers.take(move, self.now)
                except LookupError:
                    self.stray()
                self.fire(due)
            else:
                if not self.stall.is_over:
                    self.stall.note_move(self.owner_of(move) if self.threads else self.main)
                return move
            self.stall.newest = None

    def _begin(self, move: str) -> None:
        if self.threads:
            self.origin = self.director.identify(self, "step")
        self.steps += 1
        self.has_cancelled = False
        self.history, self.origin = hash((self.history, move)), hash((self.origin, move))
        self.born, self.woken, self.notes, self.assumed, self.hints = [], [], [], {}, []
        self.caveat = self.access_at = ""
        self.tree.looked_at.clear()
        self.messages = []
        self.has_read_clock = self.has_acted = False
        self.handle, self.scheduled = None, Scheduled()
        self.stall.has_grown, self.stall.delayed = False, None
        if self.threads:
            self.waits_before = {t: (t.wait, t.is_runnable()) for t in self.threads}
        actor = self.actor = self.mover = self.tree.live.get(move) or self.tree.top
        self.work, actor.template = actor.work, None
        if actor.wait is None:
            actor.step = None
        if self.watchers:
            self.watchers.discard(move)
        if self.raised:
            self._forget_retrieved()

    def _forget_retrieved(self) -> None:
        if len(self.raised) < _FEW_RAISED or not self.steps % len(self.raised):
            self.raised = [future for future in self.raised if future._log_traceback]

    def owner_of(self, move: str) -> ProgramThread:
        """Returns the thread that must make a move."""
        actor = self.tree.live.get(move)
        loop = getattr(actor and actor.work, "_loop", False)
        for thread in self.threads:
            if thread.wait is not None:
                if thread.wait.actor is actor and thread.wait.is_over():
                    return thread
            elif move.startswith(SOCKET):
                if thread.loop is not None and move in thread.loop.ready.moves():
                    return thread
            elif thread.loop is loop or move in (CALLBACK + thread.suffix, STOP + thread.suffix):
                return thread
        self.stray()

    def spawn(self, parent: Actor, work: Any, label: str) -> Actor:
        actor = self.tree.spawn(parent)
        actor.work, actor.label = work, label
        self.born.append((actor, work))
        return actor

    def pick(self, among: int, wide: bool = False) -> int:
        """Makes a choice within a step."""
        value = self.director.pick(self, among, wide)
        self.history, self.origin = hash((self.history, value)), hash((self.origin, value))
        return value

    def in_some_order(self, items: list[Any]) -> list[Any]:
        """Makes a choice of what stock Python leaves to addresses or to a heap."""
        if len(items) < 2 or self.over or not self.steps:
            return items
        if len(items) > orders.ALL_UP_TO:
            self.assume(assumptions.SOME_ORDERS)
        return orders.nth(items, self.pick(orders.count(len(items))))

    def assume(self, assumption: str, *details: str) -> None:
        self.assumed[assumption.format(*details)] = assumptions.RISKS.get(assumption, 0)

    def set_timer(self, timer: Timer, is_guard: bool = False) -> None:
        """Whether it is a guard matters only while there can be a stall, or to say if there can."""
        self.timers.add(timer)
        if timer.deadline <= self.now or self.settings.any_timers:
            return
        if not (self.may_stall and self.stall.is_over):
            is_long = timer.deadline - self.now >= GUARD
            timer.is_guard = is_guard or (is_long and self._is_in_test_file())
            self.may_stall = self.may_stall or not timer.is_guard
        if not self.stall.is_over and timer._loop is not None:
            self.stall.note_timer(timer)

    def _is_in_test_file(self) -> bool:
        file = self.where().rpartition(":")[0]
        return not file or sources.is_test_file(file, self.settings.path)

    def advance(self, to: int) -> None:
        if to > self.now:
            for function in before_advancing:
                function()
            self.now = to
            self.busy.steps = 0
            self.readers.clear()
            if self.roundings or to % _EXACT_IN_FLOATS:
                self.roundings += 1

    def _spin(self) -> None:
        """Doubles the time that a busy loop has taken, but passes no timer."""
        passing = max(self.spun, _FIRST_SPIN)
        self.spun += passing
        deadlines = [timer.deadline for timer in self.timers.pending if timer.deadline > self.now]
        self.advance(min([self.now + passing, *deadlines]))

    def fire(self, due: list[Timer]) -> None:
        if not due:
            self.stray()
        self.advance(due[-1].deadline)
        self.spun = self.polls = 0
        for timer in self._with_ties_broken(due) if len(due) > 1 else due:
            loop = timer._loop
            if loop is None or (timer.is_sleep and loop.ready.may_skip_queue()):
                timer._context.run(timer._callback, *timer._args)
            else:
                loop.ready.add_due(timer)
            if loop is not None:
                loop.is_asleep = False

    def _with_ties_broken(self, due: list[Timer]) -> list[Timer]:
        """asyncio keeps timers in a heap, which has no order for those set for the same time."""
        ties: dict[int, list[int]] = {}
        for index, timer in enumerate(due):
            if timer.is_absolute:
                ties.setdefault(timer.deadline, []).append(index)
        result = due.copy()
        for indices in ties.values():
            order = self.in_some_order(indices)
            if order != indices:
                self.notes.append(("fires timers", "with one deadline in another order"))
            for index, source in zip(indices, order, strict=True):
                result[index] = due[source]
        return result

    def end(self, actor: Actor) -> None:
        """Notes that a task is done."""
        if actor.work._log_traceback:
            self.note_raised(actor.work)
        self.tree.end(actor)

    def note_raised(self, future: Any) -> None:
        """Notes an asyncio future whose exception someone must retrieve."""
        if sources.hears_of_lost_exceptions() or sources.sees_lifetimes():
            self.raised_weakly.append(weakref.ref(future))
        else:
            self.raised.append(future)

    def fail_unseen(self, error: BaseException | None) -> None:
        """Fails the run with an exception that has left a callback or a thread."""
        if self.failure is None:
            self.failure = self.stray_error = error

    def end_main_thread(self, error: BaseException | None = None) -> None:
        """Notes that it is done, if it has had a place among the actors."""
        self.leave_program()
        if self.main.actor is not None and self.main.actor.work is not None:
            self.main.result = error
            self.tree.end(self.main.actor)

    def unretrieved(self) -> list[Any]:
        futures = [*self.raised, *(reference() for reference in self.raised_weakly)]
        failed = [future for future in futures if future is not None and future._log_traceback]
        return sorted(
            failed, key=lambda f: f.ravel_actor.place if hasattr(f, "ravel_actor") else ""
        )

    def read_clock(
        self, reader: FrameType | None = None, is_calendar: bool = False, is_seen: bool = True
    ) -> int:
        """Returns the virtual time. With a reader, it also makes this reading a new one.

        The program does not see a reading that only serves to convert a deadline.
        """
        if not (self.over or frames.importing()):
            if not self.settings.clocked:
                wire.finish({"clock": True})
            self.has_read_clock = True
            self.stall.is_clock_read |= is_seen
            if is_calendar:
                self.uses |= DATE if is_called_by_library() else DATE | PHASE
            if reader is not None:
                self._tick(frames.is_own(reader), is_calendar)
        return self.now

    def _tick(self, is_own: bool, is_calendar: bool) -> None:
        """Makes a reading differ from the last.

        A package that times its own work need differ only from itself, which keeps the order of
        its tasks out of the state. A busy loop gets no new readings, so that it is a cycle.
        """
        if is_own:
            self.assume(assumptions.CLOCK)
        if self.actor.place in self.readers or (self.readers and (is_own or is_calendar)):
            if self.polls < _MAX_POLLS:
                self.ticks += 1
                self.readers.clear()
            elif is_own:
                self.saw_still_clock = True
        self.readers.add(self.actor.place)

    def where(self, frame: FrameType | None = None) -> str:
        """Returns the user's line that is running, or else the one that started the actor."""
        for caller in frames.callers(frame or sys._getframe(1)):
            if frames.is_own(caller):
                return frames.position(caller)
            if caller.f_code is Run.until_stopped.__code__:
                break
        return self.actor.site or self.settings.path

    def refuse(self, reason: str) -> NoReturn:
        """Ends the search, as the program does something that cannot be explored."""
        if self.over:
            raise Abandon
        wire.refuse(f"{self.where()}: {reason}")

    def stray(self) -> NoReturn:
        """Reports that the schedule cannot be repeated."""
        wire.finish({"diverged": True})


# Tells whether the present call is for a trusted library, which works at any time of day.
is_called_by_library: Callable[[], bool] = bool
let_go_of_step: Callable[[Run], object] = bool  # drops the tasks and callbacks that have ended
before_advancing: list[Callable[[], None]] = []  # each is called before the clock moves
current: Run  # also while it is cleared away

"""The program's threads are real ones, but only one of them runs at any time.

Whichever thread comes to a scheduling point asks for the next move. If that move belongs to
another thread, it passes the turn to that thread and waits until it gets the turn back.
"""

import _thread
import contextvars
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from .actors import Actor
from .ready import Scheduled

# For each thread's number, the last of its times of which some thread has had word.
Clock = dict[int, int]

MAIN_IDENT = 1
real_ident = _thread.get_ident
start_real_thread = _thread.start_new_thread


class Suspension:
    """Where a thread has stopped running the program's code, and what only it can see."""

    def __init__(self, frame: FrameType | None, origin: int) -> None:
        self.frame = frame
        self.exception = sys.exception()
        self.context = contextvars.copy_context()
        self.origin = origin  # a hash that determines whatever its frames do not show
        self.frames: list[FrameType] | None = None  # those that are part of the state, once known
        self.operands: list[Any] = []  # what those hold besides their variables


class Wait(Suspension):
    """A blocking call. Its actor is runnable once the condition holds or the time is up."""

    def __init__(
        self, frame: FrameType | None, origin: int, actor: Actor, condition: Callable[[], Any]
    ) -> None:
        super().__init__(frame, origin)
        self.actor, self.condition = actor, condition
        self.has_expired = False
        self.intent: Callable[[], str] | None = None  # words for a stop before a racy access
        self.scheduled: Scheduled | None = None  # by the task or callback that it interrupts

    def expire(self) -> None:
        self.has_expired = True

    def is_over(self) -> bool:
        return self.has_expired or bool(self.condition())


class ProgramThread:
    """What the driver knows of one of the program's threads."""

    def __init__(self, handle: Any = None, body: Callable[[], None] | None = None) -> None:
        self.handle = handle  # the threading.Thread; the main thread has none
        self.body = body  # what its real thread runs, until that is started at its first step
        self.ident = MAIN_IDENT
        self.real_ident = 0 if body else real_ident()
        self.actor: Actor | None = None  # the main thread gets one when it first needs it
        self.suffix = ""  # of the moves of its loop that are no task's
        self.loop: Any = None  # the event loop that it is running
        self.loop_entry: Suspension | None = None
        self.wait: Wait | None = None
        self.locals: list[tuple[Any, dict[str, Any]]] = []  # its part of each threading.local
        self.result: BaseException | None = None  # the exception that ended it
        self.refused_to_end = 0  # how often it went on after its run was abandoned
        self.racy_writes = 0  # at which it has stopped in loops, since its last blocking call
        self.stops_left = 0  # before its next accesses, after a race in a late round of a loop
        # For finding races. These are no part of the state.
        self.number = 0
        self.clock: Clock = {} if body else {0: 1}
        self.past: Clock = {}  # what it knew under its earlier numbers
        self.is_in_pool = False  # other threads could do its jobs
        self.locks: tuple[Any, ...] = ()  # that it holds
        self._move = ""
        self._turn = _thread.allocate_lock()
        self._turn.acquire()

    def give_turn(self, move: str) -> None:
        self._move = move
        if self.body is None:
            self._turn.release()
        else:
            body, self.body = self.body, None
            start_real_thread(body, ())

    def await_turn(self) -> str:
        """Returns the move that this thread is to make."""
        self._turn.acquire()
        return self._move

    def is_runnable(self) -> bool:
        return self.wait is not None and self.wait.is_over()

    def awaits_loop(self) -> bool:
        """Tells whether its next step can be any that its event loop has ready."""
        return self.wait is None and self.loop is not None and not self.loop.is_asleep

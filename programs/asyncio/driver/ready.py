"""What is ready to run, and which of it may go next under each order."""

import asyncio
from collections import deque
from contextvars import Context
from typing import Any

from .actors import Actor

# The moves that are not a task's. A timer's name starts with "timer".
CALLBACK, STOP, CLOCK, DUE = "callback", "stop", "clock", "timers"


def stop(_: object = None) -> None:
    """The callback that marks where the loop may stop. It is never called."""


class Call(asyncio.Handle):
    """A task's next step, or a plain callback."""

    __slots__ = ("actor",)

    def __init__(self, callback: Any, args: tuple[Any, ...], loop: Any, context: Context) -> None:
        self._callback, self._args, self._loop, self._context = callback, args, loop, context
        self._cancelled = False
        self._repr = self._source_traceback = None
        self.actor: Actor | None = None

    def cancel(self) -> None:
        self._loop.run.ready.discard(self)
        super().cancel()


class AnyOrder:
    """Any task may go next, but plain callbacks keep their order."""

    def __init__(self) -> None:
        self.tasks: dict[str, Call] = {}
        self.callbacks: deque[Any] = deque()

    def __len__(self) -> int:
        return len(self.tasks) + len(self.callbacks)

    def add(self, handle: Any) -> None:
        if handle.actor is None:
            self.callbacks.append(handle)
        else:
            self.tasks[handle.actor.place] = handle

    def discard(self, handle: object) -> None:
        self.callbacks = deque(other for other in self.callbacks if other is not handle)

    def may_skip_queue(self) -> bool:
        """Tells whether a callback that only wakes a task might as well run at once."""
        return not self.callbacks

    def stop_soon(self, mark: Call) -> None:
        self.callbacks.appendleft(mark)

    def is_stopping(self) -> bool:
        return bool(self.callbacks) and self.callbacks[0]._callback is stop

    def moves(self) -> list[str]:
        """Stock asyncio ends its round before it stops, so others may pass the mark."""
        moves = sorted(self.tasks)
        stopping = self.is_stopping()
        if len(self.callbacks) > stopping:
            moves.append(CALLBACK)
        if stopping:
            moves.append(STOP)
        return moves

    def take(self, move: str) -> Any:
        if move not in (CALLBACK, STOP):
            return self.tasks.pop(move)
        index = int(move == CALLBACK and self.is_stopping())
        handle = self.callbacks[index]
        del self.callbacks[index]
        return handle

    def is_between_rounds(self) -> bool:
        return False

    def parts(self) -> list[Any]:
        return [" ".join(sorted(self.tasks)), *self.callbacks]


class FirstInFirstOut:
    """Stock asyncio's order. It runs in rounds, and stops only at the end of one."""

    def __init__(self) -> None:
        self.round: deque[Any] = deque()
        self.later: deque[Any] = deque()
        self.mark: Call | None = None  # if this round is the last

    def __len__(self) -> int:
        return len(self.round) + len(self.later) + (self.mark is not None)

    def add(self, handle: Any) -> None:
        self.later.append(handle)

    def discard(self, handle: object) -> None:
        self.round = deque(other for other in self.round if other is not handle)
        self.later = deque(other for other in self.later if other is not handle)

    def may_skip_queue(self) -> bool:
        return False

    def stop_soon(self, mark: Call) -> None:
        self.mark = mark

    def is_between_rounds(self) -> bool:
        return not self.round and self.mark is None

    def is_stopping(self) -> bool:
        """Also brings the next handle to the head of the round."""
        if self.is_between_rounds():
            self.round, self.later = self.later, self.round
        while self.round and self.round[0]._callback is stop:
            self.mark = self.round.popleft()
        return self.mark is not None and not self.round

    def moves(self) -> list[str]:
        if self.is_stopping():
            return [STOP]
        if not self.round:
            return []
        return [self.round[0].actor.place if self.round[0].actor else CALLBACK]

    def take(self, move: str) -> Any:
        if self.moves() != [move]:
            raise KeyError(move)
        if move != STOP:
            return self.round.popleft()
        mark, self.mark = self.mark, None
        return mark

    def parts(self) -> list[Any]:
        queue = [h.actor.place if h.actor else h for h in (*self.round, *self.later)]
        return [self.mark is None, len(self.round), *queue]

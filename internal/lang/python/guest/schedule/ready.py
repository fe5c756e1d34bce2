"""What is ready to run, and which of it may go next under each order."""

import asyncio
from collections import deque
from contextvars import Context
from typing import Any

from .actors import Actor

# The moves that are not a task's. A timer's name starts with "timer".
CALLBACK, STOP, CLOCK, DUE = "callback", "stop", "clock", "timers"
SOCKET = "socket"  # starts the name of the move of each socket that is ready


# The callback that marks where the loop may stop. It is never called. It is asyncio's own,
# because anyio looks for it to find the first task.
stop = vars(asyncio.base_events)["_run_until_complete_cb"]


class Call(asyncio.Handle):
    """A task's next step, or a plain callback."""

    __slots__ = ("actor", "followers")

    def __init__(self, callback: Any, args: tuple[Any, ...], loop: Any, context: Context) -> None:
        self._callback, self._args, self._loop, self._context = callback, args, loop, context
        self._cancelled = False
        self._repr = self._source_traceback = None
        self.actor: Actor | None = None
        self.followers: list[Any] | None = None  # the steps of tasks that must not overtake it

    def cancel(self) -> None:
        self._loop.ready.discard(self)
        super().cancel()


class AnyOrder:
    """Any task may go next, but plain callbacks keep their order.

    A task also stays behind the callbacks that were scheduled before it in the same step,
    as no timing can make an awaiter overtake a done callback that was added earlier.
    """

    def __init__(self) -> None:
        self.tasks: dict[str, Call] = {}
        self.callbacks: deque[Any] = deque()
        self.sockets: dict[str, Call] = {}  # their callbacks, listed afresh before each step
        self.added: list[str] | None = None  # if it is a list, each new key of tasks goes there

    def __len__(self) -> int:
        return len(self.tasks) + len(self.callbacks) + len(self.sockets)

    def add(self, handle: Any, after: Any = None) -> None:
        """The second argument is the last callback that this step has scheduled."""
        if handle.actor is None:
            self.callbacks.append(handle)
        elif after is not None and after._loop is handle._loop and not after._cancelled:
            if after.followers is None:
                after.followers = []
            after.followers.append(handle)
        else:
            self.tasks[handle.actor.place] = handle
            if self.added is not None:
                self.added.append(handle.actor.place)

    def discard(self, handle: Any) -> None:
        if handle in self.callbacks:
            self.callbacks.remove(handle)
            self._release_followers(handle)

    def _release_followers(self, handle: Any) -> None:
        followers, handle.followers = handle.followers, None
        for follower in followers or ():
            self.add(follower)

    def newest(self) -> deque[Any]:
        """Returns the queue that a new callback goes to."""
        return self.callbacks

    def may_skip_queue(self) -> bool:
        """Tells whether a callback that only wakes a task might as well run at once."""
        return not self.callbacks

    def stop_soon(self, mark: Call) -> None:
        self.callbacks.appendleft(mark)

    def is_stopping(self) -> bool:
        return bool(self.callbacks) and self.callbacks[0]._callback is stop

    def can_only_stop(self) -> bool:
        return len(self) == 1 and self.is_stopping()

    def moves(self) -> list[str]:
        tasks = sorted(self.tasks)
        return tasks + self.other_moves() if self.callbacks or self.sockets else tasks

    def other_moves(self) -> list[str]:
        """Stock asyncio ends its round before it stops, so others may pass the mark."""
        stopping = self.is_stopping()
        return [CALLBACK] * (len(self.callbacks) > stopping) + [*self.sockets] + [STOP] * stopping

    def take(self, move: str) -> Any:
        if move not in (CALLBACK, STOP):
            return self.tasks.pop(move, None) or self.sockets[move]
        index = int(move == CALLBACK and self.is_stopping())
        handle = self.callbacks[index]
        del self.callbacks[index]
        if handle.followers:
            self._release_followers(handle)
        return handle

    def is_between_rounds(self) -> bool:
        return False

    def parts(self) -> list[Any]:
        parts = [" ".join(sorted(self.tasks))]
        for handle in self.callbacks:
            parts.append(handle)
            if handle.followers:
                parts += sorted(follower.actor.place for follower in handle.followers)
        return parts


class FirstInFirstOut:
    """Stock asyncio's order. It runs in rounds, and stops only at the end of one."""

    def __init__(self) -> None:
        self.round: deque[Any] = deque()
        self.later: deque[Any] = deque()
        self.mark: Call | None = None  # if this round is the last

    def __len__(self) -> int:
        return len(self.round) + len(self.later) + (self.mark is not None)

    def add(self, handle: Any, _: Any = None) -> None:
        self.later.append(handle)

    def discard(self, handle: object) -> None:
        for queue in self.round, self.later:
            if handle in queue:
                queue.remove(handle)

    def newest(self) -> deque[Any]:
        return self.later

    def may_skip_queue(self) -> bool:
        return False

    def stop_soon(self, mark: Call) -> None:
        self.mark = mark

    def is_between_rounds(self) -> bool:
        return not self.round and self.mark is None

    def can_only_stop(self) -> bool:
        """Also brings the next handle to the head of the round."""
        if self.is_between_rounds():
            self.round, self.later = self.later, self.round
        while self.round and self.round[0]._callback is stop:
            self.mark = self.round.popleft()
        return self.mark is not None and not self.round

    def moves(self) -> list[str]:
        if self.can_only_stop():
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

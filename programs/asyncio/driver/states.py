"""Gives each state its id."""

import contextvars
import hashlib
import inspect
import sys
from types import FrameType
from typing import Any

from . import digest, draws, frames, identity, logs, sources, tasks
from .runs import Run


class States:
    """Names the states of one run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._printed, self._texts_read = hashlib.blake2b(digest_size=16), 0
        self._waiting: list[FrameType] | None = None

    def is_blind(self) -> bool:
        """After it reaches out, runs may rightly differ, as by a temporary file's name."""
        return self.run.reached_out or not self.run.settings.merge

    def current(self) -> tuple[int, str]:
        """Returns the id, and names what keeps this state apart from all others, if anything."""
        content, unknown = (0, "") if self.is_blind() else digest.of_graph(self._roots())
        return content, self.run.apart or unknown

    def end(self, words: list[str]) -> int:
        """Returns the id of a state in which nothing is left but the words for how it ended."""
        return 0 if self.is_blind() else digest.of_values((words, sorted(self.run.tree.live)))

    def _output(self) -> bytes:
        """Hashes what was printed, reading each text once."""
        texts = self.run.printed
        self._printed.update("".join(texts[self._texts_read :]).encode(errors="surrogatepass"))
        self._texts_read = len(texts)
        return self._printed.digest()

    def _roots(self) -> list[Any]:
        run, clocked = self.run, self.run.settings.clocked
        roots: list[Any] = [
            clocked and f"{run.now} {run.roundings} {run.spun} {sorted(run.watchers)}",
            tasks.are_numbered() and run.tasks_made,
            bool(run.printed) and self._output(),
            run.tree.top.children,
            run.loop,
            None if sys.stdout is sys.__stdout__ else sys.stdout,
            sys.exception(),
            contextvars.copy_context() or None,
            draws.shared if draws.shared.is_seeded or draws.shared.gauss_next else None,
        ]
        for group in (
            [actor.work for actor in run.tree.in_order()],
            run.ready.parts(),
            run.timers.parts(run.now, clocked),
            run.unretrieved(),
            run.pinned,
            [sources.modules[name] for name in sorted(sources.modules)],
            [frames.variables(frame) for frame in self._callers()],
            logs.parts(),
            identity.numbered,
        ):
            roots.append(len(group))
            roots += group
        return roots

    def _callers(self) -> list[FrameType]:
        """Returns the frames of the user's functions that are waiting for the loop to end."""
        if self._waiting is None or self.run.apart:
            own = filter(frames.is_own, frames.callers(sys._getframe()))
            self._waiting = [f for f in own if f.f_code.co_flags & inspect.CO_OPTIMIZED]
        return self._waiting

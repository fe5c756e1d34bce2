"""Gives each state its id."""

import contextvars
import hashlib
import inspect
import sys
from types import FrameType
from typing import Any

from . import digest, draws, frames, identity, logs, sources, tasks
from .runs import Run


class _Stream:
    """Hashes a list of texts that only grows, reading each once."""

    def __init__(self, texts: list[str]) -> None:
        self._texts, self._read = texts, 0
        self._hash = hashlib.blake2b(digest_size=16)

    def digest(self) -> bytes:
        self._hash.update("".join(self._texts[self._read :]).encode(errors="surrogatepass"))
        self._read = len(self._texts)
        return self._hash.digest()


class States:
    """Names the states of one run, whose choices the caller adds to the path."""

    def __init__(self, run: Run, path: list[str]) -> None:
        self.run = run
        self._path, self._printed = _Stream(path), _Stream(run.printed)
        self._waiting: list[FrameType] | None = None

    def current(self) -> tuple[int, str]:
        """Returns the id, and names what keeps this state apart from all others, if anything."""
        run = self.run
        if run.reached_out or not run.settings.merge:
            # What it holds may rightly differ from run to run, as a temporary file's name does.
            return digest.number(self._path.digest()), run.apart
        content, unknown = digest.of_graph(self._roots())
        if apart := run.apart or unknown:
            return digest.of_values((content, self._path.digest())), apart
        return content, ""

    def end(self, words: list[str]) -> int:
        """Returns the id of a state in which nothing is left but the words for how it ended."""
        if self.run.reached_out:
            return self.current()[0]
        return digest.of_values((words, sorted(self.run.tree.live)))

    def _roots(self) -> list[Any]:
        run, clocked = self.run, self.run.settings.clocked
        roots: list[Any] = [
            clocked and f"{run.now} {run.roundings} {run.spun} {sorted(run.watchers)}",
            tasks.are_numbered() and run.tasks_made,
            bool(run.printed) and self._printed.digest(),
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

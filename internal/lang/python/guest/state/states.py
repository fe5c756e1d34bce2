"""Gives each state its id."""

import hashlib
import itertools
from types import FrameType
from typing import Any, NamedTuple

from ..code import call_sites, frames, package_globals, sources, survey
from ..files import contents
from ..loop import tasks
from ..schedule import draws
from ..schedule.ready import AnyOrder
from ..schedule.runs import Run
from ..schedule.threads import ProgramThread, Suspension, Wait
from ..sockets import transports
from ..stdlib import environment, exits, libraries, logs, output, patches, sets
from . import digest, identity, stacks
from .regions import Regions, can_divide

# Reading a state takes time in proportion to its tasks. So once a run has had more than this
# many at a time, only every so many of its states are read, which still finds its cycles.
MANY_TASKS = 200


class Reading(NamedTuple):
    id: int
    apart: str  # what keeps this state apart from all others, if anything
    regions: Regions | None = None  # if steps from or to it may be reused


class States:
    """Names the states of one run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._printed, self._texts_read = hashlib.blake2b(digest_size=16), 0

    def is_unread(self) -> bool:
        """Tells whether the id leaves out everything."""
        run = self.run
        return not run.settings.merge or self.is_skipped()

    def is_skipped(self) -> bool:
        run = self.run
        return run.tree.most_live > MANY_TASKS and run.steps % run.tree.most_live > 0

    def current(self) -> Reading:
        run = self.run
        if self.is_skipped():
            return Reading(0, f"more than {MANY_TASKS} tasks at a time")
        if self.is_unread():
            return Reading(0, run.apart)
        if can_divide(run):
            found = Regions(run, self._shared_roots())
            return Reading(
                found.id, run.apart or found.unknown, found if found.is_separable else None
            )
        content, unknown = digest.of_graph([*_of_actors(run), *self._shared_roots()])
        return Reading(content, run.apart or unknown)

    def end(self, words: list[str]) -> int:
        """Returns the id of a state in which nothing is left but the words for how it ended."""
        return 0 if self.is_unread() else digest.of_values((words, sorted(self.run.tree.live)))

    def _output(self) -> bytes:
        """Hashes what was printed, reading each text once."""
        texts = self.run.printed
        self._printed.update("".join(texts[self._texts_read :]).encode(errors="surrogatepass"))
        self._texts_read = len(texts)
        return self._printed.digest()

    def _shared_roots(self) -> list[Any]:
        run, clocked = self.run, self.run.settings.clocked
        roots: list[Any] = [
            clocked and _time(run),
            tasks.are_numbered() and run.tasks_made,
            run.tree.most_live > MANY_TASKS and run.tree.most_live,
            run.shows_output() and self._output(),
            bool(run.tokens_made) and str(sorted(run.tokens_made.items())),
            run.tree.top.children,
            run.busy.steps_in_state(run),
            draws.shared if draws.shared.is_seeded or draws.shared.gauss_next else None,
        ]
        groups = (
            run.loops,
            *map(_thread, run.threads or (run.main,)),
            run.timers.parts(run.now, clocked),
            run.stall.parts(run),
            (run.raised or run.raised_weakly) and run.unretrieved(),
            run.pinned,
            [sources.modules[name] for name in sorted(sources.modules)],
            output.replaced(),
            survey.patches(),
            package_globals.changes(),
            patches.parts(),
            environment.parts(),
            contents.parts(),
            libraries.parts(),
            transports.parts(),
            logs.parts(),
            sets.parts(),
            exits.parts(),
            identity.numbered,
        )
        for index, group in enumerate(groups):
            if group:
                roots += index, len(group), *group
        return [len(groups), *roots]


def _of_actors(run: Run) -> list[Any]:
    queues = (loop.ready for loop in run.loops if type(loop.ready) is AnyOrder)
    runnable = [" ".join(sorted(ready.tasks)) for ready in queues]
    return [str(runnable), len(run.tree.live), *(actor.work for actor in run.tree.in_order())]


def _time(run: Run) -> str:
    readings = run.ticks, run.polls, sorted(run.readers), run.saw_still_clock
    return f"{run.now} {run.roundings} {run.spun} {sorted(run.watchers)} {readings}"


def _thread(thread: ProgramThread) -> list[Any]:
    parts: list[Any] = [thread.loop, thread.racy_writes, thread.stops_left]
    if thread.loop_entry is not None:
        parts += _below_loop(thread.loop_entry)
    if thread.wait is not None:
        parts += _blocking_call(thread.wait, thread.handle is None)
    return parts


def _below_loop(entry: Suspension) -> list[Any]:
    """Returns what the user's functions hold that are waiting for the loop to stop."""
    if entry.frames is None:
        entry.frames = list(filter(frames.is_own, frames.callers(entry.frame)))
        entry.operands = [item for frame in entry.frames for item in stacks.pending(frame)]
    variables = map(frames.variables, filter(frames.is_function, entry.frames))
    return [entry.origin, entry.exception, entry.context or None, *entry.operands, *variables]


def _blocking_call(wait: Wait, is_main: bool) -> list[Any]:
    """If native code between the frames may hide something, the step before stands for it."""
    if wait.frames is None:
        wait.frames = stacks.of_wait(wait.frame, is_main)
        calls = [pair for pair in itertools.pairwise(wait.frames) if not stacks.is_plain(pair[1])]
        wait.operands += [item for _, frame in calls for item in stacks.pending(frame)]
        if not any(stacks.hides_something(frame, callee) for callee, frame in calls):
            wait.origin = 0
    parts: list[Any] = [wait, wait.origin, wait.exception, wait.context or None, *wait.operands]
    if wait.scheduled is not None:
        parts += wait.scheduled.callback, *(call.actor for call in wait.scheduled.steps)
    for frame in wait.frames:
        parts += frame.f_code, str(call_sites.position(frame))
        if frames.is_drivers(frame):
            parts += [v for v in frames.variables(frame).values() if type(v) is not FrameType]
        elif frames.is_function(frame):
            parts.append(frames.variables(frame))
    return parts

"""Sees each access of the user's code once a run has threads, and stops before the racy ones.

From 3.12 on, sys.monitoring announces only the instructions that are sites. On 3.11 a trace
function is called for all of them.
"""

import collections
import functools
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from ..code import call_sites, frames, sources
from ..describe import accessing
from ..schedule import runs, threads
from ..schedule.runs import Run
from ..threads import waiting
from . import accesses, calls, objects, points, sites
from .history import WHOLE, Access, History, before_sending
from .repeats import Repeats
from .sites import Kind, Site
from .unwatched import Outside, Unwatched

_MAX_WRITES = 16  # the racy writes in `for` loops at which a thread stops, between blocking calls
_MANY_ROUNDS = 1000  # after which a step no longer watches a site, unless that could hide a race
_MAX_VISITS = 200_000  # of all sites in one step, after which it does not even then
_STOPS_AFTER_LATE_RACE = 8
_TOOL = 4  # a number that sys.monitoring leaves to anyone
_monitoring: Any = getattr(sys, "monitoring", None)
_monitored: list[CodeType] = []
_watcher: "Watcher | None" = None  # of this run

is_tracing_shared = False  # a debugger has the trace function, and calls tracer_of if it can


class Watcher:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.history = History(run.settings.points, Unwatched(self._note_possible_race))
        self.is_active = False  # the program's code is running, and not the driver's
        self.sees_lifetimes = sources.sees_lifetimes()
        # The calls that may run the user's code and then store its result, by the calling frame.
        self.open_calls: dict[int, tuple[int, Access]] = {}
        # Of this step:
        self.counts: collections.Counter[Site] = collections.Counter()
        self.visits = 0
        self.snapshots: dict[Site, list[Any]] = {}
        self.used: set[tuple[Site, int]] = set()  # each site with the addresses that it has touched
        self.muted: set[Site] = set()  # since the thread last sent a message
        self.repeats = Repeats(run)
        self.is_muted = False  # it no longer looks at any site
        self.has_muted_sites = False

    def leave(self) -> None:
        """Is called when a step has ended."""
        if self.is_active and _MANY_ROUNDS < self.visits < _MAX_VISITS:
            self.repeats.remember()
        self.repeats.forget_accesses()
        self.is_active = False
        _set_trace(None)

    def enter(self) -> None:
        """Is called on the thread that takes a step, before it does, and before each job."""
        if self.is_active:
            self.leave()
        self.is_active, self.is_muted, self.visits = True, False, 0
        self.counts.clear()
        self.used.clear()
        self.repeats.begin_step()
        self.snapshots.clear()
        _set_trace(_trace_call)
        self.unmute_sites()

    def unmute_sites(self) -> None:
        if self.has_muted_sites and _monitoring is not None:
            _monitoring.restart_events()
        self.has_muted_sites = False
        self.muted.clear()

    def visit(self, site: Site, frame: FrameType) -> bool:
        """Tells whether the site is still of interest in this step."""
        run, history = self.run, self.history
        if not self.is_active or run.over or threads.real_ident() != run.thread.real_ident:
            return True
        if site in self.muted:
            return False
        count = self.counts[site] = self.counts[site] + 1
        self.visits += 1
        if self.is_muted or (count >= _MANY_ROUNDS and self._mutes(site, frame)):
            self.has_muted_sites = True
            return False
        if site.is_forced:
            _pause(site, frame, lambda: "yields")
            return True
        if site.kind is Kind.RETURN:
            touched = self._stored_result(frame)
        else:
            touched = accesses.of(site, frame)
        if self.sees_lifetimes and site.kind is Kind.CALL:
            history.let_go()
        if not touched:
            return True
        if count > _MANY_ROUNDS and self._is_repeat(site, touched):
            history.writes += touched[0][2]
            return True
        point = self._stop_if_racy(site, frame, touched)
        history.record(run.thread, point, touched)
        if touched[0][0] is Outside:
            history.let_go()  # a file that nothing holds must be closed by now
        elif site.kind in (Kind.CALL, Kind.ITEM) and _may_store_result(touched[0]):
            self.open_calls[object.__hash__(frame)] = frame.f_lasti, touched[0]
        return True

    def _is_repeat(self, site: Site, touched: list[Access]) -> bool:
        """Tells whether an access needs neither a stop nor a record."""
        may_stop = self.run.thread.stops_left or site.point in self.history.points
        if may_stop or self.sees_lifetimes or _may_store_result(touched[0]):
            self.repeats.forget_accesses()
        return self.repeats.is_repeat(site, self.counts[site], touched)

    def _stop_if_racy(self, site: Site, frame: FrameType, touched: list[Access]) -> str:
        """Returns the point to learn if this access turns out to race.

        A loop over many objects may share just one of them. It then stops in that round alone, and
        at the few accesses that follow, as its first rounds would use up all the stops it has.
        """
        thread, known, count = self.run.thread, self.history.points, self.counts[site]
        if thread.stops_left and self._can_stop(frame):
            thread.stops_left -= 1
            self._stop(site, frame, touched[0])
            return ""
        if site.point in known:
            if self._can_stop(frame) and self._spend_stop(frame, touched):
                self._stop(site, frame, touched[0])
            return site.point
        use = site, object.__hash__(touched[0][0])
        is_new = use not in self.used
        self.used.add(use)
        if count <= _MAX_WRITES:
            return site.point
        of_round = points.of_round(site.point, count)
        if of_round in known and self._can_stop(frame):
            thread.stops_left = _STOPS_AFTER_LATE_RACE
            self._stop(site, frame, touched[0])
            return ""
        return f"{site.point} {of_round}" if is_new else site.point

    def _stored_result(self, frame: FrameType) -> list[Access]:
        """A cache calls the user's function between its look and its store, as lru_cache does."""
        if not self.open_calls:
            return []
        self.open_calls.pop(object.__hash__(frame), None)
        caller = next(filter(frames.is_own, frames.callers(frame.f_back)), None)
        offset, access = self.open_calls.get(object.__hash__(caller), (-1, None))
        return [access] if access and caller and caller.f_lasti == offset else []

    def _mutes(self, site: Site, frame: FrameType) -> bool:
        """Stops watching a site that a step has passed many times, if it may. Tells whether so."""
        run = self.run
        if self.counts[site] <= _MANY_ROUNDS + 1:
            self._check_for_spinning(site, frame)
            return False
        if self.repeats.has_only_repeats_left(site, self.counts[site]):
            self.muted.add(site)
            return True
        if run.stops_at(points.LONG_LOOPS) and self.visits < _MAX_VISITS:
            return False
        self.muted.add(site)
        self.history.unwatched.note_rounds(run.thread, accesses.possible(site), run.where(frame))
        return True

    def _note_possible_race(self, where: str) -> None:
        run = self.run
        if not run.stops_at(points.LONG_LOOPS):
            run.learn(points.LONG_LOOPS)
            return
        run.caveat = run.caveat or (
            f"{where} is in a loop that is too long to be watched to its end, "
            "and may race with another thread there"
        )

    def _check_for_spinning(self, site: Site, frame: FrameType) -> None:
        """A loop that changes nothing waits for another thread, and so needs a scheduling point."""
        history = self.history
        own = (f for f in frames.callers(frame) if frames.is_own(f) and frames.is_function(f))
        values = [value for f in own for value in frames.variables(f).values()]
        _keep_variables(frame)
        if self.counts[site] == _MANY_ROUNDS:
            self.snapshots[site] = [history.writes, *values]
            return
        writes, *before = self.snapshots.pop(site)
        if writes == history.writes and [*map(id, before)] == [*map(id, values)]:
            history.learn(site.point)
            history.points.add(site.point)

    def _can_stop(self, frame: FrameType) -> bool:
        """A thread that imports a module holds a real lock, at which another could hang."""
        return len(self.run.threads) > 1 and not any(map(frames.is_importer, frames.callers(frame)))

    def _spend_stop(self, frame: FrameType, touched: list[Access]) -> bool:
        """Tells whether the thread has one left. Only those at writes in loops are counted."""
        run, stack = self.run, frames.callers(frame)
        if not (touched[0][2] and call_sites.is_in_for_loop(filter(frames.is_own, stack))):
            return True
        if run.thread.racy_writes < _MAX_WRITES:
            run.thread.racy_writes += 1
            return True
        run.caveat = run.caveat or (
            f"{run.where(frame)} races with another thread in a loop, "
            f"and threads are switched only at the first {_MAX_WRITES} writes"
        )
        self.is_muted = True
        _set_trace(None)
        return False

    def _stop(self, site: Site, frame: FrameType, access: Access) -> None:
        _pause(site, frame, functools.partial(accessing.intent, site, frame, access))
        if self.run.is_described:
            self.run.notes.append(accessing.deed(site, frame, access))
            self.run.access_at = self.run.where(frame)
            _keep_variables(frame)


def _set_trace(function: Any) -> None:
    if _monitoring is None and not is_tracing_shared:
        sys.settrace(function)


def _pause(site: Site, frame: FrameType, intent: Callable[[], str]) -> None:
    try:
        waiting.pause(frame, intent, [site.offset, *site.all_slots(frame)])
    finally:
        _keep_variables(frame)


def _may_store_result(access: Access) -> bool:
    item, field, writes = access
    is_cache = callable(item) or isinstance(item, collections.defaultdict)
    return writes and field == WHOLE and is_cache


def _keep_variables(frame: FrameType) -> None:
    """After a trace function, 3.11 overwrites the variables with its copy, if that was asked for.

    The copy must then be a fresh one, or it would undo what another thread has written to a cell.
    """
    if _monitoring is None:
        frame.f_locals  # noqa: B018


def call(function: Any, args: Any) -> None:
    """Is called before a thread or a job calls its function, which may be `results.append`."""
    run, watcher = runs.current, _watcher
    function, owner, given = calls.unbound(function, [*args], has_self=False)
    if watcher is not None and (touched := calls.accesses(function, owner, given)):
        if points.TARGET in watcher.history.points:
            waiting.let_others_go_first()
        watcher.history.record(run.thread, points.TARGET, touched)


def begin(run: Run) -> History:
    """Is called when a run starts its first thread."""
    global _watcher
    run.watcher = _watcher = Watcher(run)
    run.races = _watcher.history
    if _monitoring is not None:
        _monitoring.set_events(_TOOL, _monitoring.events.PY_START | _monitoring.events.PY_RESUME)
    for frame in frames.callers(sys._getframe()):
        if _monitoring is not None:
            _on_start(frame.f_code, 0)
        elif not is_tracing_shared and (tracer := tracer_of(frame)):
            frame.f_trace = tracer
    _watcher.enter()
    return run.races


def _on_start(code: CodeType, _: int) -> Any:
    if sites.is_watched(code) and not _monitoring.get_local_events(_TOOL, code):
        _monitored.append(code)
        _monitoring.set_local_events(_TOOL, code, _monitoring.events.INSTRUCTION)
    return _monitoring.DISABLE


def _on_instruction(code: CodeType, offset: int) -> Any:
    site = sites.of(code).get(offset)
    if site is None or (_watcher is not None and not _watcher.visit(site, sys._getframe(1))):
        return _monitoring.DISABLE
    return None


def _trace_call(frame: FrameType, _: str, __: object) -> Any:
    return tracer_of(frame)


def tracer_of(frame: FrameType) -> Any:
    """Returns the function that must see each instruction of a frame, if one must."""
    if _monitoring is not None or not sites.is_watched(frame.f_code):
        return None
    table = sites.of(frame.f_code)
    frame.f_trace_lines, frame.f_trace_opcodes = False, True

    def trace(frame: FrameType, event: str, _: object) -> None:
        site = table.get(frame.f_lasti)
        if site is not None and event == "opcode" and _watcher is not None:
            _watcher.visit(site, frame)

    return trace


def _watch_again() -> None:
    """What a muted site does after a message must be noted anew, as that does not cover it."""
    if _watcher is not None:
        _watcher.repeats.forget_accesses()
        if _watcher.muted:
            _watcher.unmute_sites()


def install() -> None:
    before_sending.append(_watch_again)
    if _monitoring is not None:
        events = _monitoring.events
        _monitoring.use_tool_id(_TOOL, "ravel")
        _monitoring.register_callback(_TOOL, events.PY_START, _on_start)
        _monitoring.register_callback(_TOOL, events.PY_RESUME, _on_start)
        _monitoring.register_callback(_TOOL, events.INSTRUCTION, _on_instruction)


def reset() -> None:
    """Code stays monitored from one run to the next, until a run has had no threads."""
    global _watcher
    if _watcher is not None:
        _watcher.leave()
        _watcher.unmute_sites()
        objects.sorts.clear()
    else:
        stop_monitoring()
    _watcher = None


def stop_monitoring() -> None:
    """Must come before a second tool starts, or Python drops the events of monitored code."""
    if _monitored:
        _monitoring.set_events(_TOOL, 0)
        while _monitored:
            _monitoring.set_local_events(_TOOL, _monitored.pop(), 0)
        _monitoring.restart_events()

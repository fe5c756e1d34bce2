"""Answers ravel's requests.

The program runs on this same stack, as it would by itself. At each scheduling point
its loop asks the server what comes next, and the server asks ravel.
"""

import functools
import importlib
import traceback
from collections.abc import Callable, Iterable
from typing import NoReturn

from . import watchdog, wire
from .code import dependencies, digests, entry, imports
from .debug import session
from .describe import outcomes, secrets, steps
from .describe.variables import Shown
from .loop import lost
from .races import points, sites
from .real import server as real
from .schedule import lifecycle, reduction, runs, trust
from .schedule.actors import EVERY_TASK
from .schedule.ready import CALLBACK, AnyOrder
from .schedule.reuse import KnownSteps, Transition
from .schedule.runs import Abandon, Run, Settings
from .schedule.timers import LONGEST
from .state.regions import Regions, can_divide
from .state.states import MANY_TASKS, States
from .suites import cases, suites

_MAX_IDENTIFIED = 100_000
_MILLISECOND = 1_000_000

# What the reply to `open` says of every asyncio program.
_TRAITS = {
    "mergeable": True,
    "jumps": True,
    "mustEnd": True,
    "stalls": True,
    "unrepeatable": "it may depend on the order of a set of functions, a file, "
    "or state in an installed package (see --include)",
}


class _Shared:
    """What the runs of one mode have in common."""

    def __init__(self) -> None:
        self.made: set[int] = set()  # each move that any driver has made: its state's id xor index
        self.identified: dict[int, int] = {}  # the ids of some states, by the choices before them
        self.loud: set[int] = set()  # the candidates among the moves made that were not quiet
        self.known = KnownSteps()


class Server:
    """Directs one run: first along the choices of a start request, and then step by step."""

    def __init__(self, settings: Settings, request: wire.Message, shared: _Shared) -> None:
        self.run = Run(settings, self)
        self.request = request  # the one to serve next, or what is left of it
        start = request.pop("start")
        self.moves: list[str] = start["actors"][::-1]  # still to make
        self.picks: list[int] = start["picks"][::-1]
        self.is_replaying = bool(self.moves)
        self.shared, self.made = shared, shared.made
        self.ahead = 0  # how many more moves to make unasked
        self.is_reducing = False
        self.is_trusted = start.get("trusted", False)
        self.is_reusing = request.get("reuse", False)
        self.states = States(self.run)

        # As they were before the last step:
        self.move = ""
        self.other_moves: list[str] = []  # than tasks', if there are many of those
        self.shown = Shown()
        self.printed = self.now = 0
        self.state: wire.Message = {}  # as it was reported
        self.regions: Regions | None = None
        self.watched: trust.Step | None = None
        self.looked_at: set[str] = set()  # by the last step, before the driver looked at all tasks

    def play(self, script: Callable[[], None]) -> None:
        error = lifecycle.run_to_end(self.run, script)
        if not self.run.over:
            if self.moves or (self.is_replaying and self.is_trusted):
                self.run.stray()
            self.run.end_main_thread(None if isinstance(error, SystemExit) else error)
            self._report({"moves": []}, *outcomes.of_script(self.run, error))
            self.request = wire.receive()

    def choose(self, run: Run) -> str:
        run.is_described = not self.moves
        if self.moves:
            self.move = self.moves.pop()
        else:
            self.looked_at = run.tree.looked_at.copy()
            try:
                self.move = self._report_point() or self._requested_move()
            except Exception:
                _crash()
            self._watch_if_candidate()
        return self.move

    def _watch_if_candidate(self) -> None:
        if trust.is_candidate(self.run, self.move):
            self.watched = trust.Step(self.run, self.move)

    def _requested_move(self) -> str:
        request = self.request or wire.receive()
        if "start" in request or "open" in request:
            self.request = request
            lifecycle.end(self.run)
            raise Abandon
        self.request, self.ahead = {}, request.get("ahead", 0)
        self.is_reducing = request.get("reduce", False)
        self.is_reusing = request.get("reuse", False)
        self.made.update(request.get("made", ()))
        self.picks = request["step"].get("picks", [])[::-1]
        return str(request["step"]["actor"])

    def _run_ahead(self, reply: wire.Message) -> str:
        """Returns a move that nobody has made, if ravel wants such moves, and tells it so."""
        if not self.ahead or "moves" not in reply:
            return ""
        moves: list[str] = reply["moves"]
        hashes = reply.get("regions") if len(moves) > 1 else None
        for number in self._wanted_moves(reply):
            if (key := reply["id"] ^ number) in self.made and "partial" not in reply:
                continue
            if not (hashes and self.shared.known.has(moves[number], hashes)):
                self.made.add(key)
                reply["next"], self.ahead = number, self.ahead - 1
                return moves[number]
        return ""

    def _wanted_moves(self, reply: wire.Message) -> Iterable[int]:
        """A reduced search tries the candidates in turn, and wants all moves if none is quiet."""
        if self.is_reducing and "ample" in reply:
            return [reply["ample"]]
        for number in reply.get("candidates", ()) if self.is_reducing else ():
            if reply["id"] ^ number not in self.shared.loud:
                return [number]
        return range(len(reply["moves"]))

    def _judge_candidate(self, watched: trust.Step, reply: wire.Message) -> None:
        library, before = watched.end(), self.state
        if library and "outcome" not in reply:
            reply["quiet"] = library
        elif before.get("candidates") and self.move in before["moves"]:
            number = before["moves"].index(self.move)
            self.shared.loud.add(before["id"] ^ number)
            if self.is_reducing and number in before["candidates"][:-1]:
                self.ahead = 0  # the search will not go on from here if the next one is quiet

    def pick(self, run: Run, among: int, wide: bool) -> int:
        run.tree.looked_at.add(EVERY_TASK)  # ravel reuses no step that makes a choice
        if self.picks:
            value = self.picks.pop()
        elif self.is_replaying:
            run.stray()
        else:
            wire.send({"ask": {"of": among, "wide": wide}})
            value = wire.receive()["answer"]
        if value >= among:
            run.stray()
        return value

    def identify(self, run: Run, before: str) -> int:
        """Replays come by the same states again and again, so the answers are kept."""
        known, key = self.shared.identified, hash((run.history, before))
        if key not in known:
            self._note_id(before, *self.states.current()[:2])
        return known[key]

    def _note_id(self, before: str, content: int, apart: str) -> None:
        known, run = self.shared.identified, self.run
        if len(known) > _MAX_IDENTIFIED:
            known.clear()
        is_partial = apart or self.states.is_unread()
        known[hash((run.history, before))] = run.origin if is_partial else content

    def _report_point(self) -> str:
        """Reports on a scheduling point, and returns the move to go on with unasked, if any."""
        run = self.run
        if self.is_replaying and self.is_trusted:
            is_wanted = self.is_reusing and can_divide(run)
            regions = self.states.current().regions if is_wanted else None
            self._remember(Shown().read(run), regions)
            return ""
        if run.failure is not None:
            return self._report({"moves": []}, *outcomes.failed(run.failure))
        reply = self._list_moves()
        if reply.get("moves") == []:
            return self._report(reply, *outcomes.deadlock(run))
        if (task := lost.find(run)) is not None:
            return self._report({"moves": []}, *outcomes.lost(task))
        return self._report(reply, None, [])

    def _list_moves(self) -> wire.Message:
        """Among many tasks, it says only how the moves differ from those of the last state."""
        run = self.run
        ready = None if run.threads else run.main.loop.ready
        if run.tree.most_live > MANY_TASKS and isinstance(ready, AnyOrder):
            before, others = self.other_moves, ready.other_moves()
            others += run.timers.moves(run.now, bool(ready))
            added, ready.added, self.other_moves = ready.added, [], others
            if added is not None and ready.tasks and self.states.is_skipped():
                removed = [*before, self.move] if run.work is not None else before
                edit = {"removed": removed, "added": added + others}
                return {"edit": edit, "held": run.holds_clock([*others, "a task"])}
            moves = sorted(run.moves())
        else:
            moves = run.moves()
        reply: wire.Message = {"moves": moves}
        if run.holds_clock(moves):
            reply["held"] = True
        if len(moves) > 1 and reduction.is_callback_inert(run):
            reply["ample"] = moves.index(CALLBACK)
        if candidates := trust.candidates(run, moves):
            reply["candidates"] = candidates
        return reply

    def _report(self, reply: wire.Message, outcome: wire.Message | None, lines: list[str]) -> str:
        run = self.run
        learned = run.learned | run.races.learned if run.races else run.learned
        if learned and run.settings.learns and not self.is_replaying:
            wire.send({"points": points.join(learned | run.settings.points)})
            return ""
        if outcome is not None:
            if run.stall.length:
                outcome["stall"] = min(run.stall.length, LONGEST)
            reply["outcome"] = outcome
        if self.watched is not None:
            self._judge_candidate(self.watched, reply)
        self.state, self.watched = reply, None
        if run.may_stall:
            reply["mayStall"] = True
        if run.uses:
            reply["uses"] = run.uses
        if loaded := digests.take():
            reply["code"] = loaded
        regions = None
        if outcome is None or outcome["kind"] == "deadlock":
            reply["id"], apart, regions = self.states.current()
            run.busy.note_state(run, reply["id"])
            if run.threads:
                self._note_id("step", reply["id"], apart)
        else:
            reply["id"], apart = self.states.end([*outcome.values(), *lines]), ""
        if apart or self.states.is_unread():
            reply["partial"] = True
        if regions is not None and self.is_reusing:
            reply["regions"] = regions.hashes
        transition = self.regions and regions and Transition(run, self.move, self.regions, regions)
        is_same = transition and not (transition.may_change_variables or run.settings.lines)
        shown = self.shown if is_same else Shown().read(run)
        if not self.is_replaying:
            run.tree.looked_at = self.looked_at
            self._describe(reply, shown, lines, apart)
            if transition and self.is_reusing:
                transition.report(reply, self.shared.known)
        self._remember(shown, regions)
        move = self._run_ahead(reply)
        wire.send(reply)
        return move

    def _describe(self, reply: wire.Message, shown: Shown, lines: list[str], apart: str) -> None:
        run = self.run
        printed = "" if run.output else "".join(run.printed[self.printed :])
        step = reply["step"] = steps.describe(run, self.move, printed, run.now - self.now)
        changed = shown.changes_since(self.shown)
        if changed or lines or run.caveat or apart:
            step.update(vars=changed, traceback=lines, caveat=run.caveat, apart=apart)
        if run.assumed or run.hints:
            step.update(assumes=[*run.assumed], risks=[*run.assumed.values()], hints=run.hints)
        if run.output and (written := run.output.take()):
            reply["output"] = written
        if run.now != self.now:
            reply["elapsed"] = min(run.now // _MILLISECOND - self.now // _MILLISECOND, 1 << 50)

    def _remember(self, shown: Shown, regions: Regions | None) -> None:
        self.shown, self.printed, self.now = shown, len(self.run.printed), self.run.now
        if self.is_replaying and self.run.output:
            self.run.output.take()
        self.is_replaying, self.regions = False, regions


def _crash() -> NoReturn:
    wire.refuse("the asyncio driver failed; please report this:\n" + traceback.format_exc())


def _file(request: wire.Message) -> str:
    test = request["options"]["test"]
    return str(test["file"] if test else request["path"])


def _debugger(request: wire.Message) -> session.Debugger | None:
    """A debugger is slow to import, and must be there before the driver changes any module."""
    if (debugging := request.get("debug")) is None:
        return None
    name = "editor" if debugging["address"] else "terminal"
    module = importlib.import_module(f".debug.{name}", __package__)
    debugger: session.Debugger = module.Debugger(*filter(None, [debugging["address"]]))
    return debugger


def _prepare(request: wire.Message) -> None:
    if request["version"] != wire.VERSION:
        wire.refuse(f"the driver speaks version {wire.VERSION} of the protocol")
    options, test = request["options"], request["options"]["test"]
    runs.current = Run(Settings(_file(request)), entry.Probe())
    wire.reserve()
    secrets.learn(request["secrets"] or [])
    dependencies.install()
    digests.install()
    imports.finder = imports.Finder(_file(request), options["include"] or (), is_script=not test)
    if "debug" in request:
        watchdog.start(None)
    elif not (test and test["list"]):  # collecting a large suite takes long, and has no steps
        watchdog.start(request["patience"])
    sites.switches_in = options["switchesIn"]
    if request["real"]:
        real.serve({"open": request})
    lifecycle.install()


def _traits(program: entry.Program) -> wire.Message:
    """Threads have no order of their own that a report could speak of."""
    traits: wire.Message = {**_TRAITS, "real": program.description()}
    return traits if program.has_only_threads() else {**traits, "fifoRuntime": "Stock asyncio"}


def _open(request: wire.Message) -> entry.Program:
    settings, test = Settings(_file(request)), request["options"]["test"]
    if not test:
        program = entry.open_program(settings, imports.finder.file, request["entry"])
        wire.send({"params": program.parameters(), **_traits(program)})
        return program
    if test["list"]:
        listed = suites.list_tests(settings, test["name"])
        wire.finish({"tests": listed, "runtime": dependencies.interpreter})
    case = cases.Case(request["path"], test["name"], test["alone"])
    opened = suites.Test(settings, case)
    wire.send({**_traits(opened), **opened.traits()})
    return opened


def _settings(path: str, merge: bool, mode: wire.Message) -> Settings:
    max_stall, variation = 0 if mode["anyTimers"] else mode["maxStall"], mode["variation"]
    return Settings(
        path,
        fifo=mode["fifo"] or max_stall > 0,  # module stalls says why
        any_timers=mode["anyTimers"],
        clocked=mode["clocked"],
        lines=mode["lines"],
        check=mode["check"],
        merge=merge,
        max_stall=max_stall,
        seed=variation["seed"],
        date=variation["date"],
        phase=variation["phase"],
        points=points.parse(variation["points"]),
        learns=mode["learn"],
    )


def _serve() -> NoReturn:
    """Only the tests of one file are opened one after another."""
    request = wire.receive()
    debugger = _debugger(request["open"])
    _prepare(request["open"])
    while True:
        if opening := request.get("open"):
            path, merge = _file(opening), opening["options"]["merge"]
            program = _open(opening)
            request = wire.receive()
            continue
        if mode := request["start"].get("mode"):
            settings, shared = _settings(path, merge, mode), _Shared()
        script = functools.partial(program.run, request["start"]["args"])
        if debugger is not None:
            session.perform(debugger, settings, request["start"], script)
        server = Server(settings, request, shared)
        lifecycle.perform(server.run, functools.partial(server.play, script))
        request = server.request


def serve() -> NoReturn:
    try:
        _serve()
    except Exception:
        _crash()

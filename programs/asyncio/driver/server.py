"""Answers ravel's requests.

The program runs on this same stack, as it would by itself. At each scheduling point
its loop asks the server what comes next, and the server asks ravel.
"""

import functools
import traceback
from collections.abc import Callable
from typing import NoReturn

from . import lifecycle, outcomes, output, reduction, runs, sources, steps, watchdog, wire
from .entry import Entry
from .ready import CALLBACK
from .runs import Abandon, Run, Settings
from .states import States
from .variables import Shown

_MILLISECOND = 1_000_000

# What the reply to `open` says of every asyncio program.
_TRAITS = {
    "mergeable": True,
    "jumps": True,
    "mustEnd": True,
    "fifoRuntime": "Stock asyncio",
    "unrepeatable": "it may depend on the order of a set of functions, a file, "
    "or state in a module outside its folder",
}


class Server:
    """Directs one run: first along the choices of a start request, and then step by step."""

    def __init__(self, settings: Settings, request: wire.Message, made: set[int]) -> None:
        self.run = Run(settings, self)
        self.request = request  # the one to serve next, or what is left of it
        start = request.pop("start")
        self.moves: list[str] = start["actors"][::-1]  # still to make
        self.picks: list[int] = start["picks"][::-1]
        self.is_replaying = bool(self.moves)
        self.made = made  # each move that any driver has made, as its state's id xor its number
        self.ahead = 0  # how many more of the others to make unasked
        self.is_reducing = False
        self.is_trusted = start.get("trusted", False)
        self.states = States(self.run)

        # As they were before the last step:
        self.move = ""
        self.shown = Shown()
        self.printed = self.now = 0

    def play(self, script: Callable[[], None]) -> None:
        error = None
        try:
            script()
        except BaseException as raised:
            error = raised
        output.flush()
        if not self.run.over:
            if self.moves or (self.is_replaying and self.is_trusted):
                self.run.stray()
            self._report([], *outcomes.of_script(self.run, error))
            self.request = wire.receive()

    def choose(self, run: Run) -> str:
        if self.moves:
            self.move = self.moves.pop()
        else:
            try:
                self.move = self._report_point() or self._requested_move()
            except Exception:
                _crash()
        return self.move

    def _requested_move(self) -> str:
        request = self.request or wire.receive()
        if "start" in request:
            self.request = request
            lifecycle.end(self.run)
            raise Abandon
        self.request, self.ahead = {}, request.get("ahead", 0)
        self.is_reducing = request.get("reduce", False)
        self.made.update(request.get("made", ()))
        self.picks = request["step"].get("picks", [])[::-1]
        return str(request["step"]["actor"])

    def _run_ahead(self, reply: wire.Message) -> str:
        """Returns a move that nobody has made, if ravel wants such moves, and tells it so."""
        if not self.ahead:
            return ""
        is_reduced = self.is_reducing and "ample" in reply
        for number in [reply["ample"]] if is_reduced else range(len(reply["moves"])):
            if (key := reply["id"] ^ number) not in self.made or "partial" in reply:
                self.made.add(key)
                reply["next"], self.ahead = number, self.ahead - 1
                return str(reply["moves"][number])
        return ""

    def pick(self, run: Run, among: int, wide: bool) -> int:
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

    def _report_point(self) -> str:
        """Reports on a scheduling point, and returns the move to go on with unasked, if any."""
        if self.is_replaying and self.is_trusted:
            self._remember(Shown().read(self.run))
            return ""
        if self.run.failure is not None:
            return self._report([], *outcomes.failed(self.run.failure))
        moves = self.run.moves()
        return self._report(moves, None if moves else {"kind": "deadlock", "value": ""}, [])

    def _report(self, moves: list[str], outcome: wire.Message | None, lines: list[str]) -> str:
        run = self.run
        reply: wire.Message = {"moves": moves}
        if outcome is not None:
            reply["outcome"] = outcome
        if outcome is None or outcome["kind"] == "deadlock":
            reply["id"], apart = self.states.current()
        else:
            reply["id"], apart = self.states.end([*outcome.values(), *lines]), ""
        if apart or self.states.is_blind():
            reply["partial"] = True
        if run.holds_clock(moves):
            reply["held"] = True
        if len(moves) > 1 and reduction.is_callback_inert(run):
            reply["ample"] = moves.index(CALLBACK)
        shown = Shown().read(run)
        if not self.is_replaying:
            printed = "".join(run.printed[self.printed :])
            step = reply["step"] = steps.describe(run, self.move, printed, run.now - self.now)
            changed = shown.changes_since(self.shown)
            if changed or lines or run.caveat or apart:
                step.update(vars=changed, traceback=lines, caveat=run.caveat, apart=apart)
            if run.now != self.now:
                reply["elapsed"] = min(run.now // _MILLISECOND - self.now // _MILLISECOND, 1 << 50)
        self._remember(shown)
        move = self._run_ahead(reply)
        wire.send(reply)
        return move

    def _remember(self, shown: Shown) -> None:
        self.shown, self.printed, self.now = shown, len(self.run.printed), self.run.now
        self.is_replaying = False


def _crash() -> NoReturn:
    wire.refuse("the asyncio driver failed; please report this:\n" + traceback.format_exc())


class _Probe:
    """Directs the runs that look for the entry, which take no step."""

    def __init__(self, path: str) -> None:
        self.settings = Settings(path, clocked=True)
        self.words: set[str] = set()

    def choose(self, run: Run) -> str:
        run.refuse("runs the event loop before it has a task, so there is no entry")

    def pick(self, run: Run, among: int, wide: bool) -> int:
        return 0

    def attempt(self, script: Callable[[], None]) -> None:
        def look() -> None:
            try:
                script()
            except BaseException as error:
                wire.refuse(outcomes.explain(error, self.settings.path))
            self.words |= sources.words

        lifecycle.perform(Run(self.settings, self), look)

    def assumes(self, entry: Entry) -> list[str]:
        found = [
            "modules outside the file's folder are stateless",
            "nothing depends on the order of a set",
        ]
        if self.words & {"to_thread", "run_in_executor"}:
            found.append("a function in a thread is one step, which only --timers any can delay")
        if entry.skips_code():
            found.append('the code under `if __name__ == "__main__"` is left out')
        return found


def _serve() -> NoReturn:
    request = wire.receive()["open"]
    if request["version"] != wire.VERSION:
        wire.refuse(f"the driver speaks version {wire.VERSION} of the protocol")
    path, merge = request["path"], request["options"]["merge"]
    settings = Settings(path)
    probe = _Probe(settings.path)
    runs.current = Run(settings, probe)
    wire.reserve()
    entry = Entry(sources.Folder(settings.path).file, request["entry"])
    watchdog.start(request["patience"])
    lifecycle.install()
    entry.find(probe.attempt)
    wire.send({"params": entry.parameters(), "assumes": probe.assumes(entry), **_TRAITS})
    request, made = wire.receive(), set[int]()
    while True:
        if mode := request["start"].get("mode"):
            flags = (mode[name] for name in ("fifo", "anyTimers", "clocked", "lines"))
            settings, made = Settings(*(path, *flags, merge)), set()
        script = functools.partial(entry.run, request["start"]["args"])
        server = Server(settings, request, made)
        lifecycle.perform(server.run, functools.partial(server.play, script))
        request = server.request


def serve() -> NoReturn:
    try:
        _serve()
    except Exception:
        _crash()

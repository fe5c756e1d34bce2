"""Decides what a run executes, and with which parameters."""

import asyncio
import contextlib
import inspect
import linecache
import os
import sys
from collections.abc import Callable
from types import CodeType, CoroutineType, ModuleType
from typing import Any, Protocol

from .. import wire
from ..describe import assumptions, outcomes
from ..schedule import lifecycle, runs
from ..schedule.runs import Abandon, Run, Settings
from ..stdlib import clock
from . import arguments, frames, sources

_MAX_PROBE_STEPS = 10_000


class Program(Protocol):
    """What the server runs. Its code may run event loops and threads in any way."""

    def parameters(self) -> list[wire.Message]: ...

    def has_only_threads(self) -> bool:
        """Tells whether its first run took steps, and had no event loop in any."""

    def description(self) -> wire.Message:
        """Returns all that another process needs to run it, without looking at it first."""

    def run(self, given: dict[str, str]) -> None:
        """Executes one run, from the start. An exception that it raises is the run's failure."""


def open_program(settings: Settings, file: str, entry: str) -> Program:
    if entry:
        return Function(settings, file, entry)
    return Script(settings, file)


def as_described(file: str, description: wire.Message) -> Any:
    """Returns the script or the function that has given a description."""
    program: Any = Function(None, file, "") if "name" in description else Script(None, file)
    for key, value in description.items():
        is_program = key in ("script", "main") and value is not None
        setattr(program, key, as_described(file, value) if is_program else value)
    program.defaults = arguments.zero_values(program.defaults)
    return program


def _description(program: "Function | Script", *names: str) -> wire.Message:
    """Of the parameters, only the types are needed."""
    found = {name: getattr(program, name) for name in names}
    found["defaults"] = arguments.type_names(program.defaults)
    return found


class Probe:
    """Directs a run that only looks at the program, and always makes the first choice."""

    def __init__(self) -> None:
        self.has_steps = self.has_loop = False

    def has_only_threads(self) -> bool:
        return self.has_steps and not self.has_loop

    def choose(self, run: Run) -> str:
        self.has_steps, self.has_loop = True, self.has_loop or bool(run.loops)
        moves = run.moves()
        if moves and run.steps < _MAX_PROBE_STEPS:
            return moves[0]
        self.stop()
        raise AssertionError

    def pick(self, run: Run, among: int, wide: bool) -> int:
        return 0

    def identify(self, run: Run, before: str) -> int:
        return 0

    @staticmethod
    def stop() -> None:
        lifecycle.end(runs.current)
        raise Abandon

    def perform(self, settings: Settings, script: Callable[[], None]) -> None:
        """An exception before the first step means that the program cannot start."""
        run = Run(Settings(settings.path, fifo=True, clocked=True, date=clock.TODAY), self)

        def attempt() -> None:
            try:
                script()
            except BaseException as error:
                if not (run.over or run.steps):
                    wire.refuse(outcomes.explain(error, settings.path))

        lifecycle.perform(run, attempt)


class _Handed(BaseException):
    """Ends the file's own code where it hands a coroutine to asyncio."""


class Function:
    """Imports a file, and runs one of its async functions."""

    def __init__(self, settings: Settings | None, file: str, name: str) -> None:
        self.file, self.name = file, name
        stem = os.path.splitext(os.path.basename(file))[0]
        self.module = stem if stem not in {*sys.modules, *sys.stdlib_module_names} else "_main"
        self.defaults: dict[str, Any] = {}
        self.script: Script | None = None  # if the file itself runs the function when imported
        if settings is not None:
            Probe().perform(settings, self._look)

    def _look(self) -> None:
        members, handed = self._import()
        function = members.get(self.name)
        if handed is not None and _key(handed) == _key(function):
            self.script = Script(None, self.file, self.module)
            self.script.adopt(handed)
        else:
            self.defaults = _check_callable(self.file, members, self.name, "")

    def _import(self) -> tuple[dict[str, Any], Any]:
        """Returns the file's globals, and what it handed to asyncio, if it did."""
        handed: list[Any] = []

        def interrupt(coroutine: object) -> None:
            handed.append(coroutine)
            raise _Handed

        runs.current.on_entry = interrupt
        try:
            _execute(self.file, self.module)
        except BaseException:
            if not handed:
                raise
        runs.current.on_entry = None
        return vars(sources.modules[self.module]), handed[0] if handed else None

    def parameters(self) -> list[wire.Message]:
        return self.script.parameters() if self.script else arguments.described(self.defaults)

    def description(self) -> wire.Message:
        script = self.script and self.script.description()
        return {**_description(self, "name", "module"), "script": script}

    def has_only_threads(self) -> bool:
        return False

    def run(self, given: dict[str, str]) -> None:
        if self.script:
            self.script.run(given)
        else:
            _call(self._import()[0][self.name], arguments.parsed(given, self.defaults))


class Script:
    """Runs a file as `python file.py` does, and then its async main if it has run no loop.

    The parameters are those of main, or else of the first coroutine that the file hands to
    asyncio. If the file runs other things and never hands over main, a parameter selects main.
    """

    def __init__(self, settings: Settings | None, file: str, module: str = "__main__") -> None:
        self.file, self.module = file, module
        self.defaults: dict[str, Any] = {}
        self.target: object = None  # the coroutine function that gets the parameters, if handed
        self.main: Function | None = None  # for runs that have parameters and no such function
        self.is_main_only = False  # the file exits as a script, before it starts anything
        self.probe = Probe()
        if settings is not None:
            self._main_parameters: dict[str, Any] = {}
            self._calls_main = False
            self.probe.perform(settings, self._look)
            if self.is_main_only or (self._main_parameters and not self._calls_main):
                self.main = Function(settings, file, "main")

    def _look(self) -> None:
        run = runs.current
        handed: list[None] = []
        has_main = any(map(_is_main_with_parameters, sources.compiled(self.file).code.co_consts))

        def see(coroutine: Any) -> Any:
            main = vars(sources.modules[self.module]).get("main")
            is_main = _key(coroutine) == _key(main)
            if is_main or not handed:
                self.adopt(coroutine)
            handed.append(None)
            self._note_main(main)
            if is_main or not has_main:
                self._calls_main = True
                Probe.stop()
            return coroutine

        run.on_entry = see
        try:
            _execute(self.file, self.module)
        except (SystemExit, IndexError) as error:
            if isinstance(error, IndexError) and "argv" not in _failing_line(error):
                raise
            members = vars(sources.modules[self.module])
            if handed or run.steps or not _is_callable_bare(members.get("main")):
                raise
            self.is_main_only = True
            return
        members = vars(sources.modules[self.module])
        self._note_main(members.get("main"))
        if not (run.over or run.main.loop_entry):
            if run.threads and not _is_callable_bare(members.get("main")):
                return
            self.defaults = _check_callable(self.file, members, "main", _NO_LOOP)
            self._calls_main = True

    def _note_main(self, main: object) -> None:
        if _is_callable_bare(main) and arguments.described(arguments.defaults_of(main)):
            self._main_parameters = arguments.defaults_of(main)

    def adopt(self, handed: Any) -> None:
        if isinstance(handed, CoroutineType) and frames.is_own(handed.cr_frame):
            given = frames.variables(handed.cr_frame)
            declared = arguments.defaults_of(frames.function_of(handed))
            self.defaults = {name: given.get(name, value) for name, value in declared.items()}
            self.target = _key(handed)

    def parameters(self) -> list[wire.Message]:
        return self.main.parameters() if self.main else arguments.described(self.defaults)

    def description(self) -> wire.Message:
        main = self.main and self.main.description()
        return {**_description(self, "module", "target", "is_main_only"), "main": main}

    def has_only_threads(self) -> bool:
        return self.probe.has_only_threads() and not self._calls_main and self.main is None

    def run(self, given: dict[str, str]) -> None:
        run = runs.current
        if self.main and (given or self.is_main_only):
            if "__main__" in sources.compiled(self.file).code.co_consts:
                run.assume(assumptions.SKIPPED_GUARD)
            self.main.run(given)
            return
        args = arguments.parsed(given, self.defaults)
        if args:
            run.on_entry = lambda c: arguments.called_with(c, args) if _key(c) == self.target else c
        members = _execute(self.file, self.module)
        if run.main.loop_entry is None and _is_callable_bare(members.get("main")):
            run.on_entry = None
            _call(members["main"], args)


_NO_LOOP = ", and it never calls asyncio.run"


def _execute(file: str, name: str) -> dict[str, Any]:
    module = sys.modules[name] = sys.modules["__main__"] = ModuleType(name)
    module.__file__ = file
    try:
        sources.execute(module, file)
    except Exception as error:
        run = runs.current
        if run.steps or run.over or run.on_entry or isinstance(run.director, Probe):
            raise
        wire.refuse(
            f"{outcomes.explain(error, run.settings.path)}; the file could be imported once, "
            "so an installed package may keep state from one run to the next (see --include)"
        )
    return vars(module)


def _failing_line(error: BaseException) -> str:
    *_, last = frames.traceback_entries(error.__traceback__)
    return linecache.getline(last.tb_frame.f_code.co_filename, last.tb_lineno)


def _call(function: Any, args: dict[str, Any]) -> None:
    runs.current.is_last_loop = True
    asyncio.run(function(**args))


def _check_callable(file: str, members: dict[str, Any], name: str, more: str) -> dict[str, Any]:
    """Returns the parameters of the async function of that name, or else refuses the file."""
    function = members.get(name)
    if not inspect.iscoroutinefunction(function):
        found = [n for n, f in members.items() if inspect.iscoroutinefunction(f)]
        hint = f"; --entry can name {', '.join(found)}" if found else ""
        wire.refuse(f"{sources.shown[file]}: no entry: it has no async def {name}{more}{hint}")
    for parameter, default in arguments.defaults_of(function).items():
        if default is ...:
            needs = f"{name} needs a default for its parameter {parameter}"
            wire.refuse(f"{sources.shown[file]}: {needs}")
    return arguments.defaults_of(function)


def _is_callable_bare(function: object) -> bool:
    is_async = inspect.iscoroutinefunction(function)
    return is_async and not any(value is ... for value in arguments.defaults_of(function).values())


def _is_main_with_parameters(code: object) -> bool:
    if not isinstance(code, CodeType) or not code.co_flags & inspect.CO_COROUTINE:
        return False
    return code.co_name == "main" and code.co_argcount + code.co_kwonlyargcount > 0


def _key(item: Any) -> object:
    """Names the code of a coroutine or a function, alike in every run and process."""
    with contextlib.suppress(AttributeError):
        code = item.cr_code if isinstance(item, CoroutineType) else item.__code__
        return f"{code.co_filename}:{code.co_firstlineno} {code.co_qualname}"
    return object()

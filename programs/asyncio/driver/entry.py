"""Finds where a run starts, and with which parameters."""

import ast
import asyncio
import builtins
import dis
import inspect
import os
import sys
from collections.abc import Callable
from types import CoroutineType, ModuleType
from typing import Any

from . import frames, runs, sources, wire

_TYPES: dict[type, Callable[[str], Any]] = {bool: "true".__eq__, int: int, float: float, str: str}


class _Handed(BaseException):
    """Ends the file's own code where it hands a coroutine to asyncio."""


class Entry:
    """There are two kinds: a function that ravel calls, and a file that runs a loop itself."""

    def __init__(self, file: str, name: str) -> None:
        self.file, self.name = file, name
        stem = os.path.splitext(os.path.basename(file))[0]
        self.module = stem if stem not in {*sys.modules, *sys.stdlib_module_names} else "_main"
        self.is_called = False
        self.defaults: dict[str, Any] = {}

    def find(self, attempt: Callable[[Callable[[], None]], None]) -> None:
        """Runs the file as far as its entry. Each attempt is a run of its own."""
        attempt(self._look)
        if self.module == "__main__":
            attempt(self._look)

    def _look(self) -> None:
        members, handed = self._import()
        name = self.name or "main"
        function = members.get(name)
        is_async = inspect.iscoroutinefunction(function)
        required = [n for n, v in _parameters(function).items() if v is ...] if is_async else []
        may_retry = not self.name and self.module != "__main__"
        is_same = is_async and getattr(handed, "cr_code", None) is getattr(function, "__code__", 0)
        if is_same or (handed is not None and not self.name and (required or not is_async)):
            self._adopt(handed)
        elif is_async and not required and not (may_retry and self._needs_guard(members)):
            self.is_called, self.defaults = True, _parameters(function)
        elif may_retry:
            self.module = "__main__"
        elif required:
            self._refuse(f"{name} needs a default for its parameter {required[0]}")
        else:
            found = [n for n, f in members.items() if inspect.iscoroutinefunction(f)]
            hint = f"; --entry can name {', '.join(found)}" if found else ""
            never = "" if self.name else ", and it never calls asyncio.run"
            self._refuse(f"no entry: it has no async def {name}{never}{hint}")

    def _refuse(self, reason: str) -> None:
        wire.refuse(f"{sources.shown[self.file]}: {reason}")

    def _adopt(self, handed: Any) -> None:
        if isinstance(handed, CoroutineType) and frames.is_own(handed.cr_frame):
            given = frames.variables(handed.cr_frame)
            declared = _parameters(frames.function_of(handed))
            self.defaults = {name: given.get(name, value) for name, value in declared.items()}

    def _needs_guard(self, members: dict[str, Any]) -> bool:
        """Tells whether functions use a global that only `if __name__ == "__main__"` sets."""
        module, *functions = sources.nested(sources.compiled(self.file)[0])
        if "__main__" not in module.co_consts:
            return False
        stored = {i.argval for i in dis.get_instructions(module) if i.opname == "STORE_NAME"}
        unset = stored - members.keys() - vars(builtins).keys()
        instructions = (i for code in functions for i in dis.get_instructions(code))
        return any(i.opname == "LOAD_GLOBAL" and i.argval in unset for i in instructions)

    def _execute(self) -> None:
        module = sys.modules[self.module] = sys.modules["__main__"] = ModuleType(self.module)
        module.__file__ = self.file
        sources.execute(module, self.file)

    def _import(self) -> tuple[dict[str, Any], Any]:
        """Returns the file's globals, and what it handed to asyncio, if it did."""

        handed: list[Any] = []

        def interrupt(coroutine: object) -> None:
            handed.append(coroutine)
            runs.current.on_entry = interrupt  # the file may catch this, and try another
            raise _Handed

        runs.current.on_entry = interrupt
        try:
            self._execute()
        except BaseException:
            if not handed:
                raise
        runs.current.on_entry = None
        return vars(sources.modules[self.module]), handed[0] if handed else None

    def skips_code(self) -> bool:
        """Tells whether a guard that is not run does anything other than ravel does."""
        with open(self.file, "rb") as file:
            statements = ast.parse(file.read()).body
        call = f"asyncio.run({self.name or 'main'}())"
        return self.module != "__main__" and any(
            ast.unparse(statement) not in (call, f"print({call})")
            for guard in statements
            if isinstance(guard, ast.If) and "'__main__'" in ast.dump(guard.test)
            for statement in guard.body
        )

    def parameters(self) -> list[wire.Message]:
        return [
            {"name": name, "type": type(value).__name__, "default": str(value)}
            for name, value in self.defaults.items()
            if type(value) in _TYPES
        ]

    def run(self, given: dict[str, str]) -> None:
        args = {name: _TYPES[type(self.defaults[name])](text) for name, text in given.items()}
        if self.is_called:
            asyncio.run(self._import()[0][self.name or "main"](**args))
            return
        if args:
            runs.current.on_entry = lambda coroutine: _called_with(coroutine, args)
        self._execute()


def _parameters(function: Any) -> dict[str, Any]:
    """Returns the default of each parameter that can be named, or ... if it has none."""
    function = inspect.unwrap(function)
    if not hasattr(function, "__code__"):
        return {}
    code, defaults = function.__code__, function.__defaults__ or ()
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    found = dict.fromkeys(names, ...)
    found.update(zip(names[code.co_argcount - len(defaults) :], defaults, strict=False))
    found.update(function.__kwdefaults__ or {})
    return {n: found[n] for i, n in enumerate(names) if i >= code.co_posonlyargcount}


def _called_with(coroutine: Any, args: dict[str, Any]) -> Any:
    """Makes the call that gave a coroutine again, with some arguments replaced."""
    function, values = frames.function_of(coroutine), frames.variables(coroutine.cr_frame)
    names, rest, keywords = inspect.getargs(coroutine.cr_code)
    count = coroutine.cr_code.co_argcount
    coroutine.close()
    named = {name: values[name] for name in names} | values.get(keywords or "", {}) | args
    return function(*map(named.pop, names[:count]), *values.get(rest or "", ()), **named)

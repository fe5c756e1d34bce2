"""The user's own modules, which start fresh in each run and are part of its state."""

import ast
import functools
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, ModuleType
from typing import Any

from ..files import calls, store

shown: dict[str, str] = {}  # each own file's path as people see it, by its code's file name
modules: dict[str, ModuleType] = {}  # of this run
words: set[str] = set()  # every attribute and global that this run's modules name
shadows: dict[str, Any] = {}  # what they get in place of built-in functions

# Each is called once for each file, with its path, bytes and syntax tree, which it may change.
before_compiling: list[Callable[[str, bytes, ast.Module], None]] = []
# These come after all the others, with the tree alone.
last_before_compiling: list[Callable[[ast.Module], None]] = []
# Each is called with a file's path, whenever that is about to be executed.
before_executing: list[Callable[[str], None]] = []

_PACKAGES = re.compile(r".*[/\\](?:site|dist)-packages[/\\]")


@dataclass(frozen=True)
class Compiled:
    code: CodeType
    names: frozenset[str]


_compiled: dict[str, Compiled] = {}
_narrowings: dict[str, Callable[[ast.Module, bytes], ast.Module]] = {}


def nested(code: CodeType) -> list[CodeType]:
    """Returns some code and all that is defined within it."""
    found = [code]
    for outer in found:
        found.extend(inner for inner in outer.co_consts if isinstance(inner, CodeType))
    return found


def _parse(path: str) -> tuple[ast.Module, bytes]:
    with open(path, "rb") as file:
        source = file.read()
    tree = ast.parse(source, path)
    for function in before_compiling:
        function(path, source, tree)
    for change in last_before_compiling:
        change(tree)
    return tree, source


def _compile(path: str, tree: ast.Module) -> Compiled:
    code = compile(tree, path, "exec", dont_inherit=True)
    return Compiled(code, frozenset(name for inner in nested(code) for name in inner.co_names))


_parse_once = functools.cache(_parse)
_compile_once = functools.lru_cache(1)(_compile)


def compiled(path: str) -> Compiled:
    if path not in _compiled:
        if path in _narrowings:
            _compiled[path] = _compile_once(path, _narrowings[path](*_parse_once(path)))
        else:
            _compiled[path] = _compile(path, _parse(path)[0])
    return _compiled[path]


def narrow(path: str, narrowing: Callable[[ast.Module, bytes], ast.Module]) -> None:
    """From now on, only that part of a file is executed which a function returns of its tree."""
    _narrowings[path] = narrowing
    _compiled.pop(path, None)


def is_written(path: str) -> bool:
    """Tells whether the run has made or moved a file, which may then be another in each run."""
    return store.is_used and calls.is_changed(path)


def execute(module: ModuleType, path: str | None) -> None:
    """Runs a module's file. A namespace package has none."""
    modules[module.__name__] = module
    if path is not None:
        file = _compile(path, _parse(path)[0]) if is_written(path) else compiled(path)
        words.update(file.names)
        vars(module).update({name: shadows[name] for name in shadows if name in file.names})
        for function in before_executing:
            function(path)
        exec(file.code, vars(module))


def sees_lifetimes() -> bool:
    """Tells whether the program may notice when an object is freed."""
    return not words.isdisjoint(("weakref", "gc", "__del__"))


def hears_of_lost_exceptions() -> bool:
    """Tells whether the program may listen when asyncio reports an exception as never retrieved."""
    return not words.isdisjoint(("set_exception_handler", "assertLogs", "assertNoLogs", "caplog"))


def is_test_file(path: str, given: str) -> bool:
    """Tells whether a file holds tests or their helpers, or is the one that was given to ravel."""
    *folders, name = path.split(os.sep)
    is_named_so = name.startswith("test") or name.endswith(("_test.py", "conftest.py"))
    return is_named_so or folders[-1:] in (["test"], ["tests"]) or path == given


@functools.cache
def within_packages(path: str) -> str:
    """Returns the rest of a path that lies in a folder of installed packages, or else nothing."""
    found = _PACKAGES.match(path)
    return path[found.end() :].replace(os.sep, "/") if found else ""

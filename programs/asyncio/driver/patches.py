"""What a test changes outside its own modules, with unittest.mock, monkeypatch or os.environ.

It is part of the state, and is undone after each run, as a run may be left at any step.
"""

import contextlib
import functools
import inspect
import os
import pkgutil
import sys
from collections.abc import Callable
from typing import Any

from . import imports, kinds, runs, sources

_ABSENT = object()

_attributes: dict[tuple[int, str], tuple[Any, object]] = {}  # the owner, and the first value
_variables: set[str] = set()  # of the environment, that this run has set or removed
_environment = dict(os.environ)


def _value(owner: object, name: str) -> object:
    """Slots and properties are left to the library that has patched them."""
    return getattr(owner, "__dict__", {}).get(name, _ABSENT)


def note(owner: object, name: str) -> None:
    """Is called before an attribute is replaced or deleted."""
    if isinstance(owner, type) or inspect.ismodule(owner) or hasattr(owner, "__dict__"):
        _attributes.setdefault((id(owner), name), (owner, _value(owner, name)))


def _adapt_mock(mock: Any) -> None:
    def get_original(patcher: Any) -> Any:
        note(patcher.getter(), patcher.attribute)
        return stock(patcher)

    stock, mock._patch.get_original = mock._patch.get_original, get_original
    mock.id = sources.shadows["id"]  # for the repr of a mock
    kinds.BY_BASE[mock.MagicProxy] = lambda _: ()  # each mock has dozens, which never change


def _adapt_monkeypatch(module: Any) -> None:
    def noting(stock: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(stock)
        def method(self: object, target: Any, *args: Any, **options: Any) -> None:
            with contextlib.suppress(Exception):  # the method itself says what is wrong
                if isinstance(target, str):
                    path, _, name = target.rpartition(".")
                    note(pkgutil.resolve_name(path), name)
                else:
                    note(target, args[0] if args else options["name"])
            stock(self, target, *args, **options)

        return method

    cls = module.MonkeyPatch
    cls.setattr, cls.delattr = noting(cls.setattr), noting(cls.delattr)


def _noting_variable(stock: Callable[..., None]) -> Callable[..., None]:
    def change(name: Any, *value: Any) -> None:
        run = runs.current
        _variables.add(os.fsdecode(name))
        # The guards look no further once a run has reached out, and so will not notice this.
        before, run.reached_out = run.reached_out, True
        try:
            stock(name, *value)
        finally:
            run.reached_out = before

    return change


def watch() -> None:
    """Is called once in a process that runs tests."""
    kinds.BY_BASE[Patches] = _parts
    imports.after_import("unittest.mock", _adapt_mock)
    imports.after_import("_pytest.monkeypatch", _adapt_monkeypatch)
    vars(os).update(putenv=_noting_variable(os.putenv), unsetenv=_noting_variable(os.unsetenv))


class Patches:
    """Stands for them in the state."""


def _parts(_patches: Patches) -> list[Any]:
    found: list[Any] = []
    for (_, name), (owner, first) in _attributes.items():
        if (value := _value(owner, name)) is not first:
            found += name, value
    for name in sorted(_variables):
        found += name, os.environ.get(name)
    return found


def undo() -> None:
    if mock := sys.modules.get("unittest.mock"):
        with contextlib.suppress(Exception):
            mock.patch.stopall()
    for (_, name), (owner, first) in _attributes.items():
        if _value(owner, name) is not first:
            with contextlib.suppress(Exception):
                delattr(owner, name) if first is _ABSENT else setattr(owner, name, first)
    for name in _variables.copy():
        if name in _environment:
            os.environ[name] = _environment[name]
        else:
            os.environ.pop(name, None)
    _attributes.clear()
    _variables.clear()

"""What a program changes outside its own modules with unittest.mock or pytest's monkeypatch.

It is part of the state, and is undone after each run, as a run may be left at any step.
"""

import contextlib
import functools
import pkgutil
import sys
from collections.abc import Callable
from typing import Any

from ..code import imports, sources
from ..state import kinds

_ABSENT = object()

_attributes: dict[tuple[int, str], tuple[Any, object]] = {}  # the owner, and the first value


def _value(owner: object, name: str) -> object:
    """Slots and properties are left to the library that has patched them."""
    return getattr(owner, "__dict__", {}).get(name, _ABSENT)


def note(owner: object, name: str) -> None:
    """Is called before an attribute is replaced or deleted."""
    if hasattr(owner, "__dict__"):
        _attributes.setdefault((id(owner), name), (owner, _value(owner, name)))


def _adapt_mock(mock: Any) -> None:
    def get_original(patcher: Any) -> Any:
        note(patcher.getter(), patcher.attribute)
        return stock(patcher)

    stock, mock._patch.get_original = mock._patch.get_original, get_original
    mock.id = sources.shadows.get("id", id)  # for the repr of a mock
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


def install() -> None:
    imports.after_import("unittest.mock", _adapt_mock)
    imports.after_import("_pytest.monkeypatch", _adapt_monkeypatch)


def parts() -> list[Any]:
    found: list[Any] = []
    for (_, name), (owner, first) in _attributes.items():
        if (value := _value(owner, name)) is not first:
            found += name, value
    return found


def keep() -> None:
    """Makes the changes so far last for all runs."""
    _attributes.clear()


def reset() -> None:
    if mock := sys.modules.get("unittest.mock"):
        with contextlib.suppress(Exception):
            mock.patch.stopall()
    for (_, name), (owner, first) in _attributes.items():
        if _value(owner, name) is not first:
            with contextlib.suppress(Exception):
                delattr(owner, name) if first is _ABSENT else setattr(owner, name, first)
    _attributes.clear()

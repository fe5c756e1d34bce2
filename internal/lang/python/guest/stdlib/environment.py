"""Environment variables and the working folder are part of the state, and are reset each run."""

# Imported by name, as a test may put mocks in their place.
from os import environ, fsdecode, getcwd
from typing import Any

from ..files.store import stock

_first_values: dict[str, str | None] = {}  # of the variables that this run has set or removed
_first_folder = ""  # if this run has left it


def note_variable(name: str | bytes) -> None:
    """Is called before a variable changes."""
    name = fsdecode(name)
    _first_values.setdefault(name, environ.get(name))


def note_folder() -> None:
    """Is called before the working folder changes."""
    global _first_folder
    _first_folder = _first_folder or stock.getcwd()


def parts() -> list[Any]:
    found = [part for name in sorted(_first_values) for part in (name, environ.get(name))]
    try:
        return [*found, getcwd()] if _first_folder else found
    except FileNotFoundError:  # the program has removed it
        return [*found, None]


def reset() -> None:
    global _first_folder
    for name, value in [*_first_values.items()]:
        if value is None:
            environ.pop(name, None)
        else:
            environ[name] = value
    if _first_folder:
        stock.chdir(_first_folder)
    _first_values.clear()
    _first_folder = ""

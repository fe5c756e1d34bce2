"""Notes what a verdict depends on besides the files that are opened: Python, imports, variables."""

import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any

from ..files import inputs
from ..files.store import stock
from . import frames, imports, sources

_RUNNERS = "_pytest/", "pluggy/"
# Python and the C library read these without os.environ.
_NATIVE_VARIABLES = "PYTHON", "LC_", "LANG", "TZ", "LD_", "DYLD_", "SSL_", "OPENSSL_"
_Environ: Any = type(os.environ)
_stock_get, _stock_iterate = _Environ.__getitem__, _Environ.__iter__


def _describe_interpreter() -> str:
    variables = sorted(pair for pair in os.environ.items() if pair[0].startswith(_NATIVE_VARIABLES))
    return ascii([sys.executable, sys.version, sys.path, sys.flags, variables])


interpreter = _describe_interpreter()  # differs if the same command now starts another


def _get(environment: object, name: Any) -> Any:
    if isinstance(name, str | bytes):
        inputs.note(inputs.VARIABLE, os.fsdecode(name))
    return _stock_get(environment, name)


def _iterate(environment: object) -> Iterator[Any]:
    inputs.note(inputs.ENVIRONMENT)
    names: Iterator[Any] = _stock_iterate(environment)
    return names


def _is_irrelevant(kind: str, name: str) -> bool:
    """Leaves out what only searches and caches read, or else any new file would end a verdict."""
    if "/__pycache__/" in name:  # its source is looked at too
        return True
    if kind == inputs.LISTING and not imports.is_installed(name):
        return _is_search_for_modules() or _is_for_runner()
    is_of_runner = kind == inputs.ENVIRONMENT or "/.pytest_cache" in name
    return (is_of_runner or inputs.is_of_kernel(name)) and _is_for_runner()


def _is_search_for_modules() -> bool:
    caller = next((f for f in frames.callers(sys._getframe()) if not frames.is_drivers(f)), None)
    searching = "importlib._bootstrap_external", "_frozen_importlib_external", "importlib.metadata"
    return caller is not None and caller.f_globals.get("__name__") in searching


def _is_for_runner() -> bool:
    """Tells whether pytest makes the present call for itself."""
    stack = [*frames.callers(sys._getframe())]
    packages = (sources.within_packages(frame.f_code.co_filename) for frame in stack)
    return next(filter(None, packages), "").startswith(_RUNNERS) and not any(
        map(frames.is_own, stack)
    )


def _note_search(name: str, folders: Sequence[str]) -> None:
    """Notes each file that would be this module, in the folders whose listing is left out."""
    for folder in folders:
        if not isinstance(folder, str) or imports.is_installed(folder := os.path.abspath(folder)):
            continue
        inputs.note(inputs.FILE, folder)
        if stock.access(folder + "/.", os.F_OK):
            for ending in "", ".py", ".pyc", *EXTENSION_SUFFIXES:
                inputs.note(inputs.FILE, os.path.join(folder, name.rpartition(".")[2] + ending))


def _note_start() -> None:
    """Notes what Python has read before the driver could see it."""
    files: list[str | None] = [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg")]
    files += (vars(module).get("__file__") for module in sys.modules.values())
    for folder in filter(imports.is_installed, sys.path):
        inputs.note(inputs.LISTING, folder)
        names = stock.listdir(folder) if stock.access(folder + "/.", os.R_OK) else ()
        files += (os.path.join(folder, name) for name in names if name.endswith(".pth"))
    for file in filter(None, files):
        inputs.note(inputs.FILE, os.path.abspath(file))
    for name in [name for name in sys.modules if "." not in name]:
        _note_search(name, sys.path)


def _adapt_ctypes(ctypes: Any) -> None:
    """No hook sees what a native function reads. Each is looked up before it is called."""

    def look_up(library: Any, name: Any) -> Any:
        inputs.note(inputs.UNKNOWN, "ctypes")
        return stock_look_up(library, name)

    stock_look_up, ctypes.CDLL.__getitem__ = ctypes.CDLL.__getitem__, look_up


def install() -> None:
    inputs.is_irrelevant = _is_irrelevant
    imports.before_search.append(_note_search)
    _Environ.__getitem__, _Environ.__iter__ = _get, _iterate
    imports.after_import("ctypes", _adapt_ctypes)
    _note_start()

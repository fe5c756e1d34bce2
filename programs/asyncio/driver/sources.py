"""The user's own modules: those under the file's folder, which start fresh in each run."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

shown: dict[str, str] = {}  # each own file's path as people see it, by its code's file name
modules: dict[str, ModuleType] = {}  # of this run
words: set[str] = set()  # every attribute and global that this run's modules name
shadows: dict[str, Any] = {}  # what they get in place of built-in functions

_compiled: dict[str, tuple[CodeType, frozenset[str]]] = {}


def nested(code: CodeType) -> list[CodeType]:
    """Returns some code and all that is defined within it."""
    found = [code]
    for outer in found:
        found.extend(inner for inner in outer.co_consts if isinstance(inner, CodeType))
    return found


def compiled(path: str) -> tuple[CodeType, frozenset[str]]:
    """Returns a file's code and the names in it."""
    if path not in _compiled:
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
        _compiled[path] = code, frozenset(n for inner in nested(code) for n in inner.co_names)
    return _compiled[path]


def execute(module: ModuleType, path: str | None) -> None:
    """Runs a module's file. A namespace package has none."""
    modules[module.__name__] = module
    if path is not None:
        code, names = compiled(path)
        words.update(names)
        vars(module).update({name: shadows[name] for name in shadows if name in names})
        exec(code, vars(module))


def forget() -> None:
    """Drops this run's modules."""
    for name in *modules, "__main__":
        sys.modules.pop(name, None)
    modules.clear()
    words.clear()


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        execute(module, self.path or None)


def _within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


class Folder:
    """Finds the modules under the file's folder for the import system."""

    def __init__(self, file: str) -> None:
        self.file = os.path.realpath(file)
        self.path = os.path.dirname(self.file)
        self.given = os.path.dirname(self.file if os.path.islink(file) else file)
        # A virtualenv, or all of Python, may lie under the folder too.
        installed = [sys.prefix, sys.base_prefix, os.path.dirname(os.__file__)]
        installed += [folder for folder in sys.path if folder.endswith("-packages")]
        installed = [os.path.realpath(folder) for folder in installed]
        self.installed = [folder for folder in installed if not _within(self.path, folder)]
        self.found: dict[tuple[str, ...], tuple[str, list[str] | None] | None] = {}
        shown[self.file] = file
        sys.path.insert(0, self.path)
        finders: list[Any] = sys.meta_path
        finders.insert(finders.index(PathFinder), self)
        self._reveal()

    def _reveal(self) -> None:
        """Forgets each module of the driver's that would hide one of these, such as queue.py."""
        for name in sys.modules.keys() & {f.removesuffix(".py") for f in os.listdir(self.path)}:
            origin = getattr(sys.modules[name].__spec__, "origin", "built-in")
            found = self._locate(name, None)
            if origin not in ("built-in", "frozen") and found and found[0] != self.file:
                del sys.modules[name]

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> Any:
        key = (name, *(sys.path if path is None else path))
        if key not in self.found:
            self.found[key] = self._locate(name, path)
        if (found := self.found[key]) is None:
            return None
        file, folders = found
        spec = ModuleSpec(name, _Loader(name, file), origin=file or None)
        spec.has_location, spec.submodule_search_locations = bool(file), folders and list(folders)
        return spec

    def _locate(self, name: str, path: Sequence[str] | None) -> tuple[str, list[str] | None] | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or (spec.origin and not isinstance(spec.loader, SourceFileLoader)):
            return None
        folders = list(spec.submodule_search_locations or ())
        place: str = os.path.abspath(spec.origin or folders[0])
        if not _within(place, self.path):
            place = os.path.realpath(place)  # the folder may be on the path by another name
        if not _within(place, self.path) or any(_within(place, p) for p in self.installed):
            return None
        if spec.origin:
            shown[place] = os.path.join(self.given, os.path.relpath(place, self.path))
        return place if spec.origin else "", folders or None

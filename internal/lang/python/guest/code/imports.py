"""Tells the user's own modules from the standard library's and the installed ones."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

from .. import wire
from ..files import store, tree
from . import package_globals, sources

_STANDARD = os.path.dirname(os.path.realpath(os.__file__))
_Location = tuple[str, list[str] | None]  # a module's file, if it has one, and a package's folders

_awaited: dict[str, list[Callable[[ModuleType], None]]] = {}
# Each is called with the name of a module and the folders in which it is about to be looked for.
before_search: list[Callable[[str, Sequence[str]], None]] = []


def after_import(name: str, function: Callable[[ModuleType], None]) -> None:
    """Calls a function with a module that is not the user's, as soon as that is imported."""
    if name in sys.modules and name not in sources.modules:
        function(sys.modules[name])
    else:
        _awaited.setdefault(name, []).append(function)


def forget() -> None:
    """Drops this run's modules."""
    for name in *sources.modules, "__main__":
        sys.modules.pop(name, None)
    sources.modules.clear()
    sources.words.clear()


class _OwnLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        sources.execute(module, self.path or None)


class _NotifyingLoader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        for function in _awaited.pop(module.__spec__.name, ()):
            function(module)


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def is_installed(path: str) -> bool:
    return bool(sources.within_packages(path)) or _is_within(path, _STANDARD)


def _may_have_changed(folder: object) -> bool:
    """Tells whether the run may have added a module to a folder, or removed one."""
    return bool(tree.merged) or (isinstance(folder, str) and store.holds(folder))


class Finder:
    """Asks the import system's other finders, and takes over the modules that are the user's."""

    def __init__(self, file: str, include: Sequence[str], is_script: bool = True) -> None:
        self.file = os.path.realpath(file)
        self.folder = os.path.dirname(self.file)
        self.given = os.path.dirname(self.file if os.path.islink(file) else file)
        if os.path.isdir(file):
            self.folder, self.given = self.file, "" if file == os.curdir else file
        self.start = os.path.realpath(os.getcwd())
        self.found: dict[tuple[str, ...], _Location | None] = {}
        self.is_asking = False
        self.included: list[str] = []
        sources.shown[self.file] = file
        if is_script:
            sys.path.insert(0, self.folder)
        self.included = [self._package_named(name) for name in include]
        finders: list[Any] = sys.meta_path
        finders.insert(0, self)
        self._take_over_loading_by_path()
        if is_script:
            self._forget_hiding_modules()

    def _take_over_loading_by_path(self) -> None:
        """A module that comes from spec_from_file_location passes no finder."""

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            place = os.path.abspath(loader.path)
            if self._is_own(module.__name__, place):
                sources.shown.setdefault(place, self._as_shown(place))
                sources.execute(module, place)
            else:
                with package_globals.importing(module):
                    stock(loader, module)

        stock = SourceFileLoader.exec_module
        SourceFileLoader.exec_module = exec_module  # type: ignore[assignment]

    def _package_named(self, given: str) -> str:
        """Accepts the name as pip spells it too."""
        for name in given, given.replace("-", "_"), given.replace("-", "_").lower():
            top = name.partition(".")[0]
            if top in sys.stdlib_module_names:
                wire.refuse(f"--include {given}: the standard library cannot be included")
            if top and self._ask_others(top, None) is not None:
                return name
        wire.refuse(f"--include {given}: {sys.executable} has no package to import by that name")

    def _forget_hiding_modules(self) -> None:
        """Forgets each module of the driver's that would hide one of the user's, as queue.py."""
        names = {file.removesuffix(".py") for file in os.listdir(self.folder)}
        for name in sys.modules.keys() & names:
            found = self._locate(name, None)
            if found and found[0] != self.file:
                del sys.modules[name]

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> Any:
        if self.is_asking:
            return None
        key = (name, *(sys.path if path is None else path))
        if store.is_used and any(map(_may_have_changed, key[1:])):
            found = self._locate(name, path)
        elif key in self.found:
            found = self.found[key]
        else:
            found = self.found[key] = self._locate(name, path)
        if found is None:
            spec = self._ask_others(name, path) if name in _awaited else None
            if spec is not None and spec.loader is not None:
                spec.loader = _NotifyingLoader(spec.loader)
            return spec
        file, folders = found
        spec = ModuleSpec(name, _OwnLoader(name, file), origin=file or None)
        spec.has_location, spec.submodule_search_locations = bool(file), folders and list(folders)
        return spec

    def is_installed_package(self, name: str) -> bool:
        if name in sys.stdlib_module_names or name == "__main__":
            return False
        return self._ask_others(name, None) is not None and self._locate(name, None) is None

    def _ask_others(self, name: str, path: Sequence[str] | None) -> Any:
        for function in before_search:
            function(name, sys.path if path is None else path)
        self.is_asking = True
        try:
            specs = (f.find_spec(name, path) for f in sys.meta_path if hasattr(f, "find_spec"))
            return next(filter(None, specs), None)
        finally:
            self.is_asking = False

    def _locate(self, name: str, path: Sequence[str] | None) -> _Location | None:
        spec = self._ask_others(name, path)
        if spec is None:
            return None
        folders = list(spec.submodule_search_locations or ())
        if not (spec.origin.endswith(".py") if spec.origin else folders):
            return None
        place: str = os.path.abspath(spec.origin or folders[0])
        if not self._is_own(name, place):
            return None
        if not _is_within(place, self.folder):
            place = os.path.realpath(place)  # its folder may be on the path by another name
        if spec.origin:
            sources.shown[place] = self._as_shown(place)
        return place if spec.origin else "", folders or None

    def _is_own(self, name: str, place: str) -> bool:
        if any(f"{name}.".startswith(f"{package}.") for package in self.included):
            return True
        if is_installed(place) or is_installed(os.path.realpath(place)):
            return is_installed(self.file) and _is_within(place, self.folder)
        return True

    def _as_shown(self, place: str) -> str:
        if _is_within(place, self.folder) and not sources.within_packages(place):
            return os.path.join(self.given, os.path.relpath(place, self.folder))
        is_near = _is_within(place, self.start)
        return sources.within_packages(place) or (
            os.path.relpath(place, self.start) if is_near else place
        )


finder: Finder

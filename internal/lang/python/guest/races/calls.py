"""Says which locations a call touches, if the code that it runs is not watched."""

import functools
import os
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from ..code import callables, sources
from ..schedule import runs
from . import objects
from .history import WHOLE, Access
from .objects import Sort
from .unwatched import Outside


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Methods of containers.
READING = _names("""get keys values items copy count index union intersection difference
    symmetric_difference issubset issuperset isdisjoint most_common total elements getvalue tell
    decode hex __contains__ __getitem__ __len__ __iter__ __eq__ __repr__""")
_STORING = _names("append appendleft add insert setdefault get pop __setitem__")

_CHANGING_ARGUMENT = _names("""heappush heappop heapify heapreplace heappushpop shuffle insort
    insort_left insort_right setitem delitem iadd""")
_NOT_LOOKING = _names("isinstance issubclass type callable super partial wraps")
_FORMATTING = _names("str repr format ascii sorted min max")
_OF_ATTRIBUTE = {"getattr": False, "hasattr": False, "setattr": True, "delattr": True}

_FILE_PACKAGES = _names("""os posix nt io _io genericpath posixpath shutil glob pathlib tempfile
    dbm shelve gzip zipfile tarfile fcntl""")
_NO_IO = _names("""join joinpath basename dirname split splitext abspath normpath relpath fspath
    with_name with_suffix with_stem relative_to as_posix expanduser getpid getenv getcwd urandom
    cpu_count text_encoding fsencode fsdecode""")
_LISTING = _names("listdir scandir walk glob iglob rglob iterdir rmtree rmdir copytree")
_READING_FILES = _names("""exists lexists isfile isdir islink is_file is_dir stat lstat access
    getsize getmtime read_text read_bytes readlink resolve realpath""")
_READING_OUTPUT = _names("readouterr getvalue records messages record_tuples assertLogs addHandler")

CACHED_FUNCTION = type(functools.cache(id))


def unbound(function: Any, args: list[Any], has_self: bool) -> tuple[Any, Any, list[Any]]:
    """Returns the function, the object of which it is a method or else None, and the arguments."""
    while type(function) is functools.partial:
        function, args, has_self = function.func, [*function.args, *args], False
    if type(function) is MethodType:
        return function.__func__, function.__self__, args
    if issubclass(type(function), BuiltinFunctionType | MethodWrapperType):
        owner = function.__self__
        return function, None if issubclass(type(owner), ModuleType) else owner, args
    if args and (has_self or hasattr(type(function), "__objclass__")):
        return function, args[0], args[1:]
    return function, None, args


def is_own(function: Any) -> bool:
    """It may also be a method that was generated for the user's class, as by dataclass."""
    return type(function) is FunctionType and (
        function.__code__.co_filename in sources.shown
        or function.__globals__.get("__name__") in sources.modules
    )


def accesses(function: Any, owner: Any, args: list[Any]) -> list[Access]:
    if is_own(function):
        return []
    if type(function) is CACHED_FUNCTION or objects.sorts[type(function)] is Sort.LIBRARY:
        return [(function, WHOLE, True)]
    if objects.sorts[type(function)] is Sort.OWN:
        return []
    name, package = callables.member(function, "__name__", ""), objects.package(function)
    if owner is not None and (found := _of_method(package, name, owner, args)) is not None:
        return found
    if package == "builtins" and name in _OF_ATTRIBUTE and args[1:] and type(args[1]) is str:
        return objects.attribute(args[0], args[1], _OF_ATTRIBUTE[name])
    is_class = issubclass(type(function), type)
    if name == "open" or (package in _FILE_PACKAGES and not is_class):
        return _of_files(name, args if owner is None else [owner, *args])
    if name == "print" or package == "logging":
        return _of_output(args)
    if package in ("sqlite3", "_sqlite3") or name in _NOT_LOOKING:
        return []
    if package in objects.SYNCHRONISING or package in ("asyncio", "_pytest", "contextlib"):
        is_iterating = bool(args) and isinstance(args[0], getattr(function, "looks_at", ()))
        return objects.use(args[0]) if is_iterating else []
    if is_class and function.__module__ in sources.modules:
        return []
    return _of_library_function(function, name, package, args)


def _of_method(package: str, name: str, owner: Any, args: list[Any]) -> list[Access] | None:
    """Returns None if the object itself does not matter."""
    match objects.sorts[type(owner)]:
        case Sort.CONTAINER:
            given = [] if name in _STORING else [a for arg in args for a in objects.use(arg)]
            return [*objects.use(owner, name not in READING), *given]
        case Sort.FILE | Sort.DATABASE | Sort.ITERATOR | Sort.VIEW:
            return objects.use(owner)
        case Sort.LIBRARY | Sort.OWN if package not in objects.SYNCHRONISING:
            if package == "unittest" and type(owner).__module__ != "unittest.mock":
                return None  # an assertion of a TestCase
            itself = [owner] if objects.sorts[type(owner)] is Sort.OWN else []
            return [(owner, WHOLE, True), *objects.use_deeply(itself + args)]
    return None


def _of_library_function(function: Any, name: str, package: str, args: list[Any]) -> list[Access]:
    if package in ("builtins", "collections", "itertools") and name not in _FORMATTING:
        return [access for arg in args for access in objects.use(arg)]
    is_installed = type(function) is FunctionType and bool(
        sources.within_packages(function.__code__.co_filename)
    )
    found: list[Access] = []
    if is_installed and is_own(getattr(function, "__wrapped__", None)):
        found.append((function, WHOLE, True))  # a decorator may keep state, as a cache does
    elif is_installed or name in _CHANGING_ARGUMENT:
        found += (access for arg in args for access in objects.use(arg, writes=True))
    return found + objects.use_deeply(args)


def _of_files(name: str, args: list[Any]) -> list[Access]:
    if name in _NO_IO:
        return []
    if name in _LISTING:
        return [(Outside, Outside.LISTINGS, True)]
    if name == "open":
        modes = [arg for arg in args[1:] if type(arg) is str and set(arg) <= set("rwxabt+")]
        reads = all(set(mode) <= set("rbt") for mode in modes) and int not in map(type, args)
        return objects.file(args[0], not reads) if args else []
    paths = [arg for arg in args if issubclass(type(arg), str | os.PathLike)]
    if name.startswith("write"):
        return []  # Path.write_text and write_bytes are watched
    return [a for path in paths or [""] for a in objects.file(path, name not in _READING_FILES)]


def _of_output(args: list[Any]) -> list[Access]:
    """The order of what is printed or logged counts only if it is in the outcome, or is read."""
    files = [arg for arg in args if objects.sorts[type(arg)] is Sort.FILE]
    found = [access for file in files for access in objects.use(file)]
    if runs.current.settings.check and _READING_OUTPUT.isdisjoint(sources.words):
        return found
    return [(Outside, Outside.OUTPUT, True), *found, *objects.use_deeply(args)]

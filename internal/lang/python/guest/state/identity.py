"""Keeps addresses, which differ from run to run, out of the program's sight.

Instances of the user's classes, of installed packages' and of asyncio's all hash alike, so that
the order of a set follows from what was done to it.
In `id` and a default repr, a number stands in.
"""

import abc
import ast
import asyncio
import builtins
import functools
import re
import sys
import typing
import weakref
from collections.abc import Callable
from types import BuiltinMethodType, CodeType, MethodType
from typing import Any

from ..code import sources

_build_class = builtins.__build_class__
_BY_ADDRESS: tuple[Any, ...] = object.__hash__, MethodType.__hash__, BuiltinMethodType.__hash__

# Packages that inspect bases, or keep large tables of objects. Their classes are left alone.
_INSPECTING = "typing_", "pydantic", "_pytest", "pluggy"

_HIDE_BASES = "__without last bases__"

numbered: list[object] = []  # in this run, and so part of its state
_numbers: dict[int, tuple[int, Callable[[], object]]] = {}  # by address, with a way to the object
_changing_classes: set[str] = set()  # the files that assign __class__


def _id(item: object, /) -> int:
    address = id(item)
    if sys._getframe(1).f_code.co_name == "__deepcopy__":  # it shares a memo with module copy
        return address
    if address not in _numbers or _numbers[address][1]() is not item:
        may_go = sources.sees_lifetimes() and type(item).__weakrefoffset__
        get: Any = weakref.ref(item) if may_go else lambda: item
        numbered.append(get if may_go else item)
        _numbers[address] = (1 << 24) + 16 * len(numbered), get
    return _numbers[address][0]


def _repr(item: object) -> str:
    return f"{object.__repr__(item).rpartition(' ')[0]} {_id(item):#x}>"


def _bare_repr(item: object) -> str:
    return object.__repr__(item).rpartition(" at ")[0] + ">"


def _is_objects_own(method: object) -> bool:
    return getattr(method, "__objclass__", None) is object


@functools.cache
def _last_base(_: CodeType | None) -> type:
    """Each class statement gets its own, which then cannot upset any order of bases.

    But an object can change its class only for one with the same base, so classes that have no
    other share one in a file that assigns __class__.
    """

    class Object:
        """A class that mixes this in may inherit real methods from its other bases."""

        __slots__ = ()

        def __hash__(self) -> int:
            inherited: Any = super().__hash__
            if inherited is None:
                raise TypeError(f"unhashable type: {type(self).__name__!r}")
            return 0 if _is_objects_own(inherited) else int(inherited())

        def __repr__(self: Any) -> str:
            if not isinstance(self, Object):  # an enum calls its mixin's repr on its value
                return repr(self)
            inherited = super().__repr__
            if not _is_objects_own(inherited):
                return str(inherited())
            return _repr(self) if type(self).__module__ in sources.modules else _bare_repr(self)

    return Object


def _is_plain(base: Any) -> bool:
    """Tells whether a base hashes by address, and is known not to mind another beside it."""
    base = typing.get_origin(base) or base
    if base is typing.Protocol or not isinstance(base, type) or issubclass(base, type):
        return False
    package = base.__module__.partition(".")[0]
    is_known = package in sys.stdlib_module_names or base.__module__ in sources.modules
    return is_known and base.__hash__ is object.__hash__


def _is_plain_installed(file: str) -> bool:
    package = sources.within_packages(file).partition("/")[0]
    return bool(package) and not package.startswith(_INSPECTING)


def _build(body: Any, name: str, /, *bases: Any, **options: Any) -> Any:
    file = body.__code__.co_filename
    if not ((file in sources.shown or _is_plain_installed(file)) and all(map(_is_plain, bases))):
        return _build_class(body, name, *bases, **options)
    if options.get("metaclass", type) in (type, abc.ABCMeta):
        bases = tuple(base for base in bases if base is not object)
        is_shared = not bases and file in _changing_classes
        last = _last_base(None if is_shared else body.__code__)
        return _build_class(body, name, *bases, last, **options)
    # Another metaclass may give a meaning to each base, as in `if bases: register(cls)`.
    cls = _build_class(body, name, *bases, **options)
    if file in sources.shown and isinstance(cls, type) and _is_objects_own(cls.__hash__):
        type.__setattr__(cls, "__hash__", _constant_hash)
    return cls


def _without_last_bases(classes: Any) -> Any:
    """Gives a class's __bases__, __mro__ or mro() as they would be in stock Python."""
    if type(classes) not in (tuple, list) or not classes:
        return classes
    kept = [cls for cls in classes if getattr(cls, "__module__", None) != __name__]
    return type(classes)(kept or [object])


class _BaseHider(ast.NodeTransformer):
    def visit(self, node: Any) -> Any:
        match self.generic_visit(node):
            case ast.Attribute(_, "__bases__" | "__mro__", ast.Load()) | ast.Call(
                ast.Attribute(_, "mro" | "getmro")
            ):
                call = ast.Call(ast.Name(_HIDE_BASES, ast.Load()), [node], [])
                return ast.fix_missing_locations(ast.copy_location(call, node))
        return node


def _hide_last_bases(path: str, source: bytes, tree: ast.Module) -> None:
    if re.search(rb"\.__class__ *=[^=]", source):
        _changing_classes.add(path)
    if b"mro" in source or b"__bases__" in source:
        _BaseHider().visit(tree)


def _constant_hash(_: object) -> int:
    return 0


def hashes_by_address(value: object) -> bool:
    values = [value]
    for item in values:
        if isinstance(item, tuple | frozenset):
            values.extend(item)
        elif item is not None and type(item).__hash__ in _BY_ADDRESS:
            return True
    return False


def install() -> None:
    vars(builtins)["__build_class__"] = _build
    sources.shadows["id"] = vars(asyncio.queues)["id"] = _id
    sources.shadows[_HIDE_BASES] = _without_last_bases
    sources.before_compiling.append(_hide_last_bases)
    primitive = asyncio.Queue.__base__
    type.__setattr__(primitive, "__repr__", _repr)
    for shared in primitive, asyncio.TaskGroup:
        type.__setattr__(shared, "__hash__", _constant_hash)


def reset() -> None:
    numbered.clear()
    _numbers.clear()

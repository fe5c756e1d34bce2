"""The parts of code and of what runs it: functions, classes, modules, frames and exceptions."""

import abc
import functools
import gc
import hashlib
import itertools
import sys
import types
from typing import Any

from ..code import frames, sources
from . import identity
from .natives import Encoder, referents

# Declarations that Python or pydantic fills in, often only on demand, and that hold no state.
_BOOKKEEPING = frozenset(
    """__builtins__ __spec__ __loader__ __file__ __cached__ __path__ __package__ __doc__
    __warningregistry__ __annotations__ __annotate__ __annotate_func__ __annotations_cache__
    __conditional_annotations__ __dict__ __weakref__ __slotnames__ __orig_bases__ __parameters__
    __type_params__ __static_attributes__ __firstlineno__ __dataclass_fields__
    __dataclass_params__ __abstractmethods__ _abc_impl __signature__ __pydantic_core_schema__
    __pydantic_validator__ __pydantic_serializer__ __pydantic_parent_namespace__
    __pydantic_decorators__ __pydantic_setattr_handlers__""".split()  # noqa: SIM905
)

_address = object.__hash__
_codes: dict[int, tuple[types.CodeType, bytes]] = {}  # the code keeps its address its own
_MAX_CODES = 10_000  # as each run makes new code for its dataclasses


def code_name(code: types.CodeType) -> bytes:
    """Names code by its content, and not by where its file lies."""
    if (known := _codes.get(_address(code))) is None:
        if len(_codes) >= _MAX_CODES:
            _codes.clear()
        content = [
            [c.co_qualname, c.co_firstlineno, c.co_code, c.co_names, c.co_varnames]
            + [value for value in c.co_consts if not isinstance(value, types.CodeType)]
            for c in sources.nested(code)
        ]
        known = code, hashlib.blake2b(ascii(content).encode(), digest_size=12).digest()
        _codes[_address(code)] = known
    return known[1]


def outside_name(item: Any) -> str:
    """Names a class or function that an outside module defines, or else returns nothing."""
    module, name = getattr(item, "__module__", None), getattr(item, "__qualname__", "")
    if type(module) is not str or module in sources.modules:
        return ""
    found: Any = sys.modules.get(module)
    for attribute in name.split("."):
        found = getattr(found, "__dict__", {}).get(attribute)
    return f"{module}.{name}" if found is item else ""


NAMED_TYPES = frozenset({type, abc.ABCMeta, types.FunctionType, types.ModuleType})


def permanent_name(item: Any) -> str:
    """Names what an outside module defines once and for all, or else returns nothing.

    It stays the same while a test has put a mock in the item's place.
    """
    if type(item) is types.ModuleType:
        name = item.__name__
        is_outside = name not in sources.modules and sys.modules.get(name) is item
        return f"module {name}" if is_outside else ""
    module, name = item.__module__, item.__qualname__
    if module in sources.modules or "<" in name or module not in sys.modules:
        return ""
    members = vars(sys.modules[module])
    if type(item) is types.FunctionType:
        code = item.__code__
        is_defined = item.__globals__ is members and code.co_qualname == name
        return f"{module}.{name}:{code.co_firstlineno}" if is_defined else ""
    return f"{module}.{name}" if is_immutable(item) or name in members else ""


def _namespace(members: Any) -> list[Any]:
    names = list(itertools.filterfalse(_BOOKKEEPING.__contains__, members))
    return [" ".join(names), *map(members.__getitem__, names)]


def _module(module: types.ModuleType) -> list[Any]:
    name = module.__name__
    if name not in sources.modules and name in sys.modules:
        return ["module", name]
    return ["module", *_namespace(vars(module))]


def is_immutable(cls: type) -> bool:
    """No class that is written in Python is."""
    heap_type, immutable_type = 1 << 9, 1 << 8
    return cls.__flags__ & (heap_type | immutable_type) != heap_type


def _class(cls: type) -> list[Any]:
    if is_immutable(cls) or cls.__module__ == identity.__name__:
        return ["class", cls.__module__, cls.__qualname__]
    if name := outside_name(cls):
        return ["class", name]
    # Garbage is no part of a state, and only the collector would run its finalizers.
    if "__del__" in vars(cls) and "collect" in sources.words:
        raise NotImplementedError(f"{cls.__name__}.__del__, which the garbage collector calls")
    return ["class", cls.__qualname__, len(cls.__bases__), *cls.__bases__, *_namespace(vars(cls))]


def _function(function: Any) -> tuple[Any, ...]:
    scope = function.__globals__
    home = scope.get("__name__")
    # The user's modules are roots, and others are taken to hold no state.
    if (
        home not in sources.modules
        and "<" not in function.__qualname__
        and (name := outside_name(function))
    ):
        return "function", name
    if getattr(sys.modules.get(home), "__dict__", None) is not scope:
        home = _namespace(scope)
    defaults = function.__defaults__ or ()
    added = function.__kwdefaults__, function.__dict__ or None
    cells = function.__closure__ or ()
    return code_name(function.__code__), home, *added, len(cells), *cells, *defaults


def _cell(cell: types.CellType) -> tuple[Any, ...]:
    try:
        return "cell", cell.cell_contents
    except ValueError:
        return ("cell",)


def _generator(item: Any) -> list[Any]:
    frame = item.gi_frame
    if item.gi_running:  # its frame is part of a thread's stack
        return ["running generator", code_name(item.gi_code)]
    return ["generator"] if frame is None else frames.contents(item, frame)


def _async_generator(item: Any) -> list[Any]:
    frame = item.ag_frame
    return ["async generator", item.ag_running, *(frames.contents(item, frame) if frame else ())]


def _traceback(traceback: types.TracebackType) -> list[Any]:
    entries = frames.traceback_entries(traceback)
    return [part for e in entries for part in (code_name(e.tb_frame.f_code), e.tb_lineno)]


def exception(error: BaseException) -> tuple[Any, ...]:
    return error.__cause__, error.__context__, error.__traceback__, *error.args


def _cached_function(function: Any) -> list[Any]:
    """What it refers to includes each key and result, from the least recently used."""
    if name := outside_name(function):
        return [name]
    return [*function.cache_info(), *gc.get_referents(function)]


def _descriptor(descriptor: Any) -> tuple[Any, ...]:
    return "descriptor", descriptor.__name__, descriptor.__objclass__


def _native_method(method: Any) -> tuple[Any, ...]:
    return "native", method.__qualname__, method.__self__


BY_TYPE: dict[Any, Encoder] = {
    type: _class,
    types.ModuleType: _module,
    types.FunctionType: _function,
    types.CellType: _cell,
    types.CodeType: lambda code: (code_name(code),),
    types.GeneratorType: _generator,
    types.AsyncGeneratorType: _async_generator,
    types.TracebackType: _traceback,
    types.MethodType: lambda method: ("method", method.__func__, method.__self__),
    types.BuiltinFunctionType: _native_method,
    types.MethodWrapperType: _native_method,
    types.MethodDescriptorType: _descriptor,
    types.ClassMethodDescriptorType: _descriptor,
    types.WrapperDescriptorType: _descriptor,
    types.MemberDescriptorType: _descriptor,
    types.GetSetDescriptorType: _descriptor,
    property: lambda item: ("property", item.fget, item.fset, item.fdel),
    staticmethod: lambda item: ("staticmethod", item.__func__),
    classmethod: lambda item: ("classmethod", item.__func__),
    super: lambda item: ("super", item.__thisclass__, item.__self__),
    type(functools.cache(id)): _cached_function,
}

BY_NAME: dict[str, Encoder] = {
    **{f"builtins.{name}": referents for name in frames.WRAPPERS},
    "builtins.builtin_method": _native_method,
    "functools._lru_list_elem": lambda _: (),  # its function gives its key and result
}

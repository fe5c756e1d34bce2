"""The parts of the data types that are built into Python and its library."""

import array
import collections
import contextvars
import datetime
import functools
import gc
import io
import itertools
import random
import re
import types
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from ..describe.show import SIMPLE
from ..files.replacing import StockFileIO
from . import identity

Encoder = Callable[[Any], Iterable[Any]]


def referents(item: object) -> list[Any]:
    """Suits a type whose whole state is references, if their count tells which are set."""
    return gc.get_referents(item)


def _mapping(item: Any) -> tuple[Any, ...]:
    return "dict", *dict.keys(item), *dict.values(item)


def _set(base: Any) -> Encoder:
    def encode(item: Any) -> list[Any]:
        members = list(base.__iter__(item))
        others = [member for member in members if type(member) not in SIMPLE]
        if len(members) > 1 and any(map(identity.hashes_by_address, others)):
            members = _by_name(members)
        return [base.__name__, *members]

    return encode


def _by_name(members: list[Any]) -> list[Any]:
    """Sorts classes or functions, whose order in a set differs from run to run."""
    named = {m.__qualname__: m for m in members if isinstance(m, type | types.FunctionType)}
    if len(named) < len(members):
        raise NotImplementedError("a set of objects that hash by address")
    return [named[name] for name in sorted(named)]


def _pickled(base: Any) -> Encoder:
    return lambda item: tuple(base.__reduce_ex__(item, 4)[1:])


def _reduced(item: Any) -> Any:
    return item.__reduce__()[1:]


def _view_iterator(item: Any) -> list[Any]:
    """Pickling gives only a copy of what is left, so the collection is added."""
    collection = [r for r in referents(item) if isinstance(r, dict | set | frozenset)]
    try:
        return [*collection, *item.__reduce__()[1][0]]
    except RuntimeError:
        raise NotImplementedError("an iterator whose collection has changed") from None


def _context(context: contextvars.Context) -> list[Any]:
    if not context:
        return ["context"]
    variables = sorted(context, key=lambda variable: variable.name)
    if len({variable.name for variable in variables}) < len(variables):
        raise NotImplementedError("context variables that have the same name")
    return ["context", *variables, *[context[variable] for variable in variables]]


def _context_variable(variable: contextvars.ContextVar[Any]) -> list[Any]:
    try:
        return [variable.name, contextvars.Context().run(variable.get)]
    except LookupError:
        return [variable.name]


def _token(token: Any) -> list[Any]:
    return [repr(token).startswith("<Token used"), *referents(token)]


def _buffer(base: Any) -> Encoder:
    return lambda item: () if item.closed else tuple(base.__getstate__(item)[:-1])


def _closed_file(file: Any) -> tuple[Any, ...]:
    """A `with` statement leaves one in its variable."""
    if not file.closed:
        raise NotImplementedError("an open file")
    return getattr(file, "name", None), getattr(file, "mode", None)


def _memory_view(view: memoryview) -> tuple[Any, ...]:
    """A view does not tell where it starts, which matters if its bytes can change."""
    if repr(view).startswith("<released"):
        return ()
    base: Any = view.obj
    if type(base) is bytes:
        return view.format, view.shape, view.tobytes()
    if not view.c_contiguous or view.nbytes != memoryview(base).nbytes:
        raise NotImplementedError("a memoryview of a part of a buffer that can change")
    return view.format, view.shape, view.readonly, base


def _multidict(item: Any) -> list[Any]:
    return [part for key, value in item.items() for part in (str(key), value)]


def _stream(generator: Any) -> tuple[str]:
    if not getattr(generator, "is_seeded", True):
        return ("",)
    return (array.array("L", _NativeRandom.getstate(generator)).tobytes().hex(),)


def _hasher(item: Any) -> tuple[str, bytes]:
    return item.name, item.digest()


def _recursive_lock(lock: Any) -> list[str]:
    return re.findall(r"count=\d+", repr(lock))


class Cycle:
    """Takes the place of itertools.cycle, which does not show where it is."""

    def __init__(self, iterable: Iterable[Any], /) -> None:
        self._first = iter(iterable)
        self._again: collections.deque[Any] = collections.deque()

    def __iter__(self) -> "Cycle":
        return self

    def __next__(self) -> Any:
        for item in self._first:
            self._again.append(item)
            return item
        if not self._again:
            raise StopIteration
        self._again.rotate(-1)
        return self._again[-1]


def install() -> None:
    vars(itertools).update(cycle=Cycle)


_NativeRandom: Any = random.Random.__base__

# For exactly these types. They are so common that it pays to leave the class out.
WHOLE: dict[Any, Encoder] = {
    dict: _mapping,
    set: _set(set),
    frozenset: _set(frozenset),
    contextvars.Context: _context,
}

# For these types and their subclasses, whose overrides must not be called.
BY_TYPE: dict[Any, Encoder] = {
    int: lambda item: (int.__add__(item, 0),),
    float: lambda item: (float.hex(item),),
    complex: lambda item: (complex.__repr__(item),),
    str: lambda item: (str.encode(item, errors="surrogatepass"),),
    bytes: lambda item: (bytes.hex(item),),
    bytearray: lambda item: (bytes(bytearray.copy(item)),),
    memoryview: _memory_view,
    list: list.copy,
    tuple: tuple.__iter__,
    dict: _mapping,
    set: _set(set),
    frozenset: _set(frozenset),
    range: lambda item: (item.start, item.stop, item.step),
    slice: lambda item: (item.start, item.stop, item.step),
    array.array: lambda item: (item.typecode, array.array.tobytes(item)),
    collections.deque: lambda item: (item.maxlen, *collections.deque.__iter__(item)),
    collections.defaultdict: lambda item: (item.default_factory, *_mapping(item)),
    collections.OrderedDict: lambda item: (*collections.OrderedDict.keys(item), *_mapping(item)),
    types.SimpleNamespace: lambda _: (),
    types.MappingProxyType: referents,
    functools.partial: lambda item: (item.func, item.args, item.keywords),
    contextvars.ContextVar: _context_variable,
    contextvars.Token: _token,
    weakref.ReferenceType: lambda item: (weakref.ref.__call__(item), item.__callback__),
    re.Pattern: lambda item: (item.pattern, item.flags),
    re.Match: lambda item: (item.re, item.string, item.pos, item.endpos, item.lastindex, item.regs),
    io.IOBase.__base__: lambda _: (),  # of streams that are written in Python
    io.StringIO: _buffer(io.StringIO),
    io.BytesIO: _buffer(io.BytesIO),
    **dict.fromkeys((StockFileIO, io.TextIOWrapper), _closed_file),
    **dict.fromkeys((io.BufferedReader, io.BufferedWriter, io.BufferedRandom), _closed_file),
    _NativeRandom: _stream,
    **{base: _pickled(base) for base in (datetime.datetime, datetime.time)},
    datetime.date: lambda item: (item.year, item.month, item.day),
    datetime.timedelta: lambda item: (item.days, item.seconds, item.microseconds),
    datetime.timezone: _reduced,
}

_ITERATORS = """list_iterator list_reverseiterator tuple_iterator range_iterator longrange_iterator
    str_iterator str_ascii_iterator bytes_iterator bytearray_iterator iterator callable_iterator
    enumerate zip map filter reversed"""
_VIEW_ITERATORS = """set_iterator dict_keyiterator dict_valueiterator dict_itemiterator
    dict_reversekeyiterator dict_reversevalueiterator dict_reverseitemiterator odict_iterator"""
_VIEWS = "dict_keys dict_values dict_items odict_keys odict_values odict_items"

# For types that have no public name, or whose modules are slow to import.
BY_NAME: dict[str, Encoder] = {
    **{f"builtins.{name}": _reduced for name in _ITERATORS.split()},
    **{f"builtins.{name}": _view_iterator for name in _VIEW_ITERATORS.split()},
    **{f"builtins.{name}": referents for name in _VIEWS.split()},
    **{f"operator.{name}": _reduced for name in ("itemgetter", "attrgetter", "methodcaller")},
    "collections._tuplegetter": _reduced,
    "_collections._tuplegetter": _reduced,
    "time.struct_time": _reduced,
    **dict.fromkeys(("_hashlib.HASH", "_hashlib.HMAC"), _hasher),
    **{f"multidict._multidict.{case}MultiDict": _multidict for case in ("", "CI")},
    **{f"multidict._multidict.{case}MultiDictProxy": referents for case in ("", "CI")},
    "multidict._multidict.istr": BY_TYPE[str],
    "itertools.chain": referents,
    "itertools.count": lambda item: (repr(item),),
    "decimal.Decimal": lambda item: (repr(item.as_tuple()),),
    "decimal.Context": lambda item: (repr(item),),
    "_struct.Struct": lambda item: (item.format,),
    "zoneinfo.ZoneInfo": lambda item: (repr(item),),
    "_thread.lock": lambda item: (item.locked(),),
    "_thread.RLock": _recursive_lock,
    "_thread._ThreadHandle": lambda _: (),  # of a Thread, whose real thread the driver starts
}

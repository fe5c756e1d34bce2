"""Hashes all that can be reached from some roots: its content, and which references are shared.

Each object is reduced to a list of parts. A part is a simple value, or another object,
which is written as the number it got when the walk first met it.
"""

import hashlib
import marshal
from typing import Any

from ..describe.show import SIMPLE
from ..files import store
from .kinds import encoders
from .routines import NAMED_TYPES, permanent_name

# Unique among live objects, as id is, which would raise an audit event for each.
_address = object.__hash__

# The classes and functions of outside modules are written as their names. They are kept here
# by address, and alive, so that the address stays theirs.
_names: dict[int, Any] = {}
_named: list[Any] = []
_LIST, _TUPLE = (-1,), (-2,)


def of_values(values: Any) -> int:
    """Hashes simple values. Later formats of marshal tell which strings are interned."""
    data = store.without_name_in_bytes(marshal.dumps(values, 2))
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "big")


def of_graph(roots: list[Any]) -> tuple[int, str]:
    """Also names the first thing that was not understood, of which the hash says nothing."""
    written: list[Any] = []
    simple, address, named_types = SIMPLE, _address, NAMED_TYPES
    references = _names.copy()
    met: list[Any] = [roots]  # keeps temporary objects alive, and so their addresses unique
    unknown = ""
    for item in met:
        if (kind := type(item)) is list or kind is tuple:
            parts = item
            written.append(_LIST if kind is list else _TUPLE)
        else:
            try:
                parts = encoders[kind](item)
            except Exception as error:
                unknown = unknown or _name(item, error)
                parts = ()
        for part in parts:
            if (kind := type(part)) in simple:
                written.append(part)
                continue
            reference = references.get(at := address(part))
            if reference is None:
                if kind in named_types and (name := permanent_name(part)):
                    reference = _names[at] = (of_values(name) >> 1 | 1 << 62,)
                    _named.append(part)
                else:
                    reference = (len(met),)
                    met.append(part)
                references[at] = reference
            written.append(reference)
        written.append(...)
    return of_values(written), unknown


def _name(item: object, error: Exception) -> str:
    if isinstance(error, NotImplementedError) and error.args:
        return str(error)
    kind = type(item)
    return "an object of type " + f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")

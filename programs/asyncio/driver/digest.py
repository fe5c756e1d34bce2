"""Hashes all that can be reached from some roots: its content, and which references are shared.

Each object is reduced to a list of parts. A part is a simple value, or another object,
which is written as the number it got when the walk first met it.
"""

import hashlib
import marshal
from typing import Any

from .kinds import encoders
from .show import SIMPLE

# Unique among live objects, as id is, which would raise an audit event for each.
_address = object.__hash__


def of_values(values: Any) -> int:
    """Hashes simple values. Later formats of marshal tell which strings are interned."""
    return int.from_bytes(hashlib.blake2b(marshal.dumps(values, 2), digest_size=8).digest(), "big")


def of_graph(roots: list[Any]) -> tuple[int, str]:
    """Also names the first thing that was not understood, of which the hash says nothing."""
    written: list[Any] = []
    simple, address = SIMPLE, _address
    numbers: dict[int, tuple[int]] = {}
    met: list[Any] = [roots]  # keeps temporary objects alive, and so their addresses unique
    unknown = ""
    for item in met:
        try:
            parts = encoders[type(item)](item)
        except Exception as error:
            unknown = unknown or _name(item, error)
            parts = ()
        for part in parts:
            if type(part) in simple:
                written.append(part)
            elif (at := address(part)) in numbers:
                written.append(numbers[at])
            else:
                numbers[at] = reference = (len(met),)
                written.append(reference)
                met.append(part)
        written.append(...)
    return of_values(written), unknown


def _name(item: object, error: Exception) -> str:
    if isinstance(error, NotImplementedError) and error.args:
        return str(error)
    kind = type(item)
    return "an object of type " + f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")

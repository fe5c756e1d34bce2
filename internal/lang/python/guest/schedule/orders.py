"""Numbers the orders in which some items are tried."""

import math
from typing import Any

ALL_UP_TO = 4  # of more items, only rotations and their reverses are tried
_MAX_ROTATIONS = 8


def count(size: int) -> int:
    return math.factorial(size) if size <= ALL_UP_TO else 2 * min(size, _MAX_ROTATIONS)


def nth(items: list[Any], number: int) -> list[Any]:
    """Order 0 is the one that the items have."""
    if len(items) > ALL_UP_TO:
        start = number // 2 * len(items) // min(len(items), _MAX_ROTATIONS)
        rotated = items[start:] + items[:start]
        return rotated[::-1] if number % 2 else rotated
    rest, ordered = items.copy(), []
    while rest:
        number, index = divmod(number, len(rest))
        ordered.append(rest.pop(index))
    return ordered

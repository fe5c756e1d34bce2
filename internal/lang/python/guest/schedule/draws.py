"""Random draws are choices of the search, unless the program seeds them itself."""

import hashlib
import itertools
import os
import random
import sys
from typing import Any

from ..code import frames
from ..describe import assumptions
from . import runs

_MAX_CHOICES = 16
_SHORTEST_TOKEN = 4  # bytes; shorter ones may well collide
_WIDE = 1 << 53  # a wide draw is asked for as one of this many seeds

Stock: Any = random.Random
_stock_urandom = os.urandom


def _is_a_choice() -> bool:
    """Names of temporary files must differ, and so must not be drawn again in each run."""
    if runs.current.over or frames.importing():
        return False
    return all(f.f_globals.get("__name__") != "tempfile" for f in frames.callers(sys._getframe()))


def _below(count: int) -> int:
    run = runs.current
    if count <= 1:
        return 0
    if not _is_a_choice():
        return int(Stock(_stock_urandom(16)).randrange(count))
    if not run.steps:
        # Set-up has no choices, and is the same in every run.
        run.caveat = run.caveat or f"{run.where()} draws a random number before the first step"
        run.early_draws += 1
        return int(Stock(run.early_draws).randrange(count))
    if count <= _MAX_CHOICES:
        return run.pick(count)
    run.caveat = run.caveat or (
        f"{run.where()} draws a random number among more than {_MAX_CHOICES} values, "
        "which are not all tried"
    )
    return int(Stock(run.pick(_WIDE, wide=True)).randrange(count))


def _bytes(count: int) -> bytes:
    """What an installed package asks for is taken for a token too, such as a multipart boundary."""
    caller = sys._getframe(1)
    makers = {f.f_globals.get("__name__") for f in itertools.islice(frames.callers(caller), 2)}
    is_package = not frames.is_own(caller) and frames.library_position(caller)
    is_token = is_package or makers & {"uuid", "secrets"}
    if is_token and count >= _SHORTEST_TOKEN and _is_a_choice():
        return token(count)
    return _below(1 << 8 * count).to_bytes(count, "big")


def token(size: int) -> bytes:
    runs.current.assume(assumptions.TOKENS)
    return distinct_bytes(size)


def distinct_bytes(size: int) -> bytes:
    """Returns bytes that differ from all others of the run, and do not depend on the schedule."""
    run = runs.current
    place = run.actor.place
    number = run.tokens_made[place] = run.tokens_made.get(place, 0) + 1
    return hashlib.shake_128(f"{place} {number}".encode()).digest(size)


class Random(Stock):  # type: ignore[misc]
    """Draws from the search until it is given a seed."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.is_seeded = a is not None
        super().seed(a if self.is_seeded else 0, version)

    def getstate(self) -> Any:
        if not self.is_seeded:
            self.seed(_below(_WIDE))
        return super().getstate()

    def setstate(self, state: Any) -> None:
        self.is_seeded = True
        super().setstate(state)

    def random(self) -> float:
        return float(super().random()) if self.is_seeded else _below(_WIDE) / _WIDE

    def getrandbits(self, k: int) -> int:
        return int(super().getrandbits(k)) if self.is_seeded else _below(1 << k)

    def _randbelow(self, n: int) -> int:
        return int(self._randbelow_with_getrandbits(n)) if self.is_seeded else _below(n)

    def choices(self, population: Any, weights: Any = None, **options: Any) -> Any:
        if self.is_seeded or weights is not None or options.keys() - {"k"}:
            return super().choices(population, weights, **options)
        return [self.choice(population) for _ in range(options.get("k", 1))]


shared = Random()  # behind the functions of the module


def install() -> None:
    stock = vars(random)["_inst"]
    for name, value in list(vars(random).items()):
        if getattr(value, "__self__", None) is stock:
            setattr(random, name, getattr(shared, name))
    vars(random).update(Random=Random, _inst=shared, _urandom=_bytes)
    vars(random)["SystemRandom"]._randbelow = staticmethod(_below)
    vars(os).update(urandom=_bytes)


def reset() -> None:
    shared.is_seeded, shared.gauss_next = False, None

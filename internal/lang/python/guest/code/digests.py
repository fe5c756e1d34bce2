"""Hashes the user's files, so that ravel can refuse to merge graphs of two versions of them."""

import ast
import hashlib

from . import sources

_unsent: dict[str, int] = {}


def _note(path: str, source: bytes, _: ast.Module) -> None:
    if path in sources.shown and not sources.is_written(path):
        _unsent[sources.shown[path]] = int.from_bytes(hashlib.sha256(source).digest()[:8])


def take() -> dict[str, int]:
    """Returns the hash of each file that has been loaded since the last call."""
    taken = _unsent.copy()
    _unsent.clear()
    return taken


def install() -> None:
    sources.before_compiling.append(_note)

"""Reads each of the user's files for what a proof of it rests on, and for what it patches.

An attribute that the user's code sets on another module, as in `asyncio.sleep = fake`, is part
of the state, and is put back after each run.
"""

import ast
import contextlib
import functools
import sys
from typing import Any

from ..describe import assumptions
from ..schedule import runs
from ..stdlib import libraries
from . import imports, package_globals, sources

_ABSENT = object()

_assumed: dict[str, list[tuple[str, ...]]] = {}  # by file: each assumption, and its details
_hashing: set[str] = set()  # the files that call hash
_originals: dict[str, tuple[Any, str, Any]] = {}  # the owner, name and value of each dotted name


def _read(path: str, _: bytes, tree: ast.Module) -> None:
    nodes = list(ast.walk(tree))
    aliases = _aliases(nodes)
    imported = sorted({module.partition(".")[0] for module, _ in aliases.values()})
    packages = [
        name
        for name in imported
        if name not in libraries.UNDERSTOOD and imports.finder.is_installed_package(name)
    ]
    package_globals.follow(packages)
    found: list[tuple[str, ...]] = [(assumptions.PACKAGE, name) for name in packages]
    _assumed[path] = found
    if any(getattr(node, "id", "") == "hash" for node in nodes):
        _hashing.add(path)
    if _makes_sets(nodes):
        found.append((assumptions.SET_ORDER,))
    if {"gc", "weakref"} & {*imported} or any(getattr(n, "name", "") == "__del__" for n in nodes):
        found.append((assumptions.COLLECTOR,))
    for first, *rest in filter(None, map(_assigned_attribute, nodes)):
        if first in aliases:
            module, dotted = aliases[first]
            for name in {module, dotted}:
                imports.after_import(name, functools.partial(_watch, ".".join([dotted, *rest])))


def _aliases(nodes: list[ast.AST]) -> dict[str, tuple[str, str]]:
    """Returns the module that is imported for each name, and what the name stands for."""
    found = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                found[alias.asname or top] = alias.name, alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for alias in node.names:
                found[alias.asname or alias.name] = node.module, f"{node.module}.{alias.name}"
    return found


def _makes_sets(nodes: list[ast.AST]) -> bool:
    compared = {id(c) for node in nodes if isinstance(node, ast.Compare) for c in node.comparators}
    annotations = {id(node.value) for node in nodes if isinstance(node, ast.Subscript)}
    return any(
        isinstance(node, ast.Set | ast.SetComp)
        or (isinstance(node, ast.Name) and node.id in ("set", "frozenset"))
        or (isinstance(node, ast.Attribute) and node.attr == "WeakSet")
        for node in nodes
        if id(node) not in compared and id(node) not in annotations
    )


def _assigned_attribute(node: Any) -> list[str]:
    """Returns ["a", "b", "c"] for `a.b.c = ...` and for `setattr(a.b, "c", ...)`."""
    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
        node, names = node.value, [node.attr]
    elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "setattr" and node.args[1:]:
        node, names = node.args[0], [str(getattr(node.args[1], "value", ""))]
    else:
        return []
    while isinstance(node, ast.Attribute):
        node, names = node.value, [node.attr, *names]
    return [node.id, *names] if isinstance(node, ast.Name) else []


def _watch(dotted: str, _: object) -> None:
    first, *path, name = dotted.split(".")
    with contextlib.suppress(AttributeError, KeyError, TypeError):
        owner = functools.reduce(getattr, path, sys.modules[first])
        _originals.setdefault(dotted, (owner, name, vars(owner).get(name, _ABSENT)))


def _assume(path: str) -> None:
    for assumption in _assumed[path]:
        runs.current.assume(*assumption)
    if path in _hashing:
        runs.current.uses |= runs.SEED


def patches() -> list[Any]:
    """Returns each dotted name that has another value than at first, followed by that value."""
    found: list[Any] = []
    for dotted in sorted(_originals):
        owner, name, original = _originals[dotted]
        if (value := vars(owner).get(name, _ABSENT)) is not original:
            found += dotted, value
    return found


def install() -> None:
    sources.before_compiling.append(_read)
    sources.before_executing.append(_assume)


def reset() -> None:
    package_globals.restore()
    for owner, name, original in _originals.values():
        if vars(owner).get(name, _ABSENT) is original:
            continue
        if original is _ABSENT:
            delattr(owner, name)
        else:
            setattr(owner, name, original)

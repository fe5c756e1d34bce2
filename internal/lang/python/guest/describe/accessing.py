"""Words an access at which threads race, before a thread makes it and when it does."""

import ast
from types import FrameType
from typing import Any

from ..code import call_sites, callables, frames
from ..races import accesses, objects
from ..races.history import WHOLE, Access
from ..races.sites import Kind, Site
from ..races.unwatched import Outside
from . import names, show

_UNSET = object()


def intent(site: Site, frame: FrameType, access: Access) -> str:
    if site.kind in (Kind.CALL, Kind.SPREAD_CALL):
        return "is about to call " + _call(site, frame)
    if site.kind is Kind.RETURN:
        return f"is about to return from {frame.f_code.co_name}() to its cache"
    if site.kind is Kind.NEXT:
        return "is about to take the next item of " + _location(site, frame, access)
    return f"is about to {'write' if site.writes else 'read'} {_location(site, frame, access)}"


def deed(site: Site, frame: FrameType, access: Access) -> tuple[str, str]:
    """Returns a verb and its object, with the value that the access finds or leaves."""
    item, field, _ = access
    if site.kind is Kind.RETURN:
        return "returns", f"from {frame.f_code.co_name}()"
    if site.kind in (Kind.CALL, Kind.SPREAD_CALL):
        is_shown = field == WHOLE and objects.sorts[type(item)] is objects.Sort.CONTAINER
        return "calls", _call(site, frame) + (f" on {show.value(item)}" if is_shown else "")
    location = _location(site, frame, access)
    if site.kind is Kind.NEXT:
        found = _value(site, frame, item, field)
        value = "" if found is _UNSET else f" = {show.value(found)}"
        return "takes the next item of", location + value
    if site.writes:
        has_value = site.count == {Kind.ITEM: 3, Kind.ATTRIBUTE: 2}.get(site.kind, 1)
        value = f" = {show.value(site.operands(frame)[0])}" if has_value else ""
        return "writes", location + value
    found = _value(site, frame, item, field)
    return "reads", location if found is _UNSET else f"{location} = {show.value(found)}"


def _location(site: Site, frame: FrameType, access: Access) -> str:
    if site.kind in (Kind.GLOBAL, Kind.CELL):
        return site.name
    item, field, _ = access
    match site.kind, call_sites.expression(frame):
        case (Kind.ATTRIBUTE, ast.Attribute() as node) | (Kind.ITEM, ast.Subscript() as node):
            return show.clip(ast.unparse(node))
        case Kind.USE, ast.Compare(_, [ast.In() | ast.NotIn()], [container]):
            return show.clip(ast.unparse(container))
    if item is Outside:
        return "a file" if field != Outside.DATABASES else "a database"
    name = names.of(item, frame) or f"a {type(item).__name__}"
    return name if field == WHOLE else f"{name}.{field}"


def _value(site: Site, frame: FrameType, item: Any, field: str) -> Any:
    """Finds what is about to be read, unless that would run the user's code."""
    match site.kind:
        case Kind.GLOBAL:
            return item.get(field, _UNSET)
        case Kind.CELL:
            return frames.variables(frame).get(field, _UNSET)
        case Kind.ATTRIBUTE:
            return _attribute(site.operands(frame)[-1], field)
        case Kind.ITEM:
            key = site.operands(frame)[-1]
            if isinstance(item, dict) and type(key) in show.SIMPLE:
                return dict.get(item, key, _UNSET)
            is_there = isinstance(item, list) and type(key) is int and -len(item) <= key < len(item)
            return list.__getitem__(item, key) if is_there else _UNSET
    is_container = objects.sorts[type(item)] is objects.Sort.CONTAINER
    return item if is_container and field == WHOLE else _UNSET


def _attribute(item: Any, name: str) -> Any:
    classes = (item if isinstance(item, type) else type(item)).__mro__
    for members in show.attributes(item), *map(vars, classes):
        if name in members:
            is_computed = hasattr(type(members[name]), "__get__")
            return _UNSET if is_computed else members[name]
    return _UNSET


def _call(site: Site, frame: FrameType) -> str:
    function, _, args = accesses.call(site, frame)
    node, name = call_sites.expression(frame), callables.member(function, "__name__", "")
    if callables.member(function, "looks_at"):  # the driver put it around what a loop goes through
        return f"iter({show.clip(ast.unparse(node)) if node else ''})"
    if name == "__exit__":
        return "__exit__() at the end of a `with`"
    if not isinstance(node, ast.Call):
        return show.applied(name, args)
    if site.kind is Kind.SPREAD_CALL:
        return show.clip(ast.unparse(node))
    labels = [""] * len(node.args) + [f"{keyword.arg}=" for keyword in node.keywords]
    shown = (label + _argument(arg, frame) for label, arg in zip(labels, args, strict=False))
    return f"{show.clip(ast.unparse(node.func))}({show.listed(shown)})"


def _argument(item: object, frame: FrameType) -> str:
    is_small = type(item) in show.SIMPLE or type(item) is tuple
    return (not is_small and names.of(item, frame)) or show.value(item)

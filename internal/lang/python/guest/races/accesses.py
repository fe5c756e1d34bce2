"""Says which locations an instruction is about to touch. The one that it is about comes first."""

import collections
from types import FrameType
from typing import Any

from ..code.operands import Empty
from . import calls, objects
from .history import Access
from .sites import Kind, Site
from .unwatched import ATTRIBUTES, CONTENTS, Use


def of(site: Site, frame: FrameType) -> list[Access]:
    kind = site.kind
    if kind is Kind.GLOBAL:
        return objects.variable(frame.f_globals, site.name, site.writes)
    if kind is Kind.CELL:
        return [(site.cell(frame), site.name, site.writes)]
    if kind is Kind.CALL or kind is Kind.SPREAD_CALL:
        return calls.accesses(*call(site, frame))
    operands = site.operands(frame)
    if kind is Kind.ATTRIBUTE:
        return objects.attribute(operands[-1], site.name, site.writes)
    if kind is Kind.ITEM:
        container = operands[-2]
        return objects.use(container, site.writes or type(container) is collections.defaultdict)
    if kind is Kind.DEEP_USE:
        return objects.use_deeply(operands)
    found = objects.use(operands[0], site.writes)
    for operand in operands[1:]:
        found += objects.use(operand)
    return found


def possible(site: Site) -> list[Use]:
    """Returns all that an instruction could touch, whatever its operands are."""
    match site.kind:
        case Kind.GLOBAL | Kind.CELL:
            return [(site.name, site.writes)]
        case Kind.ATTRIBUTE:
            return [(site.name, site.writes), (CONTENTS, False)]
        case Kind.CALL | Kind.SPREAD_CALL | Kind.DEEP_USE:
            return [(CONTENTS, True), (ATTRIBUTES, False)]
    return [(CONTENTS, True)]  # even a look at an iterator or a defaultdict may change it


def call(site: Site, frame: FrameType) -> tuple[Any, Any, list[Any]]:
    """Returns the function that is called, its object or None, and the values of its arguments."""
    operands = site.operands(frame)
    has_self = operands[0] is not Empty and operands[1] is not Empty
    function, *args = (operand for operand in operands if operand is not Empty)
    if site.kind is Kind.SPREAD_CALL:
        given, *options = args
        args = [*given] if type(given) in (tuple, list) else [given]
        args += [value for named in options if type(named) is dict for value in named.values()]
    return calls.unbound(function, args, has_self)

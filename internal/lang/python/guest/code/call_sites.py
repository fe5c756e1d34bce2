"""Tells from its code what a running frame does around the call that it is making."""

import ast
import dis
import functools
import itertools
import linecache
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import Any

Position = tuple[int | None, int | None, int | None, int | None]  # two lines, and two columns


@functools.cache
def parsed(file: str) -> ast.AST:
    return ast.parse("".join(linecache.getlines(file)))


def position(frame: FrameType) -> Position:
    """Unlike the number of the instruction, this does not change as Python optimises the code."""
    return _position(frame.f_code, frame.f_lasti)


@functools.lru_cache(4096)
def _position(code: CodeType, instruction: int) -> Position:
    return next(itertools.islice(code.co_positions(), instruction // 2, None))


def is_awaited(frame: FrameType) -> bool:
    """Tells whether the result of the call is awaited at once."""
    return _is_awaited(frame.f_code, frame.f_lasti)


@functools.lru_cache(4096)
def _is_awaited(code: CodeType, instruction: int) -> bool:
    later = (i.opname for i in dis.get_instructions(code) if i.offset > instruction)
    return next(later, "") == "GET_AWAITABLE"


def expression(frame: FrameType) -> ast.expr | None:
    """Returns the expression of which the frame is about to do the last part."""
    _, end_line, _, end_column = position(frame)
    ending_there = _expressions(frame.f_code.co_filename).get((end_line, end_column), [])
    exact = [node for node in ending_there if _position_of(node) == position(frame)]
    # Python places a call or an attribute that spans several lines at its last name.
    return next(iter(exact or ending_there[-1:]), None)


def _position_of(node: Any) -> Position:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


@functools.cache
def _expressions(file: str) -> dict[tuple[int | None, int | None], list[ast.expr]]:
    """Returns them by where they end, the outermost first."""
    found: dict[tuple[int | None, int | None], list[ast.expr]] = {}
    for node in ast.walk(parsed(file)):
        if isinstance(node, ast.expr):
            found.setdefault((node.end_lineno, node.end_col_offset), []).append(node)
    return found


def is_in_for_loop(stack: Iterable[FrameType]) -> bool:
    """Tells whether the innermost loop of some frames, given innermost first, is no `while`."""
    loops = (
        _innermost_loop(f.f_code.co_filename, f.f_code.co_firstlineno, f.f_lineno) for f in stack
    )
    return next(filter(None, loops), ast.While) is not ast.While


@functools.lru_cache(4096)
def _innermost_loop(file: str, first_line: int, line: int | None) -> type | None:
    kinds = ast.While, ast.For, ast.AsyncFor, ast.ListComp, ast.SetComp, ast.DictComp
    around = [
        type(node)
        for node in ast.walk(parsed(file))
        if isinstance(node, kinds)
        and first_line <= node.lineno <= (line or 0) <= (node.end_lineno or 0)
    ]
    return around[-1] if around else None


def adds_to_new_reading(frame: FrameType) -> bool:
    """Tells whether the call's first argument is `loop.time() + delay`, read for this call alone.

    A real clock moves between two readings, so such deadlines keep their order, as delays do.
    """
    _, end_line, _, end_column = position(frame)
    return (end_line, end_column) in _calls_with_new_reading(frame.f_code.co_filename)


@functools.cache
def _calls_with_new_reading(file: str) -> set[tuple[int | None, int | None]]:
    """Returns where each ends. The sum may be in a variable that the statement before assigns."""
    nodes = list(ast.walk(parsed(file)))
    calls = [n for n in nodes if isinstance(n, ast.Call) and n.args and _is_new_deadline(n.args[0])]
    blocks = [part for node in nodes for _, part in ast.iter_fields(node) if type(part) is list]
    for before, statement in itertools.chain(*map(itertools.pairwise, blocks)):
        match before, getattr(statement, "value", None):
            case ast.Assign([ast.Name(name)], value), ast.Call(_, [ast.Name(used), *_]) as call:
                if used == name and _is_new_deadline(value):
                    calls.append(call)
    return {(call.end_lineno, call.end_col_offset) for call in calls}


def _is_new_deadline(node: Any) -> bool:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _is_new_deadline(left) or _is_new_deadline(right)
        case ast.Call(ast.Attribute(_, "time" | "monotonic"), []):
            return True
    return False

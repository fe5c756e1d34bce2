"""Tells from its code what a running frame does around the call that it is making."""

import ast
import dis
import functools
import itertools
import linecache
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


def is_last_in_function(frame: FrameType) -> bool:
    """Tells whether all that can follow the call, or the end of a `with`, is the same again."""
    return position(frame) in _last_calls(frame.f_code.co_filename)


@functools.cache
def _last_calls(file: str) -> set[Position]:
    """Some versions of Python place the end of a `with` at its expression."""
    functions = (node for node in ast.walk(parsed(file)) if isinstance(node, ast.FunctionDef))
    statements = [function.body[-1] for function in functions]
    found: list[ast.stmt | ast.expr] = []
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call() as call):
                found.append(call)
            case ast.With([item]):
                found += statement, item.context_expr
            case ast.For(body=[only], orelse=[]):
                statements.append(only)
    return {(n.lineno, n.end_lineno, n.col_offset, n.end_col_offset) for n in found}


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

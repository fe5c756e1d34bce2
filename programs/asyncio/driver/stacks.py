"""Reads the stack of a thread that is in a blocking call.

Python shows the variables of a running frame, but not its operand stack, nor what native
code between two frames holds. The source tells when there is nothing there.
"""

import ast
import asyncio
import dis
import functools
import inspect
import itertools
import linecache
from types import CodeType, FrameType
from typing import Any

from . import frames

_LOOP_STEP = asyncio.Handle._run.__code__
_Position = tuple[int | None, int | None, int | None, int | None]


def of_wait(top: FrameType | None, is_main: bool) -> list[FrameType]:
    """Returns the frames of a blocking call, innermost first, down to the loop if one runs.

    On the main thread, what called the user's outermost frame is left out.
    """
    found: list[FrameType] = []
    for frame in frames.callers(top):
        code = frame.f_code
        if code is _LOOP_STEP or (code.co_name == "_run_thread" and frames.is_drivers(frame)):
            return found
        found.append(frame)
    while is_main and len(found) > 1 and not frames.is_own(found[-1]):
        found.pop()
    return found


def is_function(frame: FrameType) -> bool:
    return bool(frame.f_code.co_flags & inspect.CO_OPTIMIZED)


def position(frame: FrameType) -> _Position:
    """Unlike the number of the instruction, this does not change as Python optimises the code."""
    return _position(frame.f_code, frame.f_lasti)


@functools.lru_cache(4096)
def _position(code: CodeType, instruction: int) -> _Position:
    return next(itertools.islice(code.co_positions(), instruction // 2, None))


def hides_something(stack: list[FrameType]) -> bool:
    """Tells whether the variables and positions of some frames may not say how they go on."""
    for callee, frame in itertools.pairwise(stack):
        if frames.is_drivers(frame):
            continue
        name = _simple_call(frame.f_code.co_filename, frame.f_code, position(frame))
        if name is None:
            return True
        # Under another name, the user's call may go through native code, as list(map(f, x)) does.
        is_direct = name in ("", callee.f_code.co_name) or frames.is_drivers(callee)
        if frames.is_own(frame) and not is_direct:
            return True
    return False


@functools.lru_cache(4096)
def _simple_call(file: str, code: CodeType, at: _Position) -> str | None:
    """Returns the name that is called, or "" for a with statement, if nothing else is pending."""
    line, end_line, _, end_column = at
    scope = statement = _parsed(file)
    is_hiding = False
    while inner := next((s for s in _blocks(statement) if _spans(s, line)), None):
        if isinstance(statement, ast.For | ast.AsyncFor):
            is_hiding = is_hiding or not _counts_visibly(statement, scope, _parsed(file))
        elif isinstance(statement, ast.Try | ast.TryStar):
            is_hiding = is_hiding or inner not in (*statement.body, *statement.orelse)
        elif isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            scope, is_hiding = statement, False
        statement = inner
    if is_hiding or getattr(scope, "name", "<module>") != code.co_name:
        return None
    if isinstance(statement, ast.With | ast.AsyncWith):
        nodes = (node for item in statement.items for node in ast.walk(item))
        return None if any(isinstance(node, ast.Call) for node in nodes) else ""
    value: Any = None
    if isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.Return):
        value = statement.value
    elif isinstance(statement, ast.If | ast.While | ast.Assert):
        value = statement.test
    while isinstance(value, ast.UnaryOp | ast.Await | ast.NamedExpr):
        value = value.operand if isinstance(value, ast.UnaryOp) else value.value
    if isinstance(value, ast.Call) and (value.end_lineno, value.end_col_offset) == (
        end_line,
        end_column,
    ):
        return str(getattr(value.func, "attr", None) or getattr(value.func, "id", "?"))
    return None


@functools.cache
def _parsed(file: str) -> ast.AST:
    return ast.parse("".join(linecache.getlines(file)))


def _blocks(node: ast.AST) -> list[Any]:
    kinds = ast.stmt, ast.ExceptHandler
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, kinds)]


def _spans(node: Any, line: int | None) -> bool:
    return line is not None and bool(node.lineno <= line <= node.end_lineno)


def _counts_visibly(loop: ast.For | ast.AsyncFor, scope: ast.AST, module: ast.AST) -> bool:
    """Tells whether a loop's variable shows all of its iterator, as in `for i in range(n)`."""
    call = loop.iter
    if not (isinstance(call, ast.Call) and getattr(call.func, "id", "") == "range"):
        return False
    if not isinstance(loop.target, ast.Name) or loop.target.id in _assigned(*loop.body):
        return False
    declarations = (n for n in ast.walk(module) if isinstance(n, ast.Global | ast.Nonlocal))
    changing = _assigned(scope) | {name for node in declarations for name in node.names}
    return all(
        isinstance(arg, ast.Constant) or (isinstance(arg, ast.Name) and arg.id not in changing)
        for arg in call.args
    )


def _assigned(*trees: ast.AST) -> set[str]:
    names = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if not isinstance(name.ctx, ast.Load)}


def is_awaiting_call(frame: FrameType) -> bool:
    """Tells whether the result of the call that a frame is making is awaited at once."""
    return _is_awaited(frame.f_code, frame.f_lasti)


@functools.lru_cache(4096)
def _is_awaited(code: CodeType, instruction: int) -> bool:
    later = (i.opname for i in dis.get_instructions(code) if i.offset > instruction)
    return next(later, "") == "GET_AWAITABLE"

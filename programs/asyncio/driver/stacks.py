"""Reads the stack of a thread that is in a blocking call.

Python shows the variables of a running frame, but not its operand stack, nor what native
code between two frames holds. The source tells when there is nothing there, and the
user's `for` loops are compiled so that a variable shows their iterators.
"""

import ast
import asyncio
import dis
import functools
import inspect
import itertools
import linecache
import re
from types import CodeType, FrameType
from typing import Any

from . import frames, sources

_LOOP_STEP = asyncio.Handle._run.__code__
# Wherever these modules wait, their variables say how they go on.
_HIDING_NOTHING = {"threading", "queue", "concurrent.futures.thread", "concurrent.futures._base"}
# Expressions that evaluate their parts from left to right.
_IN_ORDER = (
    *(ast.Call, ast.keyword, ast.Attribute, ast.Subscript, ast.Await, ast.NamedExpr, ast.Yield),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.Tuple, ast.List),
)
_USES_THREADS = re.compile(rb"[Tt]hread|[Ee]xecutor|time\.sleep|import queue|from queue")
_ITER = "__for iter__"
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
        if frames.is_drivers(frame) or frame.f_globals.get("__name__") in _HIDING_NOTHING:
            continue
        name = _lone_call(frame.f_code.co_filename, frame.f_code, position(frame))
        if name is None:
            return True
        # Under another name, the user's call may go through native code, as list(map(f, x)) does.
        is_direct = name in ("", callee.f_code.co_name) or frames.is_drivers(callee)
        if frames.is_own(frame) and not is_direct:
            return True
    return False


@functools.lru_cache(4096)
def _lone_call(file: str, code: CodeType, at: _Position) -> str | None:
    """Returns the name that is called at a position, unless other values may be pending.

    The name is empty where a `with` or `for` statement makes the call.
    """
    line, end_line, column, end_column = at
    module = statement = _parsed(file)
    scope, is_hiding = "<module>", False
    while inner := next((s for s in _blocks(statement) if _spans(s, line, column)), None):
        if isinstance(statement, ast.Try | ast.TryStar):
            is_hiding = is_hiding or inner not in (*statement.body, *statement.orelse)
        elif isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            scope, is_hiding = statement.name, False
        statement = inner
        if isinstance(inner, ast.For | ast.AsyncFor):
            is_hiding = is_hiding or _iterator_name(inner) not in (
                *code.co_varnames,
                *code.co_names,
            )
    if is_hiding or scope != code.co_name:
        return None
    if isinstance(statement, ast.For):
        calls = [node for node in ast.walk(statement.iter) if isinstance(node, ast.Call)]
        return "" if all(_is_plain(arg, module) for call in calls for arg in call.args) else None
    if isinstance(statement, ast.With | ast.AsyncWith):
        nodes = (node for item in statement.items for node in ast.walk(item))
        return None if any(isinstance(node, ast.Call) for node in nodes) else ""
    if isinstance(statement, ast.AugAssign) and not _is_plain(statement.target, module):
        return None
    expression = getattr(statement, "value", None) or getattr(statement, "test", None)
    call = expression and _call_after_plain_operands(expression, (end_line, end_column), module)
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", "?")) if call else None


def _call_after_plain_operands(node: Any, end: Any, module: ast.AST) -> ast.Call | None:
    """Finds the call that ends at a position, if all that is evaluated before it is plain."""
    if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == end:
        return node
    if isinstance(node, _IN_ORDER):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr | ast.keyword):
                continue
            if call := _call_after_plain_operands(child, end, module):
                return call
            is_keyword = isinstance(child, ast.keyword)
            is_method = isinstance(child, ast.Attribute) and child is getattr(node, "func", None)
            operand = getattr(child, "value", child) if is_method or is_keyword else child
            if not (isinstance(node, ast.BoolOp) or _is_plain(operand, module)):
                break
    return None


def _is_plain(node: ast.AST, module: ast.AST) -> bool:
    """Tells whether evaluating something again gives the same: no other thread can assign it."""
    if isinstance(node, ast.Name):
        return node.id not in _shared_names(module)
    return isinstance(node, ast.Constant)


@functools.cache
def _shared_names(module: ast.AST) -> set[str]:
    declarations = (n for n in ast.walk(module) if isinstance(n, ast.Global | ast.Nonlocal))
    return {name for node in declarations for name in node.names}


@functools.cache
def _parsed(file: str) -> ast.AST:
    return ast.parse("".join(linecache.getlines(file)))


def _blocks(node: ast.AST) -> list[Any]:
    kinds = ast.stmt, ast.ExceptHandler
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, kinds)]


def _spans(node: Any, line: int | None, column: int | None) -> bool:
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return bool(start <= (line or 0, column or 0) < end)


def _iterator_name(loop: ast.For | ast.AsyncFor) -> str:
    return f"__for {loop.lineno}__"


class _IteratorNamer(ast.NodeTransformer):
    """Keeps the iterator of each `for` loop in a variable, while the loop runs.

    That is only done in plain functions and at the top of a file, where threads wait.
    """

    def __init__(self) -> None:
        self.is_wanted = True

    def visit(self, node: Any) -> Any:
        before = self.is_wanted
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            self.is_wanted = isinstance(node, ast.FunctionDef)
        self.generic_visit(node)
        self.is_wanted = before
        if not (before and isinstance(node, ast.For)):
            return node
        name = _iterator_name(node)
        iterator = ast.Call(ast.Name(_ITER, ast.Load()), [node.iter], [])
        node.iter = ast.Name(name, ast.Load())
        keep = ast.Assign([ast.Name(name, ast.Store())], iterator)
        loop = ast.Try([node], [], [], [ast.Delete([ast.Name(name, ast.Del())])])
        ast.copy_location(node.iter, iterator.args[0])
        return [
            ast.fix_missing_locations(ast.copy_location(new, node.iter)) for new in (keep, loop)
        ]


def _name_iterators(_: str, source: bytes, tree: ast.Module) -> None:
    if _USES_THREADS.search(source) and b"locals" not in source:
        _IteratorNamer().visit(tree)


def install() -> None:
    sources.before_compiling.append(_name_iterators)
    sources.shadows[_ITER] = iter


def is_awaiting_call(frame: FrameType) -> bool:
    """Tells whether the result of the call that a frame is making is awaited at once."""
    return _is_awaited(frame.f_code, frame.f_lasti)


@functools.lru_cache(4096)
def _is_awaited(code: CodeType, instruction: int) -> bool:
    later = (i.opname for i in dis.get_instructions(code) if i.offset > instruction)
    return next(later, "") == "GET_AWAITABLE"

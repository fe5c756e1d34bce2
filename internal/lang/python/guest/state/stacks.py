"""Reads the stack of a thread that is in a blocking call.

Python shows the variables of a running frame, but not its operand stack, nor what native
code between two frames holds. The source tells when there is nothing there, and the
user's `for` and `with` statements are compiled so that variables show what they hold.
"""

import ast
import asyncio
import functools
import itertools
import re
from types import CodeType, FrameType
from typing import Any

from ..code import call_sites, frames, sources

_LOOP_STEP = asyncio.Handle._run.__code__
# Expressions that evaluate their parts from left to right.
_IN_ORDER = (
    *(ast.Call, ast.keyword, ast.Attribute, ast.Subscript, ast.Await, ast.NamedExpr, ast.Yield),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.Tuple, ast.List),
)
_SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
_LISTS_VARIABLES = re.compile(rb"locals|globals\(|vars\(\)")
_ITER = "__for iter__"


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


def hides_something(stack: list[FrameType], has_exception: bool) -> bool:
    """Tells whether the variables and positions of some frames may not say how they go on.

    The second argument tells whether any of them is handling an exception.
    """
    for callee, frame in itertools.pairwise(stack):
        if frames.is_drivers(frame) or frames.is_synchronising(frame):
            continue  # wherever these wait, their variables say how they go on
        code, called = frame.f_code, callee.f_code.co_name
        name = _lone_call(code.co_filename, code, call_sites.position(frame), called, has_exception)
        if name is None:
            return True
        # Under another name, the user's call may go through native code, as list(map(f, x)) does.
        is_direct = name in ("", called) or frames.is_drivers(callee)
        if frames.is_own(frame) and not is_direct:
            return True
    return False


@functools.lru_cache(4096)
def _lone_call(
    file: str, code: CodeType, at: call_sites.Position, called: str, has_exception: bool
) -> str | None:
    """Returns the name that is called at a position, unless other values may be pending.

    The name is empty where a `with` or `for` statement makes the call.
    """
    line, end_line, column, end_column = at
    module = statement = call_sites.parsed(file)
    scope, is_hiding = "<module>", False
    while inner := next((s for s in _blocks(statement) if _spans(s, line, column)), None):
        if isinstance(statement, ast.Try | ast.TryStar):
            if inner not in (*statement.body, *statement.orelse):
                is_hiding = is_hiding or _has_jump(statement)
                is_hiding = is_hiding or (has_exception and _raises_again(statement))
        elif isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            scope, is_hiding = statement.name, False
        statement = inner
        is_with = isinstance(inner, ast.With | ast.AsyncWith) and file in sources.shown
        if is_with or isinstance(inner, ast.For | ast.AsyncFor):
            is_hiding = is_hiding or not {*_holders(inner)} <= {*code.co_varnames, *code.co_names}
    if is_hiding or scope != code.co_name:
        return None
    if isinstance(statement, ast.For):
        calls = [node for node in ast.walk(statement.iter) if isinstance(node, ast.Call)]
        return "" if all(_is_plain(arg, module) for call in calls for arg in call.args) else None
    if isinstance(statement, ast.With | ast.AsyncWith):
        if called not in ("__enter__", "acquire") and _has_jump(statement):
            return None  # it may be __exit__, also under another name
        is_special = called in ("__enter__", "__exit__")
        return "" if is_special or not any(map(_has_call, statement.items)) else None
    if isinstance(statement, ast.AugAssign) and not _is_plain(statement.target, module):
        return None
    expression = getattr(statement, "value", None) or getattr(statement, "test", None)
    call = expression and _call_after_plain_operands(expression, (end_line, end_column), module)
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", "?")) if call else None


def _has_call(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Call) for node in ast.walk(tree))


def _raises_again(statement: ast.Try | ast.TryStar) -> bool:
    """An exception's traceback shows which clean-ups it has entered, except after a bare raise."""
    nodes = (node for inner in (*statement.body, *statement.orelse) for node in ast.walk(inner))
    return any(isinstance(node, ast.Raise) and node.exc is None for node in nodes)


def _has_jump(statement: ast.AST) -> bool:
    """While a clean-up runs, no variable shows which jump it interrupts, nor what is returned."""
    jumps = ast.Return, ast.Break, ast.Continue
    return any(
        isinstance(inner, jumps) or (not isinstance(inner, _SCOPES) and _has_jump(inner))
        for inner in ast.iter_child_nodes(statement)
    )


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


def _blocks(node: ast.AST) -> list[Any]:
    kinds = ast.stmt, ast.ExceptHandler
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, kinds)]


def _spans(node: Any, line: int | None, column: int | None) -> bool:
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return bool(start <= (line or 0, column or 0) < end)


def _holders(statement: Any) -> dict[str, Any]:
    """Names a variable for a loop's iterator, and for each context manager that a call gives."""
    if isinstance(statement, ast.For | ast.AsyncFor):
        return {f"__for {statement.lineno} {statement.col_offset}__": statement}
    items = (item for item in statement.items if _has_call(item.context_expr))
    return {f"__with {i.context_expr.lineno} {i.context_expr.col_offset}__": i for i in items}


class _Iteration:
    """Holds a loop's iterator, whose own __iter__ the loop must not call: it may have none."""

    __slots__ = ("iterator",)
    looks_at = object  # tells the search for races that making one reads the argument

    def __init__(self, iterable: Any) -> None:
        self.iterator = iter(iterable)

    def __iter__(self) -> Any:
        return self.iterator


class _HolderAdder(ast.NodeTransformer):
    """Keeps what a `for` or `with` statement holds in variables, while the statement runs.

    That is only done in plain functions and at the top of a file, where threads wait.
    """

    def __init__(self) -> None:
        self.is_wanted = True

    def visit(self, node: Any) -> Any:
        before = self.is_wanted
        if isinstance(node, _SCOPES):
            self.is_wanted = isinstance(node, ast.FunctionDef)
        self.generic_visit(node)
        self.is_wanted = before
        if not (before and isinstance(node, ast.For | ast.With) and (holders := _holders(node))):
            return node
        for name, part in holders.items():
            if isinstance(part, ast.For):
                iterator = ast.Call(ast.Name(_ITER, ast.Load()), [part.iter], [])
                part.iter = _assigned(name, ast.copy_location(iterator, part.iter))
            else:
                part.context_expr = _assigned(name, part.context_expr)
        declare = ast.Assign([ast.Name(name, ast.Store()) for name in holders], ast.Constant(None))
        forget = ast.Delete([ast.Name(name, ast.Del()) for name in holders])
        statements = declare, ast.Try([node], [], [], [forget])
        return [ast.fix_missing_locations(ast.copy_location(new, node)) for new in statements]


def _assigned(name: str, value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.NamedExpr(ast.Name(name, ast.Store()), value), value)


def _add_holders(_: str, source: bytes, tree: ast.Module) -> None:
    if not _LISTS_VARIABLES.search(source):
        _HolderAdder().visit(tree)


def install() -> None:
    sources.before_compiling.append(_add_holders)
    sources.shadows[_ITER] = _Iteration

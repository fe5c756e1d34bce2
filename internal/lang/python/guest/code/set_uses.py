"""Puts a call around each expression of the user's whose order would show if it were a set."""

import ast
from typing import Any

IN_ORDER, POP_METHOD = "__in order__", "__pop method__"

# Functions and methods that go through their arguments, by name.
_ITERATING = frozenset(
    """list tuple iter enumerate zip map filter dict deque join extend extendleft fromkeys chain
    from_iterable islice starmap zip_longest cycle reduce accumulate batched pairwise product
    permutations combinations writelines executemany""".split()  # noqa: SIM905
)
_BREAKING_TIES = {"sorted", "min", "max"}  # the order shows only if they are given a key
_IGNORING_ORDER = {"set", "frozenset", "sum", "any", "all", "len", *_BREAKING_TIES}
_NO_SETS = ast.Constant, ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp, ast.Lambda
_MAKING_NO_SETS = {"range", "items", "keys", "values", "split", "sorted", *_ITERATING} - {"reduce"}


def mark(tree: ast.Module) -> None:
    _Marker().visit(tree)


class _Marker(ast.NodeVisitor):
    def __init__(self) -> None:
        # pytest has taken assert statements apart by now, and put each part in a variable.
        self.parts: dict[str, ast.expr] = {}
        self.unordered: set[ast.AST] = set()  # the comprehensions whose order cannot show

    def name_of(self, function: ast.expr) -> str:
        function = self.parts.get(getattr(function, "id", ""), function)
        return str(getattr(function, "attr", None) or getattr(function, "id", ""))

    def in_order(self, node: ast.expr) -> ast.expr:
        is_other = isinstance(node, ast.Call) and self.name_of(node.func) in _MAKING_NO_SETS
        if is_other or isinstance(node, (*_NO_SETS, ast.GeneratorExp, ast.Starred)):
            return node
        return _call(IN_ORDER, node)

    def visit(self, node: Any) -> None:
        if isinstance(node, ast.Call) and self.ignores_order(node):
            self.unordered.update(node.args[:1])
        self.generic_visit(node)
        match node:
            case ast.Assign([ast.Name(name)], value) if not name.isidentifier():
                self.parts[name] = value
            case ast.For():
                node.iter = self.in_order(node.iter)
            case ast.Starred(ctx=ast.Load()) | ast.YieldFrom():
                node.value = self.in_order(node.value)
            case ast.Assign([ast.Tuple() | ast.List()]):
                node.value = self.in_order(node.value)
            case ast.ListComp() | ast.DictComp() | ast.GeneratorExp() if node not in self.unordered:
                for loop in node.generators:
                    loop.iter = self.in_order(loop.iter)
            case ast.Call(ast.Attribute(holder, "pop"), [], []):
                node.func = _call(POP_METHOD, holder)
            case ast.Call(function, arguments):
                name = self.name_of(function)
                if name in _ITERATING or (name in _BREAKING_TIES and not self.ignores_order(node)):
                    node.args = [*map(self.in_order, arguments)]

    def ignores_order(self, call: ast.Call) -> bool:
        has_key = any(keyword.arg == "key" for keyword in call.keywords)
        return self.name_of(call.func) in _IGNORING_ORDER and not has_key


def _call(name: str, argument: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(name, ast.Load()), [argument], [])
    return ast.fix_missing_locations(ast.copy_location(call, argument))

"""Leaves the other tests out of a long file, as each run executes it and reads what it defines.

A test is left out only if nothing could tell: the file never names it, does not look through its
own names, and defining the test calls nothing but pytest's marks.
"""

import ast
import collections
import functools
import re

_MANY = 40  # tests; a file with fewer runs whole
_REFLECTIVE = frozenset(
    """globals locals vars dir eval exec getmembers __dict__ modules __subclasses__ metaclass
    __init_subclass__ load_tests pytest_generate_tests""".split()  # noqa: SIM905
)
_HARMLESS_CALL = re.compile(r"(pytest\.)?mark\.\w+|pytest\.param|range|list|tuple|dict|set")


def _is_inert(node: ast.stmt) -> bool:
    """Tells whether executing a statement at most defines a function or a class."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        evaluated = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    elif isinstance(node, ast.ClassDef):
        has_own_base = any(not ast.unparse(base).endswith("TestCase") for base in node.bases)
        if has_own_base or not all(map(_is_inert, node.body)):
            return False
        evaluated = []
    else:
        return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    parts = [part for top in evaluated + node.decorator_list for part in ast.walk(top)]
    called = [part.func for part in parts if isinstance(part, ast.Call)]
    called += [mark for mark in node.decorator_list if not isinstance(mark, ast.Call)]
    is_binding = any(isinstance(part, ast.NamedExpr) for part in parts)
    return not is_binding and all(_HARMLESS_CALL.fullmatch(ast.unparse(f)) for f in called)


class _Body:
    """The statements of a module or of a class, with the tests among them kept by name."""

    def __init__(self, statements: list[ast.stmt], unnamed: set[str]) -> None:
        self.fixed: list[tuple[int, ast.stmt]] = []  # each with its position
        self.tests: dict[str, list[tuple[int, ast.stmt]]] = {}
        self.classes: dict[int, _Body] = {}
        for position, node in enumerate(statements):
            if isinstance(node, ast.ClassDef):
                self.classes[position] = _Body(node.body, unnamed)
            if getattr(node, "name", "") in unnamed and _is_inert(node):
                self.tests.setdefault(vars(node)["name"], []).append((position, node))
            else:
                self.fixed.append((position, node))

    def with_only(self, names: list[str]) -> list[ast.stmt]:
        wanted = [pair for name in set(names) for pair in self.tests.get(name, ())]
        kept: list[ast.stmt] = []
        for position, node in sorted(self.fixed + wanted, key=lambda pair: pair[0]):
            if position in self.classes:
                body = self.classes[position].with_only(names) or [
                    ast.copy_location(ast.Pass(), node)
                ]
                node = ast.ClassDef(**{**vars(node), "body": body})
            kept.append(node)
        return kept


@functools.cache
def _body(tree: ast.Module, source: bytes) -> _Body | None:
    text = source.decode(errors="replace")
    words = collections.Counter(re.findall(r"\w+", text))
    defined = collections.Counter(re.findall(r"\b(?:def +(?=test)|class +(?=Test))(\w+)", text))
    unnamed = {name for name, count in defined.items() if words[name] == count}
    if sum(map(defined.__getitem__, unnamed)) < _MANY or not _REFLECTIVE.isdisjoint(words):
        return None
    return _Body(tree.body, unnamed)


def narrowed(tree: ast.Module, source: bytes, test: str) -> ast.Module:
    """Returns the tree itself, or a new one that has only the test of this name."""
    body = _body(tree, source)
    if body is None or not test:
        return tree
    return ast.Module(body.with_only(test.partition("[")[0].split("::")), tree.type_ignores)

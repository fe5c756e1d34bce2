"""Lists the instructions of some code that may touch what another thread can reach."""

import dis
import enum
import functools
import inspect
import pathlib
import sys
from types import CodeType, FrameType
from typing import Any

from ..code import operands, sources
from . import points


class Kind(enum.Enum):
    GLOBAL = enum.auto()
    CELL = enum.auto()  # a variable that a closure shares
    ATTRIBUTE = enum.auto()
    ITEM = enum.auto()
    USE = enum.auto()  # it looks at its operands, as a test for truth does; `+=` writes the first
    DEEP_USE = enum.auto()  # it also looks at what they hold, as a comparison does
    NEXT = enum.auto()  # of a loop
    CALL = enum.auto()
    SPREAD_CALL = enum.auto()  # with *args or **options
    RETURN = enum.auto()
    OTHER = enum.auto()  # it touches nothing, and is a site only under switches_in


def _each(names: str, kind: Kind, count: int, writes: bool = False) -> dict[str, Any]:
    return dict.fromkeys(names.split(), (kind, count, writes))


_TRUTH = "TO_BOOL"
if sys.version_info < (3, 13):
    _TRUTH = "UNARY_NOT JUMP_IF_FALSE_OR_POP JUMP_IF_TRUE_OR_POP " + " ".join(
        f"POP_JUMP{way}_IF_{value}"
        for way in ("", "_FORWARD", "_BACKWARD")
        for value in ("TRUE", "FALSE")
    )

# The kind of each instruction, how many operands it has, and whether it writes.
_INSTRUCTIONS = {
    **_each("LOAD_GLOBAL LOAD_NAME", Kind.GLOBAL, 0),
    **_each("STORE_GLOBAL STORE_NAME", Kind.GLOBAL, 1, True),
    **_each("DELETE_GLOBAL DELETE_NAME", Kind.GLOBAL, 0, True),
    **_each("LOAD_DEREF", Kind.CELL, 0),
    **_each("STORE_DEREF", Kind.CELL, 1, True),
    **_each("DELETE_DEREF", Kind.CELL, 0, True),
    **_each("LOAD_ATTR LOAD_METHOD IMPORT_FROM", Kind.ATTRIBUTE, 1),
    **_each("STORE_ATTR", Kind.ATTRIBUTE, 2, True),
    **_each("DELETE_ATTR", Kind.ATTRIBUTE, 1, True),
    **_each("BINARY_SUBSCR", Kind.ITEM, 2),
    **_each("STORE_SUBSCR", Kind.ITEM, 3, True),
    **_each("DELETE_SUBSCR", Kind.ITEM, 2, True),
    **_each("BINARY_SLICE", Kind.USE, 3),
    **_each("STORE_SLICE", Kind.USE, 3, True),
    **_each(_TRUTH + " GET_ITER GET_YIELD_FROM_ITER UNPACK_SEQUENCE UNPACK_EX", Kind.USE, 1),
    **_each("LIST_EXTEND SET_UPDATE DICT_UPDATE DICT_MERGE GET_LEN", Kind.USE, 1),
    **_each("CONTAINS_OP BINARY_OP MATCH_KEYS", Kind.USE, 2),
    **_each("COMPARE_OP FORMAT_WITH_SPEC", Kind.DEEP_USE, 2),
    **_each("FORMAT_VALUE FORMAT_SIMPLE CONVERT_VALUE", Kind.DEEP_USE, 1),
    **_each("MATCH_CLASS", Kind.DEEP_USE, 3),
    **_each("FOR_ITER", Kind.NEXT, 2 if sys.version_info >= (3, 15) else 1),
    **_each("CALL", Kind.CALL, 2),
    **_each("CALL_KW", Kind.CALL, 3),
    **_each("CALL_FUNCTION_EX", Kind.SPREAD_CALL, 4),
    **_each("RETURN_VALUE RETURN_CONST", Kind.RETURN, 0),
}

# These parts of the standard library check and then act for the user, and so count as the user's.
_LIBRARY = [
    functools.cached_property.__get__.__code__,
    pathlib.Path.write_text.__code__,
    pathlib.Path.write_bytes.__code__,
]


_LIBRARY_ADDRESSES = frozenset(map(object.__hash__, _LIBRARY))

# Tests compare the search with one that stops at every instruction of the functions whose names
# start with this.
switches_in = ""


class Site:
    """One instruction."""

    __slots__ = (
        "argument",
        "count",
        "is_forced",
        "kind",
        "name",
        "offset",
        "point",
        "top",
        "writes",
    )

    def __init__(self, code: CodeType, instruction: Any, top: int) -> None:
        self.kind: Kind
        self.count: int  # of its operands
        self.writes: bool
        self.kind, self.count, self.writes = _form(instruction)
        self.offset: int = instruction.offset
        self.argument: int = instruction.arg
        self.name: str = instruction.argval  # of the variable or attribute, if it has one
        self.is_forced = _is_forced(code)
        self.top = top  # the number of the first slot that is not in use
        # This is the same wherever the file lies, and whatever is added above the function.
        line, _, column, end_column = instruction.positions
        place = code.co_qualname, (line or 0) - code.co_firstlineno, column, end_column
        self.point = points.name(f"{place} {self.kind.name} {self.writes}")

    def operands(self, frame: FrameType) -> list[Any]:
        return operands.memory().slots(frame, self.top - self.count, self.top)

    def cell(self, frame: FrameType) -> Any:
        return operands.memory().slots(frame, self.argument, self.argument + 1)[0]

    def all_slots(self, frame: FrameType) -> list[Any]:
        return operands.memory().slots(frame, 0, self.top)


def _is_forced(code: CodeType) -> bool:
    return bool(switches_in) and code.co_name.startswith(switches_in)


def _form(instruction: Any) -> tuple[Kind, int, bool]:
    kind, count, writes = _INSTRUCTIONS.get(instruction.opname, (Kind.OTHER, 0, False))
    match instruction.opname:
        case "CALL" | "CALL_KW":
            count += instruction.arg
        case "CALL_FUNCTION_EX" if sys.version_info < (3, 14):
            count = 3 + (instruction.arg & 1)
        case "FORMAT_VALUE" if instruction.arg & 4:  # it has a format
            count = 2
        case "BINARY_OP" if instruction.argrepr == "[]":
            kind = Kind.ITEM
        case "BINARY_OP":
            writes = instruction.argrepr.endswith("=")
    return kind, count, writes


_tables: dict[int, tuple[CodeType, dict[int, Site]]] = {}  # by address, which the code keeps


def is_watched(code: CodeType) -> bool:
    """The body of a class is not, as its variables are nobody else's yet."""
    if code.co_filename in sources.shown:
        return bool(code.co_flags & inspect.CO_OPTIMIZED) or code.co_name == "<module>"
    return object.__hash__(code) in _LIBRARY_ADDRESSES


def of(code: CodeType) -> dict[int, Site]:
    """Returns the sites by the offsets at which Python announces them."""
    known = _tables.get(object.__hash__(code))
    if known is None:
        known = _tables[object.__hash__(code)] = code, _table(code)
    return known[1]


def _table(code: CodeType) -> dict[int, Site]:
    table, depths = {}, operands.depths(code)
    variables, start = operands.count_variables(code), None
    for instruction in dis.get_instructions(code):
        # 3.11 announces an instruction with a long argument at the first of its prefixes.
        if start is None or sys.version_info >= (3, 12):
            start = instruction.offset
        if (instruction.opname in _INSTRUCTIONS or _is_forced(code)) and start in depths:
            table[start] = Site(code, instruction, variables + depths[start])
        if instruction.opname != "EXTENDED_ARG":
            start = None
    return table

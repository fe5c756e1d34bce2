"""Reads the stack of a thread that is in a blocking call, or below an event loop.

Each frame there is in the middle of an instruction, mostly a call. Its variables and the operands
that wait for the result say how it goes on, unless native code lies between it and the next frame.
"""

import ast
import asyncio
import bisect
import dis
import functools
import inspect
from types import CodeType, FrameType, MethodType
from typing import Any, NamedTuple

from ..code import call_sites, frames, operands

_LOOP_STEP = asyncio.Handle._run.__code__
_SUSPENDING = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_RESUMING = {"next", "send", "throw", "close"}  # calls that go straight to a generator
_SPECIAL = {"__init__", "__new__", "__call__", "__enter__", "__exit__"}
_CALLS = {"PRECALL": 2, "CALL": 2, "CALL_KW": 3}  # with their operands besides the arguments

# The other instructions that call one Python function and hold nothing meanwhile, and how many
# operands they may have handed over to it.
_DIRECT = {
    **dict.fromkeys(("FOR_ITER", "WITH_EXCEPT_START"), 0),
    **dict.fromkeys(("SEND", "LOAD_ATTR", "LOAD_METHOD", "BEFORE_WITH", "GET_ITER"), 1),
    **dict.fromkeys(("TO_BOOL", "POP_JUMP_FORWARD_IF_FALSE", "POP_JUMP_FORWARD_IF_TRUE"), 1),
    **dict.fromkeys(("STORE_ATTR", "BINARY_SUBSCR", "DELETE_SUBSCR", "BINARY_OP"), 2),
    "STORE_SUBSCR": 3,
}


class _Place(NamedTuple):
    offset: int
    opname: str
    first: int  # the slots that wait for the instruction to end, from this one
    end: int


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


def is_plain(frame: FrameType) -> bool:
    """Wherever the driver or the modules for threads wait, their variables say how they go on."""
    return frames.is_drivers(frame) or frames.is_synchronising(frame)


def pending(frame: FrameType) -> list[Any]:
    """Returns the place of a frame that is calling another, and the operands that it holds."""
    offset, _, first, end = _place(frame.f_code, frame.f_lasti)
    found: list[Any] = [offset]
    for item in operands.memory().slots(frame, first, end) if first < end else ():
        # How a method lies on the stack changes as Python optimises the code.
        if type(item) is MethodType:
            found += item.__func__, item.__self__
        elif item is not operands.Empty:
            found.append(item)
    return found


def hides_something(frame: FrameType, callee: FrameType) -> bool:
    """Tells whether native code between two frames may hold a value, as list(map(f, x)) does."""
    place, called = _place(frame.f_code, frame.f_lasti), callee.f_code
    if not frames.is_function(frame) and frame.f_code.co_name != "<module>":
        return True  # the body of a class
    if place.opname == "FOR_ITER":
        return any(isinstance(item, zip | map) for item in pending(frame)[-2:])
    if not place.opname.startswith("CALL"):
        return place.opname not in _DIRECT
    node = call_sites.expression(frame)
    function = node.func if isinstance(node, ast.Call) else None
    name = getattr(function, "attr", None) or getattr(function, "id", "")
    if called.co_flags & _SUSPENDING:
        return name not in _RESUMING
    is_named = name == called.co_name or called.co_name in _SPECIAL
    return frames.is_own(frame) and not (is_named or frames.is_drivers(callee))


def _place(code: CodeType, last: int) -> _Place:
    """Python may give an offset within an instruction, or the PRECALL before a CALL."""
    places = _places(code)
    return places[bisect.bisect(places, last, key=lambda place: place.offset) - 1]


@functools.lru_cache(1024)
def _places(code: CodeType) -> list[_Place]:
    depths, variables = operands.depths(code), operands.count_variables(code)
    # A module has variables of its own only within a comprehension, and no dictionary shows them.
    first = variables if code.co_flags & inspect.CO_OPTIMIZED else 0
    places = []
    for instruction in dis.get_instructions(code):
        name, depth = instruction.opname, depths.get(instruction.offset, 0)
        if name == "CALL" and "PRECALL" in dis.opmap:
            continue
        if name in _CALLS:
            name, depth = "CALL", depth - _CALLS[name] - (instruction.arg or 0)
        elif name == "CALL_FUNCTION_EX":
            depth += dis.stack_effect(instruction.opcode, instruction.arg) - 1
        else:
            depth -= _DIRECT.get(name, depth)
        places.append(_Place(instruction.offset, name, first, variables + depth))
    return places

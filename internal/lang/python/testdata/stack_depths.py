"""Checks the driver's sizes of operand stacks against the compiler's, on some standard modules."""

import dis
import importlib.util
import sys
from types import CodeType

operands = {}
exec(open(sys.argv[1]).read().replace("from .. import wire", ""), operands)
checked = 0
for name in sys.argv[2:]:
    codes = [importlib.util.find_spec(name).loader.get_code(name)]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        depths = operands["depths"](code)
        assert 0 <= min(depths.values()) <= max(depths.values()) <= code.co_stacksize, code
        for instruction in dis.get_instructions(code):
            if instruction.opname == "RETURN_VALUE" and instruction.offset in depths:
                assert depths[instruction.offset] == 1, (code, instruction)
        checked += 1


def pending(first, second):
    frame, count = sys._getframe(), operands["count_variables"](pending.__code__)
    return first, second, operands["memory"]().slots(frame, count, count + 2)


assert pending("a", "b") == ("a", "b", ["a", "b"])
print(checked)

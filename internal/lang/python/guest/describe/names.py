"""Finds what the user's code calls an object."""

from types import FrameType

from ..code import frames, sources
from . import show


def of(item: object, frame: FrameType | None) -> str:
    """Returns the name of a variable of the frame, or of an attribute of one, or else nothing."""
    if frame is None:
        return ""
    used = {n: frame.f_globals[n] for n in frame.f_code.co_names if n in frame.f_globals}
    known = {**(frames.variables(frame) if frames.is_function(frame) else {}), **used}
    # pytest adds variables of its own, whose names nobody could type.
    known = {name: value for name, value in known.items() if name.isidentifier()}
    for name, value in known.items():
        if value is item:
            return name
    for name, value in known.items():
        if type(value).__module__ in sources.modules:
            for attribute, held in show.attributes(value).items():
                if held is item:
                    return f"{name}.{attribute}"
    return ""

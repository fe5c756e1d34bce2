"""Puts a graph of objects back as it once was, in place."""

from collections.abc import Callable, Iterable
from types import MemberDescriptorType
from typing import Any

_UNSET = object()


class Snapshot:
    """Covers the dicts, lists and sets that can be reached from some roots, and the attributes
    of the instances on the way whose class is wanted. It does not look inside other objects.
    """

    def __init__(self, roots: Iterable[object], is_wanted: Callable[[type], bool]) -> None:
        self._containers: list[tuple[Any, Any]] = []  # each with a copy
        self._slots: list[tuple[Any, object, object]] = []  # a slot, its owner and its value
        met: dict[int, object] = {}
        pending = list(roots)
        while pending:
            item = pending.pop()
            if id(item) in met:
                continue
            met[id(item)] = item
            if isinstance(item, dict | list | set):
                self._containers.append((item, item.copy()))
            if isinstance(item, dict):
                pending += item.values()
            elif isinstance(item, list | tuple):
                pending += item
            elif is_wanted(type(item)):
                pending += self._add_slots(item)
                pending.append(getattr(item, "__dict__", None))

    def _add_slots(self, item: object) -> list[object]:
        members = (member for cls in type(item).__mro__ for member in vars(cls).values())
        slots = [member for member in members if type(member) is MemberDescriptorType]
        found = [(slot, item, getattr(item, slot.__name__, _UNSET)) for slot in slots]
        self._slots += [entry for entry in found if entry[2] is not _UNSET]
        return [value for _, _, value in found]

    def restore(self) -> None:
        for slot, owner, value in self._slots:
            slot.__set__(owner, value)
        for container, copy in self._containers:
            if isinstance(container, list):
                container[:] = copy
            else:
                container.clear()
                container.update(copy)

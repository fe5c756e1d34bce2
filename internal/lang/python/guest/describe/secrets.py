"""Puts `$NAME` in place of each value of the environment that may be a secret.

ravel does so too with all that it is sent. But it could not tell a part of a secret, so here it is
done before a text is cut short or broken into lines.
"""

import re
from typing import Any

from .. import wire

_SHORTEST_LINE, _SHORTEST_PART = 8, 4  # characters of a secret that are worth masking
# Where reprlib, pytest or unittest has left out the middle of a value.
_GAP = re.compile(r"(?<=\S)(\.\.\.|\[\d+ chars\])(?=\S)")

_names: dict[str, str] = {}  # by each way to write a secret, the longest first


def learn(secrets: list[wire.Message]) -> None:
    found: dict[str, str] = {}
    for secret in secrets:
        lines = [line for line in secret["value"].splitlines() if len(line) >= _SHORTEST_LINE]
        for text in secret["value"], *lines:
            data = text.encode(errors="surrogateescape")
            for form in text, repr(text)[1:-1], repr(data)[2:-1]:
                found.setdefault(form, "$" + secret["name"])
    _names.update(sorted(found.items(), key=lambda pair: -len(pair[0])))


def masked(text: str) -> str:
    for secret, name in _names.items():
        if secret in text:
            text = text.replace(secret, name)
    return text


def start_of(value: str | bytes, length: int) -> Any:
    """Masks and then cuts a value, and reads no more of it than it must."""
    if not _names or len(value) < _SHORTEST_LINE:
        return value[:length]
    longest = len(next(iter(_names)))
    enough = (length // 2 + 1) * longest + length  # even if it is all secrets
    if isinstance(value, bytes):
        text = masked(value[:enough].decode(errors="surrogateescape"))
        return text.encode(errors="surrogateescape")[:length]
    return masked(value[:enough])[:length]


def masked_in_message(text: str) -> str:
    """Also masks what is left of a secret on each side of a gap."""
    pieces = _GAP.split(masked(text)) if _names else [text]
    for gap in range(1, len(pieces), 2):
        before, after = pieces[gap - 1], pieces[gap + 1]
        size, name = _longest_part(before, at_end=True)
        pieces[gap - 1] = before[: len(before) - size] + name
        size, name = _longest_part(after, at_end=False)
        pieces[gap + 1] = name + after[size:]
    return "".join(pieces)


def _longest_part(text: str, at_end: bool) -> tuple[int, str]:
    """Returns how many characters at one end of a text are part of a secret, and its name."""
    found = 0, ""
    for secret, name in _names.items():
        size = max(found[0] + 1, _SHORTEST_PART)
        while size <= len(text) and (text[-size:] if at_end else text[:size]) in secret:
            found, size = (size, name), size + 1
    return found

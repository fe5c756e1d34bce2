"""Makes module tempfile use the scratch folder, with names that are the same in every run."""

import os
import sys
from collections.abc import Iterator
from typing import Any

from ..code import frames, imports
from ..schedule import draws
from . import scratch

_NAME_BYTES = 4


def _adapt(tempfile: Any) -> None:
    stock_parameters, stock_names = tempfile._sanitize_params, tempfile._get_candidate_names

    def parameters(prefix: Any, suffix: Any, folder: Any) -> Any:
        if folder is None and not frames.importing():
            is_bytes = tempfile._infer_return_type(prefix, suffix) is bytes
            folder = os.fsencode(scratch.folder) if is_bytes else scratch.folder
        return stock_parameters(prefix, suffix, folder)

    def names() -> Iterator[str]:
        """In any other folder, the names must differ from those of other runs."""
        if scratch.holds(frames.variables(sys._getframe(1))["dir"]):
            return iter(lambda: draws.distinct_bytes(_NAME_BYTES).hex(), None)
        return iter(stock_names())

    tempfile._sanitize_params, tempfile._get_candidate_names = parameters, names


def install() -> None:
    imports.after_import("tempfile", _adapt)

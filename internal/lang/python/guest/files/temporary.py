"""Gives temporary files names that are the same in every run.

They lie in the store itself, and so native code finds them by their paths.
"""

import os
from collections.abc import Iterator
from typing import Any

from ..code import frames, imports
from ..schedule import draws
from . import store

_NAME_BYTES = 4


def _adapt(tempfile: Any) -> None:
    stock_parameters, stock_names = tempfile._sanitize_params, tempfile._get_candidate_names

    def parameters(prefix: Any, suffix: Any, folder: Any) -> Any:
        if folder is None and tempfile.tempdir == store.temporary and frames.importing():
            os.makedirs(store.lasting, exist_ok=True)
            is_bytes = tempfile._infer_return_type(prefix, suffix) is bytes
            folder = os.fsencode(store.lasting) if is_bytes else store.lasting
        return stock_parameters(prefix, suffix, folder)

    def names() -> Iterator[str]:
        if frames.importing():
            return iter(stock_names())
        return iter(lambda: draws.distinct_bytes(_NAME_BYTES).hex(), None)

    # Python would look for it by writing a file, and only in the first run.
    tempfile.tempdir = store.temporary
    tempfile._sanitize_params, tempfile._get_candidate_names = parameters, names


def install() -> None:
    imports.after_import("tempfile", _adapt)

"""Follows asyncio's report that an exception "was never retrieved", if the program may hear it.

asyncio makes it when the future is freed. A handler that the program has set then answers for the
exception. If it is only logged, the run still fails, unless a test goes on to read the log.
"""

import asyncio
from types import SimpleNamespace
from typing import Any

from ..code import imports
from ..schedule import runs
from .tasks import Gathering, JobFuture, Task


def is_report(context: dict[str, Any]) -> bool:
    return "future" in context and str(context.get("message")).endswith("never retrieved")


def note_freed(future: Any) -> None:
    """Keeps what is needed to fail the run, as the future itself is being freed."""
    is_followed = isinstance(future, Task | Gathering | JobFuture)
    if is_followed and not isinstance(future._exception, asyncio.CancelledError):
        name = future.ravel_actor.name_in_state if isinstance(future, Task) else "a future"
        kept = SimpleNamespace(ravel_job=name, _exception=future._exception, _log_traceback=True)
        runs.current.raised.append(kept)


def _excuse_logged() -> None:
    run = runs.current
    run.raised = [future for future in run.raised if type(future) is not SimpleNamespace]


def excuse_when_read(cls: type, name: str) -> None:
    """Is for a property through which a test reads the records that it has captured."""

    def read(captured: object) -> Any:
        _excuse_logged()
        return stock.__get__(captured)

    stock = getattr(cls, name)
    setattr(cls, name, property(read))


def _adapt_assert_logs(module: Any) -> None:
    def emit(handler: object, record: Any) -> None:
        if record.name == "asyncio" and "never retrieved" in str(record.msg):
            _excuse_logged()
        stock(handler, record)

    stock, module._CapturingHandler.emit = module._CapturingHandler.emit, emit


def install() -> None:
    imports.after_import("unittest._log", _adapt_assert_logs)

"""Words how a run ended."""

import asyncio
import concurrent.futures
import dis
import linecache
import queue
import threading
from typing import Any

from .. import wire
from ..code import frames, sources
from ..files import native
from ..schedule import runs
from ..schedule.runs import Run
from . import secrets, show, waits

_MAX_LINES = 40
_MAX_EXPLANATION = 20  # lines of one exception's message
# What an assertion raises, or a wait whose time is up.
_VERDICTS = AssertionError, TimeoutError, queue.Empty, queue.Full, threading.BrokenBarrierError
_CLOCKS = {"time", "monotonic", "perf_counter", "now", "utcnow"}
_CLOCKS |= {name + "_ns" for name in _CLOCKS}
_STILL_CLOCK = (
    "Two readings of the virtual clock were equal, as it stands still in a busy loop. "
    "If the failure comes from that, a real clock may never show it."
)


def of_script(run: Run, error: BaseException | None) -> tuple[wire.Message, list[str]]:
    """Returns the outcome of a run whose file has come to its end, and the traceback."""
    if (error := _raised(run, error)) is not None:
        return failed(error)
    for future in _failed_unseen(run):
        outcome, lines = failed(future._exception, is_unseen=True)
        return outcome, [f"Nobody retrieved the exception of {_who(future)}.", *lines]
    run.hints += native.warnings()
    value = show.in_full(run.result)
    if run.shows_output():
        value += ", printed: " + "".join(run.printed).removesuffix("\n")
    return {"kind": "returned", "value": show.without_addresses(value)}, []


def failure_of(run: Run, error: BaseException | None) -> BaseException | None:
    """Returns the exception of which of_script tells, if any."""
    errors = _raised(run, error), *(future._exception for future in _failed_unseen(run))
    return next((error for error in errors if error is not None), None)


def _raised(run: Run, error: BaseException | None) -> BaseException | None:
    """A script may end well, and yet a task that asyncio.run has cancelled may fail."""
    is_success = error is None or (isinstance(error, SystemExit) and not error.code)
    return run.failure if is_success else error


def _failed_unseen(run: Run) -> list[Any]:
    harmless = SystemExit, asyncio.CancelledError
    return [future for future in run.unretrieved() if not isinstance(future._exception, harmless)]


def failed(error: BaseException, is_unseen: bool = False) -> tuple[wire.Message, list[str]]:
    if isinstance(error, ModuleNotFoundError | SyntaxError) and _is_of_import(error):
        wire.refuse(explain(error))
    leaves = leaves_of(error)
    for leaf in filter(_is_denied_to_native_code, leaves):
        wire.refuse(
            f"{explain(leaf)}; native code can write only under TMPDIR, to keep your files safe"
        )
    value, lines = line(error), _traceback(error)
    if leaves != [error]:
        value += ": " + "; ".join(sorted(map(line, leaves)))
        lines += [text for leaf in leaves for text in _traceback(leaf)]
    if runs.current.saw_still_clock and _may_come_from_clock(error):
        lines.append(_STILL_CLOCK)
    is_unseen = is_unseen or error is runs.current.stray_error
    cause = _cause(leaves, is_unseen)
    return {"kind": "failed", "value": value, "cause": cause, "unseen": is_unseen}, lines


def _cause(errors: list[BaseException], is_unseen: bool) -> str:
    """Tells a test that fails by its own word, which a long stall excuses, from a crash.

    An exception that reaches the test is how it learns that a wait was too short. But a future
    that is resolved twice is a fault of the code, whoever sees it.
    """
    twice = asyncio.InvalidStateError, concurrent.futures.InvalidStateError
    is_verdict = all(isinstance(e, _VERDICTS) or not isinstance(e, Exception) for e in errors)
    is_crash = (is_unseen and not is_verdict) or any(isinstance(e, twice) for e in errors)
    return "panic" if is_crash else "assertion"


def _may_come_from_clock(error: BaseException) -> bool:
    if isinstance(error, ZeroDivisionError):
        return True
    stack = (entry.tb_frame for entry in frames.traceback_entries(error.__traceback__))
    own = list(filter(frames.is_own, stack))
    return bool(own) and not _CLOCKS.isdisjoint(own[-1].f_code.co_names)


def deadlock(run: Run) -> tuple[wire.Message, list[str]]:
    """A task that has failed unnoticed is the likely cause of the hang."""
    for future in run.unretrieved():
        cause = f"{_who(future)} failed with {line(future._exception)}, which nobody retrieved"
        return {"kind": "deadlock", "value": cause}, _traceback(future._exception)
    return {"kind": "deadlock", "value": ""}, []


def lost(task: Any) -> tuple[wire.Message, list[str]]:
    words, where = waits.of_task(task)
    value = f"{_who(task)} can be destroyed while it is pending, as nothing refers to it"
    lines = [
        f"{where}: {_who(task)} {words}, which only it keeps alive.",
        'The garbage collector may free both: "Task was destroyed but it is pending!"',
        "Keep the result of create_task until the task is done, or cancel the task.",
    ]
    return {"kind": "failed", "value": value, "cause": "panic", "unseen": True}, lines


def _who(future: Any) -> str:
    if hasattr(future, "ravel_actor"):
        return str(future.ravel_actor.name_in_state)
    return str(getattr(future, "ravel_job", "a future"))


def _is_denied_to_native_code(error: BaseException) -> bool:
    """Tells whether the system may have stopped a write that went round the private files."""
    entries = list(frames.traceback_entries(error.__traceback__))
    if not entries or frames.is_drivers(entries[-1].tb_frame):
        return False
    instruction = dis.opname[entries[-1].tb_frame.f_code.co_code[entries[-1].tb_lasti]]
    return "CALL" in instruction and "permission denied" in _in_full(error).lower()


def _is_of_import(error: ModuleNotFoundError | SyntaxError) -> bool:
    return error.filename in sources.shown if isinstance(error, SyntaxError) else bool(error.name)


def leaves_of(error: BaseException) -> list[BaseException]:
    found, rest = [], [error]
    while rest:
        if isinstance(error := rest.pop(), BaseExceptionGroup):
            rest += reversed(error.exceptions)
        else:
            found.append(error)
    return found


def line(error: BaseException) -> str:
    """Returns the last line of a traceback. Of an assertion that is explained, only the gist."""
    words = _in_full(error)
    return words.partition("\n")[0] if isinstance(error, AssertionError) else words


def _in_full(error: BaseException) -> str:
    try:
        message = show.without_addresses(secrets.masked_in_message(str(error)))
    except Exception:
        message = "<str() failed>"
    return type(error).__name__ + (message and ": " + show.clip(message, 2000))


def _traceback(error: BaseException) -> list[str]:
    """Returns the user's and packages' lines of an exception, after those of what caused it."""
    chain = [error]
    while (cause := chain[0].__cause__) is not None and not any(cause is e for e in chain):
        chain.insert(0, cause)
    lines: list[str] = []
    for link in chain:
        start = len(lines) if frames.raised_at(link) else -1
        for entry in frames.traceback_entries(link.__traceback__):
            frame, number = entry.tb_frame, entry.tb_lineno
            is_own, code = frames.is_own(frame), frame.f_code
            where = (frames.position if is_own else frames.library_position)(frame, number)
            # A package's frames are left out until the first of the user's: they only called it.
            if where and (is_own or len(lines) > start):
                source = linecache.getline(code.co_filename, number).strip()
                lines.append(f"{where} in {code.co_name}: {source}")
        lines += [text for text in _in_full(link).splitlines() if text.strip()][:_MAX_EXPLANATION]
    return lines[-_MAX_LINES:]


def explain(error: BaseException, path: str = "") -> str:
    """Words an error that keeps the program from starting."""
    if isinstance(error, SyntaxError):
        file = sources.shown.get(error.filename or "", path)
        return f"{file}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    words = line(error)
    if isinstance(error, SystemExit):
        words = f"exits before it starts a task ({words}); it gets no command-line arguments"
    return f"{frames.raised_at(error) or path}: {words}"

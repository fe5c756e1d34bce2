"""Gives the files that a run has written the time of its own clock, if the user's code may look.

Writes are not seen as they happen. So the files get their time before the clock moves on, and
before any status is read.
"""

from ..code import frames, sources
from ..schedule import runs
from ..stdlib import clock
from . import calls, contents, store
from .store import stock

_READING = "st_mtime", "st_mtime_ns", "getmtime", "ST_MTIME"


def _stamp() -> None:
    run = runs.current
    if not store.is_used or sources.words.isdisjoint(_READING) or run.over or frames.importing():
        return
    if paths := contents.with_real_times():
        now = run.read_clock(is_calendar=True)
        run.ticks += 1  # so that each change shows
        time = clock.epoch() + clock.with_ticks(now)
        calls.set_times.add(time)
        for path in paths:
            stock.utime(path, ns=(time, time), follow_symlinks=False)


def install() -> None:
    calls.before_status.append(_stamp)
    runs.before_advancing.append(_stamp)

"""A thread that ends the process when a step does not end, or when ravel has."""

import faulthandler
import os
import sys
import threading
import time

from . import frames, runs, wire

_sleep = time.sleep  # the program gets another
_CHECKS = 40  # within the time that a step may take


def start(patience: float) -> None:
    watched = threading.get_ident(), os.getppid(), patience
    threading.Thread(target=_watch, args=watched, daemon=True).start()


def _watch(thread: int, parent: int, patience: float) -> None:
    progress, checks = (0, 0), 0
    while os.getppid() == parent:
        # This goes off if native code holds the interpreter's lock, and so stops this thread.
        faulthandler.dump_traceback_later(patience + 1, exit=True, file=2)
        _sleep(patience / _CHECKS)
        run = runs.current
        before, progress = progress, (wire.received, run.steps)
        if wire.waiting or progress != before:
            checks = 0
        elif not frames.importing(sys._current_frames()[thread]):
            checks += 1
        if checks == _CHECKS:
            where, who = run.where(sys._current_frames()[thread]), run.actor.label or "the code"
            wire.refuse(
                f"{where}: {who} ran for {patience:g} s without reaching a scheduling point; "
                "is it blocked, or in an endless loop?"
            )
    wire.leave(0)

"""Runs a program on stock Python, and prints its outcome as ravel words it."""

import asyncio
import contextlib
import io
import os
import runpy
import selectors
import sys
import threading

results = []
stock_run, stock_select = asyncio.run, selectors.DefaultSelector.select


def run(coroutine):
    results.append(None)
    results[-1] = stock_run(coroutine)
    return results[-1]


def select(selector, timeout=None):
    if timeout is None and threading.active_count() == 1:
        print("deadlock", file=sys.__stdout__, flush=True)
        os._exit(0)
    return stock_select(selector, timeout)


asyncio.run, selectors.DefaultSelector.select = run, select
del sys.argv[0]
try:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        members = runpy.run_path(sys.argv[0], run_name="__main__")
        if not results:
            run(members["main"]())
except Exception as error:
    print(f"failed {type(error).__name__}" + (str(error) and f": {error}"))
else:
    text = printed.getvalue().removesuffix("\n")
    print(f"returned {results[-1]!r}" + (text and f", printed: {text}"))

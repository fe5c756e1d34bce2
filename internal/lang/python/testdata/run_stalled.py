"""Runs each program of a file on stock asyncio, with one stall at each place in turn.

The loop is the real one. Only its clock is a counter, so that a busy machine adds no other stall.
"""

import asyncio
import itertools
import runpy
import selectors
import sys

LENGTHS = 0.0005, 0.0011, 0.0015, 0.0025, 0.01


class Selector(selectors.DefaultSelector):
    def select(self, timeout=None):
        self.loop.now += timeout
        return []


class Loop(asyncio.SelectorEventLoop):
    def __init__(self, place, length):
        selector = Selector()
        selector.loop, self.now, self.readings_left, self.length = self, 0.0, place, length
        super().__init__(selector)

    def time(self):
        self.now += 1e-7 + (self.length if self.readings_left == 0 else 0)
        self.readings_left -= 1
        return self.now


results = set()
path = sys.argv.pop()
for name, program in runpy.run_path(path).items():
    for length in LENGTHS if name.startswith("program") else ():
        for place in itertools.count():
            loop = Loop(place, length)
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                result = runner.run(program())
            results.add(f"returned {result!r}")
            if loop.readings_left >= 0:
                break
print(*sorted(results), sep="\n")

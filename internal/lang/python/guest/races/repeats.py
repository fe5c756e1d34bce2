"""Makes it cheap to watch a long loop that touches the same locations in each round.

An access that repeats the last one of its site adds nothing to the history. And a step does the
same whenever it is taken from the same state, so one that was watched to its end shows from which
round on each of its sites only repeats itself.
"""

from ..schedule.runs import Run, Settings
from . import points
from .history import Access
from .sites import Site

_MAX_STEPS = 10_000

_settings: Settings | None = None  # of the runs that have shown what follows
# Each site's last round with news, by a step's origin and the number of the job within the step.
_known: dict[tuple[int, int], dict[Site, int]] = {}


class Repeats:
    def __init__(self, run: Run) -> None:
        global _settings
        if run.settings is not _settings or len(_known) > _MAX_STEPS:
            _settings = run.settings
            _known.clear()
        self.run, self.steps, self.key = run, -1, (0, 0)
        self._last_rounds: dict[Site, int] = {}
        self._accesses: dict[Site, tuple[list[Access], object]] = {}  # the last, with its locks

    def begin_step(self) -> None:
        run = self.run
        self.key = run.origin, self.key[1] + 1 if run.steps == self.steps else 0
        self.steps, self._last_rounds = run.steps, {}

    def remember(self) -> None:
        """Is called after a long step, unless some of it was too long to watch."""
        run = self.run
        if run.stops_at(points.LONG_LOOPS) and run.origin == self.key[0] and not run.caveat:
            _known.setdefault(self.key, self._last_rounds)

    def forget_accesses(self) -> None:
        self._accesses.clear()

    def is_repeat(self, site: Site, count: int, touched: list[Access]) -> bool:
        locks = self.run.thread.locks
        before, locks_before = self._accesses.get(site, ((), None))
        if locks is locks_before and len(before) == len(touched):
            pairs = zip(before, touched, strict=True)
            if all(old[0] is new[0] and old[1:] == new[1:] for old, new in pairs):
                return True
        self._accesses[site], self._last_rounds[site] = (touched, locks), count
        return False

    def has_only_repeats_left(self, site: Site, count: int) -> bool:
        last_rounds = _known.get(self.key) if self.run.origin == self.key[0] else None
        return last_rounds is not None and count > last_rounds.get(site, 0)

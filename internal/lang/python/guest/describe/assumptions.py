"""What a proof may rest on. A step names those that it relies on."""

from ..schedule.orders import ALL_UP_TO

SKIPPED_GUARD = 'the code under `if __name__ == "__main__"` is left out'
PACKAGE = "the installed package {} keeps no state of its own (see --include)"
THREADS = (
    "a call into the standard library or an installed package is atomic, "
    "except where it blocks or calls your code (see --include)"
)
SET_ORDER = "nothing depends on the order of a set, except where your own code goes through it"
OTHER_SETS = (
    "nothing depends on the orders of two sets at once, or on one that is used before the first "
    "step; such orders were only sampled"
)
SOME_ORDERS = (
    f"nothing depends on the order of more than {ALL_UP_TO} members of a set, "
    "or timers with one deadline, of which only some orders are tried"
)
COLLECTOR = "nothing depends on when the garbage collector frees objects that refer to each other"
CLOCK = "code takes no time to run, on a machine that has been up for 12 days"
MAX_WAKINGS = 4
LONG_STALLS = f"no stall outlasts {MAX_WAKINGS} timers in a row of a thread or task that goes on"
TOKENS = "UUIDs and secret tokens are distinct, and nothing depends on their values"
SIGNALS = "no signal arrives"

SEGMENT = 1400  # bytes that one packet carries on nearly any network
SMALL_BUFFER, LARGE_BUFFER = 256 << 10, 2560 << 10  # the second is about that of Linux's loopback
SOCKETS = "connections do not break by themselves, and bytes take no time"
WRITES = (
    f"a read may get several writes joined, but a write of up to {SEGMENT:,} bytes arrives whole, "
    "and a longer one is split in only one place"
)
LOOPBACK = "a read gets all that has been sent, as on a loopback, under --order fifo or a stall"
BUFFERS = f"a connection holds either {SMALL_BUFFER >> 10} or {LARGE_BUFFER >> 10:,} KiB unread"
EARLY_CONNECT = "a client that comes before its server is refused only once that has bound its port"

_RISKIEST_FIRST = (
    SKIPPED_GUARD,
    PACKAGE,
    THREADS,
    LONG_STALLS,
    EARLY_CONNECT,
    WRITES,
    LOOPBACK,
    BUFFERS,
    SOCKETS,
    SOME_ORDERS,
    OTHER_SETS,
    SET_ORDER,
    COLLECTOR,
    CLOCK,
    SIGNALS,
    TOKENS,
)
RISKS = {assumption: risk for risk, assumption in enumerate(reversed(_RISKIEST_FIRST), 1)}

"""Names the scheduling points that are learned from runs. ravel keeps them as one string."""

import base64
import hashlib

_LENGTH = 5  # two places that get the same name are both points, which costs only time


def name(words: str) -> str:
    return base64.b32encode(hashlib.blake2b(words.encode()).digest())[:_LENGTH].decode().lower()


def of_round(point: str, count: int) -> str:
    """Names one of the many times that a step passes a place."""
    return f"{(int(point, 36) + count) % 16**_LENGTH:0{_LENGTH}x}"


def parse(text: str) -> frozenset[str]:
    return frozenset(text[start : start + _LENGTH] for start in range(0, len(text), _LENGTH))


def join(names: set[str]) -> str:
    return "".join(sorted(names))


# Only a thread that looks without waiting can tell whether one of these has happened yet. So each
# is a point once some run has looked.
RELEASE = name("the release of a lock")
THREAD_END = name("the end of a thread")
JOB_END = name("the end of a job")
JOB_RUNNING = name("the time for which a job cannot be cancelled and is not done")

# It is no place to stop at. Once it is learned, long loops are watched for longer.
LONG_LOOPS = name("the late rounds of a loop may race")

TARGET = name("the call of a thread's or a job's function, if that is not the user's")

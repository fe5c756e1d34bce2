"""Uses of asyncio and the standard library. A run picks one, and returns its name and result."""

import abc
import asyncio
import collections
import contextlib
import contextvars
import dataclasses
import enum
import logging
import random
import threading
import time
import typing
from concurrent.futures import ThreadPoolExecutor

T = typing.TypeVar("T")
request = contextvars.ContextVar("request", default="none")


async def after(seconds, value=None):
    await asyncio.sleep(seconds)
    return value


async def fail(message):
    raise ValueError(message)


async def queue_join():
    queue, done = asyncio.Queue(1), []

    async def work(name):
        while True:
            done.append(name + await queue.get())
            queue.task_done()

    workers = [asyncio.create_task(work(name)) for name in "ab"]
    for item in "12":
        await queue.put(item)
    await queue.join()
    for worker in workers:
        worker.cancel()
    return sorted(done)


async def barrier():
    gate = asyncio.Barrier(2)
    return await asyncio.gather(gate.wait(), gate.wait())


async def condition():
    changed, items = asyncio.Condition(), collections.deque()

    async def take():
        async with changed:
            await changed.wait_for(lambda: items)
            return items.popleft()

    taker = asyncio.create_task(take())
    async with changed:
        items.append("item")
        changed.notify()
    return await taker


async def semaphore():
    slots, counts = asyncio.Semaphore(2), collections.Counter()

    async def work():
        async with slots:
            counts["now"] += 1
            counts["most"] = max(counts.values())
            await asyncio.sleep(0)
            counts["now"] -= 1

    for task in [asyncio.create_task(work()) for _ in range(3)]:
        await task
    return counts["most"]


async def as_completed():
    return [
        await one for one in asyncio.as_completed([after(2, "c"), after(1, "a"), after(1, "b")])
    ]


async def wait_first():
    tasks = [asyncio.create_task(after(1, name)) for name in "ab"]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    return sorted(task.result() for task in done)


async def task_group():
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(fail("a"))
            group.create_task(fail("b"))
    except* ValueError as errors:
        found = [str(error) for error in errors.exceptions]
    return found


async def timeouts():
    try:
        await asyncio.wait_for(asyncio.shield(after(2)), 1)
    except TimeoutError:
        async with asyncio.timeout(5) as limit:
            await asyncio.sleep(1)
        return limit.expired()


async def abandoned_waits():
    async def fail_late():
        await fail(await after(2))

    asyncio.gather(after(9)).cancel()
    task = asyncio.create_task(fail_late())
    asyncio.shield(task).cancel()
    with contextlib.suppress(ValueError):
        await task


async def generators():
    events = []

    async def numbers():
        try:
            for number in range(3):
                yield await after(0, number)
        finally:
            events.append("closed")

    @contextlib.asynccontextmanager
    async def session():
        async with contextlib.aclosing(numbers()) as source:
            yield source

    async with contextlib.AsyncExitStack() as stack:
        async for number in await stack.enter_async_context(session()):
            events.append(number)
            break
    return events


async def abandoned_generator():
    async def numbers():
        try:
            yield 1
        finally:
            await asyncio.sleep(0)
            print("closed")

    global kept
    kept = numbers()
    return await anext(kept)


async def classes():
    class Color(enum.Enum):
        RED = enum.auto()

    class Named(abc.ABC):
        @property
        def name(self):
            return type(self).__name__

    @dataclasses.dataclass(frozen=True)
    class Key:
        color: Color

    @dataclasses.dataclass
    class Box(Named, typing.Generic[T]):
        items: list[T] = dataclasses.field(default_factory=list)

    class Pair(typing.NamedTuple):
        left: int

    box, keys = Box[int](), {Key(Color.RED), Key(Color.RED)}
    box.items.append(await after(1, Pair(len(keys))))
    await asyncio.sleep(0)
    return box.name, box.items


async def sets_of_objects():
    class Client:
        def __init__(self, name):
            self.name, self.inbox = name, asyncio.Queue()

    clients = {Client(name) for name in "abc"}
    inboxes = {client.inbox for client in clients}
    for inbox in inboxes:
        await inbox.put(await after(0, "hello"))
    return sorted([await after(0, client.name) for client in clients])


async def mixins():
    class Left: ...

    class Right: ...

    class One(Left, str): ...

    class Other(str, Right): ...

    class Both(One, Other): ...

    class Level(Left, enum.Enum):
        LOW = 1

    task = asyncio.create_task(after(0, Both("a") in {"a"}))
    task.actor = task.context = "the program's own"
    return await task, Both("b"), Level.LOW


async def contexts():
    async def handle(name):
        request.set(name)
        await asyncio.sleep(0)
        return request.get()

    return await asyncio.gather(handle("a"), handle("b")), request.get()


async def logs():
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    logger = logging.getLogger(__name__)
    logger.info("not part of the outcome")
    await asyncio.sleep(1)
    return len(logging.root.handlers)


async def to_thread():
    order = []

    def block(name):
        time.sleep(60)
        order.append(name)

    await asyncio.gather(asyncio.to_thread(block, "a"), asyncio.to_thread(block, "b"))
    return order


async def one_thread():
    _held = threading.main_thread()
    order, loop = [], asyncio.get_running_loop()
    with ThreadPoolExecutor(1) as pool:
        await asyncio.gather(*[loop.run_in_executor(pool, order.append, name) for name in "ab"])
    return order


async def sleeping_threads():
    slow = asyncio.gather(asyncio.to_thread(time.sleep, 2), asyncio.to_thread(time.sleep, 2))
    return [len((await asyncio.wait([slow], timeout=1.5))[0]) for _ in range(2)]


async def outlasting_thread():
    asyncio.get_running_loop().run_in_executor(None, time.sleep, 1)


async def cancelled_threads():
    ran, loop, pool = [], asyncio.get_running_loop(), ThreadPoolExecutor(1)
    for name in "taken", "queued":
        loop.run_in_executor(pool, ran.append, name).cancel()
    await asyncio.sleep(1)
    return ran


async def callbacks():
    order, loop = [], asyncio.get_running_loop()
    loop.call_later(1, order.append, "later")
    loop.call_later(1, order.append, "also later")
    loop.call_soon(order.append, "cancelled").cancel()
    loop.call_soon(order.append, "soon")
    loop.call_soon(order.append, "also soon")
    await asyncio.sleep(2)
    return order


async def leftover():
    async def serve():
        try:
            await asyncio.Event().wait()
        finally:
            print("cleaned up")

    asyncio.create_task(serve())


async def failure_in_cleanup():
    async def serve():
        try:
            await asyncio.Event().wait()
        finally:
            await fail("while it was cancelled")

    _task = asyncio.create_task(serve())
    await asyncio.sleep(1)


async def hang_in_cleanup():
    async def stubborn():
        while True:
            try:
                await asyncio.wait_for(asyncio.Event().wait(), None)
            except BaseException:
                pass

    _task = asyncio.create_task(stubborn())
    await asyncio.sleep(1)


async def unretrieved():
    task = asyncio.create_task(fail("nobody retrieved this"))
    await asyncio.sleep(1)
    task.cancel()


async def failing_callback():
    asyncio.get_running_loop().call_soon({}.pop, "from a callback")
    await asyncio.sleep(1)


async def draws():
    cards = [1, 2]
    random.shuffle(cards)
    return cards, random.randint(5, 6)


async def addresses():
    class Connection(contextlib.AbstractContextManager):
        __exit__ = None

    held = {Connection(), Connection(), asyncio.Queue(), asyncio.Lock()}
    names = {str(item) for item in held} | {id(item) for item in held}
    print(Connection(), addresses)
    await asyncio.sleep(0)
    return object(), len(names)


async def unfinished_queue():
    queue = asyncio.Queue.__new__(asyncio.Queue)
    globals()["shown"] = queue
    await asyncio.sleep(0)


async def main():
    uses = [
        [queue_join, barrier, condition, semaphore, as_completed, wait_first, task_group, timeouts],
        [generators, abandoned_generator, classes, sets_of_objects, contexts, logs, to_thread],
        [one_thread, callbacks, leftover, hang_in_cleanup, unretrieved, failing_callback],
        [abandoned_waits, outlasting_thread, failure_in_cleanup],
        [draws, addresses, mixins, sleeping_threads, cancelled_threads, unfinished_queue],
    ]
    use = random.choice(random.choice(uses))
    return use.__name__, await use()

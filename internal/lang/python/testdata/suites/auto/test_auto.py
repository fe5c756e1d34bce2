import asyncio
import logging
import time

import pytest


@pytest.fixture
async def queue():
    queue = asyncio.Queue()
    worker = asyncio.create_task(queue.put("first"))
    yield queue
    await worker


async def test_worker_of_a_fixture(queue):
    assert await queue.get() == "first"


async def test_clock():
    start = time.monotonic()
    await asyncio.sleep(60)
    assert time.monotonic() - start >= 60


async def test_log_that_is_asked_for_late(request):
    async def log(word):
        logging.warning(word)

    await asyncio.gather(log("a"), log("b"))
    await asyncio.sleep(0)
    assert request.getfixturevalue("caplog").messages == ["a", "b"]

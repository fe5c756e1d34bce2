"""Two requests add to a counter, whose handler awaits between its read and its write."""

import asyncio

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer


async def main(fixed=False, clients=2):
    count = 0

    async def add(request):
        nonlocal count
        seen = count
        await asyncio.sleep(0)
        count = (count if fixed else seen) + 1
        return web.json_response({"count": count})

    async def post():
        async with client.post("/add") as response:
            return (await response.json())["count"]

    app = web.Application()
    app.router.add_post("/add", add)
    async with TestClient(TestServer(app)) as client:
        counts = await asyncio.gather(*(post() for _ in range(clients)))
    assert max(counts) == clients, counts

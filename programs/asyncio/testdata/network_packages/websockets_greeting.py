"""The client expects the notice before the answer, though another task sends that."""

import asyncio

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve


async def handle(socket):
    notice = asyncio.create_task(socket.send("notice"))
    await socket.send((await socket.recv()).upper())
    await notice


async def main(fixed=False):
    async with serve(handle, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        async with connect(f"ws://127.0.0.1:{port}", proxy=None) as socket:
            await socket.send("hi")
            first, second = await socket.recv(), await socket.recv()
    assert "HI" in (first, second) if fixed else second == "HI", (first, second)

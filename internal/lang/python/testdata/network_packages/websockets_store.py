"""The client takes it that the server has stored a message once it has answered a ping."""

import asyncio

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve


async def main(fixed=False):
    stored = []

    async def handle(socket):
        async for message in socket:
            await asyncio.sleep(0)
            stored.append(message)
            await socket.send("stored")

    async with serve(handle, "127.0.0.1", 0, ping_interval=None) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connect(url, proxy=None, ping_interval=None) as socket:
            await socket.send("hi")
            await (socket.recv() if fixed else await socket.ping())
            assert stored == ["hi"], str(stored)

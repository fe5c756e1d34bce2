"""Each side sends all that it has before it reads, which is more than the connection holds."""

import asyncio
import socket

SIZE = 400_000


async def exchange(sock, fixed):
    reader, writer = await asyncio.open_connection(sock=sock, limit=1000)
    writer.write(bytes(2 * SIZE))
    if not fixed:
        await writer.drain()
    await reader.readexactly(2 * SIZE)
    await writer.drain()
    return writer


async def main(fixed=False):
    for writer in await asyncio.gather(*(exchange(sock, fixed) for sock in socket.socketpair())):
        writer.close()

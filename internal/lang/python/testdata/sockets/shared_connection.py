"""A request that is cancelled leaves its answer on the connection, for the next one to read."""

import asyncio
import contextlib


async def handle(reader, writer):
    with contextlib.suppress(ConnectionError):
        async for line in reader:
            if line == b"slow\n":
                await asyncio.sleep(0.02)
            writer.write(line)
    writer.close()


async def main(fixed=False):
    server = await asyncio.start_server(handle, "127.0.0.1", 0)
    address = server.sockets[0].getsockname()
    reader, writer = await asyncio.open_connection(*address)
    writer.write(b"slow\n")
    try:
        async with asyncio.timeout(0.01):
            await reader.readline()
    except TimeoutError:
        if fixed:
            writer.close()
            reader, writer = await asyncio.open_connection(*address)
    writer.write(b"quick\n")
    answer = await reader.readline()
    assert answer == b"quick\n", answer
    writer.close()
    await asyncio.sleep(0.05)
    server.close()

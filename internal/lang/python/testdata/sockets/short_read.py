"""The client expects read(n) to return n bytes."""

import asyncio


async def handle(reader, writer):
    writer.write(bytes(4000))
    writer.close()


async def main(fixed=False):
    async with await asyncio.start_server(handle, "localhost", 0) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname()[:2])
        data = await (reader.readexactly(4000) if fixed else reader.read(4000))
        writer.close()
    assert len(data) == 4000, len(data)

"""The server reads to the end of a stream that the client does not end."""

import asyncio


async def handle(reader, writer):
    writer.write((await reader.read()).upper())
    writer.close()


async def main(fixed=False):
    async with await asyncio.start_server(handle, "127.0.0.1", 0) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        writer.write(b"hello")
        if fixed:
            writer.write_eof()
        assert await reader.read() == b"HELLO"
        writer.close()

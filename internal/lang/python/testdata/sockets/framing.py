"""The server takes each read for one message."""

import asyncio


async def main(fixed=False):
    messages, done = [], asyncio.Event()

    async def handle(reader, writer):
        while data := await (reader.readline() if fixed else reader.read(100)):
            messages.append(data)
        writer.close()
        done.set()

    async with await asyncio.start_server(handle, "127.0.0.1", 0) as server:
        _, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        for message in b"one\n", b"two\n":
            writer.write(message)
            await writer.drain()
            await asyncio.sleep(0)
        writer.close()
        await done.wait()
    assert messages == [b"one\n", b"two\n"], messages

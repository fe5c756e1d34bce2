"""Two clients add to a counter, whose handler awaits between its read and its write."""

import asyncio

count = 0


async def handle(reader, writer):
    global count
    seen = count
    amount = int(await reader.readline())
    count = (count if FIXED else seen) + amount
    writer.write(b"ok\n")


async def client(address, amount):
    reader, writer = await asyncio.open_connection(*address)
    writer.write(b"%d\n" % amount)
    await reader.readline()
    return writer


async def main(fixed=False):
    global FIXED
    FIXED = fixed
    server = await asyncio.start_server(handle, "127.0.0.1", 0)
    address = server.sockets[0].getsockname()
    await asyncio.gather(client(address, 1), client(address, 2))
    assert count == 3, count

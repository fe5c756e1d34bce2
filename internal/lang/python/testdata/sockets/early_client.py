"""The client does not wait until the server listens. The port must be given."""

import asyncio


async def serve(port, listening):
    server = await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", port)
    listening.set()
    await server.serve_forever()


async def main(port=0, fixed=False):
    listening = asyncio.Event()
    server = asyncio.create_task(serve(port, listening))
    if fixed:
        await listening.wait()
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    await reader.read()
    writer.close()
    server.cancel()

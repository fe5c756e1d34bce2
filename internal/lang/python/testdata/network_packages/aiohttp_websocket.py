from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer


async def echo(request):
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    async for message in socket:
        await socket.send_str(message.data.upper())
    return socket


async def main():
    app = web.Application()
    app.router.add_get("/", echo)
    async with TestClient(TestServer(app)) as client, client.ws_connect("/", compress=15) as socket:
        await socket.send_str("hi")
        return await socket.receive_str()

import aiohttp
from aiohttp import web


async def hello(request):
    return web.Response(text="hello " + await request.text())


async def main():
    app = web.Application()
    app.router.add_post("/", hello)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "localhost", 0).start()
    port = runner.addresses[0][1]
    async with aiohttp.ClientSession() as session:
        async with session.post(f"http://localhost:{port}/", data="you") as response:
            text = await response.text()
    await runner.cleanup()
    return text

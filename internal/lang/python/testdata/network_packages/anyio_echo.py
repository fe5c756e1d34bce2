import anyio
from anyio.abc import SocketAttribute


async def echo(stream):
    async with stream:
        await stream.send((await stream.receive()).upper())


async def main():
    async with await anyio.create_tcp_listener(local_host="127.0.0.1") as listener:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(listener.serve, echo)
            port = listener.extra(SocketAttribute.local_port)
            async with await anyio.connect_tcp("127.0.0.1", port) as stream:
                await stream.send(b"hi")
                answer = await stream.receive()
            tasks.cancel_scope.cancel()
    return answer

"""Each function uses sockets in one way. The parameter of main names one."""

import asyncio
import contextlib
import os
import select
import selectors
import socket
import struct
import threading
from unittest import mock


async def echo(reader, writer):
    writer.write(await reader.readline())
    await writer.drain()
    writer.close()


async def ask(reader, writer):
    writer.write(b"hi\n")
    answer = await reader.read()
    writer.close()
    await writer.wait_closed()
    return answer


def address_of(server):
    return server.sockets[0].getsockname()[:2]


async def protocols():
    loop, events = asyncio.get_running_loop(), []
    lost = loop.create_future()

    class Upper(asyncio.BufferedProtocol):
        def connection_made(self, transport):
            self.transport, self.buffer = transport, bytearray(2)

        def get_buffer(self, hint):
            return self.buffer

        def buffer_updated(self, count):
            self.transport.write(self.buffer[:count].upper())

    class Client(asyncio.Protocol):
        def connection_made(self, transport):
            transport.writelines([b"a", b"bc"])
            transport.write_eof()

        def data_received(self, data):
            events.append(data)

        def connection_lost(self, error):
            lost.set_result(error)

    async with await loop.create_server(Upper, "127.0.0.1", 0) as server:
        await loop.create_connection(Client, *address_of(server))
        return await lost, b"".join(events)


async def sock_calls():
    loop = asyncio.get_running_loop()

    async def serve():
        connection, address = await loop.sock_accept(listener)
        with connection:
            buffer = bytearray(10)
            count = await loop.sock_recv_into(connection, buffer)
            await loop.sock_sendall(connection, buffer[:count] * 2)
        return address

    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket() as client:
        listener.setblocking(False)
        client.setblocking(False)
        server = asyncio.create_task(serve())
        await loop.sock_connect(client, listener.getsockname())
        await loop.sock_sendall(client, b"ab")
        answer = await loop.sock_recv(client, 10), await loop.sock_recv(client, 10)
        return answer, await server == client.getsockname()


async def handed_over():
    sock = socket.socket()
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    sock.bind(("127.0.0.1", 0))
    async with await asyncio.start_server(echo, sock=sock):
        return await ask(*await asyncio.open_connection("localhost", sock.getsockname()[1]))


async def every_interface():
    async with await asyncio.start_server(echo, port=0, family=socket.AF_INET) as server:
        host, port = address_of(server)
        return host, await ask(*await asyncio.open_connection("127.0.0.1", port))


async def pair():
    one, other = [await asyncio.open_connection(sock=sock) for sock in socket.socketpair()]
    return (await asyncio.gather(echo(*one), ask(*other)))[1]


async def unix():
    path = os.path.join(os.path.dirname(__file__), "echo.sock")
    async with await asyncio.start_unix_server(echo, path):
        os.chmod(path, 0o600)
        answer = os.path.exists(path), await ask(*await asyncio.open_unix_connection(path))
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
    try:
        await asyncio.open_unix_connection(path)
    except FileNotFoundError:
        return answer


async def refused():
    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        address = address_of(server)
    try:
        await asyncio.open_connection(*address)
    except ConnectionRefusedError as error:
        return str(error).replace(str(address[1]), "PORT")


async def in_use():
    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        try:
            await asyncio.start_server(echo, *address_of(server))
        except OSError as error:
            return os.strerror(error.errno)


async def reset():
    async def abort(reader, writer):
        await reader.readline()
        linger = struct.pack("ii", 1, 0)
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        writer.transport.abort()

    async with await asyncio.start_server(abort, "127.0.0.1", 0) as server:
        try:
            await ask(*await asyncio.open_connection(*address_of(server)))
        except ConnectionError as error:
            return type(error).__name__


async def writes_to_the_gone():
    async with await asyncio.start_server(lambda _, w: w.close(), "127.0.0.1", 0) as server:
        reader, writer = await asyncio.open_connection(*address_of(server))
        await reader.read()
        for count in range(5):
            try:
                writer.write(b"x")
                await writer.drain()
            except ConnectionError as error:
                return count, type(error).__name__
            await asyncio.sleep(0.01)


async def flow_control():
    loop, events = asyncio.get_running_loop(), []

    class Writer(asyncio.Protocol):
        def pause_writing(self):
            events.append("pause")

        def resume_writing(self):
            events.append("resume")

    one, other = socket.socketpair()
    other.setblocking(False)
    transport, _ = await loop.create_connection(Writer, sock=one)
    transport.write(bytes(600_000))
    transport.close()
    count = 0
    while data := await loop.sock_recv(other, 1 << 20):
        count += len(data)
        del data
    return events, count


async def reader_callback():
    loop, (one, other) = asyncio.get_running_loop(), socket.socketpair()
    readable = loop.create_future()
    loop.add_reader(one, readable.set_result, None)  # which fails if it is called twice
    readable.add_done_callback(lambda _: loop.remove_reader(one))
    other.send(b"x")
    await readable
    return one.recv(10), select.select([one], [one], [], 0) == ([], [one], [])


async def dropped_socket():
    one, other = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=one)
    del other
    return await reader.read()


async def blocking_client():
    def fetch(address):
        with socket.create_connection(address, timeout=5) as sock:
            sock.sendall(b"hi\n")
            return sock.recv(10)

    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        return await asyncio.to_thread(fetch, address_of(server))


async def blocking_server():
    def serve():
        with selectors.DefaultSelector() as selector:
            selector.register(listener, selectors.EVENT_READ)
            selector.select()
        with listener.accept()[0] as sock, sock.makefile("rb") as file:
            sock.sendall(file.readline())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve).start()
        return await ask(*await asyncio.open_connection(*listener.getsockname()))


async def loop_in_a_thread():
    async def client(address):
        return await ask(*await asyncio.open_connection(*address))

    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        return await asyncio.to_thread(asyncio.run, client(address_of(server)))


async def blocking_timeout():
    one, other = socket.socketpair()
    one.settimeout(0.01)
    try:
        one.recv(1)
    except TimeoutError as error:
        return str(error)


async def chat():
    writers, joined = set(), asyncio.Event()

    async def member(reader, writer):
        writers.add(writer)
        joined.set()
        async for line in reader:
            for other in writers:
                other.write(line)
        writers.discard(writer)
        writer.close()

    async with await asyncio.start_server(member, "127.0.0.1", 0) as server:
        reader, writer = await asyncio.open_connection(*address_of(server))
        await joined.wait()
        echoed, speaker = await asyncio.open_connection(*address_of(server))
        speaker.write(b"hi\n")
        line = await reader.readline()
        await echoed.readline()  # or its close would be a reset
        speaker.close()
        writer.close()
    return line


async def handler_left_waiting():
    server = await asyncio.start_server(echo, "127.0.0.1", 0)
    global connection
    connection = await asyncio.open_connection(*address_of(server))


async def descriptors():
    one, other = socket.socketpair()
    other.setblocking(False)
    seen = []
    try:
        os.read(other.fileno(), 1)
    except BlockingIOError:
        seen.append("empty")
    with open(__file__, "rb") as file:
        seen.append(await asyncio.to_thread(os.sendfile, one.fileno(), file.fileno(), 3, 4))
        seen.append(os.sendfile(one.fileno(), file.fileno(), None, 2))
        seen.append(file.read(2))
    seen += os.write(one.fileno(), b"a"), os.writev(one.fileno(), [b"b", b"c"])
    with socket.socket(fileno=os.dup(one.fileno())) as copy:
        os.close(one.detach())
        copy.send(b"d")
    received = b""
    while data := os.read(other.fileno(), 100):
        received += data
    return seen, received


async def mocks():
    loop, seen = asyncio.get_running_loop(), []
    for spec in None, socket.socket:
        for error in None, OSError("unreachable"):
            sock = mock.Mock(spec, family=socket.AF_INET, type=socket.SOCK_STREAM, proto=0)
            sock.connect.side_effect = error
            connecting = loop.sock_connect(sock, ("127.0.0.1", 1))
            seen += await asyncio.gather(connecting, return_exceptions=True), sock.connect.call_args
    return seen


async def main(case="protocols"):
    return await globals()[case]()

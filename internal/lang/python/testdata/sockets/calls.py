"""Makes random calls on both ends of connections, and prints what each call does."""

import errno
import random
import socket
import struct
import time

CALLS = {
    "send": lambda sock: sock.send(b"abc"),
    "recv": lambda sock: sock.recv(100),
    "recv 2": lambda sock: sock.recv(2),
    "peek": lambda sock: sock.recv(100, socket.MSG_PEEK),
    "shut": lambda sock: sock.shutdown(socket.SHUT_WR),
    "peer": lambda sock: sock.getpeername() is not None,
    "close": lambda sock: sock.close(),
    "linger": lambda sock: sock.setsockopt(
        socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
    ),
}


def tcp_pair():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        client = socket.create_connection(listener.getsockname())
        pair = client, listener.accept()[0]
    for sock in pair:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return pair


async def main(rounds=60):
    rng = random.Random(1)
    for make in [tcp_pair, socket.socketpair] * rounds:
        pair, line = make(), [make.__name__]
        for _ in range(10):
            side, name = rng.randrange(2), rng.choice([*CALLS, "send", "recv"])
            if pair[side].fileno() < 0:
                continue
            pair[side].setblocking(False)
            try:
                result = CALLS[name](pair[side])
            except OSError as error:
                result = errno.errorcode[error.errno]
            line.append(f"{side} {name}: {result}")
            if make is tcp_pair and name in ("send", "shut", "close"):
                time.sleep(0.001)  # for the kernel, which may put off its work
        print(*line, sep=" | ")
        for sock in pair:
            sock.close()

"""Keeps the sockets of a real run among themselves.

Each port that the program names stands for one that the system has chosen on the loopback. So the
run can neither reach a real server nor take its port, and it accepts no connection but its own.
"""

import _thread
import socket
import sys
from typing import Any

from ..schedule import runs
from ..sockets import addresses

_EVENTS = frozenset({"socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg"})

_Native: Any = socket.socket.__base__
_SHARING = socket.SOL_SOCKET, socket.SO_REUSEPORT, True
_lock = _thread.allocate_lock()

# By family and port as the program names them: a socket that keeps the real port from others.
_reserved: dict[tuple[int, int], Any] = {}
_named: dict[tuple[int, int], tuple[str, int]] = {}  # host and port, by family and real port


def _reserve(sock: Any, address: Any) -> tuple[str, int]:
    """Returns the real address for one of the program's."""
    if sock.family not in addresses.LOOPBACK or sock.type != socket.SOCK_STREAM:
        runs.current.refuse("uses a socket other than TCP, which a real run cannot keep private")
    family, loopback = sock.family, addresses.LOOPBACK[sock.family]
    host, port, *_ = addresses.parse(family, address)
    with _lock:
        if (family, port) not in _reserved:
            holder = _Native(family)
            _Native.bind(holder, (loopback, 0))
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
            real_port = holder.getsockname()[1]
            port = port or real_port
            _reserved[family, port], _named[family, real_port] = holder, (host, port)
        return loopback, _reserved[family, port].getsockname()[1]


def _bind(sock: Any, address: Any) -> None:
    real = _reserve(sock, address)
    _named[sock.family, real[1]] = addresses.parse(sock.family, address)[0], _port(sock, real)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
    if sys.platform != "linux":  # where that is not enough to share the port with its holder
        _reserved[sock.family, _port(sock, real)].setsockopt(*_SHARING)
        sock.setsockopt(*_SHARING)
    _Native.bind(sock, real)


def _port(sock: Any, real: Any) -> int:
    return _named[sock.family, real[1]][1]


def _bind_if_unbound(sock: Any) -> None:
    if sock.family in addresses.LOOPBACK and not _Native.getsockname(sock)[1]:
        _bind(sock, (addresses.LOOPBACK[sock.family], 0))


def _listen(sock: Any, *backlog: int) -> None:
    _bind_if_unbound(sock)
    _Native.listen(sock, *backlog)


def _destination(sock: Any, address: Any) -> tuple[str, int]:
    is_new = sock.family == socket.AF_INET and (sock.family, address[1]) not in _reserved
    real = _reserve(sock, address)
    if is_new and ("::", address[1]) in _named.values():
        runs.current.refuse("mixes IPv4 and IPv6 on one port, which a real run cannot keep private")
    _bind_if_unbound(sock)
    return real


def _connect(sock: Any, address: Any) -> None:
    _Native.connect(sock, _destination(sock, address))


def _connect_ex(sock: Any, address: Any) -> Any:
    return _Native.connect_ex(sock, _destination(sock, address))


def _accept(sock: Any) -> tuple[int, Any]:
    while True:
        descriptor, peer = _Native._accept(sock)
        if (sock.family, peer[1]) in _named:
            return descriptor, _as_named(sock, peer)
        socket.close(descriptor)


def _as_named(sock: Any, real: Any) -> Any:
    if sock.family not in addresses.LOOPBACK or (sock.family, real[1]) not in _named:
        return real
    host, port = _named[sock.family, real[1]]
    if host == addresses.ANY[sock.family] and _is_connected(sock):
        host = real[0]
    return host, port, *real[2:]


def _is_connected(sock: Any) -> bool:
    try:
        return bool(_Native.getpeername(sock))
    except OSError:
        return False


def _audit(event: str, args: tuple[Any, ...]) -> None:
    """Refuses an address that has gone round the methods here."""
    if event in _EVENTS and args[1] is not None and sys._getframe(1).f_globals is not globals():
        runs.current.refuse("uses a socket in a way that a real run cannot keep private")


def install() -> None:
    addresses.install()
    methods: dict[str, Any] = {"bind": _bind, "listen": _listen, "_accept": _accept}
    methods |= {"connect": _connect, "connect_ex": _connect_ex}
    methods["getsockname"] = lambda sock: _as_named(sock, _Native.getsockname(sock))
    methods["getpeername"] = lambda sock: _as_named(sock, _Native.getpeername(sock))
    for name, method in methods.items():
        setattr(socket.socket, name, method)
    sys.addaudithook(_audit)


def reset() -> None:
    for holder in _reserved.values():
        holder.close()
    _reserved.clear()
    _named.clear()

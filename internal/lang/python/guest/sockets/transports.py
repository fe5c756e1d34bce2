"""Gives the loop its methods for sockets. Transports, servers and streams are asyncio's own."""

import asyncio
import errno
import functools
import os
import socket
import weakref
from asyncio import selector_events, trsock
from contextvars import Context
from typing import Any

from ..code import callables
from ..loop.loop import Loop
from ..schedule import runs
from . import addresses, descriptors, network, network_packages, polling, socket_files, sockets
from .addresses import UNIX
from .polling import READ, WRITE

_Selecting: Any = selector_events.BaseSelectorEventLoop
_Unix: Any = getattr(getattr(asyncio, "unix_events", None), "_UnixSelectorEventLoop", None)
_Base: Any = asyncio.BaseEventLoop
_fail = Loop.default_exception_handler

_BORROWED = """_ensure_fd_no_transport add_reader add_writer remove_reader remove_writer
    sock_recv _sock_recv sock_recv_into _sock_recv_into sock_sendall _sock_sendall
    sock_accept _sock_accept _sock_read_done _sock_write_done _sock_connect _sock_connect_cb"""

_transports: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


async def _getaddrinfo(loop: Loop, host: Any, port: Any, **options: Any) -> Any:
    """Stock asyncio asks in a thread. If tasks run in any order, to yield has the same effects."""
    found = addresses.getaddrinfo(host, port, **options)
    if loop.run.settings.fifo:
        return await _Base.getaddrinfo(loop, host, port, **options)
    await asyncio.sleep(0)
    return found


async def create_server(loop: Loop, *args: Any, **options: Any) -> Any:
    """Stock asyncio looks up the host in a task. If tasks run in any order, to yield will do."""
    if not loop.run.settings.fifo and options.get("sock") is None:
        await asyncio.sleep(0)
    return await _Base.create_server(loop, *args, **options)


def _look_up_host(loop: Loop, host: Any, port: Any, family: int, flags: int) -> Any:
    found = addresses.getaddrinfo(host, port, family, flags=flags)
    if loop.run.settings.fifo:
        return _Base._create_server_getaddrinfo(loop, host, port, family, flags)
    future = loop.create_future()
    future.set_result(found)
    return future


async def _sock_connect(loop: Loop, sock: Any, address: Any) -> None:
    if not issubclass(type(sock), sockets.Socket):  # a mock may pass for one with isinstance
        await _Selecting.sock_connect(loop, sock, address)
        return
    if sock.family != UNIX:
        kind = {"family": sock.family, "type": sock.type, "proto": sock.proto}
        address = (await loop._ensure_resolved(address, loop=loop, **kind))[0][4]
    endpoint = sock.endpoint
    endpoint.connect(addresses.parse(sock.family, address))
    if endpoint.wanted is not None or (loop.run.settings.fifo and sock.family != UNIX):
        future, number = loop.create_future(), sock.fileno()
        call = loop._add_writer(number, _resolve, future)
        future.add_done_callback(functools.partial(loop._sock_write_done, number, handle=call))
        await future
    elif sock.family != UNIX:
        await asyncio.sleep(0)  # in any order, this stands for the wait until it is writable
    if endpoint.error and sock.family == UNIX and endpoint.peer is None:
        raise addresses.error(endpoint.take_error())
    if endpoint.error and sock.family != UNIX:
        raise OSError(endpoint.take_error(), f"Connect call failed {address}")


def _resolve(future: Any) -> None:
    if not future.done():
        future.set_result(None)


def _make_socket_transport(loop: Loop, *args: Any, **options: Any) -> Any:
    """A new transport schedules up to three callbacks. Nothing can come between them."""
    queue = loop.ready.newest()
    before = len(queue)
    transport = _Selecting._make_socket_transport(loop, *args, **options)
    calls = [queue.pop() for _ in range(len(queue) - before)]
    loop.call_soon(_open, transport, *calls[::-1], context=Context())
    return transport


def _open(transport: Any, *calls: Any) -> None:
    endpoint = transport._sock._endpoint
    if endpoint.peer is not None:
        words = f"the transport from {endpoint.name} to {endpoint.peer.name}"
        runs.current.notes.append(("opens", words))
    for call in calls:
        call._run()


def _refuse_tls(*_: object, **__: object) -> None:
    addresses.refuse("TLS")


def _start_serving(
    loop: Loop, factory: Any, sock: Any, tls: Any, server: Any, *rest: Any, context: Any = None
) -> None:
    if tls:
        _refuse_tls()
    context = context or next((item for item in rest if isinstance(item, Context)), None)
    loop._add_reader(sock.fileno(), _accept, loop, factory, sock, server, context=context)


def _accept(loop: Loop, factory: Any, sock: Any, server: Any) -> None:
    """Stock asyncio starts a task for each connection, which would only add steps and places."""
    while sock.endpoint.backlog:
        connection, address = sock.accept()
        connection.setblocking(False)
        loop.call_soon(_serve, loop, factory, connection, address, server)


def _serve(loop: Loop, factory: Any, connection: Any, address: Any, server: Any) -> None:
    """If the server has closed meanwhile, stock asyncio also drops the connection in silence."""
    protocol = factory()
    if server._sockets is None:
        connection.close()
        return
    runs.current.notes.append(("makes", f"a protocol to serve {connection.endpoint.peer.name}"))
    loop._make_socket_transport(connection, protocol, extra={"peername": address}, server=server)


def _stop_serving(loop: Loop, sock: Any) -> None:
    path = sock.endpoint.path if sock.fileno() >= 0 else None
    if path is not None and sock.endpoint.removes_file:
        socket_files.modes.pop(path, None)
    loop._remove_reader(sock.fileno())
    sock.close()


async def _create_unix_server(
    loop: Loop, protocol_factory: Any, path: Any = None, *, sock: Any = None, **options: Any
) -> Any:
    """Binds the socket itself, as stock asyncio would remove a real socket's file at the path."""
    if path is not None and sock is None:
        name, path, sock = os.fspath(path), None, sockets.Socket(socket.AF_UNIX)
        try:
            sock.endpoint.bind(addresses.parse(UNIX, name), replaces_socket=True)
        except OSError as error:
            sock.close()
            if error.errno != errno.EADDRINUSE:
                raise
            raise OSError(error.errno, f"Address {name!r} is already in use") from None
    if sock is not None and "cleanup_socket" in _Unix.create_unix_server.__kwdefaults__:
        sock.endpoint.removes_file = options.get("cleanup_socket", True)
        options["cleanup_socket"] = False
    return await _Unix.create_unix_server(loop, protocol_factory, path, sock=sock, **options)


async def _send_no_file(*_: object) -> None:
    """Makes asyncio fall back on reading the file and writing its bytes."""
    raise asyncio.SendfileNotAvailableError("sendfile is not available for sockets in memory")


def _default_exception_handler(loop: Loop, context: dict[str, Any]) -> None:
    """Some versions of start_server log an error whenever the task of a connection is cancelled."""
    callback = getattr(context.get("handle"), "_callback", None)
    is_streams = callables.member(callback, "__module__") == "asyncio.streams"
    if not (is_streams and isinstance(context.get("exception"), asyncio.CancelledError)):
        _fail(loop, context)


def step_name(callback: Any) -> str:
    """Names the step of a callback, if that is one of the sockets' own."""
    if callback is polling.on_ready:
        return "network"
    function = callables.function_of(callables.member(callback, "func", callback))
    name = callables.member(function, "__name__")
    is_ours = name in ("_call_connection_lost", "_sock_read_done", "_sock_write_done")
    return "socket" if is_ours or function is _open or function is _serve else ""


def parts() -> list[Any]:
    return network.parts() + polling.parts()


def install() -> None:
    for module in addresses, sockets, descriptors, polling, network_packages:
        module.install()
    methods = {name: getattr(_Selecting, name) for name in _BORROWED.split()}
    methods.update(
        _add_reader=functools.partialmethod(polling.watch, READ),
        _add_writer=functools.partialmethod(polling.watch, WRITE),
        _remove_reader=functools.partialmethod(polling.unwatch, READ),
        _remove_writer=functools.partialmethod(polling.unwatch, WRITE),
        _selector=property(lambda loop: loop),  # which the repr of a transport passes to is_watched
        _transports=_transports,
        _make_socket_transport=_make_socket_transport,
        _make_ssl_transport=_refuse_tls,
        _start_serving=_start_serving,
        _stop_serving=_stop_serving,
        _sendfile_native=_send_no_file,
        _sock_sendfile_native=_send_no_file,
        _create_server_getaddrinfo=_look_up_host,
        create_server=create_server,
        default_exception_handler=_default_exception_handler,
        getaddrinfo=_getaddrinfo,
        sock_connect=_sock_connect,
        start_tls=_refuse_tls,
    )
    if _Unix is not None:
        methods.update(
            create_unix_connection=_Unix.create_unix_connection,
            create_unix_server=_create_unix_server,
        )
    for name, method in methods.items():
        setattr(Loop, name, method)
    vars(selector_events).update(_test_selector_event=polling.is_watched)
    # Programs and servers keep these in sets, whose order must not depend on addresses.
    hashed: list[Any] = [*sockets.STREAMS, asyncio.StreamReaderProtocol, asyncio.Server]
    for cls in *hashed, vars(selector_events)["_SelectorTransport"], trsock.TransportSocket:
        cls.__hash__ = lambda _: 0


def reset() -> None:
    for module in network, polling, socket_files:
        module.reset()
    _transports.clear()

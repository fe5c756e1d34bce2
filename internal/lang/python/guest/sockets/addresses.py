"""Resolves the names of this machine, without asking it. Any other name is refused."""

import errno
import ipaddress
import os
import socket
from typing import Any, NoReturn

from ..code import frames
from ..schedule import runs

UNIX = getattr(socket, "AF_UNIX", None)
ANY = {socket.AF_INET: "0.0.0.0", socket.AF_INET6: "::"}
LOOPBACK = {socket.AF_INET: "127.0.0.1", socket.AF_INET6: "::1"}

_stock_getaddrinfo, _stock_gethostbyname = socket.getaddrinfo, socket.gethostbyname


def error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def outside(address: Any) -> str:
    """Words the refusal of an address."""
    if isinstance(address, tuple):
        host, port = address[:2]
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    return f"uses the network; the program does not itself listen on {address!r}"


def refuse(what: str) -> NoReturn:
    runs.current.refuse(f"uses the network; {what} cannot be explored")


def _numeric(host: Any, family: int) -> tuple[Any, str]:
    """Returns the family and the usual spelling of a host, which must be this machine."""
    name = host.decode() if isinstance(host, bytes | bytearray) else host
    if not isinstance(name, str):
        raise TypeError(f"str, bytes or bytearray expected, not {type(host).__name__}")
    if name.lower().removesuffix(".") == "localhost":
        found = socket.AddressFamily(family or socket.AF_INET)
        return found, LOOPBACK[found]
    try:
        number = ipaddress.ip_address(name)
    except ValueError:
        runs.current.refuse(outside(name))
    if not (number.is_loopback or number.is_unspecified):
        runs.current.refuse(outside(name))
    found = socket.AF_INET if number.version == 4 else socket.AF_INET6
    if family not in (0, found):
        raise socket.gaierror(-9, "Address family for hostname not supported")
    return found, str(number)


def complete(family: int, host: str, port: int) -> tuple[Any, ...]:
    return (host, port) if family == socket.AF_INET else (host, port, 0, 0)


def parse(family: Any, address: Any) -> Any:
    """Returns an argument of bind or connect in the form that getsockname gives."""
    if family == UNIX:
        if not isinstance(address, str | bytes | bytearray):
            raise TypeError(f"a bytes-like object is required, not {type(address).__name__!r}")
        path = address.encode() if isinstance(address, str) else bytes(address)
        if len(path) > 107:
            raise OSError("AF_UNIX path too long")
        return path if path.startswith(b"\0") else os.fsdecode(path)
    if not isinstance(address, tuple) or not 2 <= len(address) <= len(complete(family, "", 0)):
        raise TypeError(f"{family.name} address must be a pair (host, port)")
    host, port = address[:2]
    if not isinstance(port, int):
        raise TypeError(f"{type(port).__name__!r} object cannot be interpreted as an integer")
    if not 0 <= port < 1 << 16:
        raise OverflowError("port must be 0-65535.")
    return complete(family, _numeric(host or ANY[family], family)[1], port)


def getaddrinfo(
    host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0
) -> list[Any]:
    if frames.importing():
        return _stock_getaddrinfo(host, port, family, type, proto, flags)
    if host is None:
        names = ANY if flags & socket.AI_PASSIVE else LOOPBACK
        hosts = [pair for pair in names.items() if family in (0, pair[0])]
    else:
        hosts = [_numeric(host, family)]
    try:
        number = int(port or 0)
    except ValueError:
        refuse(f"a look-up of the service {port!r}")
    if number < 0:
        raise error(errno.EINVAL)
    kind = socket.SocketKind(type or socket.SOCK_STREAM)
    protocol = socket.IPPROTO_TCP if kind == socket.SOCK_STREAM else socket.IPPROTO_UDP
    return [(found, kind, protocol, "", complete(found, name, number)) for found, name in hosts]


def _gethostbyname(host: str) -> str:
    if frames.importing():
        return _stock_gethostbyname(host)
    return _numeric(host, socket.AF_INET)[1]


def _getfqdn(name: str = "") -> str:
    """http.server asks for the name of its own address."""
    if name and not frames.importing():
        _numeric(name, 0)
    return "localhost"


def install() -> None:
    vars(socket).update(getaddrinfo=getaddrinfo, gethostbyname=_gethostbyname, getfqdn=_getfqdn)

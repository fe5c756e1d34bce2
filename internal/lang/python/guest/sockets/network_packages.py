"""Adapts the packages that speak HTTP and WebSocket, so that their states merge."""

import functools
import hashlib
import importlib
import random
import types
import zlib
from typing import Any

from ..code import imports
from ..schedule import draws
from ..stdlib import libraries


class _ZlibStream:
    """A compressor or decompressor. It hides its state, but that follows from the calls so far."""

    def __init__(self, make: Any, *args: Any, **options: Any) -> None:
        self._stream = make(*args, **options)
        self._calls = repr((make.__name__, args, options))

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._stream, name)
        return functools.partial(self._call, name) if callable(member) else member

    def _call(self, name: str, *args: Any, **options: Any) -> Any:
        values = [bytes(arg) if isinstance(arg, memoryview) else arg for arg in args]
        calls = repr((self._calls, name, values, options))
        self._calls = hashlib.blake2b(calls.encode()).hexdigest()
        return getattr(self._stream, name)(*args, **options)


def _with(module: Any, **replaced: Any) -> Any:
    return types.SimpleNamespace(**{**vars(module), **replaced})


def _token_bits(count: int) -> int:
    return int.from_bytes(draws.token(count // 8))


def _mask(_: int) -> bytes:
    """The receiver of a WebSocket frame takes the mask off at once, so one will do for all."""
    return b"mask"


# The globals that are set in each module.
_REPLACED: dict[str, dict[str, Any]] = {
    "aiohttp.helpers": {"NO_EXTENSIONS": True},  # its parsers in C hide their state
    # It uses partial only to draw masks.
    "aiohttp._websocket.writer": {"PACK_RANDBITS": _mask, "partial": lambda *_: int},
    "websockets.frames": {"secrets": types.SimpleNamespace(token_bytes=_mask)},
    "websockets.asyncio.connection": {"random": _with(random, getrandbits=_token_bits)},
}


def _replace(module: Any) -> None:
    vars(module).update(_REPLACED[module.__name__])


def _adapt_frozenlist(module: Any) -> None:
    module.FrozenList = module.PyFrozenList


def _adapt_uvicorn(module: Any) -> None:
    """It prefers httptools, whose parser hides its state."""
    h11 = importlib.import_module("uvicorn.protocols.http.h11_impl")
    module.AutoHTTPProtocol = h11.H11Protocol


def _adapt_httpx(module: Any) -> None:
    """Each client reads all root certificates, which takes longer than a whole run."""
    stock = module.create_ssl_context
    usual = functools.cache(stock)

    def create(verify: Any = True, cert: Any = None, **options: Any) -> Any:
        return (usual if verify is True and cert is None else stock)(
            verify=verify, cert=cert, **options
        )

    module.create_ssl_context = create


def _adapt_certifi(module: Any) -> None:
    """The first call registers an exit handler, which would make the first run differ."""
    module.where()


def install() -> None:
    for name in "compressobj", "decompressobj":
        setattr(zlib, name, functools.partial(_ZlibStream, getattr(zlib, name)))
    for name in _REPLACED:
        imports.after_import(name, _replace)
    imports.after_import("frozenlist", _adapt_frozenlist)
    imports.after_import("uvicorn.protocols.http.auto", _adapt_uvicorn)
    imports.after_import("certifi.core", _adapt_certifi)
    imports.after_import("httpx._transports.default", _adapt_httpx)
    # Clients hold one even for plain HTTP. Its certificates matter only to TLS, which is refused.
    libraries.DECLARATIONS["ssl.SSLContext"] = "protocol", "verify_mode", "check_hostname"
    libraries.DECLARATIONS["yarl.URL"] = "_scheme", "_netloc", "_path", "_query", "_fragment"
    libraries.DECLARATIONS[f"{__name__}._ZlibStream"] = ("_calls",)

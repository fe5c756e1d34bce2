"""Gives private paths to the parts of the standard library that open files in native code."""

import contextlib
import functools
import importlib
import os
import re
import sys
import weakref
from collections.abc import Iterable
from typing import Any

from ..code import imports
from . import calls, inputs, store, tree
from .calls import Call

_OF_SQLITE = "-journal", "-wal", "-shm"  # what it adds to a database's name for its other files
_OF_DBM = ".db", ".dir", ".pag"
_URI = re.compile(r"file:(?://(?:localhost)?(?=/))?([^?#]*)(.*)", re.DOTALL)
_WAL_HEADER, _FRAME_HEADER = 32, 24  # bytes; see "The Write-Ahead Log" in SQLite's file format

connections: weakref.WeakSet[Any] = weakref.WeakSet()  # to SQLite, of this run
_databases: set[str] = set()  # their real paths


def _private(path: str, endings: Iterable[str] = ()) -> str:
    """Returns the real path for a file that may be written, as may those with other endings."""
    with calls.lock:
        try:
            place = calls.find(path)
        except OSError:
            return f"{store.links}/missing/file"  # the library says in its own words that it failed
        calls.check_kind(place)
        real = calls.take(place)
        for ending in endings:
            other = tree.find(place.path + ending, follow=False)
            if other.is_link():
                store.refuse(f"opens {other.path}, a link that cannot be kept private")
            calls.take(other)
    return real


def of_database(name: str, is_uri: bool) -> tuple[str, str]:
    """Returns the name for SQLite to open, and the real path, which one in memory does not have."""
    from urllib.parse import quote, unquote

    parts = _URI.fullmatch(name) if is_uri else None
    path, query = (unquote(parts[1], errors="surrogateescape"), parts[2]) if parts else (name, "")
    if path in ("", ":memory:") or re.search(r"[?&](mode=memory|vfs=memdb)(?=&|#|$)", query):
        return name, ""
    real = _private(path, _OF_SQLITE)
    _databases.add(real)
    return f"file:{quote(os.fsencode(real))}{query}" if parts else real, real


def without_random_bytes(path: str, data: bytes) -> bytes:
    """SQLite salts its logs. The connections say what a journal or an index of the log would."""
    database, _, ending = path.rpartition("-")
    if database not in _databases or f"-{ending}" not in _OF_SQLITE:
        return data
    if ending != "wal" or len(data) < _WAL_HEADER:
        return b""
    size, salt = _FRAME_HEADER + int.from_bytes(data[8:12], "big"), data[16:24]
    frames = (data[start : start + size] for start in range(_WAL_HEADER, len(data), size))
    return b"".join(frame[:8] + frame[_FRAME_HEADER:] for frame in frames if frame[8:16] == salt)


def close_databases() -> None:
    """One that was closed in a later run would remove the journal of that run's database."""
    for connection in [*connections] if connections else ():
        with contextlib.suppress(Exception):
            connection._ravel.close()
    connections.clear()
    _databases.clear()


def _adapt_sqlite(_: object) -> None:
    sqlite = importlib.import_module(".sqlite", __package__)
    for module in filter(None, map(sys.modules.get, ("_sqlite3", "sqlite3.dbapi2", "sqlite3"))):
        vars(module).update(connect=sqlite.connect, Connection=sqlite.Connection)
        vars(module).update(Cursor=sqlite.Cursor)


def _adapt_dbm(module: Any) -> None:
    def open_private(path: Any, /, *args: Any) -> Any:
        return stock(_private(os.fsdecode(path), _OF_DBM), *args)

    stock, module.open = module.open, open_private


def _to_read(path: Any) -> Any:
    if not (tree.merged and isinstance(path, str | bytes | os.PathLike) and path):
        calls.note_read(path)
        return path
    with calls.lock:
        return calls.find(path).real


def _reading(method: Call, *paths: str) -> Call:
    def call(self: object, *args: Any, **options: Any) -> Any:
        options.update({name: _to_read(options[name]) for name in paths if name in options})
        return method(self, *map(_to_read, args[: len(paths)]), *args[len(paths) :], **options)

    return call


def _note_certificates(folder: Any) -> None:
    """OpenSSL reads those in a folder only when it needs them."""
    with contextlib.suppress(OSError, TypeError, ValueError):
        calls.note_read(folder, kind=inputs.LISTING)
        for name in store.stock.listdir(folder):
            calls.note_read(os.path.join(folder, name))


def _adapt_ssl(ssl: Any) -> None:
    context, key_log = ssl.SSLContext, ssl.SSLContext.keylog_filename

    def set_key_log(self: object, path: Any) -> None:
        key_log.__set__(self, path and _private(os.fsdecode(path)))

    def load_locations(
        self: object, cafile: Any = None, capath: Any = None, cadata: Any = None
    ) -> None:
        if capath:
            _note_certificates(capath)
        stock_load_locations(self, cafile, capath, cadata)

    def load_defaults(self: object) -> None:
        paths = ssl.get_default_verify_paths()
        calls.note_read(paths.cafile or paths.openssl_cafile)
        _note_certificates(paths.capath or paths.openssl_capath)
        stock_load_defaults(self)

    stock_load_locations = _reading(context.load_verify_locations, "cafile", "capath")
    stock_load_defaults = context.set_default_verify_paths
    context.load_verify_locations, context.set_default_verify_paths = load_locations, load_defaults
    context.load_dh_params = _reading(context.load_dh_params, "path")
    context.load_cert_chain = _reading(context.load_cert_chain, "certfile", "keyfile")
    context.keylog_filename = property(key_log.__get__, set_key_log)


@functools.cache
def _is_confined() -> bool:
    """Landlock forbids opening this file to write, and macOS has no such file."""
    try:
        store.stock.close(store.stock.open("/proc/self/comm", os.O_WRONLY))
    except OSError:
        return True
    return False


def warnings() -> list[str]:
    """Returns what a report must say if the system lets native code change the user's files."""
    if not inputs.native_files or _is_confined():
        return []
    return [
        "Nothing kept native extensions from changing your files in each run: "
        "that needs Landlock, as in Linux 5.19 or later."
    ]


def _refuse_calls(module: str, names: str, reason: str) -> None:
    def refusal(*_: object, **__: object) -> None:
        store.refuse(f"{reason}, which cannot be kept private")

    imports.after_import(module, lambda m: vars(m).update(dict.fromkeys(names.split(), refusal)))


def install() -> None:
    imports.after_import("_sqlite3", _adapt_sqlite)
    imports.after_import("_dbm", _adapt_dbm)
    imports.after_import("_gdbm", _adapt_dbm)
    imports.after_import("ssl", _adapt_ssl)
    _refuse_calls("readline", "write_history_file append_history_file", "writes readline's history")
    _refuse_calls("_posixshmem", "shm_open shm_unlink", "uses shared memory")

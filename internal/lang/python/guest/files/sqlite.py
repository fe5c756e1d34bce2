"""Takes the place of SQLite's connections and cursors. It is imported when they are.

Their files are private, their content is part of the state, and in a search they wait for locks
and read the time as the rest of the program does.
"""

import os
import re
import threading
import weakref
from collections.abc import Callable
from typing import Any

from ..code import frames
from ..state import kinds
from . import native, sqlite_simulation, store
from .calls import Call
from .sqlite_state import Position, Session

_sqlite3: Any = __import__("_sqlite3")
_Connection: Any = _sqlite3.Connection
_Cursor: Any = _sqlite3.Cursor

_PRIVATE_NAME = "ravel_private_name"  # a function for SQL
_MAY_NAME_FILE = re.compile("attach|vacuum", re.IGNORECASE)
_TOKENS = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)|\s+|('[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|[\w$:@]+|.)""", re.DOTALL
)


def _with_private_names(sql: str) -> str:
    """Passes the expression that names the file of an ATTACH or a VACUUM INTO to a function."""
    if not isinstance(sql, str) or not _MAY_NAME_FILE.search(sql):
        return sql
    pieces: list[str] = []
    words: list[str] = []  # of the present statement
    depth = 0  # of parentheses, within a name
    for token in _TOKENS.finditer(sql):
        word = (token[1] or "").upper()
        if word and not depth and word != ";" and _is_before_name(words, word):
            pieces.append(f" {_PRIVATE_NAME}(")
            depth = 1
        if depth and (word == ";" or (word == "AS" and depth == 1)):
            pieces.append(") ")
            depth = 0
        depth += depth and (word == "(") - (word == ")")
        pieces.append(token[0])
        words = [] if word == ";" else [*words[:4], word] if word else words
    return "".join(pieces) + "\n)" * bool(depth)


def _is_before_name(words: list[str], word: str) -> bool:
    if words[:1] == ["VACUUM"]:
        return len(words) <= 3 and words[-1] == "INTO"
    return words == ["ATTACH", "DATABASE"] or (words == ["ATTACH"] and word != "DATABASE")


def _takes_uris() -> bool:
    """Some builds read a name that begins with "file:" as a URI without being told to."""
    connection = _Connection(":memory:")
    [(found,)] = connection.execute("select sqlite_compileoption_used('USE_URI')")
    connection.close()
    return bool(found)


_ALWAYS_URIS = _takes_uris()


class Cursor(_Cursor):  # type: ignore[misc]
    __slots__ = ("_ravel",)

    def __init__(self, connection: Any) -> None:
        super().__init__(connection)
        self._ravel = Position()

    def _run(self, method: Call, sql: str, *args: Any) -> Any:
        self._ravel.statement = None
        session: Session = self.connection._ravel
        session.run(sql, args, lambda: method(self, _with_private_names(sql), *args))
        if self.description is not None:
            session.follow(self._ravel, sql, args)
        return self

    def execute(self, sql: str, parameters: Any = (), /) -> Any:
        return self._run(_Cursor.execute, sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> Any:
        return self._run(_Cursor.executemany, sql, list(parameters))  # it may be tried again

    def executescript(self, script: str, /) -> Any:
        return self._run(_Cursor.executescript, script)

    def _fetch(self, method: Call, *args: Any, **options: Any) -> Any:
        return self.connection._ravel.call(lambda: method(self, *args, **options))

    def fetchone(self) -> Any:
        row = self._fetch(_Cursor.fetchone)
        self._ravel.advance(1, is_at_end=row is None and self.row_factory is None)
        return row

    def fetchmany(self, *args: Any, **options: Any) -> Any:
        rows = self._fetch(_Cursor.fetchmany, *args, **options)
        self._ravel.advance(len(rows), is_at_end=False)
        return rows

    def fetchall(self) -> Any:
        rows = self._fetch(_Cursor.fetchall)
        self._ravel.advance(len(rows), is_at_end=True)
        return rows

    def __next__(self) -> Any:
        try:
            row = self._fetch(_Cursor.__next__)
        except StopIteration:
            self._ravel.advance(0, is_at_end=True)
            raise
        self._ravel.advance(1, is_at_end=False)
        return row

    def close(self) -> None:
        self._fetch(_Cursor.close)
        self._ravel.statement, self._ravel.is_closed = None, True

    def __del__(self) -> None:
        sqlite_simulation.wake_waiters()


class Connection(_Connection):  # type: ignore[misc]
    __slots__ = ("__weakref__", "_ravel")

    def __init__(
        self,
        database: Any,
        timeout: float = 5.0,
        detect_types: int = 0,
        isolation_level: str | None = "",
        check_same_thread: bool = True,
        factory: object = None,
        cached_statements: int = 128,
        uri: bool = False,
        **options: Any,
    ) -> None:
        is_uri = uri or _ALWAYS_URIS
        name, path = native.of_database(os.fsdecode(database), is_uri)
        options.update(detect_types=detect_types, isolation_level=isolation_level)
        options.update(cached_statements=cached_statements, uri=uri)
        # Any thread may come to read the state, so the session checks the thread instead.
        waits = 0 if sqlite_simulation.is_on else timeout
        super().__init__(name, timeout=waits, check_same_thread=False, **options)
        owner = threading.get_ident() if check_same_thread else None
        self._ravel = Session(weakref.ref(self), path, timeout, owner)
        self._ravel.is_shared = name not in ("", ":memory:")
        self._ravel.settings += store.without_name(name), detect_types
        add_function = super().create_function
        add_function(_PRIVATE_NAME, 1, lambda name: native.of_database(str(name or ""), is_uri)[0])
        sqlite_simulation.add_functions(add_function)
        if not frames.importing():
            native.connections.add(self)

    def cursor(self, factory: Any = Cursor) -> Any:
        self._ravel.check_thread()
        return super().cursor(factory)

    def execute(self, sql: str, parameters: Any = (), /) -> Any:
        return super().cursor(Cursor).execute(sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> Any:
        return super().cursor(Cursor).executemany(sql, parameters)

    def executescript(self, script: str, /) -> Any:
        return super().cursor(Cursor).executescript(script)

    def commit(self) -> None:
        self._ravel.run("commit", (), super().commit)

    def rollback(self) -> None:
        self._ravel.run("rollback", (), super().rollback)

    def close(self) -> None:
        self._ravel.call(self._ravel.close)

    def __exit__(self, *raised: Any) -> None:
        if raised[0] is not None:
            Connection.rollback(self)
            return
        try:
            Connection.commit(self)
        except _sqlite3.Error:
            Connection.rollback(self)
            raise

    def __del__(self) -> None:
        sqlite_simulation.wake_waiters()


def connect(*args: Any, **options: Any) -> Any:
    factory = args[5] if len(args) > 5 else options.get("factory", Connection)
    return factory(*args, **options)


def _noting(name: str, note: Callable[[Session, tuple[Any, ...]], None]) -> None:
    def method(self: Connection, *args: Any, **options: Any) -> Any:
        note(self._ravel, (name, args, options))
        return self._ravel.call(lambda: stock(self, *args, **options))

    stock: Any = getattr(_Connection, name, None)
    if stock is not None:
        setattr(Connection, name, method)


def _connection_parts(connection: Connection) -> list[Any]:
    return [type(connection), getattr(connection, "__dict__", None), *connection._ravel.parts()]


def _cursor_parts(cursor: Cursor) -> list[Any]:
    found = [type(cursor), getattr(cursor, "__dict__", None), cursor.connection, cursor._ravel]
    found += cursor.description, cursor.rowcount, cursor.lastrowid
    return [*found, cursor.arraysize, cursor.row_factory]


for _name in "function", "aggregate", "window_function", "collation":
    _noting(f"create_{_name}", lambda session, call: session.settings.append(call))
for _name in "setlimit", "setconfig", "enable_load_extension":
    _noting(_name, lambda session, call: session.settings.append(call))
for _name in "set_authorizer", "set_trace_callback", "set_progress_handler":
    _noting(_name, lambda session, _: session.keep_apart("a database with a callback"))
for _name in "blobopen", "deserialize", "load_extension":
    _noting(_name, lambda session, call: session.keep_apart(f"a database after {call[0]}"))
for _class in Connection, Cursor:
    _class.__module__ = "sqlite3"
kinds.BY_BASE.update({Connection: _connection_parts, Cursor: _cursor_parts})
kinds.BY_BASE[_sqlite3.Row] = lambda row: (type(row), *row.keys(), *row)

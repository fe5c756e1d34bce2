"""Follows what is done with a connection to SQLite, to tell when two are in the same state."""

import contextlib
import hashlib
import re
import threading
import weakref
from collections.abc import Callable
from typing import Any

from ..schedule import trust
from . import sqlite_simulation, store

_sqlite3: Any = __import__("_sqlite3")
_Connection: Any = _sqlite3.Connection
_Cursor: Any = _sqlite3.Cursor

_MAX_READ = 4 << 20  # bytes of one database, which are read again for each state
_FIRST_WORD = re.compile(r"\s*(\w*)")
_HAS_OTHER_DATABASES = re.compile(r"\b(attach|temp\s*\.|create\s+temp)", re.IGNORECASE)
_PRAGMA = re.compile(r"\bpragma\b", re.IGNORECASE)


class Position:
    """Where a cursor is in its rows. They follow from the database, unless that has changed."""

    def __init__(self) -> None:
        self.statement: list[Any] | None = None  # while rows may be left
        self.fetched = 0
        self.is_closed = False

    def advance(self, count: int, is_at_end: bool) -> None:
        self.fetched += count
        if is_at_end:
            self.statement, self.fetched = None, 0


def _copied(args: tuple[Any, ...]) -> list[Any]:
    return [given.copy() if type(given) in (list, dict) else given for given in args]


class Session:
    def __init__(
        self, connection: Callable[[], Any], path: str, timeout: float, owner: int | None
    ) -> None:
        self.connection = connection  # a weak reference
        self.path = path  # the real one, unless it is in memory
        self.timeout = timeout
        self.owner = owner  # the only thread that may use it, if it was opened so
        self.settings: list[Any] = []  # all that has configured it
        self.is_closed = False
        self.is_shared = True  # other connections can see its database
        self._unknown = ""  # what it has that cannot be compared
        self._calls = 0  # that have not returned
        self._readers: weakref.WeakSet[Position] = weakref.WeakSet()
        # Of the transaction in progress:
        self._statements: list[Any] = []
        self._at_start = b""  # the database, if it is in memory
        self._changes_at_start = 0

    def keep_apart(self, what: str) -> None:
        self._unknown = self._unknown or what

    def check_thread(self) -> None:
        if self.owner not in (None, ident := threading.get_ident()):
            raise _sqlite3.ProgrammingError(
                "SQLite objects created in a thread can only be used in that same thread. The "
                f"object was created in thread id {self.owner} and this is thread id {ident}."
            )

    def call(self, function: Callable[[], Any]) -> Any:
        """Makes a call that may give up a lock."""
        self.check_thread()
        if self.is_shared:
            trust.note_visible()
        self._calls += 1
        try:
            result = function()
        finally:
            self._calls -= 1
        sqlite_simulation.wake_waiters()
        return result

    def close(self) -> None:
        _Connection.close(self.connection())
        self.is_closed = True

    def run(self, sql: str, args: tuple[Any, ...], function: Callable[[], Any]) -> None:
        """Runs a statement, or a script, which has no arguments."""
        if not (sqlite_simulation.is_on and isinstance(sql, str)) or self.is_closed:
            self.call(function)
            return
        verb = _FIRST_WORD.findall(sql)[0].lower()
        if verb != "select" or not args:
            self._before_change(sql)
        is_timed = "busy_timeout" in sql.lower()
        if is_timed:
            self._query(f"pragma busy_timeout = {int(self.timeout * 1000)}")
        try:
            self._run_when_free(verb, not args, function)
        finally:
            if is_timed:
                self.timeout = self._query("pragma busy_timeout")[0] / 1000
                self._query("pragma busy_timeout = 0")
            if not self.connection().in_transaction:
                self._statements, self._at_start = [], b""
            elif verb != "begin" or not args or len(sql.split()) > 1:
                self._statements.append([sql, *_copied(args), self._size_of_log()])

    def _run_when_free(self, verb: str, is_script: bool, function: Callable[[], Any]) -> None:
        is_ending = verb in ("commit", "end", "release")
        changes = self.connection().total_changes
        while True:
            try:
                self.call(function)
                return
            except _sqlite3.OperationalError as error:
                if getattr(error, "sqlite_errorcode", 0) != _sqlite3.SQLITE_BUSY:
                    raise
                if is_script and not is_ending:  # it is run again from its start, if it can be
                    has_changed = self.connection().total_changes != changes
                    if has_changed and not self.connection().in_transaction:
                        raise
                    _Connection.rollback(self.connection())
                elif self._has_read() and not is_ending:
                    raise  # SQLite lets no reader wait to write, as two of them would deadlock
                if not sqlite_simulation.wait_for_others(self.timeout):
                    raise

    def _has_read(self) -> bool:
        verbs = {_FIRST_WORD.findall(statement[0])[0].lower() for statement in self._statements}
        return bool(verbs - {"begin", "savepoint"})

    def _before_change(self, sql: str) -> None:
        if _HAS_OTHER_DATABASES.search(sql):
            self.keep_apart("a database with attached or temporary tables")
        if _PRAGMA.search(sql):
            self.settings.append(store.without_name(sql))
        connection = self.connection()
        for reader in self._readers:
            if reader.statement is not None:
                reader.statement += reader.fetched, self._content()
        if not connection.in_transaction:
            self._changes_at_start = connection.total_changes
            self._at_start = b"" if self.path else self._content()

    def follow(self, reader: Position, sql: str, args: tuple[Any, ...]) -> None:
        reader.statement, reader.fetched = [sql, *_copied(args), self._size_of_log()], 0
        self._readers.add(reader)

    def _size_of_log(self) -> int:
        """With a write-ahead log, a reader sees the database as it was when the log was so long."""
        with contextlib.suppress(OSError):
            return int((self.path and store.stock.stat(self.path + "-wal").st_size) or 0)
        return 0

    def _query(self, sql: str) -> Any:
        return _Cursor(self.connection()).execute(sql).fetchone()

    def _content(self) -> bytes:
        """Hashes the database as this connection sees it. That would take a lock on a file."""
        if self._unknown:
            return b""
        try:
            [pages], [size] = self._query("pragma page_count"), self._query("pragma page_size")
            if pages * size > _MAX_READ:
                self.keep_apart(f"a database of over {_MAX_READ >> 20} MiB")
            elif pages:
                data = _Connection.serialize(self.connection())
                return hashlib.blake2b(store.without_name_in_bytes(data)).digest()
        except (_sqlite3.Error, AttributeError):
            self.keep_apart("a database that could not be read")
        return b""

    def parts(self) -> list[Any]:
        """What is committed to a file is among the run's files."""
        if self.is_closed:
            return ["closed"]
        if self._calls:
            raise NotImplementedError("a database in the middle of a statement")
        connection = self.connection()
        found = [self.owner, self.timeout, self.settings, self._statements, self._at_start]
        found += connection.in_transaction, connection.isolation_level, connection.total_changes
        found += connection.row_factory, connection.text_factory
        found.append(getattr(connection, "autocommit", None))
        has_written = connection.total_changes != self._changes_at_start
        if not self.path or (connection.in_transaction and has_written):
            found.append(self._content())
        if self._unknown:
            raise NotImplementedError(self._unknown)
        return [*found, *self._query("select last_insert_rowid(), changes()")]

"""PEP 249, Python's database API, over any JDBC driver.

Values reach the database only as parameters, which the SQL marks with `?`.
"""

import datetime
import decimal
import itertools
import uuid
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import jynx

apilevel = "2.0"
# Threads may share the module, but not a connection.
threadsafety = 1
paramstyle = "qmark"

_ROWS_A_BATCH = 1000


class Warning(Exception): ...


class Error(Exception):
    """The base of every error here. One that the driver raised has it as its `__cause__`."""

    sqlstate: str | None = None


class InterfaceError(Error): ...


class DatabaseError(Error): ...


class DataError(DatabaseError): ...


class OperationalError(DatabaseError): ...


class IntegrityError(DatabaseError): ...


class InternalError(DatabaseError): ...


class ProgrammingError(DatabaseError): ...


class NotSupportedError(DatabaseError): ...


# By the first two characters of the SQL state.
_ERRORS = {
    state: error
    for error, states in [
        (DataError, "21 22"),
        (IntegrityError, "23"),
        (InternalError, "24 25 XX"),
        (NotSupportedError, "0A"),
        (OperationalError, "08 28 3D 40 53 54 55 57 58 HY"),
        (ProgrammingError, "07 37 3F 42"),
    ]
    for state in states.split()
}


@contextmanager
def _translating() -> Iterator[None]:
    try:
        yield
    except jynx.jclass("java.sql.SQLException") as cause:
        state = cause.getSQLState()
        error = _ERRORS.get((state or "")[:2], DatabaseError)(str(cause))
        error.sqlstate = state
        raise error from cause
    except jynx.ConversionError as cause:
        raise DataError(str(cause)) from cause


class _Kind(frozenset[int]):
    """Equals the `type_code` of each of its columns, which is one of `java.sql.Types`."""

    __hash__ = frozenset.__hash__

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, int) and other in self)

    def __ne__(self, other: object) -> bool:
        return not self == other


STRING = _Kind({1, 12, -1, -15, -9, -16, 2005, 2011})
BINARY = _Kind({-2, -3, -4, 2004})
NUMBER = _Kind({-7, 16, -6, 5, 4, -5, 6, 7, 8, 2, 3})
DATETIME = _Kind({91, 92, 93, 2013, 2014})
ROWID = _Kind({-8})

Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
Binary = bytes
DateFromTicks = Date.fromtimestamp
TimestampFromTicks = Timestamp.fromtimestamp


def TimeFromTicks(ticks: float) -> datetime.time:
    return Timestamp.fromtimestamp(ticks).time()


_PLAIN = {type(None), bool, int, float, str, bytes, decimal.Decimal, uuid.UUID}
_PLAIN |= {Date, Time, Timestamp, datetime.timedelta}


def _plain(value: Any) -> object:
    if type(value) in _PLAIN or isinstance(value, jynx.JavaObject):
        return value
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    for kind, java_type in (str, "java.lang.String"), (int, "java.math.BigInteger"):
        if isinstance(value, kind):
            return jynx.cast(value, java_type)
    # pandas' times, and NumPy's scalars.
    for method in "to_pydatetime", "item":
        if hasattr(value, method) and type(inner := getattr(value, method)()) in _PLAIN:
            return inner
    raise ProgrammingError(f"A {type(value).__name__} cannot be a parameter.")


def _row(values: Sequence[object]) -> list[object]:
    if isinstance(values, str | bytes | Mapping):
        raise ProgrammingError(f"Parameters are a tuple or a list, not a {type(values).__name__}.")
    return list(values if _PLAIN.issuperset(map(type, values)) else map(_plain, values))


def connect(source: Any, **properties: object) -> "Connection":
    """Opens a JDBC URL or a `DataSource`, or wraps a `java.sql.Connection`.

    The keywords, such as `user` and `password`, are the driver's properties. A wrapped connection
    stays Java's: it keeps its auto-commit mode, and `close` leaves it open.
    """
    with _translating():
        if isinstance(source, str):
            opened = _open(source, properties)
        elif properties:
            raise InterfaceError("Only a URL takes properties.")
        elif isinstance(source, jynx.jclass("java.sql.Connection")):
            return Connection(source, is_own=False)
        elif isinstance(source, jynx.jclass("javax.sql.DataSource")):
            opened = source.getConnection()
        else:
            raise InterfaceError(f"{source!r} is no JDBC URL, Connection or DataSource.")
        opened.setAutoCommit(False)
        return Connection(opened, is_own=True)


def _open(url: str, properties: dict[str, object]) -> Any:
    settings = jynx.jclass("java.util.Properties")()
    for name, value in properties.items():
        settings.setProperty(name, str(value).lower() if isinstance(value, bool) else str(value))
    # DriverManager offers only the drivers that Jynx's own class loader sees.
    drivers = jynx.jclass("java.util.ServiceLoader").load(jynx.jclass("java.sql.Driver"))
    for driver in itertools.chain(drivers, jynx.jclass("java.sql.DriverManager").getDrivers()):
        if driver.acceptsURL(url):
            return driver.connect(url, settings)
    # The rest of the URL may hold a password.
    scheme = ":".join(url.split(":")[:2])
    raise InterfaceError(f"No JDBC driver on the class path takes a URL that starts with {scheme}.")


class Connection:
    """As a context manager it commits, or rolls back after an error, and then closes."""

    def __init__(self, java: Any, is_own: bool) -> None:
        self._java = java
        self._is_own = is_own
        self._cursors: weakref.WeakSet[Cursor] = weakref.WeakSet()

    @property
    def jdbc(self) -> Any:
        """The `java.sql.Connection`."""
        if self._java is None:
            raise InterfaceError("The connection is closed.")
        return self._java

    @property
    def autocommit(self) -> bool:
        with _translating():
            return bool(self.jdbc.getAutoCommit())

    @autocommit.setter
    def autocommit(self, value: bool) -> None:
        with _translating():
            self.jdbc.setAutoCommit(value)

    def cursor(self) -> "Cursor":
        return Cursor(self)

    def commit(self) -> None:
        if not self.autocommit:
            with _translating():
                self.jdbc.commit()

    def rollback(self) -> None:
        if not self.autocommit:
            with _translating():
                self.jdbc.rollback()

    def close(self) -> None:
        """What has not been committed is rolled back, unless the connection is Java's."""
        if self._java is None:
            return
        with _translating():
            try:
                for cursor in list(self._cursors):
                    cursor.close()
                # JDBC leaves it to the driver, and some commit.
                if self._is_own and not self._java.isClosed():
                    self.rollback()
            finally:
                java, self._java = self._java, None
                if self._is_own:
                    java.close()

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, kind: object, *error: object) -> None:
        try:
            if self._java is not None:
                self.commit() if kind is None else self.rollback()
        finally:
            self.close()


class Cursor:
    lastrowid = None

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.arraysize = 1
        self.description: list[tuple[Any, ...]] | None = None
        self.rowcount = -1
        self._is_closed = False
        self._statement: Any = None
        # The statement's SQL, if it is prepared and so can be used again.
        self._prepared: str | None = None
        self._reader: Any = None
        self._rows: deque[tuple[Any, ...]] = deque()
        self._jdbc()
        connection._cursors.add(self)

    def _jdbc(self) -> Any:
        if self._is_closed:
            raise InterfaceError("The cursor is closed.")
        return self.connection.jdbc

    def _forget_result(self) -> None:
        self.description, self.rowcount, self._reader = None, -1, None
        self._rows.clear()

    def _open(self, prepared: str | None) -> Any:
        java = self._jdbc()
        self._forget_result()
        if self._statement is None or prepared != self._prepared:
            self._close_statement()
            self._statement = (
                java.prepareStatement(prepared) if prepared else java.createStatement()
            )
            self._prepared = prepared
        return self._statement

    def _close_statement(self) -> None:
        statement, self._statement = self._statement, None
        if statement is not None:
            statement.close()

    def execute(self, operation: str, parameters: Sequence[object] | None = None) -> "Cursor":
        with _translating():
            # Without parameters, a `?` may be an operator.
            if values := _row(() if parameters is None else parameters):
                statement = self._open(operation)
                jynx.jclass("dev.jynx.internal.jdbc.Parameters").bind(statement, values)
                self._take_result(statement.execute())
            else:
                self._take_result(self._open(None).execute(operation))
        return self

    def executemany(self, operation: str, rows: Iterable[Sequence[object]]) -> "Cursor":
        run_batch = jynx.jclass("dev.jynx.internal.jdbc.Parameters").runBatch
        remaining, counts = map(_row, rows), []
        with _translating():
            statement = self._open(operation)
            while batch := list(itertools.islice(remaining, _ROWS_A_BATCH)):
                counts.append(run_batch(statement, batch))
        self.rowcount = -1 if -1 in counts else sum(counts)
        return self

    def _take_result(self, has_rows: bool) -> None:
        if has_rows:
            rows = self._statement.getResultSet()
            self._reader = jynx.jclass("dev.jynx.internal.jdbc.RowReader")(rows)
            self.description = list(map(tuple, jynx.to_python(self._reader.describe())))
        else:
            self.rowcount = self._statement.getUpdateCount()

    def nextset(self) -> bool | None:
        self._jdbc()
        if self._statement is None:
            raise ProgrammingError("Nothing has been executed.")
        self._forget_result()
        with _translating():
            self._take_result(self._statement.getMoreResults())
        return True if self.description is not None or self.rowcount != -1 else None

    def _read_batch(self) -> list[tuple[Any, ...]]:
        self._jdbc()
        if self.description is None:
            raise ProgrammingError("The last operation gave no rows.")
        with _translating():
            values = iter(jynx.to_python(self._reader.next()))
        return list(zip(*[values] * len(self.description), strict=True))

    def fetchone(self) -> tuple[Any, ...] | None:
        if not self._rows:
            self._rows.extend(self._read_batch())
        return self._rows.popleft() if self._rows else None

    def fetchmany(self, size: int | None = None) -> list[tuple[Any, ...]]:
        return list(itertools.islice(self, self.arraysize if size is None else size))

    def fetchall(self) -> list[tuple[Any, ...]]:
        rows = list(self._rows)
        self._rows.clear()
        while batch := self._read_batch():
            rows += batch
        return rows

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return iter(self.fetchone, None)

    def setinputsizes(self, sizes: object) -> None:
        """JDBC needs none."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """JDBC needs none."""

    def close(self) -> None:
        self._is_closed = True
        self.connection._cursors.discard(self)
        self._forget_result()
        with _translating():
            self._close_statement()

    def __del__(self) -> None:
        # The JVM may be gone, or the connection.
        with suppress(Exception):
            self._close_statement()

    def __enter__(self) -> "Cursor":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

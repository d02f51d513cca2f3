"""PEP 249 on H2, and on the PostgreSQL whose JDBC URL is in JYNX_TEST_POSTGRESQL."""

import datetime as dt
import enum
import os
import random
import uuid
from decimal import Decimal

import jynx
import pytest
from jynx import dbapi
from support import JARS

URLS = {
    "h2": "jdbc:h2:mem:test;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
    "postgresql": os.environ.get("JYNX_TEST_POSTGRESQL"),
}


@pytest.fixture(params=[name for name, url in URLS.items() if url])
def url(request):
    jynx.start(JARS)
    return URLS[request.param]


@pytest.fixture
def cursor(url):
    with dbapi.connect(url) as connection:
        cursor = connection.cursor()
        cursor.execute("drop table if exists t")
        cursor.execute("create table t (id bigint primary key, name varchar(50))")
        connection.commit()
        yield cursor


def ids(cursor):
    return [id for (id,) in cursor.execute("select id from t order by id")]


VALUES = [
    ("boolean", True, dbapi.NUMBER),
    ("smallint", -7, dbapi.NUMBER),
    ("bigint", -(2**63), dbapi.NUMBER),
    ("double precision", 0.1, dbapi.NUMBER),
    ("numeric(40, 2)", Decimal("12345678901234567890123456789.10"), dbapi.NUMBER),
    ("varchar(50)", "'); drop table t; -- ? é 中 😀", dbapi.STRING),
    ("text", "long " * 100_000, dbapi.STRING),
    ("bytea", bytes(range(256)), dbapi.BINARY),
    ("date", dt.date(1500, 2, 28), dbapi.DATETIME),
    ("time(6)", dt.time(23, 59, 59, 999_999), dbapi.DATETIME),
    ("timestamp", dt.datetime(2026, 3, 29, 2, 30, 0, 1), dbapi.DATETIME),
    (
        "timestamp with time zone",
        dt.datetime(2026, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=5, minutes=30))),
        dbapi.DATETIME,
    ),
    ("uuid", uuid.UUID(int=2**127 + 5), None),
]


@pytest.mark.parametrize(("column", "value", "kind"), VALUES, ids=[it[0] for it in VALUES])
def test_a_value_and_null_come_back_as_they_went(cursor, column, value, kind):
    cursor.execute(f"alter table t add v {column}")
    cursor.execute("insert into t (id, v) values (?, ?)", (1, value))
    cursor.executemany("insert into t (id, v) values (?, ?)", [(2, None), (3, value)])

    rows = cursor.execute("select v from t order by id").fetchall()

    assert rows == [(value,), (None,), (value,)] and type(rows[0][0]) is type(value)
    ((name, code, *rest),) = cursor.description
    assert (name, len(rest)) == ("v", 5) and (kind is None or code == kind) and code != dbapi.ROWID


def test_values_that_are_not_quite_plain(cursor):
    np, pd = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    Size, Colour = enum.IntEnum("Size", "S M"), enum.Enum("Colour", {"RED": "red"}, type=str)
    cases = [
        ("numeric(40)", 2**100, 2**100),
        ("bigint", np.int64(2**40), 2**40),
        ("int", Size.M, 2),
        ("double precision", np.float64(0.5), 0.5),
        ("varchar(9)", Colour.RED, "red"),
        ("bytea", bytearray(b"ab"), b"ab"),
        ("timestamp", pd.Timestamp("2026-01-02 03:04"), dt.datetime(2026, 1, 2, 3, 4)),
    ]
    for column, value, expected in cases:
        assert cursor.execute(f"select cast(? as {column})", [value]).fetchone() == (expected,)
    assert cursor.execute("select array[1, null, 3]").fetchone() == ([1, None, 3],)


def test_every_way_to_fetch_gives_each_row_once_across_batches(cursor):
    rows = [(i, f"name {i}") for i in range(20_000)]
    assert cursor.executemany("insert into t values (?, ?)", iter(rows)).rowcount == len(rows)
    cursor.execute("select * from t order by id")
    choice, fetched = random.Random(19), []
    while len(fetched) < 15_000:
        cursor.arraysize = choice.randrange(1, 9)
        ways = [lambda: [cursor.fetchone()], cursor.fetchmany, lambda: cursor.fetchmany(1500)]
        fetched += choice.choice(ways)()
    assert fetched + cursor.fetchall() == rows
    assert (cursor.fetchone(), cursor.fetchmany(), cursor.fetchall()) == (None, [], [])
    assert cursor.execute("delete from t where id < ?", [10]).rowcount == 10
    assert cursor.description is None and cursor.nextset() is None


def test_only_what_is_committed_stays(cursor, url):
    with dbapi.connect(url) as connection:
        connection.cursor().execute("insert into t (id) values (1)")
    with pytest.raises(KeyError), dbapi.connect(url) as connection:
        connection.cursor().execute("insert into t (id) values (2)")
        raise KeyError
    connection = dbapi.connect(url)
    connection.cursor().execute("insert into t (id) values (3)")
    connection.close()
    assert ids(cursor) == [1]
    with pytest.raises(dbapi.InterfaceError, match="closed"):
        connection.cursor()


@pytest.mark.parametrize(
    ("sql", "values", "error"),
    [
        ("insert into t (id) values (1), (1)", (), dbapi.IntegrityError),
        ("select * from missing", (), dbapi.ProgrammingError),
        ("select 1 / ?", [0], dbapi.DataError),
        ("select ?", [object()], dbapi.ProgrammingError),
        ("select ?", "text", dbapi.ProgrammingError),
        ("select ?", {"name": 1}, dbapi.ProgrammingError),
    ],
)
def test_each_error_has_its_class(cursor, sql, values, error):
    with pytest.raises(error):
        cursor.execute(sql, values).fetchall()
    cursor.connection.rollback()
    with pytest.raises(dbapi.ProgrammingError, match="no rows"):
        cursor.execute("delete from t").fetchone()


def test_a_short_row_gets_nothing_of_the_one_before(cursor):
    with pytest.raises(dbapi.DatabaseError) as caught:
        cursor.executemany("insert into t values (?, ?)", [(1, "a"), (2,)])
    assert isinstance(caught.value.__cause__, jynx.jclass("java.sql.SQLException"))
    cursor.executemany("insert into t values (?, ?)", [(3, "c")])
    assert ids(cursor) == [3]


def test_an_unknown_url_is_refused_without_its_secrets(url):
    with pytest.raises(dbapi.InterfaceError, match=r"starts with jdbc:other\.$"):
        dbapi.connect("jdbc:other://me:secret@host")


def test_javas_connection_stays_javas(cursor, url):
    with jynx.jclass("java.sql.DriverManager").getConnection(url) as java:
        with dbapi.connect(java) as connection:
            connection.cursor().execute("insert into t (id) values (?)", [7])
        assert java.getAutoCommit() and not java.isClosed()
    assert ids(cursor) == [7]


@pytest.mark.filterwarnings("ignore:pandas only supports SQLAlchemy")
def test_pandas_reads_it_whole_and_in_chunks(cursor):
    pd = pytest.importorskip("pandas")
    cursor.executemany("insert into t values (?, ?)", [(i, f"n{i}") for i in range(5)])
    sql = "select * from t where id > ? order by id"
    frame = pd.read_sql(sql, cursor.connection, params=[1])
    assert frame.to_dict("list") == {"id": [2, 3, 4], "name": ["n2", "n3", "n4"]}
    assert [len(it) for it in pd.read_sql(sql, cursor.connection, params=[1], chunksize=2)] == [
        2,
        1,
    ]

"""Read-only SQL."""

import re
import sqlite3
from contextlib import closing

import pytest
from running import ROOT

from pu.facts.sql import TABLES

DOC = (ROOT / "docs" / "sql.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def two_jobs(one_morning, archive, clock):
    archive.set("Mei", "employer", "Acme", since="2019")
    clock("2026-03-05T09:00:00Z")
    archive.set("Mei", "employer", "Globex", since="2024", yes=True)


def rows(archive, query, **clocks):
    return [tuple(row.values()) for row in archive.sql(query, **clocks).rows]


def test_tables_follow_both_clocks(archive):
    clocks = ({}, {"on": "2020"}, {"as_of": "2026-03-02"}, {"as_of": "2025"})
    assert [rows(archive, "SELECT value FROM fields", **c) for c in clocks] == [[("Globex",)], *[[("Acme",)]] * 2, []]
    assert rows(archive, "SELECT status FROM claims") == [("SUPERSEDED",), ("APPLIED",)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select count(*) from CLAIMS;", [(2,)]),
        ("SELECT value FROM claims WHERE since > 2020", [("Globex",)]),
        ("-- why\nWITH f AS (SELECT * FROM fields) SELECT size FROM f JOIN captures ON id = source", [(19,)]),
        ("SELECT 1 WHERE EXISTS (SELECT 1 FROM entities)", [(1,)]),
        ("SELECT 1 AS a, 2 AS a, x'00ff', 1e999", [(1, 2, "00ff", "inf")]),
        ("SELECT value FROM json_each('[7]')", [(7,)]),
    ],
)  # fmt: skip
def test_any_select_works(archive, query, expected):
    assert rows(archive, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM claims",
        "WITH x AS (SELECT 1) INSERT INTO entities (id) SELECT * FROM x",
        "UPDATE fields SET value = 'x'",
        "UPDATE sqlite_master SET sql = ''",
        "DROP TABLE captures",
        "CREATE TEMP TABLE t(a)",
        "SELECT 1; DELETE FROM claims",
        "PRAGMA writable_schema = 1",
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "VACUUM",
        "REINDEX",
        "BEGIN",
    ],
)
def test_nothing_else_runs(archive, refused, tmp_path, query):
    with refused("read-only"):
        archive.sql(query.format(file=tmp_path / "other.db"))
    assert not (tmp_path / "other.db").exists()


@pytest.mark.parametrize(
    "query", ["SELEC 1", "SELECT * FROM records", "SELECT ?", "SELECT load_extension()", "SELECT '\0'"]
)
def test_a_bad_query_is_one_clear_error(archive, refused, query):
    with refused("bad-sql"):
        archive.sql(query)


def test_csv_cells_stay_text_in_a_spreadsheet(archive, pu):
    archive.set("Bo", "note", '=1+1, "two"')
    query = "SELECT value AS '@x', -3 AS n, NULL AS z FROM fields WHERE entity = 'Bo'"
    assert pu("sql", query, "--csv").out == '\'@x,n,z\r\n"\'=1+1, ""two""",-3,\r\n'
    assert pu("sql", query, "--json").json["rows"] == [{"@x": '=1+1, "two"', "n": -3, "z": None}]


@pytest.mark.parametrize("column", ["kind", "status"])
def test_the_index_enforces_kinds_and_statuses(home, column):
    with closing(sqlite3.connect(home / "memory" / "index.sqlite3")) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute(f"UPDATE claims SET {column} = 'OTHER'")


def test_the_doc_has_every_column_and_its_examples_run(archive):
    for table, (columns, _) in TABLES.items():
        section = DOC.partition(f"### `{table}`\n")[2].partition("\n#")[0]
        documented = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|([^|]+)\|", section)))
        assert sorted(documented) == sorted(columns.split())
    examples = re.findall(r'(?m)^pu sql "([^"]+)"', DOC)
    assert len([archive.sql(query) for query in examples]) >= 3

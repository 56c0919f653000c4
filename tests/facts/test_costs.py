"""The work of a read or a write follows the job, and not the square of a field's history or the size of the archive."""

import pytest
from bench import long_field
from counting import calls
from faults import write_rows

from pu import Archive

pytestmark = pytest.mark.usefixtures("unsynced")


@pytest.mark.parametrize("dated", [True, False], ids=["dated", "undated"])
@pytest.mark.parametrize("job", ["history", "timeline", "pending", "set"])
def test_ten_times_the_values_take_at_most_twelve_times_the_work(tmp_path, job, dated):
    short, long = (long_field.jobs(long_field.build(tmp_path / str(n), n, dated=dated))[job] for n in (50, 500))
    short(0), long(0)  # The first call loads code.
    assert calls(lambda: long(1)) <= 12 * calls(lambda: short(1))


def numbered(folder, count):
    archive = Archive(folder / str(count))
    archive.import_files(write_rows(folder / f"{count}.jsonl", [{"text": f"note {n}"} for n in range(count)]))
    return archive


def test_sql_with_a_limit_reads_only_as_far_as_it_must(tmp_path):
    small, large = numbered(tmp_path, 100), numbered(tmp_path, 1000)
    query = "select * from captures limit 1"
    assert small.sql(query).rows[0]["text"] == "note 0"
    assert calls(lambda: large.sql(query)) <= 1.5 * calls(lambda: small.sql(query))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT text\nFROM captures WHERE text LIKE '%99' LIMIT 2;", ["note 99", "note 199"]),
        ("select text from captures where text = 'note 299' limit 5", ["note 299"]),
        ("select count(*) from captures limit 1", [300]),
        ("select max(text) from captures where size = 8 limit 1", ["note 299"]),
        ("select text from captures where 1 order by rowid desc limit 1", ["note 299"]),
        ("select count(*) over () from captures limit 1", [300]),
        ("select count(*) from captures where 1 group by role limit 1", [300]),
        ("select (select count(*) from captures) from captures limit 1", [300]),
        ("select text from captures limit 1 offset 200", ["note 200"]),
        ("select text from captures where size = 8 -- limit 1", [f"note {n}" for n in range(100, 300)]),
    ],
)
def test_a_limit_changes_no_result(tmp_path, query, expected):
    assert [next(iter(row.values())) for row in numbered(tmp_path, 300).sql(query).rows] == expected

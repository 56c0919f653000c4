import csv
import io
import random

import pytest

from pu.importers.readers.csv_table import find_columns, read_table
from pu.model.errors import PuError

SYNONYMS = {"name": ["name", "fullname"], "city": ["city"]}


def table(text):
    header, _, rows = read_table(io.StringIO(text, newline=""), "f", lambda row: len(find_columns(row, SYNONYMS)))
    return header, list(rows)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_cells_come_back_exactly(separator, ending):
    chance = random.Random(3)
    rows = [["".join(chance.choices(',;\t|"\r\n\0 \u2028é', k=5)) + "x" for _ in "ab"] for _ in range(60)]
    quoted = [separator.join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows]
    header, found = table(ending.join([f"name{separator}city", *quoted]))
    assert (header, [cells for _, cells in found]) == (["name", "city"], rows)


@pytest.mark.parametrize(
    "above", ["sep=;\n", "\n", "Name\n", 'My "contacts, 2024\n', "Contacts;\n", ";;\n", "Exported;today;by me\n"]
)
def test_a_title_is_passed(above):
    assert table(above + "name;city\nMei;Oslo\n") == (["name", "city"], [(3, ["Mei", "Oslo"])])


def test_rows_keep_their_first_line_past_blanks_breaks_and_a_repeated_header():
    text = 'name,city\n\n,\n"a\nb",x\nname,city\nc,y,,\n'
    assert table(text)[1] == [(4, ["a\nb", "x"]), (7, ["c", "y", "", ""])]


def test_a_space_after_every_separator_is_not_part_of_the_cell():
    assert table('name, age, city\nMei, 3, "Oslo, Norway"\n')[1] == [(2, ["Mei", "3", "Oslo, Norway"])]
    assert table('name, age, city\nMei, 3,"Oslo,Norway"\nBo, 4, Rome\n')[1][1] == (3, ["Bo", "4", "Rome"])
    assert table("name, city\nMei,Oslo\nBo, Rome\n")[1][1] == (3, ["Bo", " Rome"])


def test_a_single_column_is_not_split():
    assert table("name\nLi, Mei; Dr\nname\n") == (["name"], [(2, ["Li, Mei; Dr"]), (3, ["name"])])


def test_a_value_is_not_taken_for_the_header():
    assert table("Report\nkind,value\nage,3\nname,Mei\n")[0] == ["kind", "value"]


def test_a_cell_may_be_large():
    csv.field_size_limit(131_072)
    assert table("name,city\nMei," + "x" * 1_000_000)[1] == [(2, ["Mei", "x" * 1_000_000])]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("Mei,Oslo, Norway", "the row has 3 cells, but the header names 2"),
        ('Mei,"Oslo\nBo,Rome', "a quote is never closed"),
        ('Mei,"Oslo" maybe', "there is more after a closing quote"),
    ],
)
def test_a_row_that_would_lose_words_is_refused(row, problem):
    with pytest.raises(PuError) as caught:
        table(f"name,city\n{row}\n")
    assert caught.value.cause == f"f, line 2: {problem}."


def test_columns_are_found_in_any_spelling_and_the_preferred_name_wins():
    assert find_columns(["Full Name", " CITY "], SYNONYMS) == {"name": 0, "city": 1}
    assert find_columns(["full_name", "Name", "name"], SYNONYMS) == {"name": 2}

import io
import json

import pytest

from pu.importers.readers import json_stream
from pu.importers.readers.json_stream import json_array, json_lines, json_values
from pu.model.errors import PuError

VALUES = [{"a": ['x]"\\,', "🎉\u2028"]}, -12345.678e-30, True, None, "", [], 1234567890123456789012345, {"b": False}]


def read(reader, text):
    return list(reader(io.StringIO(text, newline="\n"), "f"))


def refusal(reader, text):
    with pytest.raises(PuError) as caught:
        read(reader, text)
    return caught.value.cause


def test_lines_end_only_at_a_line_feed():
    assert read(json_lines, '"a\u2028b\x85c"\r\n\n \n\ufeff[1,\r2]') == [(1, "a\u2028b\x85c"), (4, [1, 2])]


def test_an_array_is_the_same_wherever_its_chunks_are_cut(monkeypatch):
    text = "[\n" + ",\n".join(json.dumps(value) for value in VALUES) + "\n]\n"
    for size in range(1, len(text)):
        monkeypatch.setattr(json_stream, "_CHUNK", size)
        assert read(json_array, text) == list(enumerate(VALUES, 2))
    assert read(json_array, " [ ] ") == []


def test_an_array_cut_anywhere_is_refused():
    text = json.dumps(VALUES)
    for cut in range(len(text)):
        assert refusal(json_array, text[:cut]).startswith("f, line 1: ")


@pytest.mark.parametrize("second", ['{"a": 2}', '{"a": nope}'])
def test_an_array_is_not_read_far_ahead_even_when_it_is_broken(monkeypatch, second):
    monkeypatch.setattr(json_stream, "_CHUNK", 100)
    text = io.StringIO(f'[{{"a": 1}}, {second}, oops' + ", 3" * 10_000 + "]")
    elements = json_array(text, "f")
    assert next(elements) == (1, {"a": 1})
    with pytest.raises(PuError):
        list(elements)
    assert text.tell() == 100


def test_values_may_span_lines():
    assert read(json_values, '{\n "a": 1\n}\n{\n "a": 2\n}\n') == [(1, {"a": 1}), (4, {"a": 2})]


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ("NaN", "NaN is not a JSON value"),
        ("[-Infinity]", "-Infinity is not a JSON value"),
        ("1e999", "the number '1e999' is too large"),
        ('{"a": 1, "a": 2}', "the key 'a' appears twice in one object"),
        ('"a\tb"', "a JSON string holds a raw '\\t', which must be escaped"),
        ('{"a": 1,}', "JSON allows no comma before a closing bracket"),
        ("{'a': 1}", "this is not valid JSON, at \"'a': 1}\""),
        ("[" * 201 + "]" * 201, "the limit for JSON nesting is 200 levels, and this goes deeper"),
        ('{"a":' * 100_000, "the limit for JSON nesting is 200 levels, and this goes deeper"),
    ],
    ids=lambda text: text[:20],
)
def test_lax_json_is_refused_at_its_line(value, problem):
    assert refusal(json_lines, f"1\n{value}\n") == f"f, line 2: {problem}."
    assert refusal(json_array, f"[1,\n{value}\n]") == f"f, line 2: {problem}."


def test_nesting_up_to_the_limit_is_read_and_brackets_in_strings_do_not_count():
    text = "[" * 200 + '"' + "[" * 500 + '"' + "]" * 200
    assert read(json_lines, text) == [(1, json.loads(text))]
    assert read(json_array, text) == [(1, json.loads(text)[0])]
    assert "200 levels" in refusal(json_array, f"[{text}]")


def test_nothing_after_a_value_is_dropped():
    assert refusal(json_array, "[1]\n[2]") == "f, line 2: there is more after the end of the JSON array."
    assert refusal(json_array, "[1\n2]") == "f, line 2: a comma or ] should be here."
    assert refusal(json_array, "[1,\n]") == "f, line 1: JSON allows no comma before a closing bracket."
    assert refusal(json_lines, "{} {}") == "f, line 1: there is more after the end of the JSON value."

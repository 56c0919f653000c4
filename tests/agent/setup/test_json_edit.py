"""Editing JSON that has comments and trailing commas."""

import re

import pytest

from pu.agent.setup import json_edit

TEXTS = [
    '{\n  // one\n  "a": 1, // two\n  /* three, ] */ "b": "http://x/*y*/,}" // four\n  // five\n}\n',
    '{\r\n\t"a": [1, 2,], // one\r\n\t"b": 2,\r\n}',
    '{"a": 1 /* one */ , "b": 2 // two\n}',
    '{"a": 1, // one\n"b": 2}',
    '// one\n{ // two\n"a": 1, "b": 2, /* three */}\n// four',
]


def comments(text):
    return re.findall(r"(?://|/\*) (\w+)", text)


@pytest.mark.parametrize("text", [*TEXTS, "{ // one\n}", "{/* one */}", "// one"])
def test_a_member_is_added_and_taken_out_with_every_comment_kept(text):
    added = json_edit.put(text, ("mcp", "pu"), {"command": ["x"]})
    assert json_edit.load(added) == json_edit.load(text) | {"mcp": {"pu": {"command": ["x"]}}}
    removed = json_edit.delete(added, ("mcp",))
    assert json_edit.load(removed) == json_edit.load(text)
    assert comments(added) == comments(removed) == comments(text)


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_any_member_is_deleted_with_every_comment_kept(text, order):
    left, expected = text, json_edit.load(text)
    for key in order:
        left = json_edit.delete(left, (key,))
        del expected[key]
        assert (json_edit.load(left), comments(left)) == (expected, comments(text))


def test_a_comment_stays_beside_its_own_member():
    text = '{\n  "a": 1 // one\n}\n'
    added = json_edit.put(text, ("b",), 2)
    assert added == '{\n  "a": 1, // one\n  "b": 2\n}\n'
    assert json_edit.delete(added, ("b",)) == text

"""The code and the .ini files agree on the names of messages and on their facts."""

import ast
from pathlib import Path
from string import Formatter

import pytest

from pu.facts.remember_request import part
from pu.model.errors import PuError
from pu.model.messages import Message, catalog

PACKAGE = Path(__file__).parents[2] / "pu"
WORDINGS = {
    f"{path.stem}.{section}": dict(catalog(path.stem)[section])
    for path in sorted(PACKAGE.glob("model/messages/*.ini"))
    for section in catalog(path.stem).sections()
}


def names_in(expression, constants):
    """The names that a first argument may stand for. Another message's `.name` is checked where that is made."""
    match expression:
        case ast.Constant(value=name):
            return [name]
        case ast.Name(id=constant):
            return names_in(constants[constant], constants)
        case ast.IfExp(body=one, orelse=other):
            return names_in(one, constants) + names_in(other, constants)
        case ast.Attribute(attr="name"):
            return []
    raise AssertionError(f"Cannot tell which message {ast.unparse(expression)} is.")


@pytest.fixture(scope="module")
def uses():
    """The place, the name and the facts of every `Message(...)` in pu."""
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        tree = ast.parse(path.read_text("utf-8"))
        constants = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Message":
                facts = {keyword.arg for keyword in node.keywords}
                found += [(f"{path}:{node.lineno}", name, facts) for name in names_in(node.args[0], constants)]
    return found


def test_every_message_has_a_section_and_every_section_is_used(uses):
    assert {name for _, name, _ in uses} == set(WORDINGS)


def test_every_section_is_worded_for_the_terminal_and_only_for_known_readers():
    for name, wordings in WORDINGS.items():
        assert {"terminal"} <= set(wordings) <= {"terminal", "agent", "dashboard"}, name


def test_every_fact_of_every_wording_is_given(uses):
    for place, name, facts in uses:
        for reader, template in WORDINGS[name].items():
            needed = {field for _, field, _, _ in Formatter().parse(template) if field is not None}
            assert needed <= facts, f"{place}, for the {reader}"


def test_an_error_about_an_item_of_a_list_keeps_each_readers_wording():
    message = Message("facts.empty-value")
    with pytest.raises(PuError) as raised, part("claims", 1):
        raise PuError("empty", message, message)
    for reader, option in [("agent", "`unset`"), ("terminal", "--unset")]:
        sentence = f"To say that the field no longer has one, use {option}."
        assert raised.value.worded(reader) == f"claims[1]: {sentence} {sentence}"

"""The fields of a record are stated for reading, for writing, and for the check at run time. All must agree."""

import ast
import inspect
from typing import get_args, get_type_hints

import pytest

from pu.model import record_factory, record_types
from pu.model.bodies import SHAPES

ALWAYS_PRESENT = {"type", "id", "salt"}
ALLOWED_IN_ANY_TYPE = {"origin", "private", "batch"}
TYPES = {get_args(get_type_hints(body)["type"])[0]: body for body in get_args(record_types.Body)}
# Python 3.10 keeps no overloads at run time, so they are read from the source.
OVERLOADS = {
    node.args.posonlyargs[1].annotation.slice.value: node
    for node in ast.walk(ast.parse(inspect.getsource(record_factory)))
    if isinstance(node, ast.FunctionDef)
}


def test_all_three_know_the_same_types():
    assert TYPES.keys() == OVERLOADS.keys() == SHAPES.keys()


@pytest.mark.parametrize("record_type", SHAPES)
def test_the_typed_body_has_the_fields_that_are_checked(record_type):
    required, optional = SHAPES[record_type]
    body = TYPES[record_type]
    assert body.__required_keys__ == required.keys() | ALWAYS_PRESENT
    assert body.__optional_keys__ == (optional.keys() | ALLOWED_IN_ANY_TYPE) - required.keys()


@pytest.mark.parametrize("record_type", SHAPES)
def test_the_factory_takes_the_fields_that_are_checked(record_type):
    required, optional = SHAPES[record_type]
    overload = OVERLOADS[record_type]
    defaults = dict(
        zip((argument.arg for argument in overload.args.kwonlyargs), overload.args.kw_defaults, strict=True)
    )
    with_default = {name for name, default in defaults.items() if default is not None}
    assert defaults.keys() - with_default == required.keys()
    assert with_default - ALLOWED_IN_ANY_TYPE - {"id"} == optional.keys()
    assert overload.returns.id == TYPES[record_type].__name__

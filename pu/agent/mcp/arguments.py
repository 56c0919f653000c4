"""Checking a call's arguments against the schema that the tool was listed with."""

from difflib import get_close_matches
from typing import Any

from pu.agent.mcp.tool_list import ENTITY_TYPE, Schema
from pu.model import limits
from pu.model.errors import UsageError, quoted

MAX_ITEMS = 200
_INTEGER_LIMIT = 1 << 31
_COMPARED_CHARACTERS = 40  # Of an unknown argument's name, when looking for the one that was meant.
# For each type of JSON Schema: the Python types that it allows, and its name in an error.
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "array": ((list,), "an array"),
    "object": ((dict,), "an object"),
}


def check_value(value: Any, schema: Schema, path: str = "") -> Any:
    """Return `value` as the schema describes it, or raise UsageError. `path` names it, as in `claims[0].quote`."""
    kind = schema["type"]
    value = _coerce(value, kind)
    allowed_types, wanted = _TYPES[kind]
    if type(value) not in allowed_types:
        raise UsageError("usage", f"{path} is {_type_name(value)}.", f"Give {wanted}.", argument=path)
    if kind == "object":  # One whose properties are not all listed is checked by its tool.
        return value if schema.get("additionalProperties") else _check_object(value, schema, path)
    if kind == "array":
        return _check_array(value, schema, path)
    if kind == "integer" and not 0 <= value < _INTEGER_LIMIT:
        raise UsageError("bad-number", f"{path} is out of range.", "Give 0 or a modest positive number.", argument=path)
    if kind == "string":
        limits.encodable(value, path)
    if "enum" in schema and value not in schema["enum"] and schema is not ENTITY_TYPE:
        hint = f"Use one of {', '.join(schema['enum'])}."
        raise UsageError("usage", f"{path} cannot be {quoted(value)}.", hint, argument=path, value=value)
    return value


def _coerce(value: object, kind: str) -> object:
    """Forgive two slips that models often make: 2019 for "2019", and 3.0 for 3."""
    if kind == "string" and type(value) is int:
        return str(value)
    if kind == "integer" and type(value) is float and value.is_integer():
        return int(value)
    return value


def _type_name(value: object) -> str:
    return next((name for types, name in _TYPES.values() if type(value) in types), "null")


def _check_array(items: list[Any], schema: Schema, path: str) -> list[Any]:
    if len(items) > MAX_ITEMS:
        hint = f"Give at most {MAX_ITEMS} in a call."
        raise UsageError("over-limit", f"{path} has {len(items)} items.", hint, argument=path, limit=MAX_ITEMS)
    return [check_value(item, schema["items"], f"{path}[{index}]") for index, item in enumerate(items)]


def _check_object(value: dict[str, Any], schema: Schema, path: str) -> dict[str, Any]:
    """A property that is null counts as left out."""
    properties = schema["properties"]
    prefix = f"{path}." if path else ""
    given = {name: item for name, item in value.items() if item is not None}
    for name in given:
        if name not in properties:
            similar = get_close_matches(name[:_COMPARED_CHARACTERS], properties, n=1)
            hint = f"Did you mean {similar[0]}?" if similar else f"It takes {', '.join(properties)}."
            raise UsageError("usage", f"{path or 'This tool'} takes no {quoted(name)}.", hint, argument=prefix + name)
    for name in schema.get("required", ()):
        if name not in given:
            description = properties[name].get("description")
            hint = f"Add it. {description}." if description else "Add it."
            raise UsageError("usage", f"{prefix}{name} is missing.", hint, argument=prefix + name)
    return {name: check_value(item, properties[name], prefix + name) for name, item in given.items()}

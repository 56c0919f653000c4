"""Checking a call's arguments against the schema that the tool was listed with."""

from difflib import get_close_matches
from typing import Any

from pu.agent.mcp.tool_list import Schema
from pu.model import limits
from pu.model.errors import UsageError, quoted

MOST_ITEMS = 200
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "array": ((list,), "an array"),
    "object": ((dict,), "an object"),
}


def conformed(value: Any, schema: Schema, path: str = "") -> Any:
    """`value` as the schema describes it. A null is an argument left out, and a bare 2019 may stand for "2019"."""
    kind = schema["type"]
    if kind == "string" and type(value) is int:
        value = str(value)
    elif kind == "integer" and type(value) is float and value.is_integer():
        value = int(value)
    types, wanted = _TYPES[kind]
    if type(value) not in types:
        found = next((name for types, name in _TYPES.values() if type(value) in types), "null")
        raise UsageError("usage", f"{path} is {found}.", f"Give {wanted}.")
    if kind == "object":
        return _object(value, schema, path)
    if kind == "array":
        if len(value) > MOST_ITEMS:
            raise UsageError("over-limit", f"{path} has {len(value)} items.", f"Give at most {MOST_ITEMS} in a call.")
        return [conformed(item, schema["items"], f"{path}[{place}]") for place, item in enumerate(value)]
    if kind == "integer" and not 0 <= value < 1 << 31:
        raise UsageError("bad-number", f"{path} is out of range.", "Give 0 or a modest positive number.")
    if kind == "string":
        limits.encodable(value, path)
    if "enum" in schema and value not in schema["enum"]:
        raise UsageError("usage", f"{path} cannot be {quoted(value)}.", f"Use one of {', '.join(schema['enum'])}.")
    return value


def _object(value: dict[str, Any], schema: Schema, path: str) -> dict[str, Any]:
    properties, inside = schema["properties"], path + "." * bool(path)
    given = {name: item for name, item in value.items() if item is not None}
    for name in given:
        if name not in properties:
            close = get_close_matches(name[:40], properties, 1)
            hint = f"Did you mean {close[0]}?" if close else f"It takes {', '.join(properties)}."
            raise UsageError("usage", f"{path or 'This tool'} takes no {quoted(name)}.", hint)
    for name in schema.get("required", ()):
        if name not in given:
            meaning = properties[name].get("description")
            raise UsageError("usage", f"{inside}{name} is missing.", f"Add it. {meaning}." if meaning else "Add it.")
    return {name: conformed(item, properties[name], inside + name) for name, item in given.items()}

"""The library's results and errors as JSON data for the page, with every message in the dashboard's wording."""

from typing import Any

from pu.model.errors import PuError
from pu.model.messages import worded
from pu.model.records import jsonable


def result_json(result: object) -> Any:
    return _with_dashboard_wording(jsonable(result))


def _with_dashboard_wording(value: object) -> object:
    if isinstance(value, str):
        return worded(value, "dashboard")
    if isinstance(value, dict):
        return {key: _with_dashboard_wording(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_dashboard_wording(item) for item in value]
    return value


def error_json(error: PuError) -> dict[str, dict[str, str]]:
    return failure_json(error.code, error.worded("dashboard"))


def failure_json(code: str, message: str) -> dict[str, dict[str, str]]:
    """The shape in which the page expects every failure."""
    return {"error": {"code": code, "message": message}}

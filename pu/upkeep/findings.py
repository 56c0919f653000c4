"""What a check reports."""

from collections.abc import Iterable
from typing import NamedTuple


class Finding(NamedTuple):
    code: str
    severity: str  # "error" or "warning"
    location: str
    message: str
    fix: str  # The command or step that would settle it.


class Report(NamedTuple):
    status: str  # "clean", "warnings" or "failed"
    findings: list[Finding]
    checked: dict[str, int]


def report(findings: Iterable[Finding], checked: dict[str, int]) -> Report:
    found = list(findings)
    failed = any(finding.severity == "error" for finding in found)
    return Report("failed" if failed else "warnings" if found else "clean", found, checked)

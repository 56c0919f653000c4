"""What a check reports."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Finding(NamedTuple):
    code: str
    severity: str  # "error" or "warning"
    location: str
    message: str
    fix: str  # The command or step that would settle it.
    records: Sequence[str] = ()  # The ids of the records that it is about; of many, the first few.


class Report(NamedTuple):
    status: str  # "clean", "warnings" or "failed"
    findings: list[Finding]
    checked: dict[str, int]  # How many things of each kind were looked at.


def report(findings: Iterable[Finding], checked: dict[str, int]) -> Report:
    found = list(findings)
    if any(finding.severity == "error" for finding in found):
        return Report("failed", found, checked)
    return Report("warnings" if found else "clean", found, checked)

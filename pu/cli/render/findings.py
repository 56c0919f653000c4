"""What `validate` and `review` found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.cli.render.terminal import Page, plural

if TYPE_CHECKING:
    from pu.upkeep.backup.repair import Repaired
    from pu.upkeep.findings import Report
    from pu.upkeep.review.checks import Review


def draw_report(page: Page, report: Report | Repaired | Review) -> None:
    for finding in report.findings:
        severity = page.style(finding.severity, "bad" if finding.severity == "error" else "warn")
        page.line(page.join(severity, finding.location, page.style(f"[{finding.code}]", "dim"), gap="  "))
        page.line("  ", finding.message)
        page.line("  ", page.style("→ " + finding.fix, "dim"))
    checked = ", ".join(plural(count, _singular(noun)) for noun, count in report.checked.items())
    colour = {"clean": "good", "warnings": "warn", "failed": "bad"}[report.status]
    page.line(page.style(report.status, colour), f": checked {checked}.")


def _singular(noun: str) -> str:
    return noun.replace("ies", "y").removesuffix("s")

"""status, validate and reindex."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render.terminal import Page, moment, plural, size

if TYPE_CHECKING:
    from pu.upkeep.backup.repair import Repaired
    from pu.upkeep.findings import Report


def status(console: Console, args: Namespace) -> None:
    found = console.archive.status()

    def draw(page: Page) -> None:
        rows = {"archive": found.home}
        if found.first_recorded and found.last_recorded:
            rows["holds"] = f"{plural(found.captures, 'capture')} in {plural(found.transactions, 'transaction')}"
            rows["recorded"] = f"{moment(found.first_recorded)} to {moment(found.last_recorded)}"
            rows["on disk"] = ", ".join(f"{name} {size(count)}" for name, count in found.bytes.items())
            last = found.last_snapshot
            rows["snapshot"] = f"{moment(last.created)}, {last.path}" if last else "none; `pu snapshot` cuts one"
        else:
            rows["holds"] = "nothing yet; the first `pu capture` creates it"
        page.table((page.style(name, "dim"), value) for name, value in rows.items())

    console.show(found, draw)


def validate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument("--repair", action="store_true", help="refill what is damaged or missing from snapshots")
    arguments.add_jsonl(parser)
    arguments.add_quiet(parser)


def validate(console: Console, args: Namespace) -> int:
    if args.repair:
        return _repair(console, args)
    report = console.archive.validate()
    console.status = int(report.status == "failed" or (args.strict and report.status != "clean"))
    if report.findings or not console.quiet:
        console.show_list("findings", report.findings, lambda page: draw_report(page, report), report)
    return console.status


def _repair(console: Console, args: Namespace) -> int:
    result = console.archive.repair()
    console.status = int(result.status == "failed" or (args.strict and result.status != "clean"))

    def draw(page: Page) -> None:
        for mended in result.repaired:
            page.line(page.join(page.style("repaired", "good"), mended.location, gap="  "))
            page.line("  ", mended.message)
            if mended.set_aside:
                page.line("  ", page.style(f"What was there is in {mended.set_aside}.", "dim"))
        draw_report(page, result)

    if result.findings or result.repaired or not console.quiet:  # Damage is trouble, even once it is mended.
        console.show_list("findings", result.findings, draw, result)
    return console.status


def draw_report(page: Page, report: Report | Repaired) -> None:
    for finding in report.findings:
        severity = page.style(finding.severity, "bad" if finding.severity == "error" else "warn")
        page.line(page.join(severity, finding.location, page.style(f"[{finding.code}]", "dim"), gap="  "))
        page.line("  ", finding.message)
        page.line("  ", page.style("→ " + finding.fix, "dim"))
    counts = {name.replace("ies", "y").removesuffix("s"): count for name, count in report.checked.items()}
    checked = ", ".join(plural(count, noun) for noun, count in counts.items())
    colour = {"clean": "good", "warnings": "warn", "failed": "bad"}[report.status]
    page.line(page.style(report.status, colour), f": checked {checked}.")


def reindex_arguments(parser: ArgumentParser) -> None:
    arguments.add_quiet(parser)


def reindex(console: Console, args: Namespace) -> None:
    captures = console.archive.reindex()
    if not console.quiet:
        console.show({"captures": captures}, lambda page: page.line(f"Indexed {plural(captures, 'capture')}."))

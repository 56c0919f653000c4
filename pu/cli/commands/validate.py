"""`pu validate`: check the whole archive, or repair it from snapshots."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.findings import draw_report
from pu.cli.render.terminal import Page

if TYPE_CHECKING:
    from pu.upkeep.backup.repair import Repaired
    from pu.upkeep.findings import Report


def validate_arguments(parser: Parser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument("--repair", action="store_true", help="refill what is damaged or missing from snapshots")
    arguments.add_jsonl(parser)
    arguments.add_quiet(parser)


def validate(console: Console, args: Namespace) -> int:
    if args.repair:
        return _repair(console, args)
    report = console.archive.validate()
    console.status = _exit_status(report, strict=args.strict)
    if report.findings or not console.quiet:
        console.show_list("findings", report.findings, lambda page: draw_report(page, report), report)
    return console.status


def _repair(console: Console, args: Namespace) -> int:
    result = console.archive.repair()
    console.status = _exit_status(result, strict=args.strict)

    def draw(page: Page) -> None:
        for mended in result.repaired:
            page.line(page.join(page.style("repaired", "good"), mended.location, gap="  "))
            page.line("  ", mended.message)
            if mended.set_aside:
                page.line("  ", page.style(f"What was there is in {mended.set_aside}.", "dim"))
        draw_report(page, result)

    if result.findings or result.repaired or not console.quiet:  # --quiet does not hide that there was damage.
        console.show_list("findings", result.findings, draw, result)
    return console.status


def _exit_status(report: Report | Repaired, *, strict: bool) -> int:
    failed = report.status != "clean" if strict else report.status == "failed"
    return 1 if failed else 0


HANDLERS = {"validate": Handler(validate, validate_arguments)}

"""`pu demo`: a short tour of an invented archive."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import tempfile
from argparse import Namespace

from pu.archive import Archive
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import Page
from pu.dashboard import demo_archive
from pu.model.errors import PuError
from pu.model.records import SHORT_ID
from pu.model.time import DAY, utc
from pu.store import clock, location, platform

_ABOUT_TWO_YEARS = 700 * DAY


def demo_arguments(parser: Parser) -> None:
    parser.add_argument("--to", metavar="DIR", help="an empty folder to build it in (default: a new temporary one)")


def _invocation() -> list[str]:
    """How this pu was started, in a form that works again."""
    program = sys.argv[0]
    if os.path.basename(program) == "__main__.py":
        return [sys.executable, "-m", "pu"]
    return [program] if os.access(program, os.X_OK) and not program.endswith(".pyz") else [sys.executable, program]


def _tour(console: Console, archive: Archive) -> None:
    def step(why: str, *argv: str) -> None:
        """Print a comment and a command as a person would type it, and run the command."""

        def draw_step(page: Page) -> None:
            page.line()
            if why:
                page.line(page.style(f"# {why}", "dim"))
            typed = " ".join(f'"{word}"' if " " in word else word for word in argv)
            page.line(page.style(f"$ pu {typed}", "bold"))

        sys.stdout.write(console.render(draw_step))
        step_console = Console(None, console.program)
        step_console.in_demo = True
        console.program.dispatch(["--home", archive.path, *argv], step_console)

    step("Every word is kept as it was said.", "capture", "Tomás moved to Porto and loves the light there.")
    source = ("--source", archive.log(1)[0].id[:SHORT_ID], "--quote", "moved to Porto")
    step("A fact quotes its source, and never changes until you agree.", "set", "Tomás", "city", "Porto", *source)
    step("", "confirm", archive.pending()[-1].id[:SHORT_ID])
    step("Ask in English or Chinese. Facts come first, then the words.", "ask", "which company is Mei at", "-n", "1")
    step("", "ask", "母亲什么时候来", "-n", "1")
    then = f"{utc(clock.now() - _ABOUT_TWO_YEARS):%Y-%m}"
    step("What did I believe two years ago? Any moment can be replayed.", "replay", "Mei", "--as-of", then)
    step("Associations reach notes that share no word with the question.", "ask", "Bach", "-n", "1")


def demo(console: Console, args: Namespace) -> None:
    root = location.absolute(args.to) if args.to is not None else tempfile.mkdtemp(prefix="pu-demo-")
    if platform.names(root):
        raise PuError("exists", f"{root} is not empty.", "Name a new folder, or leave --to out.", path=root)
    archive = demo_archive.build(root)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    command = join([*_invocation(), "dashboard", "--home", root])
    if console.json:
        console.dump({"home": root, "dashboard": command})
        return
    console.print(f"An invented archive is in {root}. Your own is not touched.")
    _tour(console, archive)
    console.print(f"\nOpen it in the dashboard:\n\n  {command}")


HANDLERS = {"demo": Handler(demo, demo_arguments)}

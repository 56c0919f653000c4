"""`pu dashboard`: serve the dashboard, or write it as one page."""

from __future__ import annotations

import sys
from argparse import Namespace
from contextlib import suppress

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import size_text
from pu.model.errors import NotFoundError


def dashboard_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--port", type=arguments.count, default=0, help="on 127.0.0.1 (default: any free one)")
    add("--no-open", "--no-browser", action="store_true", help="only print the address")
    add("--export", metavar="FILE", help="write one read-only page that opens from disk, and serve nothing")
    add("--no-private", action="store_true", help="leave out whatever is private")


def dashboard(console: Console, args: Namespace) -> None:
    if not console.archive.exists():
        path = console.archive.path
        raise NotFoundError(
            "no-archive", f"There is no archive at {path}.", "Try `pu demo`, or check --home.", path=path
        )
    if args.export is None:
        _serve(console, args)
    else:
        _export(console, args)


def _export(console: Console, args: Namespace) -> None:
    from pu.dashboard.export import export

    done = export(console.archive.for_agent() if args.no_private else console.archive, args.export)
    console.show(done, lambda page: page.line(f"Wrote {done.path} ({size_text(done.size)})."))
    if not done.complete:
        console.remark("Some of the archive did not fit in the page. `pu dashboard` shows all of it.")


def _serve(console: Console, args: Namespace) -> None:
    from pu.dashboard.server import Server

    with Server(console.archive, args.port, public=args.no_private) as server, suppress(KeyboardInterrupt):
        console.show({"url": server.url}, lambda page: page.line(server.url))
        sys.stdout.flush()
        console.remark(
            "The dashboard is at that address until you press Ctrl-C. Anyone who has it can read the archive."
        )
        if console.terminal and not args.no_open:
            _open_browser(server.url)
        server.serve_forever()


def _open_browser(url: str) -> None:
    import os
    import webbrowser
    from threading import Thread

    # With no screen, a text browser would take over the terminal.
    if sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()


HANDLERS = {"dashboard": Handler(dashboard, dashboard_arguments)}

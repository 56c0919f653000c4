"""`pu status`: where the archive is and what it holds."""

from __future__ import annotations

from argparse import Namespace

from pu.cli.console import Console
from pu.cli.parser import Handler
from pu.cli.render.terminal import Page, local_minute, plural, size_text
from pu.cli.suggestion_hints import say_how_many_wait


def status(console: Console, args: Namespace) -> None:
    found = console.archive.status()

    def draw(page: Page) -> None:
        rows = {"archive": found.home}
        if found.first_recorded and found.last_recorded:
            rows["holds"] = f"{plural(found.captures, 'capture')} in {plural(found.transactions, 'transaction')}"
            if found.withdrawn:
                rows["withdrawn"] = f"{plural(found.withdrawn, 'capture')} of undone imports, still on disk"
            if unread := found.unread_attachments:
                rows["not read"] = f"{plural(unread, 'attachment')}; `pu derive --files` makes the text searchable"
            rows["recorded"] = f"{local_minute(found.first_recorded)} to {local_minute(found.last_recorded)}"
            rows["on disk"] = ", ".join(f"{name} {size_text(count)}" for name, count in found.bytes.items())
            last = found.last_snapshot
            rows["snapshot"] = f"{local_minute(last.created)}, {last.path}" if last else "none; `pu snapshot` cuts one"
            if last and found.captures_since_snapshot:
                rows["not backed up"] = plural(found.captures_since_snapshot, "capture")
        else:
            rows["holds"] = "nothing yet; the first `pu capture` creates it"
        page.table((page.style(name, "dim"), value) for name, value in rows.items())

    console.show(found, draw)
    say_how_many_wait(console)


HANDLERS = {"status": Handler(status)}

"""capture, show and log."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render.terminal import Page, moment, plural, said, size, who
from pu.model import limits
from pu.model.errors import NotFoundError, quoted
from pu.model.records import Capture, jsonable
from pu.model.vocabulary import ROLES


def capture_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="the words; with none, or -, they come from a pipe or $EDITOR")
    add("--file", metavar="FILE", help="capture this file's contents as the text")
    add("--attach", metavar="FILE", action="append", default=[], help="also keep this file, of any kind; may repeat")
    add("--at", metavar="DATE", help="when it was said (default: now)")
    add("--session", help="the conversation that it belongs to")
    add("--speaker", help="who said it (default: you)")
    add("--role", choices=ROLES, help="whose words these are (default: user)")
    arguments.add_key(parser)
    add("--private", action="store_true", help="never show it to an agent")
    add("--corrects", metavar="ID", help="an earlier capture that this one puts right")
    add("--derived-from", metavar="ID", help="the capture that this paraphrases or transcribes")


def capture(console: Console, args: Namespace) -> None:
    def keep(data: bytes | None) -> Capture:
        names = "file attach at session speaker role key private corrects derived_from"
        return console.archive.capture(data, **arguments.chosen(args, names))

    if args.file == "-" and not args.text:
        args.file, args.text = None, ["-"]
    if args.text and args.text != ["-"]:
        # Bytes that are not UTF-8 arrive as escapes, and go back to what they were.
        kept = keep(
            " ".join(args.text).encode(errors="surrogatepass" if sys.platform == "win32" else "surrogateescape")
        )
    elif not args.text and (args.file is not None or (args.attach and not arguments.is_piped())):
        kept = keep(None)
    elif not args.text and console.interactive:
        from pu.cli.editor import with_edited_text

        kept = with_edited_text(keep)
    else:
        piped = sys.stdin.buffer.read(limits.TEXT_BYTES + 1)
        kept = keep(piped or None)
    attachments = console.archive.attachments(kept.id) if args.attach else []

    def draw(page: Page) -> None:
        extra = f", with {plural(len(args.attach), 'attachment')}" if attachments else ""
        page.line("Kept ", page.id(kept.id), f" ({size(kept.size)}{extra}).")

    console.wrote(jsonable(kept) | {"attachments": attachments}, [kept.id], draw)


def show_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id, its first few characters, or an entity's name")
    parser.add_argument("--raw", action="store_true", help="write the capture's exact bytes")


def show(console: Console, args: Namespace) -> int:
    if args.raw:
        sys.stdout.buffer.writelines(console.archive.stream(args.id))
        return 0
    try:
        found = console.archive.show(args.id)
    except NotFoundError as no_record:
        if no_record.code != "not-found" or not args.id.strip():
            raise
        try:
            found = console.archive.entity(args.id)
        except NotFoundError as no_entity:
            if not args.id.strip("0123456789abcdef"):
                raise no_record from None
            cause = f"No record or entity is known as {quoted(args.id)}."
            raise NotFoundError(no_record.code, cause, no_entity.hint) from None
    if isinstance(found, Capture):
        console.show(found, lambda page: draw_capture(page, found))
        return int(found.damaged)
    from pu.cli.render.records import draw_record

    console.show(found, lambda page: draw_record(page, found))
    return 0


def draw_capture(page: Page, found: Capture) -> None:
    rows = {
        "capture": page.style(found.id, "id"),
        "said": said(found.at),
        "by": who(found.speaker, found.role),
        "recorded": moment(found.recorded),
        "session": found.session,
        "ref": found.ref,
        "file": found.name,
        "media": found.media,
        "corrects": found.corrects and page.id(found.corrects),
        "derived from": found.derived_from and page.id(found.derived_from),
        "attached to": found.attached_to and page.id(found.attached_to),
        "import": found.batch and page.id(found.batch),
        "marked": ", ".join(name for name in ("private", "masked") if getattr(found, name)),
        "sha256": f"{found.sha256} ({size(found.size)})",
    }
    page.table((page.style(name, "dim"), value) for name, value in rows.items() if value)
    page.line()
    page.block(words(found))


def words(found: Capture) -> str:
    if found.media:
        return f"[attachment: {found.name}, {size(found.size)}]"
    return "[damaged: not shown]" if found.text is None else found.text


def log_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-n", type=arguments.count, default=20, help="the latest N; 0 is all (default: 20)")
    arguments.add_span(parser)
    parser.add_argument("--session", help="only this conversation")
    parser.add_argument("--speaker", help="only this speaker")
    parser.add_argument("--entity", help="only captures that name this entity, or are quoted about it")
    parser.add_argument("--underived", action="store_true", help="only captures that nothing rests on")
    parser.add_argument("--grep", metavar="TEXT", help="only captures that hold this text, in any case; exit 1 if none")
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def log(console: Console, args: Namespace) -> int:
    names = "since until session speaker grep entity underived as_of"
    found = console.archive.log(args.n and args.n + 1, **arguments.chosen(args, names))
    shown = found[-args.n :]
    console.show_list("captures", shown, lambda page: draw_captures(page, shown))
    if not console.json and not console.jsonl:
        if len(found) > len(shown):
            console.remark(f"These are the latest {len(shown):,}; -n 0 shows all.")
        elif not found and console.archive.exists():
            console.remark("No captures match.")
    return int(args.grep is not None and not found)


def draw_captures(page: Page, captures: list[Capture], indent: str = "") -> None:
    rows = ((page.id(c.id), page.style(said(c.at), "dim"), who(c.speaker, c.role), words(c).strip()) for c in captures)
    page.table(rows, indent, cut=True)

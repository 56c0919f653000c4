"""Peak memory of `pu import` on large files. At the size 100,000: a ChatGPT export of 500 MB, and an mbox of 1 GB."""

import base64
import json
import shutil
import sys
import time
import uuid
from email.utils import formatdate
from itertools import islice

from .. import corpus
from ..table import Cell, Row, duration, megabytes

BYTES_A_MESSAGE = 5000
TURNS = 10
MBOX_BYTES_A_MESSAGE = 10_000
LARGEST_ATTACHMENT_BYTES = 25_000_000  # Gmail's limit. A smaller mbox has one of a quarter of its size.
USUAL_ATTACHMENT_BYTES = 100_000
EMAILS_A_THREAD = 4
EMAILS_A_NEWSLETTER = 5  # Of those received.
EMAILS_AN_ATTACHMENT = 21


def _node(key, parent, role, content, at):
    message = {"id": key, "author": {"role": role, "name": None, "metadata": {}}, "create_time": at}
    message |= {"content": {"content_type": "text", "parts": [content]}, "status": "finished_successfully"}
    message |= {"end_turn": True, "weight": 1.0, "metadata": {"request_id": key}, "recipient": "all"}
    return {"id": key, "parent": parent, "children": [], "message": message}


def _conversation(number, texts):
    """Each turn is a short question, a tool's output that is to be skipped, and a long answer."""
    mapping, parent = {}, None
    for step, (role, sentences) in enumerate([("user", 1), ("tool", 15), ("assistant", 15)] * TURNS):
        key = str(uuid.UUID(int=number << 32 | step))
        content = " ".join(islice(texts, sentences))
        mapping[key], parent = _node(key, parent, role, content, 1.7e9 + 3600 * number + step), key
    return {"title": f"Chat {number}", "mapping": mapping, "current_node": parent, "id": str(uuid.UUID(int=number))}


def _write_export(path, least_bytes, seed):
    """Returns how many messages it holds for pu to keep."""
    texts = (row["text"] for row in corpus.messages(least_bytes, seed))
    number = 0
    with path.open("wb") as file:
        while file.tell() < least_bytes:
            number += 1
            file.write((b"[" if number == 1 else b", ") + json.dumps(_conversation(number, texts)).encode())
        file.write(b"]")
    return 2 * TURNS * number


def _email(number, words, quoted, attachment_bytes):
    """As Gmail Takeout writes it: a reply in plain text and in HTML, above the email that it answers."""
    sender, label = ("Mira <mira@example.org>", "Sent") if number % 2 else ("Ann <ann@example.net>", "Inbox")
    attribution = "On Sun, Mar 1, 2026 at 9:00 AM Ann <ann@example.net> wrote:"
    lines = [f"From {number}@xxx Sun Mar 01 09:00:00 +0000 2026", f"X-Gmail-Labels: {label},Opened", f"From: {sender}"]
    lines += [f"Received: by relay{hop}.example.net with SMTP;\n Sun, 1 Mar 2026 09:00:00 +0000" for hop in range(5)]
    lines += [f"Date: {formatdate(1.7e9 + 600 * number, usegmt=True)}", f"Message-ID: <{number}@example.org>"]
    lines += [f"References: <{number - number % EMAILS_A_THREAD}@example.org>", f"Subject: Re: {quoted[0][:40]}"]
    if _is_newsletter(number):
        lines.append("List-Unsubscribe: <mailto:leave@example.net>")
    lines += ["Content-Type: multipart/mixed; boundary=outer", "", "--outer"]
    lines += ["Content-Type: multipart/alternative; boundary=inner", "", "--inner"]
    lines += ["Content-Type: text/plain; charset=utf-8", "", *words, "", attribution, *(f"> {one}" for one in quoted)]
    lines += ["--inner", "Content-Type: text/html; charset=utf-8", "", *(f"<div>{one}</div>" for one in words)]
    lines += ["<blockquote>", *quoted, "</blockquote>", "--inner--"]
    if attachment_bytes:
        lines += ["--outer", "Content-Type: image/jpeg", "Content-Transfer-Encoding: base64", ""]
        lines.append(base64.encodebytes(bytes(attachment_bytes)).decode())
    return "\n".join([*lines, "--outer--", "", ""]).replace("\n", "\r\n").encode()


def _is_newsletter(number):
    """Odd numbers are the owner's."""
    return number % 2 == 0 and number % EMAILS_A_NEWSLETTER == 0


def _write_mbox(path, least_bytes, seed):
    """Returns how many messages it holds for pu to keep. The largest email is last, when most memory is in use."""
    texts = (row["text"] for row in corpus.messages(least_bytes, seed))
    largest = min(LARGEST_ATTACHMENT_BYTES, least_bytes // 4)
    words = list(islice(texts, 8))
    last = _email(-1, words, words, largest)
    number = 0
    with path.open("wb") as file:
        while file.tell() + len(last) < least_bytes:
            quoted, words = words, list(islice(texts, 8))
            file.write(_email(number, words, quoted, 0 if number % EMAILS_AN_ATTACHMENT else USUAL_ATTACHMENT_BYTES))
            number += 1
        file.write(last)
    return 1 + sum(not _is_newsletter(earlier) for earlier in range(number))


def _import(bench, name, write, least_bytes):
    folder = bench.new_folder()
    export, home = folder / name, folder / "archive"
    messages = write(export, least_bytes, bench.seed)
    start = time.perf_counter()
    peak = bench.peak_megabytes(bench.pu(home, "import", export))
    took = time.perf_counter() - start
    kept = json.loads(bench.run(bench.pu(home, "status", "--json")))["captures"]
    if kept != messages:
        sys.exit(f"pu kept {kept:,} of the {messages:,} messages in {name}.")
    about = Cell(f"{export.stat().st_size / 1e6:.0f} MB, {messages:,} messages")
    shutil.rmtree(folder)
    return about, megabytes(peak, 300), duration(took)


def measure(bench):
    for title, what, name, write, bytes_a_message in (
        ("A ChatGPT export", "it", "conversations.json", _write_export, BYTES_A_MESSAGE),
        ("An mbox", "the mbox", "mail.mbox", _write_mbox, MBOX_BYTES_A_MESSAGE),
    ):
        results = [_import(bench, name, write, size * bytes_a_message) for size in bench.sizes]
        about, peaks, times = map(list, zip(*results, strict=True))
        yield Row(title, about)
        yield Row(f"`pu import` of {what}, peak memory", peaks, "300 MB")
        yield Row(f"`pu import` of {what}, time", times)

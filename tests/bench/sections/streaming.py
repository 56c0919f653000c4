"""Peak memory of `pu import` on a ChatGPT export of 5 kB for each message of the size: 500 MB at 100,000."""

import json
import shutil
import sys
import time
import uuid
from itertools import islice

from .. import corpus
from ..table import Cell, Row, duration, megabytes

BYTES_A_MESSAGE = 5000
TURNS = 10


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


def _import(bench, size):
    folder = bench.new_folder()
    export, home = folder / "conversations.json", folder / "archive"
    messages = _write_export(export, size * BYTES_A_MESSAGE, bench.seed)
    start = time.perf_counter()
    peak = bench.peak_megabytes(bench.pu(home, "import", export))
    took = time.perf_counter() - start
    kept = json.loads(bench.run(bench.pu(home, "status", "--json")))["captures"]
    if kept != messages:
        sys.exit(f"pu kept {kept:,} of the {messages:,} messages in the ChatGPT export.")
    about = Cell(f"{export.stat().st_size / 1e6:.0f} MB, {messages:,} messages")
    shutil.rmtree(folder)
    return about, megabytes(peak, 300), duration(took)


def measure(bench):
    about, peaks, times = map(list, zip(*(_import(bench, size) for size in bench.sizes), strict=True))
    yield Row("A ChatGPT export", about)
    yield Row("`pu import` of it, peak memory", peaks, "300 MB")
    yield Row("`pu import` of it, time", times)

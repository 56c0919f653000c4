"""`pu capture`, `pu ask` and `pu hook` of this checkout against those of another, side by side."""

import json
import statistics
import sys
from functools import partial

from . import corpus
from .sections.hook import registered
from .table import Cell, Row, duration
from .workbench import CHECKOUT, interleaved

COMMANDS = ("capture", "ask", "hook")


def _jobs(bench, checkout, size):
    """A job for each command, on archives of this checkout's own, since the two may build different indexes."""
    to_read, to_write = bench.archive_copy(size), bench.archive_copy(size)
    pu = partial(bench.pu, checkout=checkout)
    for home in (to_read, to_write):
        bench.run(pu(home, "status"))
    hook_command = registered(bench, to_write, checkout)
    notes = [row["text"] for row in corpus.messages(bench.runs + 2, f"notes {bench.seed}")]
    questions = [text for text, _ in bench.questions(size, bench.runs)]

    def capture(n):
        bench.run(pu(to_write, "capture", notes[n]))

    def ask(n):
        if bench.run(pu(to_read, "ask", questions[n % len(questions)])).startswith(b"No words matched"):
            sys.exit(f"{checkout} found nothing for a question whose words are in the archive.")

    def hook(n):
        prompt = f"My sister told me today: {notes[n]}"
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "bench", "prompt_id": str(n), "prompt": prompt}
        if b"pu kept this prompt" not in bench.run(hook_command, json.dumps(event).encode()):
            sys.exit(f"The hook of {checkout} did not keep {prompt!r}.")

    return {"capture": capture, "ask": ask, "hook": hook}


def _cell(ours, theirs):
    """The median of the rounds' ratios. The two runs of a round do the same work at nearly the same moment."""
    times = statistics.median(our / their for our, their in zip(ours, theirs, strict=True))
    our_median, their_median = (duration(statistics.median(seconds)).text for seconds in (ours, theirs))
    return Cell(f"{times:.2f}× ({our_median}, {their_median})", times <= 1)


def measure(bench, other):
    bench.env = bench.env | {"XDG_CONFIG_HOME": str(bench.new_folder())}  # The person's own settings stay out of it.
    cells = {command: [] for command in COMMANDS}
    for size in bench.sizes:
        ours, theirs = _jobs(bench, CHECKOUT, size), _jobs(bench, other, size)
        for command in COMMANDS:
            seconds = interleaved({"ours": ours[command], "theirs": theirs[command]}, bench.runs)
            cells[command].append(_cell(seconds["ours"], seconds["theirs"]))
    return [Row(f"`pu {command}` ÷ the other checkout's", cells[command], "1×") for command in COMMANDS]

"""Whole-process `pu hook`, started as `pu setup` registers it, against the floor."""

import json
import sys
from functools import partial

from .. import corpus
from ..table import Row, ratio
from ..workbench import CHECKOUT, interleaved, medians

TECHNICAL = (
    "Rename this function and update the tests that call it",
    "Why does this SQL query scan the whole table?",
    "麻烦帮我改下这个函数",
)
MEASURES = {
    "kept": "`pu hook`, a prompt that is kept, with recall ÷ floor",
    "skipped": "`pu hook`, a prompt that is skipped, with recall ÷ floor",
    "start": "`pu hook`, session start ÷ floor",
    "stop": "`pu hook`, stop ÷ floor",
}


def registered(bench, home, checkout=CHECKOUT):
    """The hook's command, from a set-up into a scratch folder."""
    folder = bench.new_folder()
    bench.env["CLAUDE_CONFIG_DIR"] = str(folder)
    bench.run(bench.pu(home, "setup", "claude-code", checkout=checkout))
    (handler,) = json.loads((folder / "settings.json").read_bytes())["hooks"]["Stop"][0]["hooks"]
    if "args" in handler:  # As an earlier release registers it.
        return [handler["command"], *handler["args"]]
    shell = ["powershell", "-NoProfile", "-Command"] if sys.platform == "win32" else ["/bin/sh", "-c"]
    return [*shell, handler["command"]]


def measure(bench):
    said = [row["text"] for row in corpus.messages(bench.runs + 2, f"prompts {bench.seed}")]

    def hook(command, kind, n):
        name = {"start": "SessionStart", "stop": "Stop"}.get(kind, "UserPromptSubmit")
        prompt = f"My sister told me today: {said[n]}" if kind == "kept" else TECHNICAL[n % len(TECHNICAL)]
        event = {"hook_event_name": name, "session_id": "bench", "prompt_id": f"{kind}{n}", "prompt": prompt}
        output = bench.run(command, json.dumps(event).encode())
        if (b"pu kept this prompt" in output) != (kind == "kept") or (kind == "start" and not output):
            sys.exit(f"The hook answered {event} with {output!r}.")

    usual = bench.env
    bench.env = usual | {"XDG_CONFIG_HOME": str(bench.new_folder())}  # The person's own settings stay out of it.
    jobs = {"floor": lambda n: bench.run(bench.floor)}
    for size in bench.sizes:
        command = registered(bench, bench.archive_copy(size))
        jobs |= {(kind, size): partial(hook, command, kind) for kind in MEASURES}
    took = medians(interleaved(jobs, bench.runs))
    bench.env = usual
    for kind, label in MEASURES.items():
        yield Row(
            label,
            [ratio(took[kind, size], took["floor"], 3 if size <= 100_000 else 3.5) for size in bench.sizes],
            "3×; 3.5× above 100,000",
        )

"""From starting `pu mcp` to its first reply, and to its first answer from the archive, against the floor."""

import json
import subprocess
import sys
import time

from ..table import Row, duration, ratio
from ..workbench import medians

META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
OPENINGS = {
    "server/discover": {"_meta": META},
    "initialize": {"protocolVersion": "2025-11-25", "capabilities": {}},
    "tools/list": {"_meta": META},
}


def first_reply(bench, home, method, params):
    """The seconds until the reply can be read. A client does not wait for the server to exit, so nor does this."""
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": bench.env, "cwd": bench.scratch}
    start = time.perf_counter()
    with subprocess.Popen(bench.pu(home, "mcp"), bufsize=1 << 16, **options) as server:
        server.stdin.write(request)
        server.stdin.flush()
        reply = server.stdout.readline()
        took = time.perf_counter() - start
    result = json.loads(reply or "{}").get("result")
    if not result or result.get("isError") or b"No words matched" in reply:
        sys.exit(f"pu mcp answered {method} with {reply[:300]!r}.")
    return took


def floor(bench):
    start = time.perf_counter()
    bench.run(bench.floor)
    return time.perf_counter() - start


def measure(bench):
    jobs = {"floor": lambda n: floor(bench)}
    for size in bench.sizes:
        home, questions = bench.archive(size), bench.questions(size, bench.runs)
        for method, params in OPENINGS.items():
            jobs[method, size] = lambda n, given=(home, method, params): first_reply(bench, *given)
        asks = [{"name": "personal_ask", "arguments": {"question": text}, "_meta": META} for text, _ in questions]
        jobs["ask", size] = lambda n, home=home, asks=asks: first_reply(bench, home, "tools/call", asks[n % len(asks)])
    names = list(jobs)
    seconds = {name: [] for name in names}
    for number in range(-2, bench.runs):  # As `interleaved` does, but each job stops its own clock.
        for name in names[number % len(names) :] + names[: number % len(names)]:
            seconds[name].append(jobs[name](number))
    took = medians({name: times[2:] for name, times in seconds.items()})

    yield Row("The floor", [duration(took["floor"])] * len(bench.sizes))
    for method in OPENINGS:
        cells = [ratio(took[method, size], took["floor"], 2) for size in bench.sizes]
        yield Row(f"`pu mcp`, first reply to `{method}` ÷ floor", cells, "2×")
    cells = [ratio(took["ask", size], took["floor"]) for size in bench.sizes]
    yield Row("`pu mcp`, `personal_ask` as the first request ÷ floor", cells)

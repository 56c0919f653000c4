"""Each view's data from a running `pu dashboard`, over HTTP, against the floor."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qsl, urlencode, urlsplit

from pu import Archive

from ..table import Cell, Row, duration, ratio
from ..workbench import interleaved, medians
from . import facts

MESSAGES_A_CLAIM = 5
MESSAGES_A_LOOP = 500  # For each of these there is a proposal, a doubt, a follow-up and an open capture.


def _build(bench, home, size):
    shutil.copytree(bench.archive(size), home)
    facts._build(home, max(size // MESSAGES_A_CLAIM, 40), bench.seed)
    archive = Archive(home)
    archive.link("me", facts.SUBJECT, "friend")
    for number, entity in enumerate(archive.entities()[: size // MESSAGES_A_LOOP + 1]):
        archive.set(entity.id, "city", f"town {number}", confidence=0.5)
        archive.flag(entity.id, f"doubt {number}", field="city")
        archive.add_followup(f"call {number}", "tomorrow", about=[entity.id])
        archive.capture(f"I may take up hobby {number}.", session="open")


@contextmanager
def _served(bench, home):
    """A function that fetches one view from a dashboard on this archive."""
    command = bench.pu(home, "dashboard", "--no-open")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=bench.env) as server:
        try:
            url = urlsplit(server.stdout.readline().decode().strip())

            def fetch(view, **query):
                connection = HTTPConnection(url.netloc)
                connection.request("GET", f"/api/{view}?{urlencode(query | dict(parse_qsl(url.query)))}")
                answer = json.load(connection.getresponse())
                connection.close()
                if "error" in answer:
                    sys.exit(f"The dashboard answered {view} with {answer}.")
                return answer

            yield fetch
        finally:
            server.terminate()


def _views(fetch, questions):
    stops = fetch("stops", id="me")["valid"]
    source = fetch("timeline")["dated"]["items"][0]["claim"]
    months = [month["period"] for month in fetch("calendar")["months"]]
    entry = fetch("journal", since=months[len(months) // 2])["entries"][0]
    batch = fetch("filters")["sources"][0]["batch"]
    return {
        "overview": lambda n: fetch("overview"),
        "the overview's size on disk": lambda n: fetch("status"),
        "entities": lambda n: fetch("entities"),
        "entities, by name": lambda n: fetch("entities", q="a"),
        "an entity with its slider": lambda n: fetch("entity", id=facts.SUBJECT)["dossier"]["stops"]["valid"],
        "`me` with its slider": lambda n: fetch("entity", id="me")["dossier"]["stops"]["valid"],
        "`me`, a move of the slider": lambda n: fetch("entity", id="me", clock="valid", at=stops[7 * n % len(stops)]),
        "context card with `me`": lambda n: fetch("card", a="me", b=facts.SUBJECT),
        "source": lambda n: fetch("source", id=source["quotes"][0]["capture"], claim=source["id"]),
        "waiting": lambda n: fetch("waiting"),
        "suggestions": lambda n: fetch("suggestions", page=abs(n)),
        "a note's versions": lambda n: fetch("versions", id=source["quotes"][0]["capture"]),
        "timeline": lambda n: fetch("timeline"),
        "captures": lambda n: fetch("captures"),
        "calendar": lambda n: fetch("calendar"),
        "calendar of one speaker": lambda n: fetch("calendar", speaker="me"),
        "calendar of one import": lambda n: fetch("calendar", source=batch),
        "the journal's filters": lambda n: fetch("filters"),
        "journal, from a month": lambda n: fetch("journal", since=months[7 * n % len(months)]),
        "journal of a speaker who said nothing": lambda n: fetch("journal", speaker="nobody"),
        "a hit's surroundings": lambda n: fetch("surroundings", id=entry["id"]),
        "ask, after More": lambda n: fetch("ask", q=questions[n % len(questions)][0], page=1),
        "ask": lambda n: fetch("ask", q=questions[n % len(questions)][0]),
        "checks, once they have run": lambda n: fetch("checks"),
        "whether a capture is damaged": lambda n: fetch("file", id=source["quotes"][0]["capture"]),
    }


def _until_checked(fetch):
    start = time.perf_counter()
    while "running" in (found := fetch("checks")):
        time.sleep(0.1)
    if "failure" in found or found["validation"]["status"] == "failed":
        print(f"The archive is not sound: {found.get('failure') or found['validation']}", file=sys.stderr)
    return time.perf_counter() - start


def measure(bench):
    jobs, checking = {"floor": lambda n: bench.run(bench.floor)}, []
    with ExitStack() as servers:
        for size in bench.sizes:
            home = bench.keep(f"audited-{size}", lambda path, size=size: _build(bench, path, size))
            fetch = servers.enter_context(_served(bench, home))
            views = _views(fetch, bench.questions(size, bench.runs))
            jobs |= {(name, size): job for name, job in views.items()}
            checking.append(_until_checked(fetch))
        took = medians(interleaved(jobs, bench.runs))
    yield Row("The floor", [duration(took["floor"])] * len(bench.sizes))
    yield Row("Claims beside the messages", [Cell(f"{max(size // MESSAGES_A_CLAIM, 40):,}") for size in bench.sizes])
    for name in views:
        yield Row(f"Dashboard: {name} ÷ floor", [ratio(took[name, n], took["floor"], 4) for n in bench.sizes], "4×")
    yield Row("Dashboard: validating and reviewing, beside the page", list(map(duration, checking)))

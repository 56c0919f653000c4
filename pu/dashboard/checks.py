"""Validating and reviewing read the whole archive, so they run in a process of their own while the page asks again.

In a thread they would hold the interpreter, and every view would crawl until they were done.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from threading import Lock, Thread
from typing import Any

from pu.archive import Archive
from pu.model.errors import PuError
from pu.model.records import jsonable

_PACKAGE_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_PROGRAM = (
    "import sys; sys.path[0] = sys.argv[1]; from pu.dashboard.checks import write_reports; write_reports(*sys.argv[2:])"
)


def reports(archive: Archive) -> Iterator[dict[str, Any]]:
    """What is known after each check, so that the archive's health need not wait for the review."""
    found: dict[str, Any] = {}
    try:
        found["validation"] = jsonable(archive.validate())
        yield found | {"running": True}
        found["review"] = jsonable(archive.review())
    except PuError as error:
        found["failure"] = str(error)
    yield found


def write_reports(path: str, audience: str) -> None:
    archive = Archive(path)
    for found in reports(archive.for_agent() if audience == "public" else archive):
        print(json.dumps(found), flush=True)


class Checks:
    def __init__(self, archive: Archive, public: bool) -> None:
        self._archive, self._lock = archive, Lock()
        self._command = [sys.executable, "-c", _PROGRAM, _PACKAGE_HOME, archive.path, "public" if public else "owner"]
        self._running: tuple[subprocess.Popen[bytes], Thread] | None = None
        self._head: str | None = None
        self._found: dict[str, Any] = {}

    def _collect(self, process: subprocess.Popen[bytes]) -> None:
        with process:
            for line in process.stdout or ():
                if line.startswith(b"{") and line.endswith(b"\n"):
                    self._found = json.loads(line)
        if self._found.get("running"):
            self._found = {"failure": "The checks did not finish. Run `pu validate` and `pu review`."}

    def latest(self, again: bool) -> dict[str, Any]:
        """The reports on the archive as it stands. While they are being made, `running` is among the keys."""
        with self._lock:
            if self._running and self._running[1].is_alive():
                return self._found | {"running": True}
            head = self._archive.head()
            if head == self._head and not again:
                return self._found
            void = subprocess.DEVNULL
            try:
                process = subprocess.Popen(self._command, stdin=void, stdout=subprocess.PIPE, stderr=void)
            except OSError as error:
                return {"failure": f"The checks cannot start: {error.strerror}. Run `pu validate`."}
            self._found = {"running": True}
            collector = Thread(target=self._collect, args=(process,), daemon=True)
            collector.start()
            self._head, self._running = head, (process, collector)
            return {"running": True}

    def stop(self) -> None:
        with self._lock:
            if self._running:
                process, collector = self._running
                process.kill()
                collector.join()

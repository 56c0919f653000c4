"""Running `validate` and `review` for the page, in a process of their own, while the page polls for the reports.

They read the whole archive. In a thread they would hold the interpreter's lock, and slow every view until they ended.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from threading import Lock, Thread
from typing import Any

from pu.archive import Archive
from pu.dashboard.page_json import result_json
from pu.model.errors import PuError
from pu.model.time import utc
from pu.store import clock

_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# A disk can lose bytes and leave the file's size and time as they were, so no report is trusted for longer.
_STALE_AFTER_SECONDS = 3600
_CHILD_PROGRAM = (
    "import sys; sys.path[0] = sys.argv[1]; from pu.dashboard.checks import write_reports; write_reports(*sys.argv[2:])"
)


def reports(archive: Archive) -> Iterator[dict[str, Any]]:
    """What is known after each check, so that the archive's health need not wait for the review."""
    found: dict[str, Any] = {"checked_at": result_json(utc(clock.now()))}
    try:
        found["validation"] = result_json(archive.validate())
        yield found | {"running": True}
        found["review"] = result_json(archive.review())
    except PuError as error:
        found["failure"] = error.worded("dashboard")
    yield found


def write_reports(path: str, audience: str) -> None:
    """The work of the child process: print the reports so far as a line of JSON after each check."""
    archive = Archive(path)
    for found in reports(archive.for_agent() if audience == "public" else archive):
        print(json.dumps(found), flush=True)


class Checks:
    """Starts the child process when the archive's files have changed or the reports are old, and keeps the latest."""

    def __init__(self, archive: Archive, public: bool) -> None:
        self._archive = archive
        self._lock = Lock()
        audience = "public" if public else "owner"
        self._command = [sys.executable, "-c", _CHILD_PROGRAM, _PACKAGE_PARENT, archive.path, audience]
        self._running: tuple[subprocess.Popen[bytes], Thread] | None = None
        self._checked_files: str | None = None  # The archive's fingerprint when the last checks began.
        self._stale_at = 0.0
        self._reports: dict[str, Any] = {}

    def _collect(self, process: subprocess.Popen[bytes]) -> None:
        """Read the child's reports until it ends. A line that was cut off, or is not its own, is passed over."""
        with process:
            for line in process.stdout or ():
                if line.startswith(b"{") and line.endswith(b"\n"):
                    self._reports = json.loads(line)
        if self._reports.get("running"):
            finished = {name: report for name, report in self._reports.items() if name != "running"}
            self._reports = finished | {"failure": "The checks did not finish. Run `pu validate` and `pu review`."}

    def latest(self, again: bool) -> dict[str, Any]:
        """The reports on the archive as it stands. While they are being made, `running` is among the keys.

        `again` checks afresh even if nothing has changed.
        """
        with self._lock:
            if self._running and self._running[1].is_alive():
                return self._reports | {"running": True}
            files = self._archive.fingerprint()
            if files == self._checked_files and time.time() < self._stale_at and not again:
                return self._reports
            try:
                process = subprocess.Popen(
                    self._command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                )
            except OSError as error:
                return {"failure": f"The checks cannot start: {error.strerror}. Run `pu validate`."}
            self._reports = {"running": True}
            collector = Thread(target=self._collect, args=(process,), daemon=True)
            collector.start()
            self._checked_files, self._stale_at = files, time.time() + _STALE_AFTER_SECONDS
            self._running = (process, collector)
            return {"running": True}

    def stop(self) -> None:
        with self._lock:
            if self._running:
                process, collector = self._running
                process.kill()
                collector.join()

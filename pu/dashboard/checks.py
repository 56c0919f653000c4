"""Validating and reviewing read the whole archive, so they run in a process of their own while the page asks again.

In a thread they would hold the interpreter, and every view would crawl until they were done.
"""

import json
import os
import subprocess
import sys
from threading import Lock, Thread
from typing import Any

from pu.archive import Archive
from pu.model.errors import PuError
from pu.model.records import jsonable

_PACKAGE_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_PROGRAM = (
    "import sys; sys.path[0] = sys.argv[1]; from pu.dashboard.checks import write_reports; write_reports(*sys.argv[2:])"
)


def reports(archive: Archive) -> dict[str, Any]:
    try:
        return {"validation": jsonable(archive.validate()), "review": jsonable(archive.review())}
    except PuError as error:
        return {"failure": str(error)}


def write_reports(path: str, audience: str) -> None:
    archive = Archive(path)
    json.dump(reports(archive.for_agent() if audience == "public" else archive), sys.stdout)


class Checks:
    def __init__(self, archive: Archive, public: bool) -> None:
        self._archive, self._lock = archive, Lock()
        self._command = [sys.executable, "-c", _PROGRAM, _PACKAGE_HOME, archive.path, "public" if public else "owner"]
        self._running: tuple[subprocess.Popen[bytes], Thread] | None = None
        self._head: str | None = None
        self._found: dict[str, Any] = {}

    def _collect(self, process: subprocess.Popen[bytes]) -> None:
        try:
            self._found = json.loads(process.communicate()[0])
        except ValueError:
            self._found = {"failure": "The checks did not finish. Run `pu validate`."}

    def latest(self, again: bool) -> dict[str, Any] | None:
        """The reports on the archive as it stands; None while they are being made."""
        with self._lock:
            if self._running and self._running[1].is_alive():
                return None
            head = self._archive.head()
            if head == self._head and not again:
                return self._found
            void = subprocess.DEVNULL
            try:
                process = subprocess.Popen(self._command, stdin=void, stdout=subprocess.PIPE, stderr=void)
            except OSError as error:
                return {"failure": f"The checks cannot start: {error.strerror}. Run `pu validate`."}
            collector = Thread(target=self._collect, args=(process,), daemon=True)
            collector.start()
            self._head, self._running = head, (process, collector)
            return None

    def stop(self) -> None:
        with self._lock:
            if self._running:
                process, collector = self._running
                process.kill()
                collector.join()

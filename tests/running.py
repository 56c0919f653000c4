"""Runs pu as a person or a script would: a real process, on pipes or in a pseudo-terminal."""

import json
import os
import re
import select
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parent.parent
SCRIPT = ROOT / "bin" / "pu"
PATIENCE = 60  # seconds after which a process counts as hung

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes, terminals or permissions")


class Result(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def out(self):
        return self.stdout.decode("utf-8", "replace")

    @property
    def err(self):
        return self.stderr.decode("utf-8", "replace")

    @property
    def json(self):
        return json.loads(self.stdout)


def command(*args):
    return [sys.executable, str(SCRIPT), *map(str, args)]


def environment(changes=None):
    """The test's environment with `changes` made; a value of None removes the variable."""
    merged = {**os.environ, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def checked(result, status):
    """`result`, once it has the expected status (None accepts any) and shows no traceback."""
    assert "Traceback (most recent call last)" not in result.err, result.err
    assert status is None or result.status == status, f"exit {result.status}, not {status}\n{result.out}{result.err}"
    return result


def run(*args, stdin=b"", env=None, status=0, **options):
    """Run bin/pu on pipes. `options`, such as `cwd`, go to `subprocess.run`."""
    done = subprocess.run(
        command(*args),
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=environment(env),
        timeout=PATIENCE,
        check=False,
        **options,
    )
    return checked(Result(done.returncode, done.stdout, done.stderr), status)


def run_in_terminal(*args, answers=(), env=None, status=0, columns=100, rows=40):
    """Run bin/pu in a pseudo-terminal. For each (prompt, keys) of `answers`, wait for the prompt and type the keys.

    `out` and `err` both hold the whole screen, colour codes included, with "\\r\\n" turned back into "\\n".
    """
    pty = pytest.importorskip("pty")
    import fcntl
    import struct
    import termios

    keyboard, line = pty.openpty()
    fcntl.ioctl(line, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
    process = subprocess.Popen(
        command(*args),
        stdin=line,
        stdout=line,
        stderr=line,
        env=environment({"TERM": "xterm", **(env or {})}),
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # so that Ctrl-C reaches it
    )
    os.close(line)
    try:
        screen = _converse(keyboard, list(answers))
        process.wait(PATIENCE)
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
    return checked(Result(process.returncode, screen, screen), status)


def _converse(keyboard, answers):
    screen, answered_to, deadline = b"", 0, time.monotonic() + PATIENCE
    while True:
        if answers and answers[0][0].encode() in screen[answered_to:]:
            os.write(keyboard, answers.pop(0)[1].encode())
            answered_to = len(screen)
        assert select.select([keyboard], [], [], max(0, deadline - time.monotonic()))[0], f"hung at {screen!r}"
        try:
            chunk = os.read(keyboard, 65536)
        except OSError:  # how Linux says that the other end has closed
            chunk = b""
        if not chunk:
            assert not answers, f"never asked {answers[0][0]!r}: {screen!r}"
            return screen.replace(b"\r\n", b"\n")
        screen += chunk


def uncoloured(text):
    return re.sub(r"\x1b\[[0-9;]*[mK]", "", text)


def contents(folder):
    """Every file under `folder` with its bytes, for showing that nothing changed."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }

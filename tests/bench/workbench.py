"""What the sections share: generated files, built archives, and child processes that are timed and weighed."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from hashlib import sha256
from pathlib import Path

from . import corpus, words

CHECKOUT = Path(__file__).resolve().parents[2]
FLOOR = "import argparse, json, sqlite3, hashlib"

# On Linux a child's peak memory starts from its parent's, so a bare interpreter stands between it and the benchmark.
_WEIGH = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Workbench:
    """Files in `kept` may outlive the run and must not be changed. Those in `scratch` are the run's own."""

    def __init__(self, kept, scratch, sizes, seed, runs):
        self.kept, self.scratch, self.sizes, self.seed, self.runs = kept, scratch, sizes, seed, runs
        # Installed packages can slow every start through .pth files, which would raise the floor and flatter pu.
        venv.create(scratch / "python", symlinks=True)
        self.python = str(scratch / "python" / "bin" / "python")
        self.floor = [self.python, "-c", FLOOR]
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PU_"))}
        self.env["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")

    def pu(self, home, *arguments, checkout=CHECKOUT):
        return [self.python, str(checkout / "bin" / "pu"), "--home", str(home), *map(str, arguments)]

    def run(self, command, stdin=b""):
        """The command's output. One that fails ends the benchmark, since its time would mean nothing."""
        done = subprocess.run(command, input=stdin, capture_output=True, env=self.env, cwd=self.scratch)
        if done.returncode:
            sys.exit(f"{command[1:]} exited with {done.returncode}: {done.stderr.decode(errors='replace')}")
        return done.stdout

    def peak_megabytes(self, command, stdin=b""):
        return int(self.run([self.python, "-I", "-S", "-c", _WEIGH, *command], stdin)) / 1e6

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def keep(self, name, build):
        """The path of something that `build(path)` makes once. A changed generator or seed makes it again."""
        recipe = sha256(b"".join(Path(module.__file__).read_bytes() for module in (corpus, words))).hexdigest()
        path = self.kept / f"{recipe[:8]}-seed{self.seed}-{name}"
        if not path.exists():
            print(f"Building {name}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=self.kept) as folder:
                build(Path(folder, name))
                os.rename(Path(folder, name), path)
        return path

    def messages_file(self, size, *, english_only=False):
        def build(path):
            with path.open("w", encoding="utf-8") as file:
                for row in corpus.messages(size, self.seed, english_only=english_only):
                    print(json.dumps(row, ensure_ascii=False), file=file)

        return self.keep(f"{_label(size, english_only)}.jsonl", build)

    def messages(self, size, *, english_only=False):
        with self.messages_file(size, english_only=english_only).open("rb") as file:
            yield from map(json.loads, file)

    def questions(self, size, count, *, english_only=False):
        return corpus.questions(self.messages(size, english_only=english_only), size, count, self.seed)

    def import_into(self, home, source, size):
        added = json.loads(self.run(self.pu(home, "import", "--json", source)))["added"]
        if added != size:
            sys.exit(f"pu imported {added:,} of the {size:,} messages in {source}.")

    def archive(self, size, *, english_only=False):
        """The folder of an archive to read. Its index is level, even if an older pu built it."""
        source = self.messages_file(size, english_only=english_only)
        home = self.keep(_label(size, english_only), lambda path: self.import_into(path, source, size))
        self.run(self.pu(home, "status"))
        return home

    def archive_copy(self, size):
        """The folder of an archive to write to."""
        home = shutil.copytree(self.archive(size), self.new_folder() / "archive")
        os.sync()  # Or the first timed write would pay for flushing the copy.
        return home


def _label(size, english_only):
    return f"{'english' if english_only else 'mixed'}-{size}"


def interleaved(jobs, rounds, warm_up=2):
    """Each job's seconds in each round. A job is called with the round's number; warm-up rounds count from the end.

    Every round runs every job, starting one further on, so that a busy spell on the machine falls on all alike.
    """
    seconds = {name: [] for name in jobs}
    names = list(jobs)
    for number in range(-warm_up, rounds):
        first = number % len(names)
        for name in names[first:] + names[:first]:
            start = time.perf_counter()
            jobs[name](number)
            if number >= 0:
                seconds[name].append(time.perf_counter() - start)
    return seconds


def medians(seconds):
    return {name: statistics.median(times) for name, times in seconds.items()}

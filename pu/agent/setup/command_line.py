"""The command that starts this pu from any folder, with no help from PATH or the shell's variables."""

from __future__ import annotations

import os
import shlex
import site
import subprocess
import sys
from collections.abc import Sequence

from pu.model.errors import PuError, quoted
from pu.model.package_data import package_folder

# Both take the working folder off the module path, or a project's own json.py would be run on every prompt.
_RUN_FILE = "import sys; sys.path[0] = pu = sys.argv.pop(1); import runpy; runpy.run_path(pu, run_name='__main__')"
_RUN_PACKAGE = "import sys; sys.path[0] = sys.argv.pop(1); from pu.cli import run; run()"


def command(name: str | None, root: str) -> list[str]:
    """The words that run one of pu's commands on the archive at `root`."""
    if not sys.executable:
        raise PuError("no-python", "This Python does not know its own path.", "Run pu with another Python.")
    folder = os.path.dirname(package_folder())
    script = folder if os.path.isfile(folder) else os.path.join(folder, "bin", "pu")
    if folder in map(os.path.realpath, site.getsitepackages()):
        start = ["-I", "-m", "pu"]
    elif script != folder and not all(map(os.path.isfile, (script, os.path.join(folder, "pyproject.toml")))):
        start = ["-c", _RUN_PACKAGE, folder]
    elif name == "hook":  # Python exits 2 if its script has moved, and a hook that exits 2 blocks the prompt.
        start = ["-c", _RUN_FILE, script]
    else:
        start = [script]
    # The interpreter's links are not followed: a virtual environment's is one.
    words = [os.path.abspath(sys.executable), *start, *filter(None, [name]), "--home", root]
    for word in words:
        if "${" in word or any(character < " " or "\ud800" <= character <= "\udfff" for character in word):
            cause = f"A client would misread the path {quoted(word, 200)}."
            raise PuError("bad-path", cause, "Use one without `${`, control characters or invalid Unicode.")
    return words


def shell_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def split(line: str) -> list[str]:
    """The words of a shell line; none if its quotes do not pair up."""
    try:
        return [word.strip('"') for word in shlex.split(line, posix=sys.platform != "win32")]
    except ValueError:
        return []


def runs(words: Sequence[str], name: str) -> bool:
    """Whether these words start pu's command `name`, however they were written."""
    if name not in words or {"&&", "||", ";", "|"}.intersection(words):
        return False
    before = words[: words.index(name)]
    programs = (word.replace("\\", "/").rpartition("/")[2].lower() for word in before)
    named = any(program in ("pu", "pu.exe", "pu-memory") or program.endswith("pu.pyz") for program in programs)
    return named or is_generated(words, name)


def is_generated(words: Sequence[str], name: str) -> bool:
    """Whether `command` could have given these words, here or from another copy of pu."""
    if list(words[-3:-1]) != [name, "--home"] or not os.path.isabs(words[0]):
        return False
    start = list(words[1:-3])
    if len(start) == 1:
        return name != "hook" and os.path.isabs(start[0])
    return start == ["-I", "-m", "pu"] or start[:-1] in (["-c", _RUN_FILE], ["-c", _RUN_PACKAGE])

"""Writing a capture in the person's own editor."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable

from pu.model.errors import PuError, quoted
from pu.model.records import Capture
from pu.store import files
from pu.store.capturing import read_file


def with_edited_text(keep: Callable[[bytes], Capture]) -> Capture:
    """Open the editor and keep what is saved. If that fails, the file stays and the error names it."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if sys.platform == "win32" else "vi")
    descriptor, path = tempfile.mkstemp(prefix="pu-", suffix=".txt")
    os.close(descriptor)
    try:
        try:
            command = f'{editor} "{path}"' if sys.platform == "win32" else [*shlex.split(editor), path]
            status = subprocess.call(command)
        except (OSError, ValueError):
            raise PuError("editor", f"The editor {quoted(editor)} did not start.", "Set EDITOR to another.") from None
        if status:
            raise PuError("editor", f"The editor ended with status {status}, so nothing was captured.")
        kept = keep(read_file(path))
    except PuError as error:
        if os.path.exists(path) and read_file(path).strip():
            hint = f"{error.hint} Your words are in {path}; `pu capture --file` takes them from there."
            raise type(error)(error.code, error.cause, hint.lstrip()) from error
        files.discard(path)
        raise
    files.discard(path)
    return kept

"""The running pu as one file that any Python 3.10 or later can run."""

from __future__ import annotations

import io
import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path

from pu.model.package_data import package_folder
from pu.upkeep.backup.zip_file import set_unix_mode

_MAIN = b'''"""Run pu from this file. If it lies in an archive's root, that archive is the default."""

import os
import sys

if sys.version_info[:2] < (3, 10):
    sys.exit("pu needs Python 3.10 or later.")

from pu.cli import run

folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
run(folder if os.path.isdir(os.path.join(folder, "memory")) else None)
'''


def build() -> bytes:
    """The same bytes for the same code, whether that is in a checkout, installed, or itself in a pyz."""
    built = io.BytesIO()
    built.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(built, "w") as target:
        for name, data in [("__main__.py", _MAIN), *_package_members()]:
            info = zipfile.ZipInfo(name)
            set_unix_mode(info, stat.S_IFDIR | 0o755 if name.endswith("/") else stat.S_IFREG | 0o644)
            target.writestr(info, data, zipfile.ZIP_DEFLATED if data else zipfile.ZIP_STORED)
    return built.getvalue()


def _package_members() -> Iterator[tuple[str, bytes]]:
    """Every folder, module and data file of the running package, with its name in the pyz."""
    folder = Path(package_folder())
    enclosing_zip = next((parent for parent in folder.parents if parent.is_file()), None)
    if enclosing_zip is None:
        yield from _members(folder, "pu/")
    else:
        with zipfile.ZipFile(enclosing_zip) as source:
            yield from _members(zipfile.Path(source, f"{folder.relative_to(enclosing_zip).as_posix()}/"), "pu/")


def _members(folder: Path | zipfile.Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    yield prefix, b""
    for name in sorted(entry.name for entry in folder.iterdir()):
        if name.startswith(".") or name.endswith(("__pycache__", ".pyc", "~")):
            continue
        entry = folder / name
        if entry.is_dir():
            yield from _members(entry, f"{prefix}{name}/")
        else:
            yield prefix + name, entry.read_bytes()

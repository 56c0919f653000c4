"""The running pu as one file that any Python 3.10 or later can run."""

from __future__ import annotations

import io
import stat
import zipfile
from collections.abc import Iterator
from importlib import resources
from typing import Any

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
        for name, data in [("__main__.py", _MAIN), *_members(resources.files("pu"), "pu/")]:
            info = zipfile.ZipInfo(name)
            mode = stat.S_IFDIR | 0o755 if name.endswith("/") else stat.S_IFREG | 0o644
            info.create_system, info.external_attr = 3, mode << 16
            target.writestr(info, data, zipfile.ZIP_DEFLATED if data else zipfile.ZIP_STORED)
    return built.getvalue()


def _members(folder: Any, prefix: str) -> Iterator[tuple[str, bytes]]:
    yield prefix, b""
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name.endswith(("__pycache__", ".pyc", "~")):
            continue
        if entry.is_dir():
            yield from _members(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_bytes()

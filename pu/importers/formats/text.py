"""Plain text. The whole file is one note, dated by its name."""

from __future__ import annotations

import os
from collections.abc import Iterator

from pu.importers.formats.markdown import read_note
from pu.importers.reader_types import Item, Probe, ReadOptions
from pu.importers.readers.source import Source


def recognises(probe: Probe) -> bool:
    return os.path.splitext(probe.name)[1] in (".txt", ".text", ".rst", ".org", "") and "\0" not in probe.head


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return read_note(source, options, markdown=False)

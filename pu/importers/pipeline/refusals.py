"""Files that only resemble a general format, and would be misread in it."""

import os

from pu.importers.pipeline.unknown_chats import unknown_chat_error
from pu.importers.pipeline.unsupported import unsupported_error
from pu.importers.reader_types import Probe
from pu.importers.readers.source import Source
from pu.model.errors import PuError


def text_refusal(source: Source, probe: Probe, format: str | None) -> PuError | None:
    """Why not to read a text file in the general format that it was taken for, which is None if there is none."""
    if format == "markdown" and not probe.name.endswith(".txt"):  # Notes are full of labels and lists of times.
        return unknown_chat_error(source.name, probe, only_distinctive=True)
    if error := unsupported_error(source.name, probe):
        return error
    return None if format in ("plain", None) else unknown_chat_error(source.name, probe)


def binary_refusal(source: Source, head: bytes) -> PuError | None:
    """The error that names a file which is not text, if it is a well-known export."""
    return unsupported_error(source.name, Probe(os.path.basename(source.name).lower(), head.decode("latin-1")))

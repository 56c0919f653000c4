"""Well-known exports that pu cannot read. Each is refused by name, with what to do; unsupported.ini lists them."""

import re
from configparser import ConfigParser
from functools import cache
from typing import NamedTuple

from pu.importers.reader_types import Probe
from pu.model.errors import PuError
from pu.model.package_data import read_text

_OPENING_CHARACTERS = 8192  # An export shows what it is within so many.


class _Export(NamedTuple):
    title: str
    name: re.Pattern[str]
    content: re.Pattern[str]
    advice: str
    layout: str | None


def unsupported_error(path: str, probe: Probe) -> PuError | None:
    """The error for the file at `path`, if it is such an export."""
    for export in _exports():
        if export.name.search(probe.name) and export.content.search(probe.head, 0, _OPENING_CHARACTERS):
            cause = f"{path} is {export.title}, which pu cannot read."
            return PuError("unsupported-export", cause, export.advice, path=path, export=export.title)
    return None


def layout_of(refusal: PuError) -> str | None:
    """The format whose exports have the same side files as the one that was refused."""
    return next((export.layout for export in _exports() if export.title == refusal.facts.get("export")), None)


@cache
def _exports() -> list[_Export]:
    listing = ConfigParser(interpolation=None)
    listing.read_string(read_text(__package__, "unsupported.ini"))
    return [
        _Export(
            title=title,
            name=re.compile(listing[title]["name"]),
            content=re.compile(listing[title].get("content", "")),
            advice=" ".join(listing[title]["advice"].split()),
            layout=listing[title].get("layout"),
        )
        for title in listing.sections()
    ]

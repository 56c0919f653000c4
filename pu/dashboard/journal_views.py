"""What the journal, the calendar and a capture's surroundings ask of the library."""

from collections.abc import Callable, Mapping

from pu.archive import Archive


def _given(query: Mapping[str, str], *names: str) -> dict[str, str]:
    return {name: query[name] for name in names if query.get(name)}


def _journal(archive: Archive, query: Mapping[str, str]) -> object:
    place = _given(query, "since", "before", "after", "around")
    return archive.journal(**place, **_given(query, "speaker", "source", "session"), undated=bool(query.get("undated")))


JOURNAL_VIEWS: dict[str, Callable[[Archive, Mapping[str, str]], object]] = {
    "journal": _journal,
    "surroundings": lambda archive, query: archive.surroundings(query.get("id", "")),
    "calendar": lambda archive, query: archive.calendar(**_given(query, "month", "speaker", "source")),
    "filters": lambda archive, query: archive.journal_filters(),
}

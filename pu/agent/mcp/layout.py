"""Laying out a reply: rows under headings, with short ids and stored text quoted, within a budget."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pu.agent.mcp.error_text import reworded
from pu.agent.quoting import framed, quote
from pu.archive import Archive
from pu.model.errors import PuError
from pu.recall.budget import fit

_MORE = "A larger budget shows more."
_NOTICES = 3


class Data(str):
    """Stored text. It is always quoted, and may be shortened."""

    __slots__ = ()


class Ref(str):
    """A record's whole id."""

    __slots__ = ()


Line = Sequence[str]  # Its parts, which are joined as they are. Any that is not Data or a Ref is pu's own wording.
Item = Sequence[Line]  # One record. Its later lines are indented, and it is kept or dropped whole.
Section = tuple[str, Sequence[Item]]


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def name(text: str) -> str:
    """A name or a field. One plain word can do no harm, and needs no quotation marks."""
    return text if len(text) <= 24 and text.replace("_", "").isalnum() else Data(text)


def listed(parts: Iterable[str | Line], gap: str = ", ") -> list[str]:
    """Those that are not empty, with a gap between each two."""
    lines = ([part] if isinstance(part, str) else part for part in parts if part)
    return [piece for line in lines for piece in (gap, *line)][1:]


class Row(NamedTuple):
    section: int
    item: Item

    def shortened(self, width: int) -> "Row":
        lines = [[Data(clip(part, width)) if isinstance(part, Data) else part for part in line] for line in self.item]
        return self._replace(item=lines)


class Rows(NamedTuple):
    """Sections in the shape that `fit` takes."""

    items: list[Row]
    left_out: dict[str, int]

    def sections(self) -> dict[str, float]:
        return {"items": 1}


def left_out(counts: dict[str, int], advice: str = _MORE) -> list[Section]:
    dropped = ", ".join(f"{what} {count}" for what, count in counts.items() if what != "shortened")
    parts = [
        f"Left out: {dropped}." * bool(dropped),
        f"Shortened: {counts.get('shortened')}." * ("shortened" in counts),
    ]
    return [("", [[listed([*parts, advice], " ")]])] if counts else []


class Sheet:
    """The reply to one call. It ends with whatever the archive remarked on meanwhile."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._short: dict[str, str] = {}

    def render(self, sections: Sequence[Section]) -> str:
        parts = (part for _, items in sections for item in items for line in item for part in line)
        if unseen := {str(part) for part in parts if isinstance(part, Ref)} - self._short.keys():
            try:
                self._short.update(self._archive.short_ids(unseen))
            except PuError:  # A write that has landed must still be acknowledged.
                self._short.update((id, id) for id in unseen)
        lines = []
        for heading, items in sections:
            lines += [heading + ":"] * bool(heading and items)
            for item in items:
                lines += ["  " * bool(n) + "".join(map(self._spelt, line)) for n, line in enumerate(item)]
        notices = (f"Note: {clip(reworded(notice), 300)}" for notice in self._archive.notices[:_NOTICES])
        return framed([*lines, *notices])

    def _spelt(self, part: str) -> str:
        return f"[{self._short[part]}]" if isinstance(part, Ref) else quote(part) if isinstance(part, Data) else part

    def measure(self, draw: Callable[..., Sequence[Section]]) -> Callable[[object], int]:
        return lambda result: len(self.render(draw(result)))

    def fitted(self, sections: Sequence[Section], budget: int, advice: str = _MORE) -> str:
        """Words are shortened first. Then the longest sections lose their last items, so that each keeps its first."""
        turns = sorted((turn, number) for number, (_, items) in enumerate(sections) for turn in range(len(items)))
        rows = [Row(number, [list(line) for line in sections[number][1][turn]]) for turn, number in turns]
        beyond = len(rows[budget // 8 :])  # No item is shorter than that, so these need not be measured.

        def draw(kept: Rows) -> list[Section]:
            items: list[list[Item]] = [[] for _ in sections]
            for row in kept.items:
                items[row.section].append(row.item)
            return [*zip((heading for heading, _ in sections), items, strict=True), *left_out(kept.left_out, advice)]

        whole = Rows(rows[: budget // 8], {"items": beyond} if beyond else {})
        return self.render(draw(fit(whole, budget, self.measure(draw))))

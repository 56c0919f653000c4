"""Laying out a reply: rows under headings, with short ids and stored text quoted, within a budget."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pu.archive import Archive
from pu.model.errors import PuError
from pu.model.messages import worded
from pu.recall.budget import fit
from pu.text.quoting import framed, quote

_LARGER_BUDGET_ADVICE = "A larger budget shows more."
_MAX_NOTICES = 3
_NOTICE_WIDTH = 300
_LONGEST_BARE_NAME = 24
_SHORTEST_ITEM = 8  # In characters.


class StoredText(str):
    """Stored text. It is always quoted, and may be shortened."""

    __slots__ = ()


class RecordId(str):
    """A record's whole id. It is printed in its short form, in square brackets."""

    __slots__ = ()


Line = Sequence[str]  # Parts that are joined without spaces. A part that is a plain `str` is pu's own wording.
Item = Sequence[Line]  # One record. Its later lines are indented, and it is kept or dropped whole.
Section = tuple[str, Sequence[Item]]  # A heading, which may be empty, and its items.


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def name_part(text: str) -> str:
    """A name or a field as part of a line. One short plain word can do no harm, so it is not quoted."""
    is_plain_word = len(text) <= _LONGEST_BARE_NAME and text.replace("_", "").isalnum()
    return text if is_plain_word else StoredText(text)


def join_parts(parts: Iterable[str | Line], separator: str = ", ") -> list[str]:
    """Like `str.join`, but it skips empty parts and gives a line, so that each part keeps its type."""
    line: list[str] = []
    for part in parts:
        if not part:
            continue
        if line:
            line.append(separator)
        line += [part] if isinstance(part, str) else part
    return line


class _Row(NamedTuple):
    """An item with the number of its section, in the shape that `fit` can shorten."""

    section: int
    item: Item

    def shortened(self, width: int) -> "_Row":
        def shorten(part: str) -> str:
            return StoredText(clip(part, width)) if isinstance(part, StoredText) else part

        return self._replace(item=[[shorten(part) for part in line] for line in self.item])


class _Rows(NamedTuple):
    """All the items of a reply, in the shape that `fit` takes."""

    items: list[_Row]
    left_out: dict[str, int]

    def sections(self) -> dict[str, float]:
        return {"items": 1}


def _interleave(sections: Sequence[Section]) -> list[_Row]:
    """The first item of every section, then the second of every section, and so on."""
    longest = max((len(items) for _, items in sections), default=0)
    return [
        _Row(number, [list(line) for line in items[index]])
        for index in range(longest)
        for number, (_, items) in enumerate(sections)
        if index < len(items)
    ]


def left_out_note(counts: dict[str, int], advice: str = _LARGER_BUDGET_ADVICE) -> list[Section]:
    """A closing line that says what was dropped or shortened to fit the budget, if anything was."""
    if not counts:
        return []
    sentences = []
    if dropped := ", ".join(f"{what} {count}" for what, count in counts.items() if what != "shortened"):
        sentences.append(f"Left out: {dropped}.")
    if "shortened" in counts:
        sentences.append(f"Shortened: {counts['shortened']}.")
    return [("", [[join_parts([*sentences, advice], " ")]])]


class Renderer:
    """Turns the sections of one call's reply into text, which ends with the archive's notices from that call."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._short_ids: dict[str, str] = {}

    def render(self, sections: Sequence[Section]) -> str:
        self._look_up_short_ids(sections)
        lines = []
        for heading, items in sections:
            if heading and items:
                lines.append(heading + ":")
            for item in items:
                for number, line in enumerate(item):
                    indent = "  " if number else ""
                    lines.append(indent + "".join(map(self._render_part, line)))
        for notice in self._archive.notices[:_MAX_NOTICES]:
            lines.append(f"Note: {clip(worded(notice, 'agent'), _NOTICE_WIDTH)}")
        return framed(lines)

    def _look_up_short_ids(self, sections: Sequence[Section]) -> None:
        parts = (part for _, items in sections for item in items for line in item for part in line)
        ids = {str(part) for part in parts if isinstance(part, RecordId)}
        if unseen := ids - self._short_ids.keys():
            try:
                self._short_ids.update(self._archive.short_ids(unseen))
            except PuError:  # A write that has landed must still be acknowledged, so whole ids will do.
                self._short_ids.update((id, id) for id in unseen)

    def _render_part(self, part: str) -> str:
        if isinstance(part, RecordId):
            return f"[{self._short_ids[part]}]"
        return quote(part) if isinstance(part, StoredText) else part

    def measure(self, to_sections: Callable[..., Sequence[Section]]) -> Callable[[object], int]:
        """A function that gives the length of the reply that a result would make."""
        return lambda result: len(self.render(to_sections(result)))

    def render_within(self, sections: Sequence[Section], budget: int, advice: str = _LARGER_BUDGET_ADVICE) -> str:
        """Render in at most `budget` characters.

        Stored text is shortened first. Then the longest sections lose their last items, so that each keeps its first.
        """

        def to_sections(kept: _Rows) -> list[Section]:
            items: list[list[Item]] = [[] for _ in sections]
            for row in kept.items:
                items[row.section].append(row.item)
            headings = [heading for heading, _ in sections]
            return [*zip(headings, items, strict=True), *left_out_note(kept.left_out, advice)]

        rows = _interleave(sections)
        max_rows = budget // _SHORTEST_ITEM  # No more can fit, so the rest need not be measured.
        left_out = {"items": len(rows) - max_rows} if len(rows) > max_rows else {}
        fitted = fit(_Rows(rows[:max_rows], left_out), budget, self.measure(to_sections))
        return self.render(to_sections(fitted))

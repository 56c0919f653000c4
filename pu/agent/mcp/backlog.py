"""The replies for an agent that reads the backlog: a page of unread captures, and the receipt for its readings."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from pu.agent.mcp import format_record
from pu.agent.mcp.layout import Item, RecordId, Renderer, Section, StoredText
from pu.agent.mcp.replies import HOW_TO_DECIDE, sentence
from pu.model.messages import worded
from pu.text import masking

if TYPE_CHECKING:
    from pu.archive import Archive
    from pu.derive.model.apply import Derived
    from pu.model.records import Capture

_MOST_ON_A_PAGE = 50


def page(archive: Archive, renderer: Renderer, offset: int, budget: int) -> str:
    """As many whole captures as fit. One that does not fit even alone is named, to be read in passages."""
    unread = archive.unread(_MOST_ON_A_PAGE, offset=offset)
    if not unread.captures:
        text = f"Only {unread.total:,} are unread. Give a smaller offset." if unread.total else "Nothing is unread."
        return renderer.render([sentence(text)])
    items = [_whole(capture) for capture in unread.captures]

    def render(shown: list[Item]) -> str:
        end = offset + len(shown)
        advice = "Answer each in personal_remember's readings, then ask again."
        if end < unread.total:
            advice += f" To pass over them, give offset {end}."
        return renderer.render([(f"Unread, {offset + 1:,} to {end:,} of {unread.total:,}", shown), sentence(advice)])

    fitting = bisect_right(range(1, len(items) + 1), budget, key=lambda count: len(render(items[:count])))
    too_long = [[RecordId(unread.captures[0].id), " is too long for this budget. Read it with personal_source."]]
    return render(items[:fitting] or [too_long])


def _whole(capture: Capture) -> Item:
    words = "(damaged)" if capture.text is None else StoredText(masking.mask(capture.text))
    return [[*format_record.capture_heading(capture), ": ", words]]


def derived(result: Derived) -> list[Section]:
    counts = (
        f"Read: {result.read}. Cues: {result.cues}. Claims applied: {result.applied}. Proposed: {result.proposed}."
        f" Links: {result.links}. Follow-ups: {result.followups}."
    )
    sections = [sentence(counts)]
    if result.batch:
        sections.append(sentence("The person can undo this with `pu derive --undo`, as ", RecordId(result.batch), "."))
    if result.proposed:
        sections.append(sentence(f"What is proposed is not in effect. {HOW_TO_DECIDE}"))
    refused: list[Item] = [
        [[StoredText(one.capture or ""), f" {one.part or 'item'} [{one.code}]: ", worded(one.reason, "agent")]]
        for one in result.refused
    ]
    return [*sections, ("Refused", refused)]

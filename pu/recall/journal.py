"""Captures in the order that they were said, a stretch at a time: a journal, or one conversation."""

from itertools import islice
from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.records import Capture
from pu.model.time import DAY
from pu.recall import hits
from pu.recall.browse import PAGE
from pu.recall.hits import Hit
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View

DIRECT = "direct"  # As a source, this stands for every capture that no import brought.
_ENTRY_CHARACTERS = 2000
_NEIGHBOURS_EACH_SIDE = 5
_LATEST = 8  # So few that the last of them is on the first screen, or near it.

# A capture's place in the order: when it was said (or recorded, if it is undated), then its position in the ledger.
Place = tuple[int, int]


class Selection(NamedTuple):
    """Which captures are read."""

    speaker: str | None = None
    source: str | None = None  # An import's whole id, or DIRECT.
    session: str | None = None  # A conversation is read whole, with its undated captures.
    undated: bool = False  # The captures with no date, which are otherwise left out.

    def conditions(self) -> CaptureFilter:
        return CaptureFilter(
            dated=not self.undated and self.session is None,
            undated=self.undated,
            session=self.session,
            speaker=self.speaker,
            batch=None if self.source == DIRECT else self.source,
            not_imported=self.source == DIRECT,
        )


class Journal(NamedTuple):
    """A stretch of captures, oldest first."""

    entries: list[Hit]  # Each has the opening of its text, which is the whole of most.
    earlier: bool  # Whether there are more before the first.
    later: bool
    selection: Selection  # What to ask for, to read on.


def starting_at(state: FactState, selection: Selection, moment: int) -> Journal:
    """The first captures that were said at this instant or later."""
    return _stretch(state, selection, (moment, 0), before=0, onward=PAGE)


def latest(state: FactState, selection: Selection) -> Journal:
    """The last captures up to now. One that is dated in the future comes later."""
    return _stretch(state, selection, (state.view.now + DAY, 0), before=_LATEST, onward=0)


def before(state: FactState, selection: Selection, capture: Capture) -> Journal:
    return _stretch(state, selection, state.view.place_of(capture), before=PAGE, onward=0)


def after(state: FactState, selection: Selection, capture: Capture) -> Journal:
    moment, position = state.view.place_of(capture)
    return _stretch(state, selection, (moment, position + 1), before=0, onward=PAGE)


def around(state: FactState, selection: Selection, capture: Capture, each_side: int = PAGE // 2) -> Journal:
    return _stretch(state, selection, state.view.place_of(capture), before=each_side, onward=1 + each_side)


def surroundings(state: FactState, capture: Capture) -> Journal:
    """A capture among its neighbours: those of its conversation if it has one, and otherwise those in time."""
    if _is_in_conversation(state.view, capture):
        selection = Selection(session=capture.session)
    else:
        selection = Selection(undated=capture.at is None)
    return around(state, selection, capture, _NEIGHBOURS_EACH_SIDE)


def _is_in_conversation(view: View, capture: Capture) -> bool:
    """An import may give each note a session of its own, which the note's versions and attachments then share."""
    if capture.session is None:
        return False
    in_session = view.find_captures(CaptureFilter(session=capture.session), text=False)
    turns = (one for one in in_session if not (one.corrects or one.attached_to or one.derived_from))
    return len(list(islice(turns, 2))) > 1


def _stretch(state: FactState, selection: Selection, place: Place, *, before: int, onward: int) -> Journal:
    """So many captures before a place, and so many from it onward. One more each way shows whether there are others."""
    view, conditions = state.view, selection.conditions()
    earlier = list(islice(view.find_positions(conditions._replace(before=place), "newest"), before + 1))
    later = list(islice(view.find_positions(conditions._replace(onward=place), "oldest"), onward + 1))
    captures = view.captures([*reversed(earlier[:before]), *later[:onward]])
    return Journal(
        entries=[hits.hit(state, capture, {}, _ENTRY_CHARACTERS) for capture in captures],
        earlier=len(earlier) > before,
        later=len(later) > onward,
        selection=selection,
    )

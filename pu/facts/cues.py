"""The checks on cues: other words by which a capture may be asked for, which a model supplies."""

from collections.abc import Sequence

from pu.facts.arguments import several
from pu.model import limits
from pu.model.errors import PuError
from pu.model.records import Capture
from pu.store.index.view import View

MOST_CUES = 50  # Of one capture.
LONGEST_CUE = 120  # In characters.


def new_for(view: View, capture: Capture, given: Sequence[str]) -> list[str]:
    """Those of the cues that a capture lacks, each once and on one line."""
    if not given:
        return []
    held = view.cues(capture.position)
    cleaned = dict.fromkeys(" ".join(cue.split()) for cue in several(given))
    new = [cue for cue in cleaned if cue and cue not in held]
    limits.encodable("".join(new), "cue")
    if len(held) + len(new) > MOST_CUES:
        raise PuError("over-limit", f"A capture may have {MOST_CUES} cues.", "Give about ten.", limit=MOST_CUES)
    if any(len(cue) > LONGEST_CUE for cue in new):
        cause = f"A cue may have {LONGEST_CUE} characters."
        raise PuError("over-limit", cause, "Give a few words in each.", limit=LONGEST_CUE)
    return new

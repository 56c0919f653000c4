"""Finding things again: ranking, associations, and the ways of reading."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pu.recall import answering, ask, browsing, budget, gather, judgements, learned, lexicon, log, survey, trace

    __all__ = [
        "answering",
        "ask",
        "browsing",
        "budget",
        "gather",
        "judgements",
        "learned",
        "lexicon",
        "log",
        "survey",
        "trace",
    ]
else:
    from pu.model.lazy import submodules

    __getattr__ = submodules(__name__)

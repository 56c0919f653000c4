"""Claims, entities and follow-ups: writing them through the gate, and reading them at any moment."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pu.facts import (
        claiming,
        closing,
        dossier,
        feedback,
        followups,
        gate,
        memory,
        naming,
        pages,
        remembering,
        replay,
        requests,
        shapes,
        sql,
        timeline,
        visibility,
        weights,
    )

    __all__ = [
        "claiming",
        "closing",
        "dossier",
        "feedback",
        "followups",
        "gate",
        "memory",
        "naming",
        "pages",
        "remembering",
        "replay",
        "requests",
        "shapes",
        "sql",
        "timeline",
        "visibility",
        "weights",
    ]
else:
    from pu.model.lazy import submodules

    __getattr__ = submodules(__name__)

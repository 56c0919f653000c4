"""Entities and claims for an archive of generated messages: they quote its messages, and use names that are in them."""

import random
import re
from functools import partial

from pu.model.vocabulary import ME
from pu.store.draft import new_body
from pu.store.store import Store

from . import words

MESSAGES_A_CLAIM, MESSAGES_AN_ENTITY = 20, 200
FIELDS = ("employer", "role", "city", "phone", "school")
OWNERS_FIELDS = (*FIELDS, *(f"habit {number}" for number in range(45)))

_NAMES = {name.lower() for name in words.NAMES + words.PLACES}
_ORDINARY = set(re.findall("[a-z]+", " ".join(words.FUNCTION + words.EVERYDAY + words.DATES).lower()))
_ORDINARY |= {name.lower() for name in words.MONTHS + words.WEEKDAYS}
_AT_ONCE = 40_000  # Messages whose claims share a transaction.


class _Claimant:
    def __init__(self, seed):
        self.rng, self.entities, self.held = random.Random(f"claims {seed}"), {}, {}

    def _subject(self, capture, bodies):
        """A new entity if one is due, or else one that the message names, its speaker, or the owner."""
        said = [word for word in re.findall("[a-z]+", capture.text.lower()) if word not in _ORDINARY]
        new = [word for word in said if word not in self.entities]
        if new and len(self.entities) <= capture.position // MESSAGES_AN_ENTITY:
            name = max(new, key=_NAMES.__contains__)
            bodies.append(new_body("entity", name=name.title()))
            self.entities[name] = bodies[-1]["id"]
            return self.entities[name]
        named = [self.entities[word] for word in said if word in self.entities]
        return self.rng.choice(named) if named else self.entities.get(capture.speaker.lower(), ME)

    def add(self, positions, draft):
        """Write the records that `pu assert` and, one time in four, `pu set --yes` would."""
        bodies = []
        for capture in draft.view.captures(positions):
            entity, quote = self._subject(capture, bodies), " ".join(capture.text.split(" ")[:12])
            field = self.rng.choice(OWNERS_FIELDS if entity == ME else FIELDS) if self.rng.random() < 0.25 else None
            held, said = self.held.get((entity, field)), capture.at.encode()
            claim = new_body(
                "claim", kind="PATCH" if field else "ASSERT", status="PROPOSED" if held else "APPLIED",
                entities=[entity], field=field, value=" ".join(quote.split()[-2:]) if field else quote,
                quotes=[{"capture": capture.id, "start": 0, "size": len(quote.encode())}], displaces=held and [held],
                on=said if not field and self.rng.random() < 0.3 else None,
                said=said, layer="fact", source_layer="L2_CHAT", confidence=0.9, salience=2,
            )  # fmt: skip
            bodies.append(claim)
            if held:
                bodies.append(new_body("decision", target=claim["id"], action="confirm", by="owner"))
            if field:
                self.held[entity, field] = claim["id"]
        draft.extend(bodies)


def add(home, size, seed):
    """Give an archive of `size` messages its share of entities and claims."""
    store, claimant = Store(str(home), lambda notice: None, 30), _Claimant(seed)
    for first in range(0, size, _AT_ONCE):
        store.write(partial(claimant.add, range(first, min(first + _AT_ONCE, size), MESSAGES_A_CLAIM)))

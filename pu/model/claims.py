"""What became of each claim: a pure fold of its record and the decisions and evidence that followed."""

from collections.abc import Iterable

from pu.model.records import Body, Record
from pu.model.time import DAY, decode_when, unstamp
from pu.model.vocabulary import SOURCE_LAYERS

PROPOSAL_LIFE = 30 * DAY
FOREVER = 1 << 62

# An action moves a claim only from these states. Any other is ignored, so of two rival decisions the first wins.
TRANSITIONS = {
    "confirm": (("proposed",), "applied"),
    "reject": (("proposed",), "rejected"),
    "revert": (("applied",), "reverted"),
    "restore": (("reverted", "withdrawn"), "applied"),
    "withdraw": (("proposed", "applied"), "withdrawn"),
}


def made(record: Record) -> tuple[int, int]:
    """When a record was first made, here or in the archive that it was pulled from, then its place in this ledger."""
    origin = record.body.get("origin")
    return unstamp(origin["time"]) if origin else record.time, record.order


class ClaimState:
    """A claim, and where it stands apart from valid time."""

    def __init__(self, record: Record) -> None:
        body = self.body = record.body
        self.record = record
        self.id: str = body["id"]
        self.kind: str = body["kind"]
        self.value: str | None = body.get("value")
        self.state: str = body["status"].lower()
        self.made = made(record)
        self.applied = self.made  # Orders the claims that start at the same instant.
        self.displaces: list[str] = body.get("displaces", [])
        self.decisions: list[Record] = []  # Those that took effect.
        self.evidence: list[Record] = [record]
        self.resolved = False
        self.settled = False  # The person has decided on it after it met a change from another computer.
        self.held = False  # It is applied elsewhere, and only proposed here.
        self.corrected_by: str | None = None
        self.since, self.until, self.on, self.said = (
            decode_when(body.get(k)) for k in ("since", "until", "on", "said")
        )
        heard = self.said.first if self.said else self.applied[0]
        # An event that lies ahead is known from when it was mentioned.
        self.start = self.since.first if self.since else min(heard, self.on.first if self.on else heard)
        self.end = self.until.first if self.until else FOREVER

    @property
    def in_force(self) -> bool:
        return self.state == "applied" and self.corrected_by is None

    @property
    def authority(self) -> int:
        """That of its best evidence; 0 is the highest."""
        return min(SOURCE_LAYERS.index(record.body["source_layer"]) for record in self.evidence)

    @property
    def quotes(self) -> list[Body]:
        return [quote for record in self.evidence for quote in record.body["quotes"]]

    def covers(self, moment: int) -> bool:
        return self.start <= moment < self.end

    def decide(self, record: Record) -> bool:
        """Apply a decision, and say whether it was one that could be made."""
        action = record.body["action"]
        if action == "resolve":
            if self.kind != "FLAG" or self.state != "applied" or self.resolved:
                return False
            self.resolved = True
        elif action == "restore" and self.resolved and self.state == "applied":
            self.resolved = False
        elif self.state in (("applied",) if "settles" in record.body else TRANSITIONS[action][0]):
            self.state = TRANSITIONS[action][1]
            self.settled |= "settles" in record.body
            if action == "confirm":
                self.applied = made(record)
                self.displaces = record.body.get("displaces", self.displaces)
        else:
            return False
        self.decisions.append(record)
        return True


def fold(records: Iterable[Record], now: int) -> dict[str, ClaimState]:
    """The claims among `records`, in ledger order, as they stand at recorded time `now`."""
    ordered = sorted(records, key=lambda record: record.order)
    claims = {record.body["id"]: ClaimState(record) for record in ordered if record.body["type"] == "claim"}
    for record in sorted((r for r in ordered if r.body["type"] in ("decision", "evidence")), key=made):
        if claim := claims.get(record.body["target"]):
            if record.body["type"] == "decision":
                claim.decide(record)
            else:
                claim.evidence.append(record)
    for hold in {record.body["target"]: record for record in ordered if record.body["type"] == "hold"}.values():
        claim = claims.get(hold.body["target"])
        settled = claim and any("settles" in record.body and record.order > hold.order for record in claim.decisions)
        if claim and claim.state == "applied" and not settled and "lifted" not in hold.body:
            claim.state, claim.held, claim.applied = "proposed", True, made(hold)
            claim.displaces = hold.body.get("displaces", [])
    for claim in claims.values():
        if claim.state == "proposed" and not claim.held and now >= claim.made[0] + PROPOSAL_LIFE:
            claim.state = "expired"
        if claim.state == "applied" and claim.body.get("corrects") in claims:
            claims[claim.body["corrects"]].corrected_by = claim.id
    return claims


def status(claim: ClaimState, on: int, winner: ClaimState | None) -> str:
    """`winner` is the claim that holds the same field at valid time `on`."""
    if claim.state in ("proposed", "expired"):
        return claim.state.upper()
    if not claim.in_force:
        return "REJECTED"
    if claim.end <= on:
        return "EXPIRED"
    return "SUPERSEDED" if claim.kind == "PATCH" and claim.start <= on and winner is not claim else "APPLIED"


def reverted(records: Iterable[Record]) -> set[str]:
    """The ids of the names, links, merges and the like whose last decision took them back."""
    last = {r.body["target"]: r.body["action"] for r in sorted(records, key=made) if r.body["type"] == "decision"}
    return {id for id, action in last.items() if action != "restore"}

"""What became of each claim: a pure fold of its record and the decisions and evidence that followed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pu.model.records import Record
from pu.model.time import DAY, When, decode_when, unstamp
from pu.model.vocabulary import SOURCE_LAYERS

if TYPE_CHECKING:
    from typing import Literal

    from pu.model.record_types import Body, ClaimBody, DecisionBody, EvidenceBody, HoldBody, QuoteRange
    from pu.model.vocabulary import Action, Status

    Stage = Literal["proposed", "applied", "rejected", "reverted", "withdrawn", "expired"]

PROPOSAL_LIFE = 30 * DAY
FOREVER = 1 << 62
_CLOCKS_MAY_DIFFER = DAY  # Those of two computers, without either counting as wrong.

# An action moves a claim only from these states. Any other is ignored, so of two rival decisions the first wins.
TRANSITIONS: dict[Action, tuple[tuple[Stage, ...], Stage]] = {
    "confirm": (("proposed",), "applied"),
    "reject": (("proposed",), "rejected"),
    "revert": (("applied",), "reverted"),
    "restore": (("reverted", "withdrawn"), "applied"),
    "withdraw": (("proposed", "applied"), "withdrawn"),
}


def made(record: Record[Body]) -> tuple[int, int]:
    """What puts records in the order that they were first made, here or in the archive that they were pulled from."""
    at_origin = _time_at_origin(record)
    return record.earliest if at_origin is None else at_origin, record.order


def made_by(record: Record[Body]) -> int:
    """When a record was first made or, if the clock was wrong, the latest that can have been. Ages count from it."""
    at_origin = _time_at_origin(record)
    return record.latest if at_origin is None else at_origin


def is_well_dated(record: Record[Body]) -> bool:
    """Whether the clock is believed to have been right when a record was first made."""
    return _time_at_origin(record) is not None if "origin" in record.body else record.earliest == record.latest


def _said(record: Record[ClaimBody]) -> When | None:
    """When a claim's source was said, unless that date came from a wrong clock."""
    said = decode_when(record.body.get("said"))
    if said is None or said.first > made_by(record) + _CLOCKS_MAY_DIFFER:  # Nothing is said after it is written down.
        return None
    clock_was_behind = record.reading < record.earliest - _CLOCKS_MAY_DIFFER
    return None if clock_was_behind and abs(said.first - record.reading) <= _CLOCKS_MAY_DIFFER else said


def _time_at_origin(record: Record[Body]) -> int | None:
    """None if it was made here, or if it claims to have been made long after it arrived."""
    origin = record.body.get("origin")
    if origin is None:
        return None
    moment = unstamp(origin.get("clock", origin["time"]))
    return moment if moment <= record.latest + _CLOCKS_MAY_DIFFER else None


def of_type(records: Iterable[Record[Body]], record_type: str) -> list[Record[Any]]:
    """The records of one type. Give the result a typed name, as mypy cannot narrow a record by its body."""
    return [record for record in records if record.body["type"] == record_type]


class ClaimState:
    """A claim, and where it stands apart from valid time."""

    def __init__(self, record: Record[ClaimBody]) -> None:
        body = self.body = record.body
        self.record = record
        self.id = body["id"]
        self.kind = body["kind"]
        self.value = body.get("value")
        self.state: Stage = "applied" if body["status"] == "APPLIED" else "proposed"
        self.made = made(record)
        self.made_by = made_by(record)
        self.applied = self.made  # Orders the claims that start at the same instant.
        self.displaces = body.get("displaces", [])
        self.keeps: list[str] = []  # The values of its field that it was confirmed beside, and not in place of.
        self.decisions: list[Record[DecisionBody]] = []  # Those that took effect.
        self.evidence: list[Record[ClaimBody | EvidenceBody]] = [record]
        self.resolved = False
        self.settled = False  # The person has decided on it after it met a change from another computer.
        self.held = False  # It is applied elsewhere, and only proposed here.
        self.corrected_by: str | None = None
        self.since = decode_when(body.get("since"))
        self.until = decode_when(body.get("until"))
        self.on = decode_when(body.get("on"))
        self.said = _said(record)
        self.start = self._start()
        self.end = self.until.first if self.until else FOREVER

    def _start(self) -> int:
        if self.since:
            return self.since.first
        mentioned = min(self.said.first, self.made_by) if self.said else self.made_by
        # An event that lies ahead is known from when it was mentioned.
        return min(mentioned, self.on.first) if self.on else mentioned

    @property
    def in_force(self) -> bool:
        return self.state == "applied" and self.corrected_by is None

    @property
    def authority(self) -> int:
        """That of its best evidence; 0 is the highest."""
        return min(SOURCE_LAYERS.index(record.body["source_layer"]) for record in self.evidence)

    @property
    def quotes(self) -> list[QuoteRange]:
        return [quote for record in self.evidence for quote in record.body["quotes"]]

    @property
    def typed_sources(self) -> set[str]:
        """The ids of the captures that only hold this claim's words as they were typed."""
        return {quote["capture"] for quote in self.quotes if "own" in quote}

    def covers(self, moment: int) -> bool:
        return self.start <= moment < self.end

    def decide(self, record: Record[DecisionBody]) -> bool:
        """Apply a decision, and say whether it was one that could be made."""
        action = record.body["action"]
        # A decision that settles a hold is about a claim that the other computer had applied.
        settles = "settles" in record.body
        if action == "resolve":
            if self.kind != "FLAG" or self.state != "applied" or self.resolved:
                return False
            self.resolved = True
        elif action == "restore" and self.resolved and self.state == "applied":
            self.resolved = False
        elif self.state in (("applied",) if settles else TRANSITIONS[action][0]):
            self.state = TRANSITIONS[action][1]
            self.settled |= settles
            if action == "confirm":
                self.applied = made(record)
                self.displaces = record.body.get("displaces", self.displaces)
                if "keeps" in record.body:
                    self.keeps = self.displaces
        else:
            return False
        self.decisions.append(record)
        return True

    def hold(self, record: Record[HoldBody]) -> None:
        """Turn a pulled claim back into a proposal, unless the hold is lifted or the person has answered it."""
        answered = any("settles" in decision.body and decision.order > record.order for decision in self.decisions)
        if self.state == "applied" and not answered and "lifted" not in record.body:
            self.state, self.held, self.applied = "proposed", True, made(record)
            self.displaces = record.body.get("displaces", [])


def fold(records: Iterable[Record[Body]], now: int) -> dict[str, ClaimState]:
    """The claims among `records`, in ledger order, as they stand at the moment `now`."""
    ordered = sorted(records, key=lambda record: record.order)
    claim_records: list[Record[ClaimBody]] = of_type(ordered, "claim")
    decisions: list[Record[DecisionBody]] = of_type(ordered, "decision")
    evidence: list[Record[EvidenceBody]] = of_type(ordered, "evidence")
    holds: list[Record[HoldBody]] = of_type(ordered, "hold")

    claims = {record.body["id"]: ClaimState(record) for record in claim_records}
    for decision in sorted(decisions, key=made):
        if claim := claims.get(decision.body["target"]):
            claim.decide(decision)
    for repeat in sorted(evidence, key=made):
        if claim := claims.get(repeat.body["target"]):
            claim.evidence.append(repeat)
    for target, last_hold in {hold.body["target"]: hold for hold in holds}.items():
        if claim := claims.get(target):
            claim.hold(last_hold)
    for claim in claims.values():
        if claim.state == "proposed" and not claim.held and now >= claim.made_by + PROPOSAL_LIFE:
            claim.state = "expired"
        if claim.state == "applied" and (corrected := claims.get(claim.body.get("corrects", ""))):
            corrected.corrected_by = claim.id
    return claims


def status(claim: ClaimState, on: int, winner: ClaimState | None) -> Status:
    """`winner` is the claim that holds the same field at valid time `on`."""
    if claim.state == "proposed":
        return "PROPOSED"
    if claim.state == "expired":
        return "EXPIRED"
    if not claim.in_force:
        return "REJECTED"
    if claim.end <= on:
        return "EXPIRED"
    return "SUPERSEDED" if claim.kind == "PATCH" and claim.start <= on and winner is not claim else "APPLIED"


def reverted(records: Iterable[Record[Body]]) -> set[str]:
    """The ids of the names, links, merges and the like whose last decision took them back."""
    decisions: list[Record[DecisionBody]] = of_type(records, "decision")
    last_actions = {decision.body["target"]: decision.body["action"] for decision in sorted(decisions, key=made)}
    return {id for id, action in last_actions.items() if action != "restore"}

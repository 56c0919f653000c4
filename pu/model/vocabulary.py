"""The fixed vocabularies of records. Each is a type for mypy, and a tuple of its values for checking input."""

from typing import Literal, get_args

Role = Literal["user", "assistant", "other", "derived"]
Kind = Literal["PATCH", "ASSERT", "ANNOTATE", "FLAG"]
Status = Literal["PROPOSED", "APPLIED", "SUPERSEDED", "REJECTED", "EXPIRED"]
SourceLayer = Literal["USER_DIRECT", "L2_FORM", "L2_CHAT", "L2_VOICE", "AGENT_INFERENCE"]  # In falling authority.
Layer = Literal["fact", "evaluation", "explanation", "hypothesis", "unconfirmed"]
Basis = Literal["stated", "inferred"]
EntityType = Literal["person", "group", "organization", "place", "object", "work", "game", "concept", "environment"]
FeedbackVerdict = Literal["helpful", "missed", "corrected"]
Action = Literal["confirm", "reject", "revert", "restore", "resolve", "withdraw"]
StepAction = Literal["snooze", "done", "close"]

ROLES: tuple[Role, ...] = get_args(Role)
KINDS: tuple[Kind, ...] = get_args(Kind)
STATUSES: tuple[Status, ...] = get_args(Status)
SOURCE_LAYERS: tuple[SourceLayer, ...] = get_args(SourceLayer)
LAYERS: tuple[Layer, ...] = get_args(Layer)
BASES: tuple[Basis, ...] = get_args(Basis)
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
VERDICTS: tuple[FeedbackVerdict, ...] = get_args(FeedbackVerdict)
ACTIONS: tuple[Action, ...] = get_args(Action)
STEP_ACTIONS: tuple[StepAction, ...] = get_args(StepAction)

ME = "0" * 20  # The owner's entity. It has this id in every archive, and no record makes it.
ACCEPTED_SUGGESTION = "accepted as a suggestion"  # Stored as the reason of a decision, so it must not be reworded.

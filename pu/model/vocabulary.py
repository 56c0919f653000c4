"""The fixed vocabulary of claims and entities."""

KINDS = ("PATCH", "ASSERT", "ANNOTATE", "FLAG")
STATUSES = ("PROPOSED", "APPLIED", "SUPERSEDED", "REJECTED", "EXPIRED")
SOURCE_LAYERS = ("USER_DIRECT", "L2_FORM", "L2_CHAT", "L2_VOICE", "AGENT_INFERENCE")  # In falling authority.
LAYERS = ("fact", "evaluation", "explanation", "hypothesis", "unconfirmed")
BASES = ("stated", "inferred")
ENTITY_TYPES = ("person", "group", "organization", "place", "object", "work", "game", "concept", "environment")
VERDICTS = ("helpful", "missed", "corrected")
ACTIONS = ("confirm", "reject", "revert", "restore", "resolve", "withdraw")

ME = "0" * 20  # The owner's entity. It has this id in every archive, and no record makes it.

"""The keys that the index files a record under. A read folds only the records under the keys that it needs.

A key is text, but its spelling is this module's own business. Its type tells mypy which bodies it leads to.
"""

from __future__ import annotations

from binascii import crc32
from typing import TYPE_CHECKING

from pu.model.names import field_key, name_key
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import terms

if TYPE_CHECKING:
    from typing import Generic

    from pu.model import record_types as types
    from pu.model.records import BodyType

    class Key(str, Generic[BodyType]):
        """Where records with such bodies are filed."""

    Naming = types.EntityBody | types.NameBody
    Identity = Naming | types.TraitBody | types.MergeBody
    Quoting = types.ClaimBody | types.EvidenceBody | types.FollowupBody | types.FeedbackBody | types.LinkBody
    Following = (
        types.ClaimBody
        | types.EvidenceBody
        | types.DecisionBody
        | types.HoldBody
        | types.StepBody
        | types.FeedbackBody
        | types.ReadingBody
    )
else:
    Key = str

# All the records of one type.
BATCHES: Key[types.BatchBody] = Key("type:batch")
CLAIMS: Key[types.ClaimBody] = Key("type:claim")
CLOSES: Key[types.CloseBody] = Key("type:close")
DECISIONS: Key[types.DecisionBody] = Key("type:decision")
DISMISSALS: Key[types.DismissalBody] = Key("type:dismissal")
ENTITIES: Key[types.EntityBody] = Key("type:entity")
FEEDBACK: Key[types.FeedbackBody] = Key("type:feedback")
FIELD_ALIASES: Key[types.FieldAliasBody] = Key("type:field")
FILES: Key[types.FileBody] = Key("type:file")
FOLLOWUPS: Key[types.FollowupBody] = Key("type:followup")
HIDES: Key[types.HideBody] = Key("type:hide")
HOLDS: Key[types.HoldBody] = Key("type:hold")
LEXICON: Key[types.LexiconBody] = Key("type:lexicon")
LINKS: Key[types.LinkBody] = Key("type:link")
POLICIES: Key[types.PolicyBody] = Key("type:policy")
READINGS: Key[types.ReadingBody] = Key("type:reading")
TOMBSTONES: Key[types.TombstoneBody] = Key("type:tombstone")
WEIGHTS: Key[types.WeightBody] = Key("type:weight")
WITHDRAWALS: Key[types.WithdrawBody] = Key("type:withdraw")

PRIVATE_ENTITIES: Key[types.EntityBody | types.TraitBody] = Key("private")
PRIVATE_CLAIMS: Key[types.ClaimBody] = Key("private-claim")


def of_type(record_type: str) -> Key[types.Body]:
    return Key(f"type:{record_type}")


def write_named(write_key: str) -> Key[types.KeyBody]:
    """The write that a caller gave this idempotency key."""
    return Key(f"key:{write_key}")


def identity_of(entity_id: str) -> Key[Identity]:
    """The record that made an entity, and its names, traits and merges."""
    return Key(f"entity:{entity_id}")


def named(key_of_name: str) -> Key[Naming]:
    """The records that give a name with this `name_key`."""
    return Key(f"name:{key_of_name}")


def names_holding(term: str) -> Key[Naming]:
    return Key(f"name-term:{term}")


def names_marked_by(term: str) -> Key[Naming]:
    """The names whose longest term this is. Looking for a text's terms here fetches few names that are not in it."""
    return Key(f"name-mark:{term}")


def claims_about(entity_id: str) -> Key[types.ClaimBody]:
    return Key(f"claim:{entity_id}")


def links_of(entity_id: str) -> Key[types.LinkBody]:
    return Key(f"link:{entity_id}")


def followups_about(entity_id: str) -> Key[types.FollowupBody]:
    return Key(f"followup:{entity_id}")


def field_of(entity_id: str, key_of_field: str) -> Key[types.ClaimBody]:
    """The values of one entity's field with this `field_key`, and the doubts about it."""
    return Key(f"field:{entity_id}:{key_of_field}")


def field_of_anyone(key_of_field: str) -> Key[types.ClaimBody]:
    return Key(f"fields:{key_of_field}")


def claims_holding(term: str) -> Key[types.ClaimBody]:
    """The claims with this term in their field or value."""
    return Key(f"term:{term}")


def statement(entity_id: str, text: str) -> Key[types.ClaimBody]:
    """The statements, notes and doubts about an entity that may have this text. The key is a short hash."""
    return Key(f"statement:{entity_id}:{crc32(name_key(text).encode()):x}")


def quoting(capture_id: str) -> Key[Quoting]:
    return Key(f"source:{capture_id}")


def closing(capture_id: str) -> Key[types.CloseBody]:
    return Key(f"closed:{capture_id}")


def following(record_id: str) -> Key[Following]:
    """The records that target or correct this one: decisions, evidence, steps, feedback, notes and corrections."""
    return Key(f"of:{record_id}")


def in_batch(batch_id: str) -> Key[types.Body]:
    """What an import brought, and its withdrawal. Captures are not filed under keys."""
    return Key(f"batch:{batch_id}")


def weights_of(batch_id: str) -> Key[types.WeightBody]:
    return Key(f"weight:{batch_id}")


def readings_in(derivation_id: str) -> Key[types.ReadingBody]:
    return Key(f"derivation:{derivation_id}")


def retraction_of(derivation_id: str) -> Key[types.RetractionBody]:
    return Key(f"retraction:{derivation_id}")


def hiding_capture(id_or_identity: str) -> Key[types.HideBody]:
    return Key(f"hide:{id_or_identity}")


def hiding_record(record_id: str) -> Key[types.HideBody]:
    return Key(f"hide-record:{record_id}")


def content_terms(text: str) -> list[str]:
    """The terms by which a claim's words are filed: each once, without stop words."""
    return [term for term in dict.fromkeys(terms(text)) if term not in STOP]


def keys_of(body: types.Body) -> list[str]:
    """Every key that a record is filed under."""
    if body["type"] == "key":
        return [write_named(body["key"])]
    found: list[str] = [of_type(body["type"]), *_identity_keys(body)]
    if body["type"] == "claim":
        found += _claim_keys(body)
    elif "target" in body:
        found.append(following(body["target"]))
    if body["type"] == "link":
        found += map(links_of, body["entities"])
    if body["type"] == "followup":
        found += map(followups_about, body["entities"])
    if body["type"] in ("claim", "evidence", "followup", "feedback", "link") and "quotes" in body:
        found += [quoting(quote["capture"]) for quote in body["quotes"]]
    if body["type"] == "hide":
        found += [*map(hiding_capture, body["captures"] + body["identities"]), *map(hiding_record, body["records"])]
    if body["type"] == "close":
        found.append(closing(body["capture"]))
    if body["type"] == "reading" and "derivation" in body:
        found.append(readings_in(body["derivation"]))
    if body["type"] == "retraction":
        found.append(retraction_of(body["derivation"]))
    if body["type"] == "weight":
        found.append(weights_of(body["batch"]))
    elif "batch" in body:
        found.append(in_batch(body["batch"]))
    return found


def _identity_keys(body: types.Body) -> list[str]:
    found: list[str] = []
    if body["type"] == "entity":
        found += [identity_of(body["id"]), *_name_keys(body["name"])]
    elif body["type"] == "name":
        found += [identity_of(body["entity"]), *_name_keys(body["name"])]
    elif body["type"] == "trait":
        found.append(identity_of(body["entity"]))
    elif body["type"] == "merge":
        found += [identity_of(body["entity"]), identity_of(body["into"])]
    if body["type"] in ("entity", "trait") and "private" in body:
        found.append(PRIVATE_ENTITIES)
    return found


def _name_keys(name: str) -> list[str]:
    words = terms(name)
    found: list[str] = [named(name_key(name)), *map(names_holding, words)]
    if words:
        found.append(names_marked_by(max(reversed(words), key=len)))
    return found


def _claim_keys(body: types.ClaimBody) -> list[str]:
    value = body.get("value", "")
    found: list[str] = [claims_about(entity_id) for entity_id in body["entities"]]
    found += map(claims_holding, content_terms(f"{body.get('field', '')} {value}"))
    if "field" in body:
        field = field_key(body["field"])
        found += [field_of(body["entities"][0], field), field_of_anyone(field)]
    if body["kind"] != "PATCH":
        found += [statement(entity_id, value) for entity_id in body["entities"]]
    if "private" in body:
        found.append(PRIVATE_CLAIMS)
    return found + [following(target) for target in (body.get("corrects"), body.get("target")) if target]

"""The keys that the index files a record under. A read folds only the records under the keys that it needs."""

from binascii import crc32

from pu.model.names import field_key, name_key
from pu.model.records import Body
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import terms


def statement_key(entity: str, text: str) -> str:
    return f"statement:{entity}:{crc32(name_key(text).encode()):x}"


def content_terms(text: str) -> list[str]:
    return [term for term in dict.fromkeys(terms(text)) if term not in STOP]


def subjects(body: Body) -> list[str]:
    kind = body["type"]
    if kind == "key":
        return [f"key:{body['key']}"]
    keys = [f"type:{kind}"]
    if kind in ("entity", "name"):
        words = terms(body["name"])
        keys += [f"name:{name_key(body['name'])}", *(f"name-term:{term}" for term in words)]
        # One telling term of each name, so that looking for names in a text fetches few that are not there.
        keys += [f"name-mark:{max(reversed(words), key=len)}"] if words else []
    if kind in ("entity", "name", "trait", "merge"):
        keys += [f"entity:{id}" for id in (body.get("entity", body["id"]), body.get("into")) if id]
    if kind in ("claim", "link", "followup"):
        keys += [f"{kind}:{id}" for id in body["entities"]]
    if kind in ("claim", "evidence", "followup", "feedback"):
        keys += [f"source:{quote['capture']}" for quote in body["quotes"]]
    if "private" in body and kind in ("entity", "trait", "claim"):
        keys.append("private-claim" if kind == "claim" else "private")
    if kind == "weight":
        keys.append(f"weight:{body['batch']}")
    elif "batch" in body:
        keys.append(f"batch:{body['batch']}")
    if kind == "close":
        keys.append(f"closed:{body['capture']}")
    if kind == "claim":
        keys += _claim_subjects(body)
    elif "target" in body:
        keys.append(f"of:{body['target']}")
    return keys


def _claim_subjects(body: Body) -> list[str]:
    entity, value = body["entities"][0], body.get("value", "")
    keys = [f"term:{term}" for term in content_terms(f"{body.get('field', '')} {value}")]
    if "field" in body:  # A doubt about a field is filed with its values.
        field = field_key(body["field"])
        keys += [f"field:{entity}:{field}", f"fields:{field}"]
    if body["kind"] != "PATCH":
        keys += [statement_key(id, value) for id in body["entities"]]
    return keys + [f"of:{body[name]}" for name in ("corrects", "target") if name in body]

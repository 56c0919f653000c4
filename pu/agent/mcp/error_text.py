"""The library's errors and remarks in a model's terms: tools and arguments, where the library names commands."""

import re

from pu.model.errors import PuError

_HINTS = {
    "not-found": "Use an [id] from a reply. personal_remember also takes the message as text instead of a capture.",
    "ambiguous-entity": "Give one of those ids in place of the name.",
    "quote-not-in-source": (
        "Copy the words exactly, with their case and punctuation, from the text or from personal_source."
        " For an attachment, quote its description."
    ),
    "weak-hypothesis": 'Add evidence: [{capture, quote}] from another capture, or use layer "unconfirmed".',
    "bad-correction": "corrects takes an applied claim of the same kind and field; personal_entity shows their ids.",
    "nothing-to-unset": "Leave this claim out; personal_entity shows the fields that are set.",
    "key-reused": "Use a new key for new content, or repeat the first call unchanged.",
    "unsettled": "The write may have landed. Ask the person to check the disk before you send it again.",
    "stale": "It goes on waiting for the person.",
    "already-decided": "The first decision stands.",
    "expired": "Remember it again if it still holds.",
}
_PHRASES = {
    " --yes overrules that.": " Only the person can overrule that.",
    " To change the spelling, add --yes.": "",
    "--unset --since DATE": "unset, with since",
    "`pu entity list` shows": "personal_survey shows",
    "`pu followup list`": "personal_open",
    "If they are one: ": "If they are one, use the known name from now on; the person can run ",
    "Run `pu validate`": "Ask the person to run `pu validate`",
}
_FLAG = re.compile(r"(?<![\w-])--(since|until|on|as-of|unset|corrects|due|quote|source|layer)\b")


def reworded(text: str) -> str:
    for phrase, ours in _PHRASES.items():
        text = text.replace(phrase, ours)
    return _FLAG.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", text)


def explained(error: PuError) -> str:
    return f"Error [{error.code}]: {reworded(error.cause)} {_HINTS.get(error.code) or reworded(error.hint)}".rstrip()

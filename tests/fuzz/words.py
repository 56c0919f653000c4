"""What reads any text: the tokenizer, the choice of a passage, the gate and masking."""

import re
import string

from pu.text import masking, tokenizer
from pu.text.gate import rules
from pu.text.passage import best_passage

FORBIDDEN = re.compile(rf"[\s\x00-\x1f\x7f{re.escape(string.punctuation)}]")
TEXTS = [
    "I don't live in Zürich now; we've moved to İstanbul. Straße, ﬁne, ＡＢＣ１２３, e\u0301, ½, ㍿, C++ 3.14",
    "我昨天和小梅去了北京，吃了iPhone15那么大的烤鸭。ｶﾞｷﾞ がぎ 한국어 ภาษาไทย हिन्दी 👨‍👩‍👧",
    "Why does `parse()` fail?\n```py\nx = f(1)\n```\nTraceback: see src/a.py, thanks. My sister is ill. 好的，继续",
    'my password is hunter2! PIN: 4821, 密码是abc123, "api_key": "q8Zr4Lm0Xv7Tn2Kd", token=none&secret=a1B2c3D4e5',
    "https://me:s3cret@host/ Bearer q8Zr4Lm0Xv7Tn2Kd9 Basic bWU6cHc= sk-" + "q8Zr4Lm0" * 3 + " --password abc",
    "-----BEGIN PRIVATE KEY-----\n" + "q8Zr4Lm0" * 4 + "\n-----END PRIVATE KEY-----",
]


def seeds():
    return [text.encode() for text in TEXTS]


def check(data):
    text = data[:2000].decode(errors="ignore")
    terms, tokens = tokenizer.terms(text), list(tokenizer.tokens(text))
    assert terms == [token.term for token in tokens]
    assert all(0 <= token.start < token.end <= len(text) for token in tokens)
    assert all(0 < len(term) <= tokenizer.TERM_LENGTH and not FORBIDDEN.search(term) for term in terms)
    assert set(tokenizer.query_terms(text)) <= set(terms)

    width = 10 + len(data) % 70
    passage = best_passage(text, dict.fromkeys(terms[2::7], 1.0), width)
    assert 0 <= passage.start <= passage.end <= min(len(text), passage.start + width)
    assert all(passage.start <= start < end <= passage.end for start, end in passage.marks)

    assert rules.judge(text).tier in ("full", "footprint", "skip")

    masked = masking.mask(text)
    assert masking.mask(masked) == masked
    place = 0
    for kept in re.split(r"\[masked: [a-z ]+\]", masked):  # Nothing but a marker is invented.
        place = text.index(kept, place) + len(kept)

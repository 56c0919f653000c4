"""Seeded messages that behave like a chat history under search, and questions drawn from them.

They are not sentences. What is kept is what decides speed: lengths, word frequencies, and a vocabulary with no end.
"""

import random
import re
from datetime import datetime, timedelta, timezone
from itertools import accumulate

from . import words

CHINESE_SHARE = 0.15
START = datetime(2019, 1, 1, tzinfo=timezone.utc)
SPAN = timedelta(days=6 * 365)

_SYLLABLES = [onset + vowel for onset in "bdfghklmnprstvwz" for vowel in "aeiou"]
_ENDINGS = ["n", "r", "l", "t", "m", "k", "nd", "st"]
_SUFFIXES = ["", "", "", "", "", "s", "ed", "ing"]
_CJK = re.compile("[\u4e00-\u9fff]+")
_FUNCTION = {word.lower() for word in words.FUNCTION}
_EVERYDAY = set(words.EVERYDAY)


def _zipf(choices, offset):
    weights = list(accumulate(1 / (rank + offset) for rank in range(len(choices))))
    return lambda rng: rng.choices(choices, cum_weights=weights)[0]


_function, _everyday = _zipf(words.FUNCTION, 3), _zipf(words.EVERYDAY, 20)
_name, _place = _zipf(words.NAMES, 2), _zipf(words.PLACES, 2)
_chinese_function, _chinese_everyday = _zipf(words.CHINESE_FUNCTION, 2), _zipf(words.CHINESE_EVERYDAY, 10)


def _coined(rng, pieces):
    """A rare word. Its rank has no upper bound, so n words hold about n ** 0.6 different ones (Heaps' law)."""
    rank = int(1000 * rng.paretovariate(0.7))
    spelling = []
    while rank:
        rank, digit = divmod(rank, len(pieces))
        spelling.append(pieces[(digit + 7 * len(spelling)) % len(pieces)])
    return "".join(spelling)


def _english_word(rng):
    draw = rng.random()
    if draw < 0.50:
        return _function(rng)
    if draw < 0.84:
        return _everyday(rng)
    if draw < 0.87:
        return _name(rng) if draw < 0.86 else _place(rng)
    stem = _coined(rng, _SYLLABLES)
    return stem + _ENDINGS[sum(stem.encode()) % len(_ENDINGS)] + rng.choice(_SUFFIXES)


def _chinese_word(rng):
    draw = rng.random()
    if draw < 0.42:
        return _chinese_function(rng)
    if draw < 0.82:
        return _chinese_everyday(rng)
    return rng.choice(words.CHINESE_NAMES) if draw < 0.85 else _coined(rng, words.CHARACTERS)


def _date_phrase(rng, patterns, at):
    numbers = {"small": rng.randint(2, 12), "day": rng.randint(1, 28), "year": at.year - rng.randrange(5)}
    return rng.choice(patterns).format(month=rng.choice(words.MONTHS), weekday=rng.choice(words.WEEKDAYS), **numbers)


def _text(rng, chinese, at):
    left = min(2 + int(rng.lognormvariate(2.4, 0.7)), 300)
    sentences = []
    while left:
        length = min(left, rng.randint(5, 16))
        left -= length
        parts = [(_chinese_word if chinese else _english_word)(rng) for _ in range(length)]
        if rng.random() < 0.05:
            parts.append(_date_phrase(rng, words.CHINESE_DATES if chinese else words.DATES, at))
        sentence = ("" if chinese else " ").join(parts)
        sentences.append(sentence[0].upper() + sentence[1:] + rng.choice("。。。，？！" if chinese else "....?!"))
    return ("" if chinese else " ").join(sentences)


def messages(count, seed, *, english_only=False):
    """`count` rows of the plain import form, in sessions spread over six years. One is held in memory at a time."""
    rng = random.Random(f"messages {seed}")
    number = 0
    while number < count:
        session, at = f"chat-{number}", START + SPAN * (number / count)
        chinese = rng.random() < CHINESE_SHARE and not english_only
        friend = rng.choice(words.CHINESE_NAMES) if chinese else _name(rng)
        partner = ("assistant", "assistant") if rng.random() < 0.3 else (friend, "other")
        for _ in range(min(2 + int(rng.expovariate(1 / 18)), count - number)):
            at += timedelta(seconds=rng.randint(5, 240))
            speaker, role = rng.choice([("me", "user"), partner])
            about = {"session": session, "speaker": speaker, "role": role, "at": at.isoformat(timespec="seconds")}
            yield {"id": f"m{number}", **about, "text": _text(rng, chinese, at)}
            number += 1


def _subjects(text):
    """The common and the rare words of a text, with its function words left out."""
    if _CJK.search(text):
        common = [word for word in words.CHINESE_EVERYDAY if word in text]
        rest = re.sub("|".join(common + words.CHINESE_FUNCTION), " ", text)
        return common, [run[:3] for run in _CJK.findall(rest) if len(run) > 1]
    found = [word for word in dict.fromkeys(re.findall("[a-z]+", text.lower())) if word not in _FUNCTION]
    return [word for word in found if word in _EVERYDAY], [word for word in found if word not in _EVERYDAY]


def questions(rows, total, count, seed):
    """Up to `count` pairs of a question and the id of the row, among `total`, that its words came from.

    Each has up to three common words. Two in three also have a rarer word; the others are the slow case for an index.
    """
    rng = random.Random(f"questions {seed}")
    places = set(rng.sample(range(total), min(total, 3 * count)))
    drawn = [row for place, row in enumerate(rows) if place in places]
    rng.shuffle(drawn)
    asked = []
    for row in drawn:
        common, rare = _subjects(row["text"])
        if not (common and rare):
            continue
        chosen = rng.sample(common, min(len(common), rng.randint(2, 3)))
        if len(asked) % 3:
            chosen.append(rng.choice(rare))
        rng.shuffle(chosen)
        frames, gap = (words.CHINESE_QUESTIONS, "") if _CJK.search(row["text"]) else (words.QUESTIONS, " ")
        asked.append((rng.choice(frames).format(gap.join(chosen)), row["id"]))
    return asked[:count]

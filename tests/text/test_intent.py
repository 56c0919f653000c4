"""A question is read as an intent and a topic."""

import pytest

from pu.text import intent


@pytest.mark.parametrize(
    ("question", "expected", "topic"),
    [
        ("am I still on iron", "now", "am I on iron"),
        ("我目前在哪家公司", "now", "我 在 公司"),
        ("when did I last see Ana", "last", "did I see Ana"),
        ("上次理发是什么时候", "last", "理发"),
        ("first time I went skiing", "first", "I went skiing"),
        ("第一次滑雪", "first", "滑雪"),
        ("how many times did I move", "all", "did I move"),
        ("which books have I read", "all", "which books have I read"),
        ("看过几次牙", "all", "看过 牙"),
        ("who is Kofi", "who", "Kofi"),
        ("老周是谁", "who", "老周"),
        ("did they ever pay", "outcome", "did they pay"),
        ("押金后来退了吗", "outcome", "押金 退"),
        ("Ana's last name", None, "Ana's last name"),
        ("what is the bus fare", None, "what is the bus fare"),
    ],
)
def test_the_frame_gives_the_intent_and_leaves_the_topic(question, expected, topic):
    framing = intent.read(question)
    assert (framing.intent, " ".join(framing.topic.split())) == (expected, topic)


def test_a_long_question_describes_its_occasion_and_has_no_intent_of_time():
    question = (
        "What did the plumber say about the last valve under the old kitchen sink, while my neighbour Ingrid made tea?"
    )
    assert intent.read(question)[:2] == (None, question)

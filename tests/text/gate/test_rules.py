"""What automatic capture keeps, marks as a footprint, and skips."""

import itertools
import json
import random

import pytest
from running import ROOT

from pu.text.gate import CLOSE_READING, Verdict, judge

LOG = "".join(f"12:00:{n % 60:02} INFO worker {n} finished request_id={n}\n" for n in range(5000))
FULL = [
    *("我堵得慌", "我对花生过敏", "My dad died last week", "Polish this: I quit my job today because…"),
    *("I run every morning", "I failed my test", "My python stopped eating", "my memory is getting worse", "项目黄了"),
    *("Fix the parser. Tom left.", "x = load()  # my wife wrote this", "帮我改下这个函数，我得早点去接孩子"),
    *("I prefer pytest to unittest", "Always answer in bullet points", "I’m a backend developer", "im so tired"),
    *("Ich ziehe nach Hamburg", "Меня уволили", "昨日、猫が死んだ", "😭", "13800138000", "Watching a film with my son"),
]
SKIP = [
    *("麻烦帮我改下这个函数", "I think this test is flaky", "How do I remove a file?", "what should I get for lunch"),
    *("my function returns None", "The child process outlives its parent", "子类怎么调用父类", "服务挂了，看下日志"),
    *("", " \n", "ok", "2", "👍", "好的"),
]
FOOTPRINT = ["Any tips for the second boss in Hades?", "I'm reading Dune", "I'm learning Haskell", "黑神话第二章怎么打"]


def prompts(name):
    lines = (ROOT / "tests" / "fixtures" / "gate" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("text", "tier"),
    [(text, tier) for tier, texts in {"full": FULL, "skip": SKIP, "footprint": FOOTPRINT}.items() for text in texts],
)
def test_each_kind_of_prompt_gets_its_tier(text, tier):
    assert judge(text).tier == tier


@pytest.mark.parametrize("name", [f"skip-{batch}" for batch in ("first", "second", "third", *"abcde")])
def test_nine_in_ten_technical_and_throwaway_prompts_are_skipped(name):
    texts = prompts(name)
    assert sum(judge(text).tier == "skip" for text in texts) >= 0.9 * len(texts) > 0


@pytest.mark.parametrize("name", ["keep-second", "keep-third", "keep-a", "keep-b", "keep-c", "keep-d", "keep-e"])
def test_nearly_every_personal_prompt_is_kept(name):
    texts = prompts(name)
    assert sum(judge(text).tier != "skip" for text in texts) >= 0.97 * len(texts) > 0


@pytest.mark.parametrize(
    ("work", "life"),
    [
        ("my lmer model fails to converge", "failed my driving test"),
        ("I pasted the wrong one", "I picked the wrong one"),
        ("round the corners", "sold the cottage"),
        ("I don't like this approach", "I don't like olives"),
        ("add a birthday field to the user model", "add a birthday to the list"),
        ("how long to boil an egg", "how do I afford a car"),
        ("Refactor the parser. It chokes", "Refactor the parser. Got the keys"),
        ("Warning: invalid operand", "Warning: long rant about Steve"),
        ("atomic mass of helium", "new to the area"),
        ("synonym for sad", "so sad"),
        ("can we rename it", "can we afford it"),
        ("group the rows by month", "off work for a month"),
        ("when did Beethoven die", "when did she die"),
        ("that's misleading", "it's benign"),
        ("debugging the parser", "debugging this from a hotel in Nairobi"),
        ("接口先放一放,改下日志", "接口先放一放,猫丢了"),
        ("相对论是谁提出的", "谁都没来"),
    ],
)
def test_the_form_of_a_sentence_tells_work_from_life(work, life):
    assert (judge(work).tier, judge(life).tier) == ("skip", "full")


@pytest.mark.parametrize("sentence", ["It's benign.", "I'm 34", "We're expecting", "项目黄了", "我好了"])
def test_technical_talk_does_not_account_for_the_sentence_beside_it(sentence):
    assert judge("Refactor the parser.").tier == "skip"
    assert judge(f"Refactor the parser. {sentence}").tier == "full"


@pytest.mark.parametrize("sentence", ["My dad died last week.", "Mei moved to Toronto.", "我对花生过敏。"])
def test_one_personal_sentence_keeps_a_long_log_wherever_it_stands(sentence):
    assert judge(LOG).tier == "skip"
    for at in (0, LOG.index("\n", 65530) + 1, len(LOG)):
        assert judge(f"{LOG[:at]}{sentence}\n{LOG[at:]}").tier == "full"


def test_what_is_too_long_to_read_closely_is_kept():
    names = map("".join, itertools.product("bcdfghjk", repeat=5))
    code = "".join(f"load_{name}()\n" for name in names)
    assert judge(code[: code.index("\n", CLOSE_READING // 10)]).tier == "skip"
    assert judge(code) == Verdict("full", ("unsure: too long to read closely",))


def test_any_jumble_gets_a_tier_and_a_reason():
    chance = random.Random(6)
    parts = [*FULL, *SKIP, *"\0\ud800İß?'-._(《，", "my", "'s", "-", "--"]
    for _ in range(2000):
        verdict = judge(chance.choice(["", " "]).join(chance.choices(parts, k=chance.randrange(4))))
        assert verdict.tier in ("full", "footprint", "skip")
        assert verdict.reasons[0]


def test_the_command_and_the_library_say_why_and_write_nothing(pu, archive, home):
    assert archive.gate("My dad died") == Verdict("full", ("personal: dad",))
    assert pu("gate", "My dad died").out == "full (personal: dad)\n"
    assert pu("gate", "--json", stdin="rebase it").json == {
        "tier": "skip",
        "reasons": ["technical: rebase", "nothing personal"],
    }
    assert not home.exists()


def test_a_batch_gives_one_line_for_each_line(pu):
    lines = pu("gate", "--batch", stdin=b"\xef\xbb\xbfok\r\n\r\nI'm reading Dune\n\xff my dad").out.splitlines()
    assert [json.loads(line)["tier"] for line in lines] == ["skip", "skip", "footprint", "full"]
    assert "--batch" in pu("gate", "--batch", "words", status=2).err

"""Each check finds its fault and gives a command that settles it. A healthy archive gives no findings."""

import re
import shlex

import pytest
from running import contents

from pu.cli.main import main

pytestmark = pytest.mark.usefixtures("unsynced")

# The source, with the quote in brackets if it is a part; then the claim: "entity: text" or "entity field=value".
FAULTS = {
    "summary-as-quote": [
        "The user said they like tea -> me: likes tea",
        "User [prefers aisle seats] -> me: prefers aisle seats",
        "Summary: moved to Berlin -> me city=Berlin",
        "用户表示喜欢喝茶 -> me: 喜欢喝茶",
    ],
    "unsupported": [
        "I had pasta for lunch -> me employer=Acme",
        "I moved to Paris -> me city=Berlin",
        "I moved to Paris last spring -> me: moved to Berlin last spring",
        "I like coffee -> me: likes tea",
        "I have a cat -> me pet=dog",
        "I turned 43 today -> me age=34",
        "The weather is nice today -> me: owns three horses",
        "I don't like tea -> me: likes tea",
        "I don't [like tea] -> me: likes tea",
        "I hate olives -> me: loves olives",
        "I am vegetarian -> me: is not vegetarian",
        "I no longer work at Acme -> me employer=Acme",
        "我住在南京 -> me 城市=北京",
        "我喜欢喝茶 -> me: 喜欢喝咖啡",
        "我不喜欢香菜 -> me: 喜欢香菜",
        "今天天气真好 -> me: 对花生过敏",
    ],
    "guess-as-fact": [
        "I think Mei is pregnant -> Mei: is pregnant",
        "Maybe I'll [move to Paris] -> me city=Paris",
        "I might be lactose intolerant -> me: is lactose intolerant",
        "小梅好像辞职了 -> 小梅: 辞职了",
    ],
    "wrong-speaker": [
        "Mei> I am allergic to peanuts -> me: is allergic to peanuts",
        "I am allergic to peanuts -> Mei: is allergic to peanuts",
        "Mei says hi. [I moved to Rome] -> Mei city=Rome",
        "Tom> I work at Acme -> Mei employer=Acme",
        "assistant> Mei works at Acme -> Mei employer=Acme",
        "小梅> 我搬到了上海 -> me 城市=上海",
        "我搬到了上海 -> 小梅 城市=上海",
    ],
    "wrong-entity": [
        "Mei moved to Paris -> Tom city=Paris",
        "Mei moved to Paris -> me city=Paris",
        "Mei moved to Paris and Tom moved to Rome -> Tom city=Paris",
        "My sister is a nurse -> me role=nurse",
        "我妈住在杭州 -> me 城市=杭州",
        "小梅喜欢爬山 -> me: 喜欢爬山",
    ],
}
SOUND = """
I just started at Acme -> me employer=Acme Inc
I moved to Berlin with no money -> me city=Berlin
I stopped eating meat years ago -> me diet=vegetarian
I can't eat peanuts -> me allergy=peanuts
I can't digest lactose -> me: is lactose intolerant
I can't live without tea -> me: loves tea
I don't eat pork -> me: avoids pork
Milk makes me ill -> me: avoids milk
I've never been to Japan but I really want to -> me: wants to visit Japan
I can't sleep -> me: sleeps badly
Not Lisbon, I was born in Porto -> me hometown=Porto
I go running every morning -> me: is a runner
A latte every day keeps me going -> me: drinks coffee daily
I turned thirty-four today -> me age=34
I was born on the third of May, 1990 -> me birthday=1990-05-03
We adopted a puppy -> me pet=dog
I think jazz is wonderful -> me: likes jazz
I think about my father every day -> me: misses their father
I might learn the cello -> me: is considering learning the cello
I play chess, maybe too much -> me: plays chess
I studied at MIT -> me school=Massachusetts Institute of Technology
User interviews went well this week -> me: ran user interviews
My sister is a nurse -> Mei role=nurse
My sister Mei lives in Rome -> me sister=Mei
My mom calls me every Sunday -> me: gets a call every Sunday
I saw Tom today. [He got promoted] -> Tom: got promoted
Tom> I work at Globex -> Tom employer=Globex
Tom> you are a great cook -> me: is a great cook
Mei and Tom got married -> Tom: got married
Mei gave me a bike -> me: has a bike
Went hiking with Tom yesterday -> me: went hiking with Tom on Saturday
I hate running in the rain -> me: hates running in the rain
I don't like horror films -> me: dislikes horror films
I like films -> me: likes films
I quit smoking -> me: does not smoke
我对海鲜过敏 -> me: is allergic to seafood
这家店的面不错，我常去 -> me: 常去这家面店
我不得不每天加班 -> me: 每天加班
我大概五点起床 -> me: 五点起床
我不吃辣 -> me: 不吃辣
我吃素三年了 -> me 饮食=素食
我妈住在杭州 -> 妈妈 城市=杭州
小梅> 我在腾讯上班 -> 小梅 公司=腾讯
"""


@pytest.fixture(autouse=True)
def people(archive, clock, unsynced):
    clock("2026-03-01T09:00:00Z")
    for name in ("Mei", "Tom", "小梅"):
        archive.add_entity(name, type="person")


@pytest.fixture
def settled(archive, capsys):
    """`settled("code")` expects those findings, runs a command that each gives, and expects no more."""

    def check(*codes, way=0):
        found = archive.review().findings
        assert [finding.code for finding in found] == list(codes)
        for finding in found:
            assert main(shlex.split(re.findall(r"\bpu ([^#;]+)", finding.fix)[way])) == 0, capsys.readouterr().err
        assert archive.review().findings == []

    return check


def tell(archive, story, **options):
    speaker, text, entity, field, value = re.fullmatch(r"(?:(\w+)> )?(.+) -> (\w+)(?:: | (\w+)=)(.+)", story).groups()
    source = archive.capture(re.sub(r"[][]", "", text), speaker=speaker).id
    sources = [(source, re.sub(r".*\[|\].*", "", text))]
    if field:
        return archive.set(entity, field, value, sources=sources, yes=True, **options)
    return archive.assert_(entity, value, sources=sources, **options)


@pytest.mark.parametrize(("code", "story"), [(code, story) for code, stories in FAULTS.items() for story in stories])
def test_a_claim_that_strays_from_its_source_is_found(archive, settled, code, story):
    tell(archive, story)
    settled(code, way=len(story) % 2)


def test_a_paraphrase_is_a_fault_only_when_it_is_given_as_direct_words(archive, settled):
    summary = archive.capture("likes tea and chess", derived_from=archive.capture("oolong! and a game?").id).id
    archive.assert_("me", "likes chess", sources=[(summary, "chess")], source_layer="L2_VOICE")
    archive.assert_("me", "likes tea", sources=[(summary, "likes tea")])
    settled("summary-as-quote")


def test_an_inference_or_a_typed_guess_is_not_a_fact(archive, settled):
    archive.assert_("me", "is an introvert", source_layer="AGENT_INFERENCE")
    archive.assert_("Mei", "is probably moving")
    archive.assert_("Tom", "is probably shy", layer="unconfirmed")
    settled("guess-as-fact", "guess-as-fact")


@pytest.mark.parametrize("way", [0, 1])
@pytest.mark.parametrize(
    ("guess", "fact"), [("may be burned out at work", "is burned out"), ("可能害怕冲突", "害怕冲突")]
)
def test_a_hypothesis_that_came_back_as_a_fact_is_found(archive, settled, guess, fact, way):
    archive.assert_("me", guess, layer="hypothesis", sources=[(archive.capture(t).id, t) for t in ("so tired", "累")])
    archive.assert_("me", "works on Sundays")
    archive.assert_("me", fact)
    settled("hypothesis-as-fact", way=way)


@pytest.mark.parametrize(
    ("first", "second", "way"),
    [
        ("likes tea", "doesn't like tea", 0),
        ("loves running", "hates running", 1),
        ("is vegetarian", "is no longer vegetarian", 2),
        ("eats meat", "does not eat meat anymore", 0),
        ("lives in Berlin", "lives in Paris", 0),
        ("works at Acme", "works for Globex", 1),
        ("喜欢香菜", "不喜欢香菜", 0),
        ("喜欢吃香菜", "讨厌香菜", 0),
        ("住在北京", "住在上海", 0),
    ],
)
def test_statements_that_contradict_are_found(archive, settled, first, second, way):
    archive.assert_("Mei", second)
    archive.assert_("me", first)
    archive.assert_("me", second)
    settled("contradiction", way=way)


def test_a_statement_against_a_field_is_found(archive, settled):
    archive.set("me", "城市", "Berlin")
    archive.assert_("me", "lives in Paris")
    settled("contradiction")


@pytest.mark.parametrize("way", [0, 1])
def test_values_that_a_merge_brought_together_are_found(archive, settled, way):
    archive.set("Mei", "city", "Rome")
    archive.set("小梅", "city", "Oslo")
    archive.merge("小梅", "Mei")
    settled("contradiction", way=way)


ALIKE = "Zoë=Zoe, Jon Smith=John Smith, Katherine=Catherine, Sara=Sarah, Michael=Micheal, Berlin=Berln, 北京=北京市, "
ALIKE += "Acme=Acme Inc., Open AI=OpenAI, Li Wei=Wei Li, Dr. Chen=Chen, Priya=Priya Patel, 王小明=小明"


@pytest.mark.parametrize("names", ALIKE.split(", "))
def test_likely_duplicates_are_found(archive, settled, names):
    for name in names.split("="):
        archive.add_entity(name)
    settled("duplicate-entities", way=len(names) % 2)


@pytest.mark.parametrize(("about", "pile"), [(["Hades"], 5), ([], 10)])
def test_footprints_pile_up(archive, settled, about, pile):
    for boss in range(pile):
        assert archive.review().findings == []
        archive.assert_("me", f"asked about boss {boss}", about=about, footprint=True)
    settled("footprints")


@pytest.mark.parametrize("way", [0, -1])
def test_what_has_waited_long_is_found(archive, settled, clock, way):
    archive.capture("hello", session="s")
    archive.flag(archive.set("me", "city", "Berlin").id, "is it?")
    archive.set("me", "city", "Paris")
    archive.set("me", "city", "Rome", yes=True)
    for day, codes in (("07", []), ("09", ["old-capture"]), ("16", ["old-proposal"]), ("31", ["old-flag"])):
        clock(f"2026-03-{day}T12:00:00Z")
        settled(*codes, way=way)


def test_what_is_corrected_most_is_listed(archive, settled):
    claim, capture = archive.set("me", "city", "Bern").id, archive.capture("lunch at one").id
    claim = archive.set("me", "city", "Bonn", corrects=claim, yes=True).id
    for id in (claim, claim, capture, capture):
        archive.feedback(id, "corrected", "no, that's wrong")
    assert archive.review().corrected == [(claim, "'me · city: Bonn'", 3), (capture, "'lunch at one'", 2)]
    settled("often-corrected", "often-corrected")


def test_a_healthy_archive_gives_no_findings(archive, home, clock, pu):
    for story in SOUND.strip().splitlines():
        tell(archive, story)
    names = "Mark, Mary, Anna, Anne, Iran, Iraq, Martin, Marvin, Daniel, Daniela, Austria, Australia, Berlin, York, "
    names += "Berlin Marathon, New York, Hades, Hades II, Hades III, Sam Lee, Sam Park, Pam Lee, Mei's sister, C, C++, "
    for name in (names + "Christian, Christina, 北京, 南京, 北京大学, 小李, 小王").split(", "):
        archive.add_entity(name)
    archive.add_entity("Paris", type="place")
    archive.add_entity("Paris", type="person")
    archive.set("Anna", "city", "Oslo", since="2019")
    archive.set("Annie B", "city", "Bergen")
    archive.merge("Annie B", "Anna")
    archive.set("Anna", "city", "Turin", yes=True)
    for text in ("lives in Kreuzberg", "likes cake", "does not eat cake"):
        archive.assert_("me", text)
    archive.revert(archive.assert_("me", "hates jazz").id)
    archive.assert_("me", "may be stressed", layer="hypothesis", sources=[(archive.capture(t).id, t) for t in "ab"])
    for game in ("Hades", "Celeste", "Tetris"):
        archive.assert_("me", f"is playing {game}", about=[game], footprint=True)
    archive.close(archive.capture("thanks", session="s").id, "nothing new")
    archive.feedback(archive.assert_("Tom", "is tall").id, "helpful", "right")
    clock("2027-03-01T09:00:00Z")
    assert [finding.message for finding in archive.review().findings] == []
    before = contents(home)
    assert pu("review", "--strict", "--quiet").out == ""
    assert contents(home) == before


def test_a_finding_is_printed_with_its_command(archive, pu):
    id = tell(archive, "I moved to Paris -> me city=Berlin").id
    assert pu("review", "--strict", status=1).out == (
        f"warning  claim {id}  [unsupported]\n"
        "  'me · city: Berlin'. No word of it is in its quote, 'I moved to Paris'.\n"
        f"  → pu revert {id[:8]}  # or, if it is right: pu note {id[:8]} checked\n"
        "warnings: checked 1 claim, 3 entities.\n"
    )

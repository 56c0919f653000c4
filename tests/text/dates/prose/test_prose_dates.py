import random
import subprocess
import sys
from datetime import date

import pytest

from pu.text.dates.festivals import festival
from pu.text.dates.prose.prose_dates import TIME_TERMS, asks_when, in_message, in_question
from pu.text.tokenizer import terms

TODAY = date(2024, 3, 13)  # A Wednesday.


def shown(periods):
    """Each period as first..last, with a star if it is yearly."""
    days = (sorted({date.fromordinal(period.first), date.fromordinal(period.last)}) for period in periods)
    return " ".join("..".join(map(str, ends)) + "*" * p.yearly for ends, p in zip(days, periods, strict=True))


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


ABSOLUTE = """
    due 2024-03-05T10:00 | 2024-03-05
    am 16.01.2024. | 2024-01-16
    03/04/2024 | 2024-04-03 2024-03-04
    12/25/23 | 2023-12-25
    on 3 May 2023 | 2023-05-03
    May 3, 2023 | 2023-05-03
    on 7 July, 2023 | 2023-07-07
    Friday, the 5th of may 2023 | 2023-05-05
    Sept. 9th 2021 | 2021-09-09
    05-Jan-2022 | 2022-01-05
    March 2024 | 2024-03-01..2024-03-31
    we met in 2019. | 2019-01-01..2019-12-31
    from 2015 to 2018 | 2015-01-01..2018-12-31
    the first week of May 2022 | 2022-05-01..2022-05-07
    the last weekend of May 2022 | 2022-05-28..2022-05-29
    the second half of 2022 | 2022-07-01..2022-12-31
    end of 2023 | 2023-11-01..2023-12-31
    summer 2021 | 2021-06-01..2021-08-31
    Q3 2022 | 2022-07-01..2022-09-30
    June 3–9, 2021 | 2021-06-03..2021-06-09
    November to February 2022 | 2021-11-01..2022-02-28
    Easter 2019 | 2019-04-19..2019-04-22
    Thanksgiving 2023 | 2023-11-23
    是2024年3月5日去的 | 2024-03-05
    2024 年 3 月 5 號 | 2024-03-05
    ２０２４年３月 | 2024-03-01..2024-03-31
    二〇二三年十二月二十五日 | 2023-12-25
    23年5月 | 2023-05-01..2023-05-31
    在2024.3.5见 | 2024-03-05
    2022年3月到5月 | 2022-03-01..2022-05-31
    2021年底 | 2021-11-01..2021-12-31
    2020年中秋 | 2020-10-01
"""
RELATIVE = """
    I went yesterday | 2024-03-12
    the day before yesterday | 2024-03-11
    Last night was fun | 2024-03-12
    this morning | 2024-03-13
    tomorrow's exam | 2024-03-14
    last Friday | 2024-03-08
    last Wednesday | 2024-03-06
    next Fri | 2024-03-15
    we met on Monday | 2024-03-11
    I'll call on Monday | 2024-03-18
    Tuesday last week | 2024-03-05
    last week | 2024-03-04..2024-03-10
    last weekend | 2024-03-09..2024-03-10
    next month | 2024-04-01..2024-04-30
    this year | 2024-01-01..2024-12-31
    late last year | 2023-09-01..2023-12-31
    three days ago | 2024-03-10
    two weeks ago | 2024-02-25..2024-03-02
    a few days ago | 2024-03-06..2024-03-11
    twenty-one years ago | 2003-01-01..2003-12-31
    in the past 10 days | 2024-03-03..2024-03-13
    last summer | 2023-06-01..2023-08-31
    last March | 2023-03-01..2023-03-31
    in May last year | 2023-05-01..2023-05-31
    last Christmas | 2023-12-24..2023-12-26
    我昨晚没睡 | 2024-03-12
    前天和明天 | 2024-03-11 2024-03-14
    上周五 | 2024-03-08
    上周一直下雨 | 2024-03-04..2024-03-10
    上個週末 | 2024-03-09..2024-03-10
    周五一起吃饭 | 2024-03-15
    下个月 | 2024-04-01..2024-04-30
    上个月15号 | 2024-02-15
    去年 | 2023-01-01..2023-12-31
    三天前 | 2024-03-10
    前几天 | 2024-03-06..2024-03-13
    最近两周 | 2024-02-28..2024-03-13
    去年春节 | 2023-01-21..2023-01-28
    今年夏天 | 2024-06-01..2024-08-31
"""
ASKED = """
    what happened in June? | 2023-06-01..2023-06-30*
    what did I do in may? | 2023-05-01..2023-05-31*
    in March | 2024-03-01..2024-03-31*
    May 5th | 2023-05-05*
    on 3/15 | 2023-03-15*
    early June | 2023-06-01..2023-06-10*
    mid-June | 2023-06-11..2023-06-20*
    late June | 2023-06-21..2023-06-30*
    the last week of May | 2023-05-25..2023-05-31*
    between April and May | 2023-04-01..2023-05-31*
    between March and May 2022 | 2022-03-01..2022-05-31
    from 3 to 9 June | 2023-06-03..2023-06-09*
    from May 3 to June 9 | 2023-05-03..2023-06-09*
    before 5 May | 2023-04-05..2023-05-05*
    after 5 May | 2023-05-05..2023-06-04*
    the week before 9 June 2023 | 2023-06-02..2023-06-09
    after 2021 | 2022-01-01..2022-12-31
    since 2022 | 2022-01-01..2024-03-13
    on New Year's Eve | 2023-12-31*
    3月初 | 2024-03-01..2024-03-10*
    3月中旬 | 2024-03-11..2024-03-20*
    3月底 | 2023-03-21..2023-03-31*
    3月到5月 | 2024-03-01..2024-05-31*
    4到6月 | 2023-04-01..2023-06-30*
    6月10日至15日 | 2023-06-10..2023-06-15*
    5月5日之后 | 2023-05-05..2023-06-04*
    第一季度 | 2024-01-01..2024-03-31*
    上半年 | 2024-01-01..2024-06-30*
    国庆假期 | 2023-10-01..2023-10-07*
    五一去了哪 | 2023-05-01..2023-05-05*
    元旦 | 2024-01-01*
    春节 | 2024-02-09..2024-02-16*
    中秋 | 2023-09-29*
    端午 | 2023-06-22*
    清明 | 2023-04-05*
"""
ONLY_ASKED = """
    2023-06 | 2023-06-01..2023-06-30
    2023/06 | 2023-06-01..2023-06-30
    2023.6 去了哪 | 2023-06-01..2023-06-30
    2023-06 to 2023-08 | 2023-06-01..2023-08-31
    2023 | 2023-01-01..2023-12-31
    what happened 2023? | 2023-01-01..2023-12-31
    2023发生了什么 | 2023-01-01..2023-12-31
    我最近在忙什么 | 2024-02-12..2024-03-13
    what have I been up to lately | 2024-02-12..2024-03-13
"""
NOT_ASKED_PERIODS = (
    "2023-13", "2000块", "2000.5元", "555-2019", "PyCharm 2024.1", "where is Office 2019", "2048",
    "最近一次", "最近一次看牙", "最近体重", "what did I do most recently", "what have I read recently",
)  # fmt: skip
NOT_DATES = """
    It may rain, and this may help. May I come? These 2 may be wrong. Logging in may fail.
    They march on Rome, a long march.
    I told June and April about Jan.
    version 2024.1.2, v1.2.2024, Python 3.11.4, PyCharm 2023.3.1 and 10.1.2.2024
    It costs $2019, or 19.99, at 10:30 or 3.45pm, in 2000 words
    add 1/2 cup; call 555-12-20245
    the sun sat low and I may fall
    my last year of college, the last night of the trip, the next day
    31 February 2023 and 2023-13-45 and 2023年2月30日
    以前天天加班，之前年轻，天气不错
    一周三次，每周五，住了3年，三个月，十一个人，3号线
    看一下周围，五一广场，买月饼，90年代
"""


@pytest.mark.parametrize(("text", "expected"), rows(ABSOLUTE))
def test_a_date_with_its_year_needs_no_anchor(text, expected):
    assert shown(in_message(text, None)) == shown(in_question(text, TODAY)) == expected


@pytest.mark.parametrize(("text", "expected"), rows(RELATIVE))
def test_a_relative_date_counts_from_the_anchor_and_is_nothing_without_one(text, expected):
    assert shown(in_message(text, TODAY)) == shown(in_question(text, TODAY)) == expected
    assert in_message(text, None) == []


@pytest.mark.parametrize(("text", "expected"), rows(ASKED))
def test_a_question_looks_back_for_a_date_with_no_year(text, expected):
    assert shown(in_question(text, TODAY)) == expected


@pytest.mark.parametrize(("text", "expected"), rows(ONLY_ASKED))
def test_a_month_in_figures_a_bare_year_and_lately_are_periods_only_in_a_question(text, expected):
    assert shown(in_question(text, TODAY)) == expected
    assert in_message(text, TODAY) == []


@pytest.mark.parametrize("text", NOT_ASKED_PERIODS)
def test_amounts_versions_and_the_latest_occasion_are_no_periods(text):
    assert in_question(text, TODAY) == []


def test_a_message_means_the_nearest_date_with_no_year():
    assert shown(in_message("May 5th, 12月1日, in June", TODAY)) == "2024-05-05* 2023-12-01* 2024-06-01..2024-06-30*"
    assert shown(in_message("on February 29", date(2023, 3, 1))) == "2024-02-29*"


@pytest.mark.parametrize("text", NOT_DATES.strip().splitlines())
def test_verbs_names_versions_prices_and_counts_are_not_dates(text):
    assert in_message(text, TODAY) == in_question(text, TODAY) == []


def test_offsets_are_those_of_the_text_as_given():
    text = "İ😀 we left in late June 2021，去年３月回来, " + "and so on " * 20 + "until two weeks ago."
    assert [text[p.start : p.end] for p in in_message(text, TODAY)] == ["late June 2021", "去年３月", "two weeks ago"]


def test_a_long_message_gives_eight_periods_from_its_beginning():
    assert len(in_message("It was yesterday. " * 50, TODAY)) == 8
    assert in_message("word " * 4000 + "yesterday", TODAY) == []


def test_festivals_fall_on_their_published_days():
    days = [("spring", 1990), ("spring", 2050), ("qingming", 2024), ("dragon boat", 2025), ("easter", 2038)]
    found = [str(date.fromordinal(festival(name)(year)[0])) for name, year in days]
    assert found == ["1990-01-27", "2050-01-23", "2024-04-04", "2025-05-31", "2038-04-25"]
    assert in_message("1980年春节", None) == []


def test_any_jumble_of_date_words_gives_well_formed_periods():
    pieces = (ABSOLUTE + RELATIVE + ASKED + NOT_DATES).replace("|", " ").split()
    pieces += [*"年月日周末到前后几半十两的0-/.,²٣\ud800\n", "9" * 5000, "0000", "fortnight", "quarters"]
    rng = random.Random(4)
    for _ in range(1500):
        text = "".join(rng.choice(pieces) + rng.choice(("", " ", " ")) for _ in range(rng.randint(1, 8)))
        anchor = rng.choice((TODAY, TODAY, date(2024, 2, 29), date.min, date.max))
        for period in in_message(text, anchor) + in_message(text, None) + in_question(text, anchor):
            assert 1 <= period.first <= period.last <= date.max.toordinal(), text
            assert 0 <= period.start < period.end <= len(text), text


def test_a_text_with_no_date_loads_no_scanner():
    code = (
        "import sys, pu.text.dates.prose.prose_dates as p; p.in_message('Good morning 你好', None); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith("pu.text.")] == [
        "pu.text.dates",
        "pu.text.dates.prose",
        "pu.text.dates.prose.prose_dates",
    ]


def test_a_question_asks_when_only_if_its_answer_is_a_time():
    asking = ["When did we meet?", "In which year was it", "How long ago?", "how many days ago", "他哪天走的", "几号"]
    others = ["What did she say when we met?", "When I was ill, who came?", "How long is it?", "任何时候", "坐几号线"]
    assert [question for question in asking + others if asks_when(question)] == asking


def test_time_terms_are_what_the_tokenizer_gives():
    words = "yesterday ago weeks Monday January February September October November December recently earlier"
    assert set(terms(words + " Thanksgiving Saturday holiday")) - TIME_TERMS == set(terms("holiday"))
    assert {term for term in TIME_TERMS if not term.isascii() and term not in terms(term)} == set()

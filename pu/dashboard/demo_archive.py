"""An invented archive, in English and Chinese, written through the library as if over several years."""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from math import sin

from pu.archive import Archive
from pu.facts.claims.request import Source
from pu.model.time import utc
from pu.store import clock

_ENTITIES: dict[str, dict[str, list[str]]] = {
    "person": {"Mei Lin": ["Mei", "林梅"], "Tomás": [], "小王": ["Xiao Wang"], "Bach": []},
    "object": {"cello": []},
    "organization": {"Northwind": [], "Brightloop": [], "Kestrel Labs": ["Kestrel"]},
    "place": {"Lisbon": ["里斯本"], "杭州": ["Hangzhou"]},
    "game": {"只狼": ["Sekiro"]},
    "concept": {"打击感": [], "手感": [], "game feel": []},
}
# Days ago, and what was noted.
_NOTES = (
    (1380, "Signed up for cello lessons on Thursday evenings. My left hand has no idea what it is doing."),
    (1290, "Walked the whole river path with Tomás and talked about leaving the agency."),
    (1170, "The best custard tarts in Lisbon are at the tiny bakery behind the tram depot. Go before nine."),
    (1010, "我妈寄来一箱杭州的龙井，说是今年的新茶。"),
    (905, "Finished the first Bach prelude from start to end without stopping. Slowly, but all of it."),
    (780, "周六用docker部署了家里的相册服务，终于不用到处找照片了。"),
    (655, "Dentist says the back molar can wait another year."),
    (540, "新手柄的手感特别好，按键很脆，玩两个小时也不累。"),
    (470, "Tomás is growing tomatoes on the balcony and has named every plant."),
    (330, "只狼的打击感太好了，弹反那一下的声音让人上瘾。"),
    (322, "弦一郎打了三十多次才过，手都在抖。"),
    (240, "Ran ten kilometres for the first time. Knees fine, pride enormous."),
    (150, "小王搬回杭州了，约好秋天去西湖边骑车。"),
    (95, "Played the prelude for friends after dinner. Only one wrong note that anyone noticed."),
    (33, "Tried the new ramen place by the station. Too salty, would still go back."),
    (9, "我妈下个月来住两周，得把书房收拾出来。"),
)


@contextmanager
def _keeping_clock() -> Iterator[None]:
    before = os.environ.get("PU_NOW")
    try:
        yield
    finally:
        os.environ.pop("PU_NOW", None)
        os.environ.update({"PU_NOW": before} if before else {})


def _sunset() -> bytes:
    """A small PNG: sky, sun, hills and water."""

    def pixel(x: int, y: int) -> tuple[int, int, int]:
        if y > 150:
            return (235, 170, 110) if abs(x - 220) < 14 + 9 * sin(y) else (40, 70 + (y - 150) // 2, 110)
        if y > 125 + 14 * sin(x / 45) + x / 25:
            return 52, 48, 78
        return (
            (255, 226, 160)
            if (x - 220) ** 2 + (y - 108) ** 2 < 500
            else (110 + y * 9 // 10, 110 + y // 3, 170 - y // 2)
        )

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + bytes(value for x in range(320) for value in pixel(x, y)) for y in range(200))
    header = struct.pack(">IIBBBBB", 320, 200, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


class _Story:
    """Moves the clock forward, and writes the everyday notes that it passes."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._today = utc(clock.now())
        self._notes = list(_NOTES)

    def date(self, days_ago: int, length: int = 10) -> str:
        return (self._today - timedelta(days=days_ago)).isoformat()[:length]

    def go_to(self, days_ago: int) -> None:
        while self._notes and self._notes[0][0] > days_ago:
            day, text = self._notes.pop(0)
            os.environ["PU_NOW"] = f"{self.date(day)}T{8 + day % 11:02}:{day % 60:02}:00Z"
            self.archive.capture(text)
        os.environ["PU_NOW"] = f"{self.date(days_ago)}T{8 + days_ago % 11:02}:{days_ago % 60:02}:00Z"

    def says(self, days_ago: int, text: str) -> str:
        self.go_to(days_ago)
        return self.archive.capture(text).id

    def changes(self, entity: str, field: str, value: str, source: Source, since: str | None = None) -> None:
        """An agent proposes it from what was said, and the owner agrees if that is needed."""
        written = self.archive.set(
            entity, field, value, since=since, sources=[source], source_layer="L2_CHAT", confidence=0.9
        )
        if written.status == "PROPOSED":
            self.archive.confirm(written.id)


def _early_years(story: _Story) -> None:
    archive = story.archive
    story.go_to(1460)
    for kind, names in _ENTITIES.items():
        for name, aliases in names.items():
            archive.add_entity(name, type=kind, aliases=aliases)
    for link in (
        ("me", "Mei", "friend"),
        ("me", "Tomás", "friend"),
        ("Bach", "cello", "wrote for"),
        ("小王", "杭州", "来自"),
    ):
        archive.link(*link)
    for word in ("打击感", "手感"):
        archive.link(word, "game feel", "part of")
    archive.link("只狼", "打击感", "known for")
    said = story.says(1450, "I live in Lisbon, I studied linguistics, and I'm allergic to peanuts.")
    story.changes("me", "city", "Lisbon", (said, "I live in Lisbon"))
    archive.assert_("me", "allergic to peanuts", sources=[(said, "I'm allergic to peanuts")], salience=3)
    archive.assert_(
        "me",
        "studied linguistics",
        sources=[(said, "I studied linguistics")],
        on=f"~{story.date(4700, 4)}",
        phase="university",
    )
    said = story.says(
        1440, "Met Mei Lin at a design meetup. She is a product manager at Northwind, and lives in Lisbon."
    )
    met = [(said, "Met Mei Lin at a design meetup")]
    archive.assert_(
        "me",
        "met Mei Lin at a design meetup",
        about=["Mei"],
        on=story.date(1440),
        sources=met,
        salience=3,
        phase="agency years",
    )
    story.changes(
        "Mei", "role", "product manager", (said, "She is a product manager at Northwind"), story.date(1900, 4)
    )
    story.changes("Mei", "employer", "Northwind", (said, "a product manager at Northwind"), story.date(1900, 4))
    story.changes("Mei", "city", "Lisbon", (said, "lives in Lisbon"))
    said = story.says(1200, "Helped Tomás carry his records up to the new flat in Lisbon.")
    story.changes("Tomás", "city", "Lisbon", (said, "the new flat in Lisbon"))
    said = story.says(1150, f"小王从 {story.date(2500, 4)} 年起就住在上海，还是吃不惯甜的。")
    story.changes("小王", "city", "上海", (said, "就住在上海"), story.date(2500, 4))
    said = story.says(1100, "Handed in my notice at the agency. From next month I'm a freelance translator.")
    quit = [(said, "Handed in my notice at the agency")]
    archive.assert_("me", "left the agency", on=story.date(1100), sources=quit, salience=3, phase="freelance")
    story.changes("me", "role", "freelance translator", (said, "I'm a freelance translator"), story.date(1069, 7))


def _later_years(story: _Story) -> None:
    archive = story.archive
    said = story.says(860, "Mei has left Northwind. She has been head of product at Brightloop since last month.")
    story.changes("Mei", "employer", "Brightloop", (said, "head of product at Brightloop"), story.date(891, 7))
    story.changes("Mei", "role", "head of product", (said, "head of product at Brightloop"), story.date(891, 7))
    story.go_to(600)
    picture = os.path.join(archive.path, "river-sunset.png")
    with open(picture, "wb") as file:
        file.write(_sunset())
    said = archive.capture(
        "Watched the sunset over the river with Mei, the evening before her birthday.", attach=[picture]
    ).id
    os.remove(picture)
    sources: list[Source] = [
        (said, "Watched the sunset over the river with Mei"),
        (archive.attachments(said)[0].id, None),
    ]
    archive.assert_(
        "me",
        "watched the sunset over the river with Mei",
        about=["Mei"],
        on=story.date(600),
        sources=sources,
        phase="freelance",
    )
    first = story.says(420, "Skipped the party and practised cello instead. Slept better than I have all month.")
    said = story.says(280, "林梅跳槽去了 Kestrel Labs，现在是 CTO 了！她是我见过最会带团队的人。")
    story.changes("Mei", "employer", "Kestrel Labs", (said, "林梅跳槽去了 Kestrel Labs"), story.date(285, 7))
    story.changes("Mei", "role", "CTO", (said, "现在是 CTO 了"), story.date(285, 7))
    archive.assert_(
        "Mei", "很会带团队", layer="evaluation", sources=[(said, "她是我见过最会带团队的人")], source_layer="L2_CHAT"
    )
    archive.link("Mei", "Kestrel Labs", "works at")
    said = story.says(200, "Mei turned down a bigger offer because she wanted a small team again.")
    why = [(said, "because she wanted a small team again")]
    archive.assert_("Mei", "chose Kestrel for its small team", layer="explanation", sources=why, source_layer="L2_CHAT")
    second = story.says(70, "Deadline week. An hour of cello at night is the only thing that switches my head off.")
    both: list[Source] = [(first, "practised cello instead. Slept better"), (second, "An hour of cello at night")]
    archive.assert_("me", "playing the cello is how they unwind", layer="hypothesis", sources=both, confidence=0.7)


def _lately(story: _Story) -> None:
    archive = story.archive
    said = story.says(20, "Mei joked that she would move to Berlin just for the bread.")
    move = archive.set(
        "Mei", "city", "Berlin", sources=[(said, "she would move to Berlin")], source_layer="L2_CHAT", confidence=0.5
    )
    archive.reject(move.id, reason="It was a joke.")
    archive.flag("Mei", "Berlin keeps coming up; ask whether she means it", field="city")
    said = story.says(12, "Someone said Tomás might be opening a record shop.")
    archive.assert_(
        "Tomás",
        "may be opening a record shop",
        layer="unconfirmed",
        sources=[(said, "Tomás might be opening a record shop")],
        source_layer="L2_CHAT",
    )
    said = story.says(6, "Mei's first board meeting as CTO is next week and she is nervous about it.")
    archive.add_followup("Ask Mei how the board meeting went", story.date(-1), about=["Mei"], source=said)
    said = story.says(2, "小王说他已经在杭州安顿下来了。")
    archive.set(
        "小王", "city", "杭州", sources=[(said, "已经在杭州安顿下来了")], source_layer="L2_CHAT", confidence=0.9
    )


def build(path: str) -> Archive:
    """Write the sample into a folder that holds no archive. Its dates count back from today."""
    archive = Archive(path)
    with _keeping_clock():
        story = _Story(archive)
        for chapter in (_early_years, _later_years, _lately):
            chapter(story)
    archive.snapshot()
    return archive

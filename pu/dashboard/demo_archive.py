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
from pu.model.package_data import read_text
from pu.model.time import utc
from pu.store import clock

# By type: each name, with its aliases.
_ENTITIES: dict[str, dict[str, list[str]]] = {
    "person": {"Mei Lin": ["Mei", "林梅"], "Tomás": [], "小王": ["Xiao Wang"], "Bach": []},
    "object": {"cello": []},
    "organization": {"Northwind": [], "Brightloop": [], "Kestrel Labs": ["Kestrel"]},
    "place": {"Lisbon": ["里斯本"], "杭州": ["Hangzhou"]},
    "game": {"只狼": ["Sekiro"]},
    "concept": {"打击感": [], "手感": [], "game feel": []},
}
_PICTURE_WIDTH = 320
_PICTURE_HEIGHT = 200


def _everyday_notes() -> list[tuple[int, str]]:
    """How many days ago each note was made, and its text. The oldest comes first."""
    notes = []
    for line in read_text("pu.dashboard", "demo_notes.txt").splitlines():
        if line and not line.startswith("#"):
            days_ago, _, text = line.partition(" ")
            notes.append((int(days_ago), text))
    return notes


@contextmanager
def _restoring_clock() -> Iterator[None]:
    """The story sets the time through PU_NOW. This puts that variable back as it was."""
    before = os.environ.get("PU_NOW")
    try:
        yield
    finally:
        os.environ.pop("PU_NOW", None)
        if before:
            os.environ["PU_NOW"] = before


def _sunset_pixel(x: int, y: int) -> tuple[int, int, int]:
    """The red, green and blue at one point of a picture of the sun setting behind hills, over water."""
    sun_x, sun_y, shore_y = 220, 108, 150
    if y > shore_y:
        in_reflection = abs(x - sun_x) < 14 + 9 * sin(y)
        return (235, 170, 110) if in_reflection else (40, 70 + (y - shore_y) // 2, 110)
    in_hills = y > 125 + 14 * sin(x / 45) + x / 25
    if in_hills:
        return 52, 48, 78
    in_sun = (x - sun_x) ** 2 + (y - sun_y) ** 2 < 500
    if in_sun:
        return 255, 226, 160
    return 110 + y * 9 // 10, 110 + y // 3, 170 - y // 2  # The sky grows warmer towards the horizon.


def _sunset_png() -> bytes:
    def chunk(name: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    rows = bytearray()
    for y in range(_PICTURE_HEIGHT):
        rows.append(0)  # The row is not filtered.
        for x in range(_PICTURE_WIDTH):
            rows.extend(_sunset_pixel(x, y))
    # Eight bits to a channel, RGB, and the default compression, filtering and interlacing.
    header = struct.pack(">IIBBBBB", _PICTURE_WIDTH, _PICTURE_HEIGHT, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


class _Story:
    """Writes to the archive as if on days in the past. Days must be visited from the oldest to the latest."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._today = utc(clock.now())
        self._notes = _everyday_notes()

    def date(self, days_ago: int) -> str:
        return (self._today - timedelta(days=days_ago)).date().isoformat()

    def month(self, days_ago: int) -> str:
        return self.date(days_ago)[: len("YYYY-MM")]

    def year(self, days_ago: int) -> str:
        return self.date(days_ago)[: len("YYYY")]

    def _set_clock(self, days_ago: int) -> None:
        hour, minute = 8 + days_ago % 11, days_ago % 60  # A time in waking hours that differs from day to day.
        os.environ["PU_NOW"] = f"{self.date(days_ago)}T{hour:02}:{minute:02}:00Z"

    def go_to(self, days_ago: int) -> None:
        """Move the clock forward to that day, capturing the everyday notes that fall before it."""
        while self._notes and self._notes[0][0] > days_ago:
            note_days_ago, text = self._notes.pop(0)
            self._set_clock(note_days_ago)
            self.archive.capture(text)
        self._set_clock(days_ago)

    def capture(self, days_ago: int, text: str) -> str:
        """Capture the text on that day, and return the capture's id."""
        self.go_to(days_ago)
        return self.archive.capture(text).id

    def set_field(self, entity: str, field: str, value: str, source: Source, since: str | None = None) -> None:
        """Set a field as an agent would from a chat, and confirm the change as the owner if it is only proposed."""
        written = self.archive.set(
            entity, field, value, since=since, sources=[source], source_layer="L2_CHAT", confidence=0.9
        )
        if written.status == "PROPOSED":
            self.archive.confirm(written.id)


def _early_years(story: _Story) -> None:
    archive = story.archive
    story.go_to(1460)
    for entity_type, names in _ENTITIES.items():
        for name, aliases in names.items():
            archive.add_entity(name, type=entity_type, aliases=aliases)
    archive.link("me", "Mei", "friend")
    archive.link("me", "Tomás", "friend")
    archive.link("Bach", "cello", "wrote for")
    archive.link("小王", "杭州", "来自")
    for word in ("打击感", "手感"):
        archive.link(word, "game feel", "part of")
    archive.link("只狼", "打击感", "known for")
    source = story.capture(1450, "I live in Lisbon, I studied linguistics, and I'm allergic to peanuts.")
    story.set_field("me", "city", "Lisbon", (source, "I live in Lisbon"))
    archive.assert_("me", "allergic to peanuts", sources=[(source, "I'm allergic to peanuts")], salience=3)
    archive.assert_(
        "me",
        "studied linguistics",
        sources=[(source, "I studied linguistics")],
        on=f"~{story.year(4700)}",
        phase="university",
    )
    source = story.capture(
        1440, "Met Mei Lin at a design meetup. She is a product manager at Northwind, and lives in Lisbon."
    )
    met = [(source, "Met Mei Lin at a design meetup")]
    archive.assert_(
        "me",
        "met Mei Lin at a design meetup",
        about=["Mei"],
        on=story.date(1440),
        sources=met,
        salience=3,
        phase="agency years",
    )
    story.set_field(
        "Mei", "role", "product manager", (source, "She is a product manager at Northwind"), story.year(1900)
    )
    story.set_field("Mei", "employer", "Northwind", (source, "a product manager at Northwind"), story.year(1900))
    story.set_field("Mei", "city", "Lisbon", (source, "lives in Lisbon"))
    source = story.capture(1200, "Helped Tomás carry his records up to the new flat in Lisbon.")
    story.set_field("Tomás", "city", "Lisbon", (source, "the new flat in Lisbon"))
    source = story.capture(1150, f"小王从 {story.year(2500)} 年起就住在上海，还是吃不惯甜的。")
    story.set_field("小王", "city", "上海", (source, "就住在上海"), story.year(2500))
    source = story.capture(1100, "Handed in my notice at the agency. From next month I'm a freelance translator.")
    resigned = [(source, "Handed in my notice at the agency")]
    archive.assert_("me", "left the agency", on=story.date(1100), sources=resigned, salience=3, phase="freelance")
    story.set_field("me", "role", "freelance translator", (source, "I'm a freelance translator"), story.month(1069))


def _later_years(story: _Story) -> None:
    archive = story.archive
    source = story.capture(860, "Mei has left Northwind. She has been head of product at Brightloop since last month.")
    story.set_field("Mei", "employer", "Brightloop", (source, "head of product at Brightloop"), story.month(891))
    story.set_field("Mei", "role", "head of product", (source, "head of product at Brightloop"), story.month(891))
    story.go_to(600)
    picture = os.path.join(archive.path, "river-sunset.png")
    with open(picture, "wb") as file:
        file.write(_sunset_png())
    source = archive.capture(
        "Watched the sunset over the river with Mei, the evening before her birthday.", attach=[picture]
    ).id
    os.remove(picture)
    sources: list[Source] = [
        (source, "Watched the sunset over the river with Mei"),
        (archive.attachments(source)[0].id, None),
    ]
    archive.assert_(
        "me",
        "watched the sunset over the river with Mei",
        about=["Mei"],
        on=story.date(600),
        sources=sources,
        phase="freelance",
    )
    first = story.capture(420, "Skipped the party and practised cello instead. Slept better than I have all month.")
    source = story.capture(280, "林梅跳槽去了 Kestrel Labs，现在是 CTO 了！她是我见过最会带团队的人。")
    story.set_field("Mei", "employer", "Kestrel Labs", (source, "林梅跳槽去了 Kestrel Labs"), story.month(285))
    story.set_field("Mei", "role", "CTO", (source, "现在是 CTO 了"), story.month(285))
    archive.assert_(
        "Mei", "很会带团队", layer="evaluation", sources=[(source, "她是我见过最会带团队的人")], source_layer="L2_CHAT"
    )
    archive.link("Mei", "Kestrel Labs", "works at")
    source = story.capture(200, "Mei turned down a bigger offer because she wanted a small team again.")
    why = [(source, "because she wanted a small team again")]
    archive.assert_("Mei", "chose Kestrel for its small team", layer="explanation", sources=why, source_layer="L2_CHAT")
    second = story.capture(70, "Deadline week. An hour of cello at night is the only thing that switches my head off.")
    two_occasions: list[Source] = [
        (first, "practised cello instead. Slept better"),
        (second, "An hour of cello at night"),
    ]
    archive.assert_(
        "me", "playing the cello is how they unwind", layer="hypothesis", sources=two_occasions, confidence=0.7
    )


def _lately(story: _Story) -> None:
    archive = story.archive
    source = story.capture(20, "Mei joked that she would move to Berlin just for the bread.")
    move = archive.set(
        "Mei", "city", "Berlin", sources=[(source, "she would move to Berlin")], source_layer="L2_CHAT", confidence=0.5
    )
    archive.reject(move.id, reason="It was a joke.")
    archive.flag("Mei", "Berlin keeps coming up; ask whether she means it", field="city")
    source = story.capture(12, "Someone said Tomás might be opening a record shop.")
    archive.assert_(
        "Tomás",
        "may be opening a record shop",
        layer="unconfirmed",
        sources=[(source, "Tomás might be opening a record shop")],
        source_layer="L2_CHAT",
    )
    source = story.capture(6, "Mei's first board meeting as CTO is next week and she is nervous about it.")
    archive.add_followup("Ask Mei how the board meeting went", story.date(-1), about=["Mei"], source=source)
    source = story.capture(2, "小王说他已经在杭州安顿下来了。")
    archive.set(
        "小王", "city", "杭州", sources=[(source, "已经在杭州安顿下来了")], source_layer="L2_CHAT", confidence=0.9
    )


def build(path: str) -> Archive:
    """Write the demo archive into a folder that holds no archive. Its dates count back from today."""
    archive = Archive(path)
    with _restoring_clock():
        story = _Story(archive)
        for chapter in (_early_years, _later_years, _lately):
            chapter(story)
    archive.snapshot()
    return archive

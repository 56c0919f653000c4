"""Random histories of three archives: an agent never sees what it once could not, and the three converge."""

import random
from datetime import datetime, timedelta

import pytest

from pu import Archive

STEPS = 45
NAMES = ["Zed", "Yan", "Quill"]
CHATS = 3


def texts(archive):
    return {capture.text for capture in archive.log(0)}


def statements(archive):
    return {row["value"] for row in archive.sql("select value from claims").rows}


class History:
    """Every text and statement is unique, so that it can be followed across ids and archives."""

    def __init__(self, folder, seed, clock):
        self.random = random.Random(seed)
        self.folder, self.clock = folder, clock
        self.now = datetime(2026, 1, 1)
        self.archives = [Archive(folder / name) for name in "abc"]
        self.clock_errors = {archive.path: timedelta() for archive in self.archives}
        self.snapshots = {archive.path: [] for archive in self.archives}
        self.once_hidden = {archive.path: set() for archive in self.archives}
        self.steps = []
        for n in range(CHATS):
            rows = (f'{{"id": "{n}.{m}", "text": "chat {n} line {m} {NAMES[m]}"}}\n' for m in range(2))
            (folder / f"{n}.jsonl").write_text("".join(rows))
        for archive in self.archives:
            self.step(archive, self.capture)

    def step(self, archive, action):
        self.now += timedelta(minutes=1)
        self.clock(f"{self.clock_of(archive).isoformat()}Z")
        self.steps.append(f"{archive.path[-1]} {action.__name__}")
        action(archive)
        self.check(archive)

    def clock_of(self, archive):
        return self.now + self.clock_errors[archive.path]

    def check(self, archive):
        agent = archive.for_agent()
        shown = texts(agent) | statements(agent)
        assert not shown & self.once_hidden[archive.path], self.steps
        self.once_hidden[archive.path] |= (texts(archive) | statements(archive)) - shown

    def run(self):
        actions = [self.capture, self.edit, self.claim, self.hide_person, self.import_, self.undo, self.forget]
        actions += [self.snapshot, self.restore, self.jump, self.reset_clock, self.pull, self.pull, self.pull]
        for _ in range(STEPS):
            self.step(self.random.choice(self.archives), self.random.choice(actions))

    def words(self):
        return f"number {len(self.steps)} {self.random.choice([*NAMES, 'milk', 'tea'])}"

    def sometimes(self):
        return self.random.random() < 0.35

    def some_captures(self, archive):
        found = sorted(archive.log(0), key=lambda capture: capture.position)
        return self.random.sample(found, min(len(found), 1))

    def capture(self, archive):
        kept = archive.capture(self.words(), private=self.sometimes())
        assert abs(kept.at.start.replace(tzinfo=None) - self.clock_of(archive)) < timedelta(minutes=6), self.steps

    def edit(self, archive):
        for capture in self.some_captures(archive):
            archive.edit(capture.id, self.words(), private=self.sometimes())

    def claim(self, archive):
        for capture in self.some_captures(archive):
            archive.assert_("me", self.words(), sources=[(capture.id, capture.text)], private=self.sometimes())

    def hide_person(self, archive):
        archive.add_entity(self.random.choice(NAMES), private=True)

    def import_(self, archive):
        archive.import_files(self.folder / f"{self.random.randrange(CHATS)}.jsonl", private=self.sometimes())

    def undo(self, archive):
        if batches := [found.batch for found in archive.imports() if not found.undone]:
            archive.undo_import(self.random.choice(batches))

    def forget(self, archive):
        people = [row["name"] for row in archive.sql("select name from entities where name != 'me' order by 1").rows]
        claims = [row["id"] for row in archive.sql("select id from claims order by value").rows]
        captures = [capture.id for capture in self.some_captures(archive)]
        if kinds := [kind for kind in (people, claims, captures) if kind]:
            archive.forget(self.random.choice(self.random.choice(kinds)), apply=True)

    def snapshot(self, archive):
        self.snapshots[archive.path].append(archive.snapshot().path)

    def restore(self, archive):
        if snapshots := self.snapshots[archive.path]:
            archive.restore(self.random.choice(snapshots), apply=True)
        else:
            self.snapshot(archive)

    def jump(self, archive):
        self.now += timedelta(days=self.random.choice([-400, -1, 40, 3000]))

    def reset_clock(self, archive):
        """Set one computer's clock wrong, by hours or by decades, or put it right."""
        self.clock_errors[archive.path] = timedelta(days=self.random.choice([-18_000, -9000, -0.2, 0, 0, 0.2, 4000]))

    def pull(self, archive):
        other = self.random.choice([other for other in self.archives if other is not archive])
        self.steps[-1] += f" {other.path[-1]}"
        hidden_there = texts(other) - texts(other.for_agent()) - texts(archive)
        archive.pull(other.path)
        assert not hidden_there & texts(archive.for_agent()), self.steps


def picture(archive):
    return [texts(archive), statements(archive), texts(archive.for_agent()), statements(archive.for_agent())]


@pytest.mark.parametrize("seed", [*range(2), *(pytest.param(n, marks=pytest.mark.sweep) for n in range(12, 20))])
def test_privacy_only_tightens_and_three_archives_converge(tmp_path, seed, clock, unsynced):
    history = History(tmp_path, seed, clock)
    history.run()
    a, b, c = history.archives
    # a pulls from b a second time: an undo that c brings may take away messages of which it skipped b's copies.
    for one, other in [(a, b), (a, c), (a, b), (b, a), (c, a)]:
        one.pull(other.path)
        history.check(one)
    assert picture(a) == picture(b) == picture(c), history.steps
    assert [archive.validate().status != "failed" for archive in history.archives] == [True] * 3


def test_a_copy_that_was_skipped_comes_with_the_next_pull_after_a_third_archive_undoes_its_own(tmp_path):
    a, b, c = (Archive(tmp_path / name) for name in "abc")
    (tmp_path / "chat.jsonl").write_text('{"id": "1", "text": "hello"}\n')
    batch = c.import_files(tmp_path / "chat.jsonl").batch
    b.import_files(tmp_path / "chat.jsonl")
    a.pull(c.path)
    a.pull(b.path)
    c.undo_import(batch)
    a.pull(c.path)
    assert texts(a) == set()
    a.pull(b.path)
    assert texts(a) == {"hello"}

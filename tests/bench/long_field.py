"""An archive with one field that has many values, such as a daily weight."""

from datetime import datetime, timedelta, timezone

from pu import Archive
from pu.model.time import When
from pu.store.draft import new_body

FIRST_DAY = datetime(2015, 1, 1, tzinfo=timezone.utc)
BACKDATED = ("2014-01-01", "2014-02-01", "2014-03-01")


def build(home, count, *, dated=True):
    """`count` values of `me`'s weight, and three proposals that start before them all.

    Only the first is written by `set`. The others are copies of its record, since each `set` reads the whole field.
    """
    archive = Archive(home)
    first = archive.set("me", "weight", "70", since=FIRST_DAY.date().isoformat())

    def add_copies(draft):
        body = draft.view.record(first.id).body
        shared = {name: value for name, value in body.items() if name not in ("type", "id", "salt", "since")}
        for number in range(1, count):
            day = {"since" if dated else "said": When(FIRST_DAY + timedelta(number), "day").encode()}
            draft.extend([new_body("claim", **shared | day | {"value": f"{70 + number / 1000}"})])

    archive._store.write(add_copies)
    for number, day in enumerate(BACKDATED):
        archive.set("me", "weight", f"6{number}", since=day, confidence=0.5)
    return archive


def jobs(archive):
    """What is measured, by name. Each job takes the number of the round."""
    return {
        "history": lambda n: archive.history("me", "weight"),
        "timeline": lambda n: archive.timeline("me", n=0),
        "pending": lambda n: archive.pending(),
        "set": lambda n: archive.set("me", "weight", f"5{n}", since=f"{2000 + n}", yes=True),
    }

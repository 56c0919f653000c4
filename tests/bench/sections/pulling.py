"""`pu pull`: with nothing new, and for the first time with one field of many dated values."""

from datetime import date, timedelta

from pu import Archive
from pu.model.vocabulary import ME
from pu.store.capture_request import CaptureRequest, add_capture, checked
from pu.store.store import Store

from ..table import Row, duration, ratio
from ..workbench import interleaved, medians

NOTHING_NEW = 1.5  # The most that it may take, as a multiple of the time at the smallest size.
FEW_VALUES, MANY_VALUES = 200, 2000
LONG_FIELD = 12
MOST_ROUNDS = 5


def _seconds(bench, commands):
    """The median time of each command, which is made anew for each round."""
    jobs = {name: lambda _, make=make: bench.run(make()) for name, make in commands.items()}
    return medians(interleaved(jobs, min(bench.runs, MOST_ROUNDS), warm_up=1))


def _nothing_new(bench):
    folders = {size: bench.archive_copy(size) for size in bench.sizes}
    snapshots = {size: Archive(folder).snapshot().path for size, folder in folders.items()}
    homes = {size: bench.new_folder() for size in bench.sizes}
    for label, sources in (("folder", folders), ("snapshot", snapshots)):
        commands = {size: bench.pu(homes[size], "pull", source) for size, source in sources.items()}
        first, *others = _seconds(bench, {size: command.copy for size, command in commands.items()}).values()
        cells = [duration(first), *(ratio(seconds, first, NOTHING_NEW) for seconds in others)]
        yield Row(f"`pu pull` with nothing new, from a {label} ÷ that at the smallest size", cells, f"{NOTHING_NEW}×")


def _daily_weights(bench, count):
    """An archive with the records of a `pu set --since --yes` for each day. Running those would take minutes."""

    def add_days(draft):
        displaced = []
        for day in range(count):
            value = f"{70 + day % 97 / 10} kg"
            source = add_capture(draft, checked(CaptureRequest(value.encode())))
            claim = draft.add(
                "claim",
                kind="PATCH",
                status="PROPOSED",
                entities=[ME],
                field="weight",
                value=value,
                since=f"{date(2015, 1, 1) + timedelta(day)}T00:00:00+00:00 day",
                quotes=[{"capture": source["id"], "start": 0, "size": len(value), "own": True}],
                layer="fact",
                source_layer="USER_DIRECT",
                confidence=1,
                salience=2,
                displaces=displaced,
            )
            draft.add("decision", target=claim["id"], action="confirm", by="owner")
            draft.end_transaction()
            displaced = [claim["id"]]

    def build(path):
        Store(str(path), notify=lambda notice: None, timeout=1).write(add_days, checked=True)

    return bench.keep(f"weights-{count}", build)


def _long_field(bench):
    sources = {count: _daily_weights(bench, count) for count in (FEW_VALUES, MANY_VALUES)}
    seconds = _seconds(
        bench, {count: lambda path=path: bench.pu(bench.new_folder(), "pull", path) for count, path in sources.items()}
    )
    cell = ratio(seconds[MANY_VALUES], seconds[FEW_VALUES], LONG_FIELD)
    measure = f"A first `pu pull` of a field with {MANY_VALUES:,} values ÷ one with {FEW_VALUES}"
    return Row(measure, [cell] * len(bench.sizes), f"{LONG_FIELD}×")


def measure(bench):
    yield from _nothing_new(bench)
    yield _long_field(bench)

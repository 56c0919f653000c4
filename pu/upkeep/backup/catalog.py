"""Where an archive's snapshots are, and the lock that lets one snapshot, restore or repair run at a time."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from pu.model.errors import PuError, StorageError
from pu.model.time import utc
from pu.store import platform
from pu.store.lines import Head
from pu.store.recovery import restore_swap
from pu.store.store import Store
from pu.upkeep.backup import ledger_scan, zip_file

NAME = ".catalog.json"
REPLACED = "replaced-"
UNFINISHED = ".tmp-pu-"  # A snapshot's goes on with the start of the archive's id, since a --to folder may be shared.
SNAPSHOT_NAME = re.compile(r"pu-[0-9]{8}T[0-9]{6}Z-[0-9a-f]{8}(?:-[0-9]+)?\.zip")
_LOCK = "upkeep-lock"


class Catalog(NamedTuple):
    elsewhere: list[str]  # The snapshots outside backups/ that this archive cut or was restored from.
    undone: list[str]  # The `key`s of snapshots that a restore went back on, so that the ledger need not reach them.


class Known(NamedTuple):
    path: str
    archive: str
    created: int
    head: Head
    tombstones: list[str]


def load(store: Store) -> Catalog:
    """An empty one if it is missing or damaged: no word depends on it."""
    try:
        saved = json.loads(b"".join(platform.chunks(os.path.join(store.backups, NAME))))
        return Catalog(*([item for item in saved[key] if type(item) is str] for key in Catalog._fields))
    except (OSError, ValueError, TypeError, LookupError, RecursionError):
        return Catalog([], [])


def save(store: Store, catalog: Catalog, staged: Store | None = None) -> None:
    """In the archive, or in a `staged` one that is to replace it."""
    if catalog != load(store):
        text = json.dumps(catalog._asdict(), indent=2) + "\n"
        platform.write_whole(os.path.join((staged or store).backups, NAME), [text.encode()])


def key(store: Store, path: str) -> str:
    """How the catalog names a snapshot. One in backups/ goes by its name alone, so that the archive can be moved."""
    inside = os.path.realpath(os.path.dirname(path)) == os.path.realpath(store.backups)
    return os.path.basename(path) if inside else path


def including(store: Store, catalog: Catalog, path: str) -> Catalog:
    """The catalog with this snapshot in it, and without those that are gone from the same folder."""
    folder = os.path.dirname(path)
    if key(store, path) != path:
        return catalog
    kept = [other for other in catalog.elsewhere if os.path.dirname(other) != folder or os.path.exists(other)]
    return catalog._replace(elsewhere=sorted({*kept, path}))


def entries(folder: str) -> list[str]:
    """The paths in a folder, or none if it cannot be read, as on a disk that is not plugged in."""
    try:
        return [os.path.join(folder, name) for name in platform.names(folder)]
    except OSError:
        return []


def zips(folder: str) -> list[str]:
    return [path for path in entries(folder) if path.lower().endswith(".zip") and os.path.isfile(path)]


def folders(store: Store) -> list[str]:
    return list(dict.fromkeys([store.backups, *map(os.path.dirname, load(store).elsewhere)]))


def own(store: Store) -> list[str]:
    """The zips in backups/ and the catalog. A copy of this archive on another computer may share a --to folder."""
    return zips(store.backups) + [path for path in load(store).elsewhere if os.path.isfile(path)]


def everywhere(store: Store) -> list[str]:
    """`own`, and the other snapshots in the same folders."""
    beside = [path for folder in folders(store)[1:] for path in zips(folder) if is_named(path)]
    return list(dict.fromkeys(own(store) + beside))


def dated(moment: int) -> str:
    return f"{utc(moment):%Y%m%dT%H%M%SZ}"


def unused(stem: str, suffix: str = "") -> str:
    """A path that nothing has, numbered after any others that were made in the same second."""
    rest = [
        path.removeprefix(stem).removesuffix(suffix) for path in entries(os.path.dirname(stem)) if path.startswith(stem)
    ]
    numbers = [int(text[1:] or 1) for text in rest if re.fullmatch("(-[0-9]{1,9})?", text)]
    return f"{stem}-{max(numbers) + 1}{suffix}" if numbers else stem + suffix


def is_named(path: str) -> bool:
    """Whether it has a name that `pu snapshot` gives."""
    return bool(SNAPSHOT_NAME.fullmatch(os.path.basename(path)))


def replaced(store: Store) -> list[str]:
    """The archives that restores have set aside."""
    return [path for path in entries(store.backups) if os.path.basename(path).startswith(REPLACED)]


def known(paths: Iterable[str], archive: str | None) -> list[Known]:
    """Those with a readable manifest that are of this archive, or of any if that is None. The newest comes first."""
    found = []
    for path in paths:
        with suppress(PuError), zip_file.opened(path) as snapshot:
            listed = snapshot.manifest
            if archive in (None, listed.archive):
                found.append(Known(path, listed.archive, listed.created, listed.head, listed.tombstones))
    return sorted(found, key=lambda one: (one.created, one.head.seq, len(one.path), one.path), reverse=True)


def witnesses(store: Store) -> list[Known]:
    """The snapshots whose head the ledger must have."""
    undone = load(store).undone
    paths = [path for path in own(store) if key(store, path) not in undone]
    archive = ledger_scan.archive_id(store) if paths else None
    return known(paths, archive) if archive else []


def latest(store: Store) -> Known | None:
    """The last snapshot that was cut and is in reach, going by its name, so that only one need be opened."""
    paths = sorted(filter(is_named, own(store)), key=lambda path: os.path.basename(path)[:-4], reverse=True)
    archive = ledger_scan.archive_id(store) if paths else None
    return next((one for path in paths for one in known([path], archive)), None)


def problem(path: str) -> PuError | None:
    """Why a snapshot cannot be used, if any byte of it has changed."""
    try:
        with zip_file.opened(path) as snapshot:
            snapshot.check()
    except PuError as error:
        return error
    except OSError as error:
        return platform.refusal(error, "read", path)
    return None


@contextmanager
def upkeep(store: Store) -> Iterator[None]:
    """Keep other snapshots, restores and repairs out, and clear up after any that was killed. Writers go on."""
    with platform.Lock(os.path.join(store.memory, _LOCK)) as lock:
        if not lock.acquire(store.timeout):
            cause = f"Another pu is cutting a snapshot of {store.root}, or restoring or repairing it."
            raise StorageError("archive-busy", cause, "Try again when it has finished.")
        clear_unfinished(store.backups)
        try:
            yield
        finally:
            with suppress(OSError):
                clear_unfinished(store.backups)


def tidy(store: Store) -> None:
    """Remove what a killed snapshot, restore or repair left, unless one is running."""
    path = os.path.join(store.memory, _LOCK)
    if os.path.exists(path):
        with platform.Lock(path) as lock:
            if lock.acquire(0):
                clear_unfinished(store.backups)


def scratch(store: Store) -> str:
    """A new folder that lasts as long as `upkeep`."""
    path = os.path.join(store.backups, UNFINISHED + os.urandom(4).hex())
    platform.make_folder(path)
    return path


def clear_unfinished(folder: str, archive: str = "") -> None:
    for path in entries(folder):
        if os.path.basename(path).startswith(UNFINISHED + archive[:8]):
            restore_swap.remove(path)

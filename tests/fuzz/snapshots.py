"""A snapshot's zip, or its manifest, which is then zipped with the files that it should list."""

import io
import zipfile
from contextlib import suppress
from functools import cache

from fuzz import sample
from running import contents

from pu import Archive
from pu.model.errors import PuError, StorageError
from pu.upkeep.backup import manifest, zip_file


@cache
def members():
    """Of a real snapshot, less the program, which would take most of each try."""
    with sample.folder() as root:
        archive = Archive(root)
        archive.capture("a few words")
        with zipfile.ZipFile(archive.snapshot(root / "out").path) as source:
            found = {name: source.read(name) for name in source.namelist() if "/" in name}
            listed = manifest.decode(source.read(manifest.NAME))
    return found, manifest.encode(listed._replace(files={name: listed.files[name] for name in found}))


def zipped(listing, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as target:
        for name, content in {**members()[0], manifest.NAME: listing}.items():
            target.writestr(name, content)
    return data.getvalue()


def seeds():
    listing = members()[1]
    return [listing, zipped(listing), zipped(listing, zipfile.ZIP_DEFLATED)]


def check(data):
    if not data.startswith(b"PK"):
        listed = None
        with suppress(ValueError, StorageError):
            listed = manifest.decode(data)
        assert listed is None or manifest.decode(manifest.encode(listed)) == listed
        data = zipped(data)
    with sample.folder({"snapshot.zip": data}) as root:
        path = str(root / "snapshot.zip")
        with suppress(PuError), zip_file.opened(path) as snapshot:
            list(snapshot.sound_lines(b"capture"))
        try:
            with zip_file.opened(path) as snapshot:
                snapshot.verify()
                snapshot.write_to(str(root / "new"))
        except PuError:
            assert list(contents(root)) == ["snapshot.zip"]
        else:
            assert contents(root / "new") == members()[0]

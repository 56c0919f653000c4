"""An agent cannot put the archive's own files, or well-known secret ones, into the archive."""

import os

import pytest

from pu import PuError
from pu.facts.remember_request import Attachment, RememberRequest

WAYS = {
    "remember": lambda agent, path: agent.remember(RememberRequest(attachments=[Attachment(str(path), reason="kept")])),
    "attach": lambda agent, path: agent.capture("see this", attach=[path]),
    "file": lambda agent, path: agent.capture(file=path),
    "import": lambda agent, path: agent.import_files(path, format="text"),
}
SECRET = [".ssh/work", "id_ed25519", "app/.env", "app/.ENV.local", ".aws/credentials", "Default/Login Data", "a.pem"]
ORDINARY = ["id_ed25519.pub", "app/.env.example", "environment.txt", "notes/proc/steps.txt", "talk.key"]


def written(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("made-up contents")
    return path


def is_refused(archive, path, way="remember"):
    try:
        WAYS[way](archive.for_agent(), path)
    except PuError as error:
        return error.code == "owner-only"
    return False


@pytest.mark.parametrize("way", WAYS)
def test_secret_files_are_refused_and_their_lookalikes_are_not(archive, tmp_path, way):
    assert [name for name in SECRET if not is_refused(archive, written(tmp_path / name), way)] == []
    assert not archive.exists()
    assert [name for name in ORDINARY if is_refused(archive, written(tmp_path / name), way)] == []


def test_every_file_of_the_archive_is_refused_and_so_is_a_snapshot_elsewhere(archive, home, tmp_path):
    archive.capture("the biopsy", private=True)
    archive.snapshot()
    (tmp_path / "disk").mkdir()
    own = [path for path in home.rglob("*") if path.is_file()] + [archive.snapshot(to=tmp_path / "disk").path]
    assert len(own) >= 5
    assert [path for path in own if not is_refused(archive, path)] == []
    assert not is_refused(archive, written(home / "README.txt"))


@pytest.mark.skipif(os.name == "nt", reason="Making links takes a privilege there.")
def test_links_do_not_get_around_it(archive, home, tmp_path):
    note = archive.capture("the biopsy", private=True)
    (tmp_path / "symbolic.txt").symlink_to(written(tmp_path / ".ssh/work"))
    (tmp_path / "folder").symlink_to(home / "sources")
    (tmp_path / ".netrc").symlink_to(written(tmp_path / "dotfiles/logins"))
    (tmp_path / "chain.txt").symlink_to(tmp_path / ".netrc")
    os.link(written(tmp_path / ".env"), tmp_path / "hard.txt")
    names = ["symbolic.txt", f"folder/{note.blob[:2]}/{note.blob}", ".netrc", "chain.txt", "hard.txt"]
    assert [name for name in names if not is_refused(archive, tmp_path / name)] == []


def test_the_owner_may_attach_anything(archive, tmp_path):
    assert archive.capture(attach=[written(tmp_path / ".env")]).name == ".env"

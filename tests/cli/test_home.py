"""Which folder is the archive, who may read it, and the ways to start pu."""

import shutil
import stat
import subprocess
import sys
from pathlib import Path

from running import ROOT, SCRIPT, environment, posix_only

import pu as package
from pu.store.location import settings_path

NO_HOME = {"PU_HOME": None}


def output(*command, cwd, env=NO_HOME):
    options = {"capture_output": True, "text": True, "check": True}
    return subprocess.run([sys.executable, *command], cwd=cwd, env=environment(env), **options).stdout


def test_the_home_is_the_flag_then_the_variable_then_the_saved_one_then_the_checkout(pu, home, tmp_path):
    assert pu("setup", "home", env=NO_HOME).out == f"{ROOT}\n"
    assert "PU_HOME is set, and comes first" in pu("setup", "home", "saved", cwd=tmp_path).err
    assert pu("setup", "home", env=NO_HOME).out == f"{tmp_path / 'saved'}\n"
    assert pu("setup", "home").out == f"{home}\n"
    assert pu("--home", tmp_path / "flag", "setup", "home").out == f"{tmp_path / 'flag'}\n"
    assert pu("setup", "home", "--home=~/flag").out == f"{tmp_path / 'user' / 'flag'}\n"
    assert not (tmp_path / "saved").exists()


def test_python_m_pu_keeps_the_archive_in_the_users_data_folder(tmp_path):
    assert output("-m", "pu", "setup", "home", cwd=ROOT) == f"{tmp_path / 'user' / '.local' / 'share' / 'pu'}\n"


@posix_only
def test_a_link_to_the_script_finds_its_checkout_and_writes_there(tmp_path):
    clone = tmp_path / "my clone"
    (clone / "bin").mkdir(parents=True)
    (clone / "memory").mkdir(0o755)
    (clone / "pu").symlink_to(ROOT / "pu")
    (tmp_path / "link").symlink_to(shutil.copy(SCRIPT, clone / "bin"))
    kept = output("link", "capture", "hello", cwd=tmp_path).strip()
    assert package.Archive(clone).show(kept).text == "hello"
    assert stat.S_IMODE((clone / "memory").stat().st_mode) == 0o700


@posix_only
def test_only_the_owner_can_read_an_archive_whatever_the_umask(pu, home):
    pu("capture", "words", "--attach", __file__, umask=0)
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in [home, *home.rglob("*")]}
    assert modes == {(True, 0o700), (False, 0o600)}


@posix_only
def test_saving_the_home_keeps_other_settings_and_a_link_to_them(pu, tmp_path):
    (tmp_path / "dotfile").write_text('{"other": 1}')
    Path(settings_path()).parent.mkdir(parents=True)
    Path(settings_path()).symlink_to(tmp_path / "dotfile")
    pu("setup", "home", "/notes")
    assert (tmp_path / "dotfile").read_text() == '{\n  "other": 1,\n  "home": "/notes"\n}\n'


def test_unreadable_settings_are_an_error_and_never_a_reason_to_use_another_folder(pu):
    Path(settings_path()).parent.mkdir(parents=True)
    Path(settings_path()).write_text('{"home": ')
    assert settings_path() in pu("status", env=NO_HOME, status=1).err


def test_the_version_and_the_help_need_no_archive(pu):
    assert pu("--version", "--json").json == {"version": package.__version__}
    assert pu("--version").out == f"pu {package.__version__}\n"
    assert pu("--home", "anywhere", "help", "capture").out.startswith("usage: pu capture")

import os
import threading

import pytest

from pu.importers.readers.source import file_source
from pu.model.errors import NotFoundError, PuError


def read_twice(source):
    with source.open() as first, source.open() as second:
        return first.read(), second.read(), source.size


def test_a_file_can_be_read_many_times(tmp_path):
    (tmp_path / "a").write_bytes(b"a\r\nb")
    assert read_twice(file_source(str(tmp_path / "a"))) == (b"a\r\nb", b"a\r\nb", 4)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="There are no named pipes here.")
def test_so_can_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(b"once",))
    writer.start()
    assert read_twice(file_source(str(tmp_path / "pipe"))) == (b"once", b"once", 4)
    writer.join()


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(NotFoundError, match="There is no file"):
        file_source(str(tmp_path / "gone.csv"))
    with pytest.raises(PuError, match="is a folder"):
        file_source(str(tmp_path))


def test_a_file_that_vanishes_between_readings_is_reported(tmp_path):
    (tmp_path / "a").write_bytes(b"a")
    source = file_source(str(tmp_path / "a"))
    (tmp_path / "a").unlink()
    with pytest.raises(NotFoundError):
        source.open()

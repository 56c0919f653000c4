"""Where the rows of an import wait between being read and being written."""

import marshal
import tempfile
from collections.abc import Iterator

from pu.importers.pipeline.prepare import Row

_IN_MEMORY_BYTES = 32 << 20  # More than this goes to a temporary file.
_LENGTH_BYTES = 8


class Spool:
    """Groups of rows, each stored as its length and then its rows as marshalled tuples."""

    def __init__(self) -> None:
        self.row_count = 0
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115

    def append(self, rows: list[Row]) -> None:
        packed = marshal.dumps([tuple(row) for row in rows])
        self._file.write(len(packed).to_bytes(_LENGTH_BYTES, "big") + packed)
        self.row_count += len(rows)

    def rewind(self) -> None:
        """Finish appending. A disk that is full may show only now."""
        self._file.seek(0)

    def groups(self) -> Iterator[list[Row]]:
        while size := int.from_bytes(self._file.read(_LENGTH_BYTES), "big"):
            yield list(map(Row._make, marshal.loads(self._file.read(size))))

    def close(self) -> None:
        self._file.close()

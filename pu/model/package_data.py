"""The data files that ship inside the package, whether it is a folder or a zip."""

import os
import sys


def package_folder() -> str:
    """Where the `pu` package is, with links followed. In a zip, this is a path inside it."""
    return os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def read_bytes(package: str, name: str) -> bytes:
    """The file `name` in the folder of an imported package. A module passes its `__package__`.

    This is what `pkgutil.get_data` does. Importing pkgutil would add two milliseconds to every command.
    """
    module = sys.modules[package]
    path = os.path.join(module.__path__[0], *name.split("/"))
    data: bytes = module.__spec__.loader.get_data(path)  # type: ignore[union-attr]
    return data


def read_text(package: str, name: str) -> str:
    return read_bytes(package, name).decode()


def read_word_lists(package: str, name: str) -> dict[str, list[str]]:
    """The lists of a word file, by heading.

    `[heading]` on a line of its own opens a list, whose entries are separated by white space. A line that starts
    with `#` is a comment.
    """
    lists: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in read_text(package, name).splitlines():
        if line.startswith("[") and line.endswith("]"):
            entries = lists.setdefault(line[1:-1], [])
        elif not line.startswith("#"):
            entries += line.split()
    return lists


def read_phrase_lists(package: str, name: str) -> dict[str, list[str]]:
    """The lists of a file that is laid out as a word file is, but whose entries are whole lines."""
    lists: dict[str, list[str]] = {}
    entries: list[str] = []
    for line in read_text(package, name).splitlines():
        if line.startswith("[") and line.endswith("]"):
            entries = lists.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            entries.append(line)
    return lists

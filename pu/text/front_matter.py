"""What a note says of itself outside its text: its front matter, and the title and tags there or in its file's name."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from pu.model.package_data import read_word_lists

KEYS = read_word_lists(__package__, "front_matter.txt")
_YAML_BLOCK = r"---[ \t]*\n(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)"
_TOML_BLOCK = r"\+\+\+[ \t]*\n(?P<toml>(?:.*\n)*?)\+\+\+"
_FRONT_MATTER = re.compile(rf"\n*(?:{_YAML_BLOCK}|{_TOML_BLOCK})[ \t]*(?:\n|$)")
_KEY_AND_VALUE = re.compile(r"""["']?(?P<key>\w[^:="']{0,60})["']? ?[:=](?P<value>.*)""")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)'""")
_LIST_ITEM = re.compile(rf"\s*(?:{_QUOTED.pattern}|[^,，、]+)")
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|$)")  # With no space after it, # begins a tag.
_BLOCK_MARK = re.compile("[>|][-+]?")  # In YAML, it says that the value is on the following lines.
_NO_VALUE = ("", "null", "~")
_NOTION_ID = re.compile(" [0-9a-f]{32}$")
_LOGSEQ_SLASH = "___"


class FrontMatter(NamedTuple):
    written: str  # All that stands between its two rules.
    lines: dict[str, list[str]]  # The lines of each top-level value. Keys are lower case, with only letters and digits.

    def value(self, key: str) -> str:
        """What stands on a key's own line, without quotes, brackets or a comment."""
        return self.lines.get(key, [""])[0].partition(" #")[0].strip().strip("\"'[]")

    def title(self) -> str | None:
        for key in KEYS["title"]:
            lines = [line.strip() for line in self.lines.get(key, ())]
            if title := _scalar(" ".join(line for line in lines if line and not _BLOCK_MARK.fullmatch(line))):
                return title
        return None

    def tags(self) -> list[str]:
        """Its tags, and then its other names."""
        lines = [line.strip() for key in KEYS["tags"] for line in self.lines.get(key, ())]
        items = [_scalar(item).strip("[]").removeprefix("#") for line in lines for item in _list_items(line)]
        return list(dict.fromkeys(filter(None, items)))


NO_FRONT_MATTER = FrontMatter("", {})


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """The front matter, and the text after it. Prose between two rules is not front matter."""
    found = _FRONT_MATTER.match(text)
    if found is None:
        return NO_FRONT_MATTER, text
    written = found["yaml"] or found["toml"] or ""
    lines: dict[str, list[str]] = {}
    current: list[str] = []
    for line in written.split("\n"):
        if pair := _KEY_AND_VALUE.match(line):
            current = lines[re.sub(r"[\W_]", "", pair["key"].lower())] = [pair["value"]]
        elif line.strip() and not line.startswith("#"):
            continues_value = bool(lines) and line[0] in " \t-]}"
            if not continues_value:
                return NO_FRONT_MATTER, text
            current.append(line)
    only_headings = not lines and (found["yaml"] or "").strip()  # In Markdown, what YAML would take for comments.
    return (NO_FRONT_MATTER, text) if only_headings else (FrontMatter(written, lines), text[found.end() :])


def title_in_path(path: str) -> str | None:
    """The title that a note's file is named for. A name with no letter, such as a date, gives none."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    title = _NOTION_ID.sub("", unquote(stem)).replace(_LOGSEQ_SLASH, "/").strip()
    return title if any(map(str.isalpha, title)) else None


def _list_items(line: str) -> list[str]:
    """The items in one line of a list, which is either "- one item" or "[several, items]"."""
    if line.startswith("- "):
        return [line[2:]]
    return [found[0] for found in _LIST_ITEM.finditer(_COMMENT.sub("", line).strip("[] "))]


def _scalar(written: str) -> str:
    """One value, without its quotes or a comment."""
    written = written.strip()
    if found := _QUOTED.match(written):
        return re.sub(r'\\(["\\])', r"\1", found[1]) if found[1] else (found[2] or "").replace("''", "'")
    value = _COMMENT.sub("", written).strip()
    return "" if value in _NO_VALUE else value

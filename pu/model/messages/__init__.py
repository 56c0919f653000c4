"""Sentences that depend on who reads them: a person at a terminal, a model with tools, or someone in the dashboard.

The code below the front ends never spells out a command or a flag. It names a message and gives its facts, and
the .ini files here, one for each package, word it for each reader:

    [stale-proposal]
    terminal = See `pu pending`; to apply it anyway, add --force.
    agent = It goes on waiting for the person.
    dashboard = Look at what has changed before you confirm it.

A reader with no wording of its own gets the terminal's. `{name}` stands for a fact.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from configparser import ConfigParser

    Reader = Literal["terminal", "agent", "dashboard"]


class Message(str):
    """A sentence in the terminal's wording, which can be worded again for another reader.

    It is a string so that it can stand wherever text does: in an error, a remark, a notice or JSON. Joining it to
    other text gives a plain string, so give it as a fact of another message instead.
    """

    name: str
    facts: dict[str, object]

    def __new__(cls, name: str, /, **facts: object) -> Message:
        """`name` is a file and a section in it, such as "facts.stale-proposal"."""
        message = super().__new__(cls, _fill(name, facts, "terminal"))
        message.name, message.facts = name, facts
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        """Lets `copy` and `pickle` make it again from its name, where they would pass its text."""
        return (self.name,), self.facts


def worded(text: str, reader: Reader) -> str:
    """A message in this reader's wording. Any other text is the same for everyone."""
    return _fill(text.name, text.facts, reader) if isinstance(text, Message) else text


def _fill(name: str, facts: dict[str, object], reader: Reader) -> str:
    package, _, section = name.partition(".")
    wordings = catalog(package)[section]
    inner = {key: worded(fact, reader) for key, fact in facts.items() if isinstance(fact, Message)}
    template = wordings.get(reader, wordings["terminal"]).replace("\n", " ")
    return template.format_map(facts | inner).strip()


@cache
def catalog(package: str) -> ConfigParser:
    """The messages of one package. Most runs have no message, so nothing is read before the first."""
    from configparser import ConfigParser

    from pu.model.package_data import read_text

    parser = ConfigParser(interpolation=None)
    parser.read_string(read_text(__name__, f"{package}.ini"))
    return parser

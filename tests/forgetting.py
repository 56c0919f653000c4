"""A secret to forget, and a search for what is left of it."""

from hashlib import sha256

from running import contents

SECRET = "I pawned the quokka in Zanzibar"
ROWS = ["before it", SECRET, "之后的话"]


def traces(home, *phrases):
    """The files under memory/ and sources/ whose name or bytes hold a phrase or its plain hash."""
    needles = [phrase.lower().encode() for phrase in phrases]
    digests = [sha256(phrase.encode()) for phrase in phrases]
    found = contents(home).items()
    return [
        name
        for name, data in found
        if not name.startswith("backups/")
        and (
            any(needle in data.lower() for needle in needles)
            or any(d.digest() in data or d.hexdigest().encode() in data + name.encode() for d in digests)
        )
    ]


def secret_traces(home):
    return traces(home, SECRET, "quokka", "zanzibar")


def ids(archive):
    return {capture.text or capture.name: capture.id for capture in archive.log(0)}

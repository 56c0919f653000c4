"""The page's own files, read from the package wherever it is installed."""

from pu.model.package_data import read_text

# In this order they make one script, so that the served page and the exported one run the same code.
_SCRIPTS = (
    "labels", "dom", "api", "components",
    # Reading.
    "labels-reading", "hits", "calendar", "entries", "verbatim", "journal",
    "charts", "overview", "browse", "source", "ask",
    # Cards, and acting on them.
    "labels-act", "refusals", "actions", "claims", "followups", "slider", "neighbours", "entity", "waiting",
    "write", "suggestions",
    # Checks, and the exported copy.
    "labels-health", "stopped", "findings", "checks", "attachments",
    "labels-exported", "exported", "exported-captures", "exported-terms", "exported-search",
    # It draws the first view, so it comes last.
    "app",
)  # fmt: skip
# In this order they make one style sheet.
_STYLES = (
    "style",
    "health",
    "reading",
    "act",
)  # fmt: skip


def read(name: str) -> str:
    return read_text("pu.dashboard", f"page/{name}")


def script() -> str:
    return '"use strict";\n' + "\n".join(read(f"{name}.js") for name in _SCRIPTS)


def style() -> str:
    return "\n".join(read(f"{name}.css") for name in _STYLES)


def document(head: str, tail: str) -> str:
    """The page's HTML, with `head` at the end of its <head> and `tail` at the end of its <body>."""
    before, _, rest = read("index.html").partition("<!-- head -->")
    middle, _, after = rest.partition("<!-- tail -->")
    return before + head + middle + tail + after

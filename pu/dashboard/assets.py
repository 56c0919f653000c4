"""The page's own files, read from the package wherever it is installed."""

from pkgutil import get_data

# In this order they make one script, so that the served page and the exported one run the same code.
_SCRIPTS = ("words", "dom", "data", "parts", "claims", "pictures", "entity", "tending", "views", "app")


def read(name: str) -> str:
    return (get_data("pu.dashboard", f"page/{name}") or b"").decode()


def script() -> str:
    return '"use strict";\n' + "\n".join(read(f"{name}.js") for name in _SCRIPTS)


def document(head: str, tail: str) -> str:
    before, _, rest = read("index.html").partition("<!-- head -->")
    middle, _, after = rest.partition("<!-- tail -->")
    return before + head + middle + tail + after

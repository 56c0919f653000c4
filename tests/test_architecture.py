"""pu imports only the standard library, and inside itself only downward."""

import ast
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
# Lowest first. The package's own __init__.py and __main__.py stand above them all.
LAYERS = ["model", "text", "store", "facts", "recall", "upkeep", "importers", "archive", "agent", "dashboard", "cli"]
TOP = ["__init__", "__main__"]


def imports(path, source):
    """The line and dotted name of everything imported, in functions and under TYPE_CHECKING too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.split("/")[: -node.level] if node.level else []
            for alias in node.names:
                yield node.lineno, ".".join(filter(None, [*package, node.module, alias.name]))
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("__import__", "import_module")):
            name = node.args[0].values[0] if isinstance(node.args[0], ast.JoinedStr) else node.args[0]
            if isinstance(name, ast.Constant):
                yield node.lineno, name.value


def faults(path, source):
    layer = path.removesuffix(".py").split("/")[1]
    if layer not in LAYERS + TOP:
        return [f"{path} is in no layer"]
    allowed = LAYERS if layer in TOP else LAYERS[: LAYERS.index(layer) + 1]
    found = []
    for line, name in imports(path, source):
        package, part, *_ = [*name.split("."), ""]
        if package != "pu":
            if package not in sys.stdlib_module_names:
                found.append(f"{path}:{line} imports {package}, which is not in the standard library")
        # The version is a constant and loads nothing. Any other name in `pu` itself reaches up to the library's face.
        elif part not in [*allowed, "__version__"] and layer not in TOP:
            found.append(f"{path}:{line} imports {name}, which is above it")
    return found


def test_pu_imports_only_the_standard_library_and_only_downward():
    sources = {path.relative_to(CHECKOUT).as_posix(): path.read_bytes() for path in CHECKOUT.glob("pu/**/*.py")}
    assert "pu/store/ledger.py" in sources
    assert [fault for path in sorted(sources) for fault in faults(path, sources[path])] == []


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("import numpy.linalg", "1 imports numpy, which is not in the standard library"),
        ("import pu.cli.main", "1 imports pu.cli.main, which is above it"),
        ("import pu", "1 imports pu, which is above it"),
        ("from pu import Archive", "1 imports pu.Archive, which is above it"),
        ("from ..recall import ask", "1 imports pu.recall.ask, which is above it"),
        ("def late():\n    from pu import archive", "2 imports pu.archive, which is above it"),
        ("if TYPE_CHECKING:\n    from pu.archive import Archive", "2 imports pu.archive.Archive, which is above it"),
        ("__import__(f'pu.cli.{name}')", "1 imports pu.cli., which is above it"),
        ("importlib.import_module('yaml')", "1 imports yaml, which is not in the standard library"),
    ],
)
def test_a_forbidden_import_is_found_however_it_is_written(source, fault):
    assert faults("pu/store/example.py", source) == [f"pu/store/example.py:{fault}"]


def test_a_new_package_must_be_given_a_layer():
    assert faults("pu/extras/example.py", "") == ["pu/extras/example.py is in no layer"]

"""Importing a package's modules when they are first used, so that a command pays only for what it runs."""

from collections.abc import Callable
from types import ModuleType


def submodules(package: str) -> Callable[[str], ModuleType]:
    """A `__getattr__` for `package`."""

    def load(name: str) -> ModuleType:
        try:
            return __import__(f"{package}.{name}", fromlist=["__name__"])
        except ModuleNotFoundError as error:
            if error.name != f"{package}.{name}":
                raise
            raise AttributeError(f"module {package!r} has no attribute {name!r}") from None

    return load

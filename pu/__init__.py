"""A memory for one person and their AI agents."""

from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pu.archive import Archive
    from pu.model.errors import NotFoundError, PuError, StorageError, UsageError
    from pu.model.records import Capture, jsonable
    from pu.model.time import When

__all__ = ["Archive", "Capture", "NotFoundError", "PuError", "StorageError", "UsageError", "When", "jsonable"]

_MODULES = ("pu.model.errors", "pu.model.time", "pu.model.records", "pu.archive")


def __getattr__(name: str) -> Any:
    """Public names are imported on first use, so that a command pays only for what it runs."""
    from importlib import import_module

    if name in __all__:
        return next(vars(module)[name] for module in map(import_module, _MODULES) if name in vars(module))
    raise AttributeError(f"module 'pu' has no attribute {name!r}")

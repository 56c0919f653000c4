"""Keeps a spreadsheet from running a cell of an exported CSV file as a formula."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def guarded(cell: str) -> str:
    """Puts an apostrophe before a formula, even one that has some already, so that `unguarded` can undo it."""
    return "'" + cell if cell.lstrip("' ").startswith(_FORMULA_STARTS) else cell


def unguarded(cell: str) -> str:
    """The cell as it was before `guarded`."""
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell

"""Results, and the Markdown table that shows them."""

from typing import NamedTuple


class Cell(NamedTuple):
    text: str
    met: bool | None = None  # None where no target applies.


class Row(NamedTuple):
    measure: str
    cells: list[Cell]  # One for each size.
    target: str = ""


def duration(seconds):
    return Cell(f"{seconds * 1000:.{2 if seconds < 0.01 else 1}f} ms" if seconds < 1 else f"{seconds:.2f} s")


def ratio(seconds, baseline, most=None):
    times = seconds / baseline
    return Cell(f"{times:.2f}× ({duration(seconds).text})", None if most is None else times <= most)


def megabytes(used, most=None):
    return Cell(f"{used:.0f} MB", None if most is None else used <= most)


def line(*texts):
    return "| " + " | ".join(texts) + " |"


def heading(sizes):
    return line("Measure", *(f"{size:,} messages" for size in sizes), "Target") + "\n|" + "---|" * (len(sizes) + 2)


def render(row):
    verdicts = {None: "", True: ", met", False: ", **missed**"}
    return line(row.measure, *(cell.text + verdicts[cell.met] for cell in row.cells), row.target)

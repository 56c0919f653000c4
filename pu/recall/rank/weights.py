"""What each signal is worth. The numbers are in weights.tsv, which tests/bench/fit.py writes."""

from functools import cache
from operator import mul
from typing import NamedTuple

from pu.model.package_data import read_text

Signals = dict[str, float]


class Weights(NamedTuple):
    shortlist: Signals  # For choosing, from the index alone, the candidates that are read.
    note: Signals  # For ordering those that stand alone.
    turn: Signals  # For ordering those that are part of a conversation.


@cache
def weights() -> Weights:
    tables = Weights({}, {}, {})
    for line in read_text(__package__, "weights.tsv").splitlines():
        if line and not line.startswith("#"):
            signal, *values = line.split("\t")
            for table, value in zip(tables, values, strict=True):
                table[signal] = float(value)
    return tables


def score(signals: Signals, table: Signals) -> float:
    """The weighted sum. It is rounded, or the last bit of a logarithm could decide an order."""
    total: float = sum(map(mul, map(table.__getitem__, signals), signals.values()))
    return round(total, 5)

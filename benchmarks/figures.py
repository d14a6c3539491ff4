"""A benchmark gives rows: what was measured, and the figure."""

import statistics
from collections.abc import Iterable, Iterator

type Rows = Iterator[tuple[str, str]]


def spread(seconds: Iterable[float]) -> str:
    seconds = list(seconds)
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds) * 1000:,.0f} ms, p95 {p95 * 1000:,.0f} ms"

"""What has been measured of one loader, over the rounds."""

from __future__ import annotations

from dataclasses import dataclass, field
from statistics import median

from contest.measure import Measurement

THREADS = (1, 2)


@dataclass
class Result:
    title: str
    versions: dict[str, str] = field(default_factory=dict)
    rounds: dict[int, list[Measurement]] = field(default_factory=lambda: {n: [] for n in THREADS})
    failure: str | None = None

    def all(self, figure: str, threads: int) -> list[float]:
        """`figure` is a field of Measurement."""
        return [getattr(measurement, figure) for measurement in self.rounds[threads]]

    def median(self, figure: str, threads: int) -> float:
        return median(self.all(figure, threads))

    @property
    def cpu_ms(self) -> float:
        return self.median("cpu_ms", 1)


def ranked(results: dict[str, Result]) -> list[Result]:
    """Those that did not fail, from the cheapest."""
    return sorted((r for r in results.values() if not r.failure), key=lambda r: r.cpu_ms)

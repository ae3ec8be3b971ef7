"""Joins source files into batches, which clang-tidy checks as one.

Nearly all of its time goes on the headers of libraries, and a batch reads those once.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

MOST_FILES = 20

# Types, constants and functions. A clash that these miss only costs time: the batch is then split.
DEFINITIONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^(?:struct|class|enum class|using(?! namespace)) (\w+)",
        r"^(?:inline )?const(?:expr)? [^(=\n]*?\b(k[A-Z]\w*)",
        r"^[\w\[][^(\n=]*? [*&]?(\w+)\(",
    )
]


@dataclass
class Batch:
    sources: list[Path] = field(default_factory=list)

    def text(self) -> str:
        return "".join(source.read_text() for source in self.sources)

    def source_at(self, line: int) -> Path:
        ends = list(accumulate(source.read_text().count("\n") for source in self.sources))
        return self.sources[bisect_right(ends, line - 1)]

    def halves(self) -> list[Batch]:
        middle = len(self.sources) // 2
        return [Batch(self.sources[:middle]), Batch(self.sources[middle:])]


def batches_of(sources: list[Path]) -> list[Batch]:
    """No two files of a batch define the same name. Highway's kernels include themselves."""
    alone: list[Batch] = []
    batches: list[tuple[Batch, set[str]]] = []
    for source in sources:
        text = source.read_text()
        if "HWY_" in text:
            alone.append(Batch([source]))
            continue
        names = {name for pattern in DEFINITIONS for name in pattern.findall(text)}
        for batch, taken in batches:
            if len(batch.sources) < MOST_FILES and not names & taken:
                batch.sources.append(source)
                taken.update(names)
                break
        else:
            batches.append((Batch([source]), names))
    return [batch for batch, _ in batches] + alone

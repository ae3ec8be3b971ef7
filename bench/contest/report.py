"""The results as Markdown."""

from __future__ import annotations

from statistics import median

from contest.results import THREADS, Result, ranked
from contest.roster import OURS

HEADINGS = [
    "Loader",
    "CPU ms an image",
    "Over the rounds",
    "Images a second, one thread",
    "Two threads",
    "First batch, ms",
    "Memory, MB",
    "Above the imports",
]
LEGEND = (
    "Figures are medians. CPU time is on one thread; the first batch and the memory are on two."
)


def row(result: Result) -> list[str]:
    cpu = result.all("cpu_ms", 1)
    others = [
        ("rate", 1),
        ("rate", 2),
        ("first_batch_ms", 2),
        ("peak_megabytes", 2),
        ("added_megabytes", 2),
    ]
    return [
        result.title,
        f"{result.cpu_ms:.2f}",
        f"{min(cpu):.2f} to {max(cpu):.2f}" if len(cpu) > 1 else "one round",
        *(f"{result.median(*figure):,.0f}" for figure in others),
    ]


def times(above: list[float], below: list[float]) -> str:
    """Each round's own ratio, as the machine's speed drifts from one to the next."""
    ratios = [a / b for a, b in zip(above, below, strict=False)]
    return f"{median(ratios):.2f} times (rounds: {min(ratios):.2f} to {max(ratios):.2f})"


def comparisons(ours: Result, peers: list[Result]) -> list[str]:
    lines = [f"Our rate on two threads over one: {times(ours.all('rate', 2), ours.all('rate', 1))}"]
    if not peers:
        return lines
    cheapest = min(peers, key=lambda peer: peer.cpu_ms)
    ratio = times(cheapest.all("cpu_ms", 1), ours.all("cpu_ms", 1))
    lines.append(f"CPU time of the cheapest peer, {cheapest.title}, over ours: {ratio}")
    for threads in THREADS:
        fastest = max(peers, key=lambda peer: peer.median("rate", threads))
        ratio = times(ours.all("rate", threads), fastest.all("rate", threads))
        lines.append(f"Our rate over the fastest with threads={threads}, {fastest.title}: {ratio}")
    return lines


def markdown(results: dict[str, Result]) -> str:
    measured, ours = ranked(results), results[OURS]
    table = [HEADINGS, ["---"] * len(HEADINGS), *map(row, measured)]
    notes = [] if ours.failure else comparisons(ours, [r for r in measured if r is not ours])
    notes += [f"{r.title} is left out, as {r.failure}" for r in results.values() if r.failure]
    versions = (f"{name} {number}" for r in measured for name, number in r.versions.items())
    notes.append(f"Versions: {', '.join(versions)}")
    lines = [f"| {' | '.join(cells)} |" for cells in table]
    return "\n".join([*lines, "", LEGEND, "", *(f"- {note}" for note in notes)])

"""CPU time as a bar chart. Its greys are of middle tone, to suit light pages and dark ones."""

from __future__ import annotations

from html import escape

from contest.results import Result, ranked
from contest.roster import OURS

TITLE = "CPU milliseconds an image (less is better)"
WIDTH, LABELS, LONGEST_BAR = 640, 190, 400
TOP, ROW, BAR = 34, 26, 18
TEXT, PEER, OUR_COLOUR = "#737c87", "#8b949e", "#c4692b"


def svg(results: dict[str, Result]) -> str:
    measured = ranked(results)
    height = TOP + ROW * len(measured)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" role="img" fill="{TEXT}" '
        'font-family="system-ui, sans-serif" font-size="14">',
        f"<title>{TITLE}</title>",
        f'<text x="{LABELS}" y="18" font-weight="600">{TITLE}</text>',
    ]
    for place, result in enumerate(measured):
        is_ours = result is results[OURS]
        top, length = TOP + ROW * place, round(LONGEST_BAR * result.cpu_ms / measured[-1].cpu_ms)
        title, baseline = escape(result.title), top + BAR - 4
        lines += [
            f'<g fill="{OUR_COLOUR}" font-weight="600">' if is_ours else "<g>",
            f'<text x="{LABELS - 10}" y="{baseline}" text-anchor="end">{title}</text>',
            f'<rect x="{LABELS}" y="{top}" width="{length}" height="{BAR}" rx="2" '
            f'fill="{OUR_COLOUR if is_ours else PEER}"/>',
            f'<text x="{LABELS + length + 8}" y="{baseline}">{result.cpu_ms:.2f}</text>',
            "</g>",
        ]
    return "\n".join([*lines, "</svg>", ""])

"""Draws the ratios in the first table of docs/performance.md.

python benches/chart.py >docs/performance.svg
"""

import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "performance.md"
# Each panel's title and colour, and the columns of its peer and its ratio.
PANELS = [("Two CPU cores", "#2a6fb0", 3, 5), ("NVIDIA H100", "#3c8a4d", 7, 9)]
TICKS = [1, 2, 5, 10, 20, 50, 100, 200]
LEFT, TOP, ROW, PANEL, DECADE = 110, 72, 19, 410, 118


def rows() -> list[list[str]]:
    table = next(part for part in PAGE.read_text().split("\n\n") if part.startswith("| Workload"))
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def shapes(table: list[list[str]], bottom: int) -> Iterator[str]:
    title = "How many times as fast zekit is as the fastest peer (log scale)"
    yield text(12, 22, title, 'font-size="15" font-weight="bold"')
    for place, row in enumerate(table):
        yield text(LEFT - 8, TOP + ROW * place + 11, row[0], 'text-anchor="end"')
    for panel, (name, colour, peer, ratio) in enumerate(PANELS):
        left = LEFT + PANEL * panel
        yield text(left, TOP - 26, name, f'font-weight="bold" fill="{colour}"')
        for tick in TICKS:
            x = left + DECADE * math.log10(tick)
            yield f'<path d="M{x:.0f} {TOP - 4}V{bottom}" stroke="#e4e4e4"/>'
            yield text(x, TOP - 8, f"{tick}x", 'text-anchor="middle" fill="#666" font-size="11"')
        for place, row in enumerate(table):
            if row[ratio]:
                end, y = left + DECADE * math.log10(float(row[ratio])), TOP + ROW * place
                yield f'<path d="M{left} {y + 7}H{end:.0f}" stroke="{colour}" stroke-width="13"/>'
                yield text(max(left, end) + 5, y + 11, f"{row[ratio]}x {row[peer]}")


def main() -> None:
    table = rows()
    width, bottom = LEFT + PANEL * len(PANELS), TOP + ROW * len(table)
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 8}"'
        ' font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        *shapes(table, bottom),
        "</svg>",
        sep="\n",
    )


if __name__ == "__main__":
    main()

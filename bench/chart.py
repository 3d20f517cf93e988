"""Draw the README's chart from the tables in docs/benchmarks.md: python -m bench.chart"""

import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
TABLE = "Batch, one thread"
WIDTH, LEFT, RIGHT, TOP, ROW, GAP = 640, 145, 50, 52, 12, 7


def ratios(page: str) -> dict[str, dict[str, float]]:
    """Return the first-pass ratio for each model and corpus."""
    section = page.split(f"### {TABLE}\n")[1].split("\n#")[0]
    head, _, *rows = (line.strip("| ").split(" | ") for line in re.findall(r"(?m)^\|.*", section))
    return {
        model: {
            corpus: float(cell.split("**")[1][:-1])
            for corpus, cell in zip(head[1:], cells, strict=True)
        }
        for model, *cells in rows
    }


def draw(groups: dict[str, dict[str, float]]) -> str:
    unit = (WIDTH - LEFT - RIGHT) / max(max(group.values()) for group in groups.values())
    shapes, y = [], TOP
    for model, group in groups.items():
        shapes.append(f'<text x="12" y="{y + 10}" font-weight="bold">{model}</text>')
        for corpus, ratio in group.items():
            shapes += [
                f'<text x="{LEFT - 6}" y="{y + 10}" text-anchor="end">{corpus}</text>',
                f'<rect x="{LEFT}" y="{y + 1}" width="{ratio * unit:.0f}" height="{ROW - 3}" '
                'fill="#6aa5e0"/>',
                f'<text x="{LEFT + ratio * unit + 4:.0f}" y="{y + 10}">{ratio:.1f}x</text>',
            ]
            y += ROW
        y += GAP
    peer = f"{LEFT + unit:.0f}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
            'font-family="sans-serif" font-size="11" fill="#222">',
            '<rect width="100%" height="100%" fill="white"/>',
            '<text x="12" y="20" font-size="14" font-weight="bold">'
            "Speed over the fastest peer: encode_batch, one thread, first pass</text>",
            *shapes,
            f'<path d="M{peer} {TOP - 6}V{y - GAP}" stroke="#222" stroke-dasharray="3"/>',
            f'<text x="{peer}" y="{TOP - 10}" text-anchor="middle">the peer</text>',
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    page = (DOCS / "benchmarks.md").read_text(encoding="utf-8")
    chart = draw(ratios(page))
    (DOCS / "images" / "speed.svg").write_text(chart, encoding="utf-8")

"""Draw the README's chart from the tables in docs/benchmarks.md: python -m bench.chart"""

import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
GROUPS = {
    "GPT-2": "GPT-2 batch, one thread",
    "Llama 2": "Llama 2 batch, one thread",
    "SmolLM2": "tokenizer.json batch, SmolLM2-135M-Instruct, one thread",
    "BERT": "tokenizer.json batch, bert-base-uncased, one thread",
    "T5 (.model)": "T5 batch, one thread",
}
WIDTH, LEFT, RIGHT, TOP, ROW, GAP = 640, 145, 50, 52, 15, 9


def ratios(page: str, table: str) -> dict[str, float]:
    """Return the first-pass ratio for each corpus of a table."""
    section = page.split(f"### {table}\n")[1].split("\n#")[0]
    rows = re.findall(r"^\| (\w+) \|.*\*\*([\d.]+)x\*\*", section, re.MULTILINE)
    return {corpus: float(ratio) for corpus, ratio in rows}


def draw(groups: dict[str, dict[str, float]]) -> str:
    unit = (WIDTH - LEFT - RIGHT) / max(max(group.values()) for group in groups.values())
    shapes, y = [], TOP
    for model, group in groups.items():
        shapes.append(f'<text x="12" y="{y + 11}" font-weight="bold">{model}</text>')
        for corpus, ratio in group.items():
            shapes += [
                f'<text x="{LEFT - 6}" y="{y + 11}" text-anchor="end">{corpus}</text>',
                f'<rect x="{LEFT}" y="{y + 1}" width="{ratio * unit:.0f}" height="{ROW - 3}" '
                'fill="#6aa5e0"/>',
                f'<text x="{LEFT + ratio * unit + 4:.0f}" y="{y + 11}">{ratio:.1f}x</text>',
            ]
            y += ROW
        y += GAP
    peer = f"{LEFT + unit:.0f}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
            'font-family="sans-serif" font-size="12" fill="#222">',
            '<rect width="100%" height="100%" fill="white"/>',
            '<text x="12" y="20" font-size="14" font-weight="bold">'
            "Speed over the fastest peer tried: encode_batch, one thread, first pass</text>",
            *shapes,
            f'<path d="M{peer} {TOP - 6}V{y - GAP}" stroke="#222" stroke-dasharray="3"/>',
            f'<text x="{peer}" y="{TOP - 10}" text-anchor="middle">the peer</text>',
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    page = (DOCS / "benchmarks.md").read_text(encoding="utf-8")
    chart = draw({model: ratios(page, table) for model, table in GROUPS.items()})
    (DOCS / "images" / "speed.svg").write_text(chart, encoding="utf-8")

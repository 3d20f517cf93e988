"""The searches for a best path: the unigram lattice, and jieba's route and HMM."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ...algorithms.jieba_cut import BLOCK, Segmenter
from ...algorithms.jieba_hmm import UNSEEN, Hmm, best_tags, trellis
from ...algorithms.jieba_route import best_route, best_steps, word_graph
from ...algorithms.unigram import Edge, best_path
from .panel import Bar, Look, Panel, Step, bars_of


def lattice_panel(text: str, lattice: Sequence[list[Edge]], *, precise: bool) -> Panel:
    def bars(edges: Iterable[Edge], look: Look) -> list[Bar]:
        return [
            Bar(start, end, text[start:end], look, f"{score:.1f}") for start, end, score in edges
        ]

    about = "Each piece that fits is an edge. Only the best way to each place is kept."
    panel = Panel("Lattice", about)
    path: list[Edge] = []
    sums = [0.0]
    for place in range(1, len(text) + 1):
        so_far = [[edge for edge in edges if edge.end <= place] for edges in lattice[:place]]
        *before, last = path = best_path(so_far, precise=precise)
        sums.append(sum(edge.score for edge in path))
        rivals = [edge for edge in chain(*so_far) if edge.end == place and edge != last]
        beaten = ", ".join(
            f"{text[e.start : e.end]} ({sums[e.start] + e.score:.1f})" for e in rivals
        )
        note = f"to {place}: sum {sums[place]:.1f}" + (
            f", better than by {beaten}" if rivals else ""
        )
        drawn = bars(before, "kept") + bars([last], "new") + bars(rivals, "tried")
        panel.steps.append(Step(text, drawn, note))
    losers = bars((edge for edge in chain(*lattice) if edge not in path), "tried")
    panel.steps.append(Step(text, bars(path, "new") + losers, f"the best path: sum {sums[-1]:.1f}"))
    return panel


def jieba_panels(texts: Iterable[str], segmenter: Segmenter) -> list[Panel]:
    route = Panel("Route", "Each dictionary word is an edge. The likeliest way to the end wins.")
    hmm = Panel("HMM", "A run of single characters gets tags: Begin, Middle, End or Single.")
    dictionary = segmenter.dictionary
    for block in dict.fromkeys(block for text in texts for block in BLOCK.findall(text)):
        winners = {bar[:2] for bar in bars_of(best_route(block, dictionary))}
        bars = [
            Bar(
                start,
                end,
                word := block[start:end],
                "new" if (start, end) in winners else "tried",
                f"{dictionary.weight(word):.1f}",
            )
            for start, ends in enumerate(word_graph(block, dictionary))
            for end in ends
        ]
        bars.sort(key=lambda bar: bar.look == "tried")
        beaten = ", ".join(f"{bar.label} {bar.detail}" for bar in bars if bar.look == "tried")
        note = f"sum {best_steps(block, dictionary)[0].score:.1f}"
        route.steps.append(Step(block, bars, f"{note}, passing over {beaten}" if beaten else note))
        for run, is_unknown in segmenter.stretches(block):
            if is_unknown:
                hmm.steps.append(_tags_step(run, segmenter.hmm))
    return [route, hmm]


def _tags_step(run: str, hmm: Hmm) -> Step:
    tags = best_tags(run, hmm)
    bars = [
        Bar(at, at + 1, tag, "new" if tag == tags[at] else "tried", _score(arrival.score))
        for at, column in enumerate(trellis(run, hmm))
        for tag, arrival in column.items()
    ]
    return Step(run, bars, f"the best tags for {run}")


def _score(score: float) -> str:
    return "unseen" if score <= UNSEEN else f"{score:.1f}"

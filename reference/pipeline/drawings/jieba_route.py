"""jieba's blocks, its route through each, and its second look at runs of single characters."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ...algorithms.jieba_cut import BLOCK, BLOCK_OR_OTHER, Segmenter
from ...algorithms.jieba_route import Dictionary, best_route, best_steps, word_graph
from ..segment import Span, end_to_end
from .jieba_tags import tag_steps
from .notes import Row, Table, say
from .panel import Bar, Look, Panel, Step, highlighted, parts

ROUTE = (
    "A word's score is the logarithm of its share of the dictionary's counts, and the route with "
    "the highest sum wins. From right to left, each place keeps its best way to the end."
)
RUNS = (
    "Where the route falls into single characters, the dictionary probably lacks a word. So each "
    "such run gets a second look."
)
HMM = (
    "A hidden Markov model tags each character: it Begins a word, is in the Middle, Ends it, or is "
    "a Single. Each tag keeps its best way from the tag before: B←E is an E after a B."
)


def jieba_panels(texts: Sequence[str], segmenter: Segmenter) -> list[Panel]:
    route, runs, hmm = Panel("Route", ROUTE), Panel("Runs", RUNS), Panel("HMM", HMM)
    blocks = [block for text in texts for block in BLOCK.findall(text)]
    if blocks != list(texts):
        route.steps.append(_blocks_step(texts))
    single_runs: list[str] = []
    for block in dict.fromkeys(blocks):
        route.steps.extend(_route_steps(block, segmenter.dictionary))
        groups = groupby(best_route(block, segmenter.dictionary), lambda word: len(word) == 1)
        single_runs += ("".join(group) for are_single, group in groups if are_single)
    for run in dict.fromkeys(run for run in single_runs if len(run) > 1):
        stretches = list(segmenter.stretches(run))
        runs.steps.append(_run_step(run, stretches, segmenter.dictionary))
        for stretch, is_unknown in stretches:
            hmm.steps.extend(tag_steps(stretch, segmenter.hmm) if is_unknown else ())
    return [route, runs, hmm]


def _blocks_step(texts: Sequence[str]) -> Step:
    found = [match for text in texts for match in BLOCK_OR_OTHER.findall(text)]
    spans = end_to_end(block or other for block, other in found)
    bars = [
        Bar(*span, block or other, "new" if block else "kept")
        for span, (block, other) in zip(spans, found, strict=True)
    ]
    note = say(
        "jieba reads blocks of Chinese characters, ASCII letters, digits and a few signs. Any "
        "other character is a word by itself."
    )
    return Step("".join(texts), highlighted(bars), note)


def _route_steps(block: str, dictionary: Dictionary) -> Iterator[Step]:
    graph, best = word_graph(block, dictionary), best_steps(block, dictionary)

    def bars(spans: Iterable[Span], look: Look) -> list[Bar]:
        words = ((start, end, block[start:end]) for start, end in spans)
        return [Bar(*word, look, f"{dictionary.weight(word[2]):.1f}") for word in words]

    def way(start: int, stop: int) -> Iterator[Span]:
        while start < stop:
            yield start, best[start].word_end
            start = best[start].word_end

    def numbers(start: int, end: int) -> tuple[float, float, float]:
        score = dictionary.weight(block[start:end])
        return score, best[end].score, score + best[end].score

    route = list(way(0, len(block)))
    for first, last in reversed(list(parts(len(block), [start for start, _ in route]))):
        for start in reversed(range(first, last)):
            winner = best[start].word_end
            if not dictionary.has_word(word := block[start:winner]):
                continue  # there is nothing to choose, and the last step says what it scores
            ends = sorted(graph[start], key=lambda end: (numbers(start, end)[2], end), reverse=True)
            total = f"{best[start].score:.2f}"
            if len(ends) > 1:
                note = say(
                    f"{len(ends)} words start here. Each adds its score to the best sum after it, "
                    f"and {{}} gives the highest: {total}.",
                    word,
                )
            else:
                note = say(f"Only {{}} starts here, so the best sum from here is {total}.", word)
            rows = [
                Row(
                    say("{}", block[start:end]),
                    tuple(f"{n:.2f}" for n in numbers(start, end)),
                    end == winner,
                )
                for end in ends
            ]
            drawn = bars([(start, winner)], "new") + bars(way(winner, last), "kept")
            drawn += bars(((start, end) for end in ends[1:]), "tried")
            table = Table.of(("first word", "score", "after", "sum"), rows)
            yield Step(block, drawn, note, table).cropped(first, max(last, *ends))

    note = say(
        f"From the start, each best first word leads on. The route's sum is {best[0].score:.2f}."
    )
    if strays := [block[s:e] for s, e in route if not dictionary.has_word(block[s:e])]:
        note += say(
            " Where no word starts, as at {}, the character counts as seen once.", strays[0]
        )
    edges = ((start, end) for start, ends in enumerate(graph) for end in ends)
    losers = (edge for edge in edges if edge not in route)
    yield Step(block, bars(route, "new") + bars(losers, "tried"), note)


def _run_step(run: str, stretches: Sequence[tuple[str, bool]], dictionary: Dictionary) -> Step:
    spans = end_to_end(text for text, _ in stretches)
    bars = [
        Bar(*span, text, "new", "to the HMM" if is_unknown else "")
        for span, (text, is_unknown) in zip(spans, stretches, strict=True)
    ]
    note = say("The route left {} as single characters.", run)
    if dictionary.has_word(run):
        return Step(run, bars, note + say(" It knew that word and preferred them, so they stay."))
    if any(is_unknown for _, is_unknown in stretches):
        note += say(" The HMM will guess which Chinese characters belong together.")
    if not all(is_unknown for _, is_unknown in stretches):
        note += say(" Letters and digits in a row join into one word, and so do signs.")
    return Step(run, bars, note)

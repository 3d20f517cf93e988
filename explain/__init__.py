"""Each stage of encoding a text, drawn by running the pipeline's own stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..reference.engine import Engine
from ..reference.pipeline import Pipeline, Segment
from ..reference.pipeline.drawings.panel import Bar, Panel, Step
from ..reference.pipeline.pre_tokenizers import pre_tokenize

LONGEST_TEXT = 500  # each step draws the text again


def explain(
    pipeline: Pipeline, text: str, *, parse_special: bool = False, add_special: bool = False
) -> list[Panel]:
    _check_length("the text", text, LONGEST_TEXT)
    tokens = Engine(pipeline).tokens(text, parse_special, add_special, traced=True)
    segments = list(pipeline.marked_segments(Segment.of(text, traced=True), parse_special))
    _check_length("the normalized text", "".join(_texts(segments)), 2 * LONGEST_TEXT)

    panels: dict[str, Panel] = {}
    if pipeline.normalizers or pipeline.markers or any(segment.token for segment in segments):
        about = "Added tokens are taken out. The rest is normalized, and spaces may be marked."
        panels["Normalized"] = Panel("Normalized", about, [Step(text, _changes(text, segments))])
    for segment in segments:
        for panel in () if segment.token else _panels_of(pipeline, segment):
            panels.setdefault(panel.title, replace(panel, steps=[])).steps.extend(panel.steps)
    bars = [Bar(start, end, piece, detail=str(id_)) for piece, id_, start, end, _ in tokens]
    result = Panel("Ids", "Each piece is looked up in the vocabulary.", [Step(text, bars)])
    return [*(p for p in panels.values() if any(step.cells for step in p.steps)), result]


def _check_length(name: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise ValueError(f"{name} has {len(text)} characters; explain takes at most {limit}")


def _changes(text: str, segments: Sequence[Segment]) -> list[Bar]:
    """Put under each part of the text what it has become."""
    bars: list[Bar] = []
    for segment in segments:
        if segment.token:
            bars.append(Bar(*segment.origin(0, len(segment.text)), segment.text, "new"))
            continue
        characters = zip(segment.origins, segment.text, strict=True)
        for (start, end), group in groupby(characters, lambda pair: pair[0]):
            new = "".join(character for _, character in group)
            if new != text[start:end]:
                bars.append(Bar(start, end, new, "new"))
            elif bars and bars[-1].look == "kept" and bars[-1].end == start:
                bars[-1] = bars[-1]._replace(end=end, label=bars[-1].label + new)
            else:
                bars.append(Bar(start, end, new))
    return bars


def _panels_of(pipeline: Pipeline, segment: Segment) -> Iterator[Panel]:
    words = [segment]
    shown: dict[str, Panel] = {}
    for pre_tokenizer in pipeline.pre_tokenizers[len(pipeline.markers) :]:
        before, words = words, pre_tokenize(words, [pre_tokenizer])
        # Where several stages split in turn, only the words that they end with are drawn.
        shown |= {p.title: p for p in pre_tokenizer.explain(_texts(before), _texts(words))}
    yield from shown.values()
    yield from pipeline.model.explain(dict.fromkeys(_texts(words)))
    tokens = [token for word in words for token in pipeline.model.tokenize(word.text)]
    for post_processor in pipeline.post_processors:
        earlier, tokens = tokens, post_processor.apply(tokens)
        yield from post_processor.explain(earlier, tokens)


def _texts(segments: Sequence[Segment]) -> list[str]:
    return [segment.text for segment in segments]

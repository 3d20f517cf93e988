"""Taking a text through the pipeline, and collecting what each stage draws."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from ..reference.pipeline import Pipeline, Segment, Token
from ..reference.pipeline.drawings.changes import NORMALIZED, summary_step
from ..reference.pipeline.drawings.panel import Panel, Step
from ..reference.pipeline.drawings.tokens import ids_panel, template_panel
from ..reference.pipeline.models import Model
from ..reference.pipeline.pre_tokenizers import pre_tokenize
from ..reference.pipeline.segment import end_to_end


def panels_of(
    pipeline: Pipeline, text: str, tokens: Sequence[Token], parse_special: bool
) -> list[Panel]:
    """`tokens` are the text's traced tokens, with the template's if that was asked for."""
    plain = pipeline.tokens(text, parse_special=parse_special, traced=True)
    drawn = (
        *_before_template(pipeline, text, parse_special),
        template_panel(text, plain, tokens),
        ids_panel(text, tokens),
    )
    return list(_gathered(panel for panel in drawn if panel.steps))


def _before_template(pipeline: Pipeline, text: str, parse_special: bool) -> Iterator[Panel]:
    whole = Segment.of(text, traced=True)
    yield pipeline.added_tokens.explain(text, parse_special)
    ordinary = [s.text for s in pipeline.added_tokens.apply(whole, parse_special) if not s.token]
    normalized = []
    for each in dict.fromkeys(filter(None, ordinary)):
        steps, result = _normalizing(pipeline, each)
        normalized.append(result)
        yield Panel("Normalized", NORMALIZED, steps)
    yield from (pipeline.normalized_tokens.explain(each, parse_special) for each in normalized)

    # The words of each segment between added tokens. All go through one stage before the next.
    segments = [[s] for s in pipeline.segments(whole, parse_special) if s.text and not s.token]
    for pre_tokenizer in pipeline.pre_tokenizers:
        if words := list(chain(*segments)):
            yield from pre_tokenizer.explain(words)
        segments = [pre_tokenize(words, [pre_tokenizer]) for words in segments]
    yield from _modelling(pipeline.model, chain(*segments))
    for words in segments:
        yield from _post_processing(pipeline, [word.text for word in words])


def _normalizing(pipeline: Pipeline, text: str) -> tuple[list[Step], str]:
    steps: list[Step] = []
    so_far = text
    for normalizer in pipeline.normalizers:
        steps += normalizer.explain(so_far)
        so_far = normalizer.normalize(so_far)
    if pipeline.normalizers and len(steps) != 1:
        editors = (normalizer.edits for normalizer in pipeline.normalizers)
        steps.append(summary_step(text, Segment.of(text, traced=True).edited(editors)))
    return steps, so_far


def _modelling(model: Model, words: Iterable[Segment]) -> Iterator[Panel]:
    """A word that recurs is worked through once, and its steps point to all its places."""
    occurrences: defaultdict[str, list[Segment]] = defaultdict(list)
    for word in words:
        occurrences[word.text].append(word)
    for text, same in occurrences.items():
        panel, steps = model.explain(text), []
        for step in panel.steps:
            places = [word.origin(step.offset, step.offset + len(step.cells)) for word in same]
            steps.append(step._replace(places=places))
        yield replace(panel, steps=steps)


def _post_processing(pipeline: Pipeline, words: Sequence[str]) -> Iterator[Panel]:
    tokens = [
        token._replace(start=start + token.start, end=start + token.end)
        for word, (start, _) in zip(words, end_to_end(words), strict=True)
        for token in (pipeline.model.tokenize(word) if pipeline.post_processors else ())
    ]
    for post_processor in pipeline.post_processors:
        yield post_processor.explain("".join(words), tokens)
        tokens = post_processor.apply(tokens)


def _gathered(panels: Iterable[Panel]) -> Iterator[Panel]:
    for (title, about), group in groupby(panels, lambda panel: (panel.title, panel.about)):
        yield Panel(title, about, [step for panel in group for step in panel.steps])

"""The stage of SentencePiece's normalizer."""

from ..algorithms.normalize import Normalizer
from ..spans import owners
from .stages import Bar, Stage, Step


def normalized_stage(text: str, normalizer: Normalizer) -> Stage:
    owner = [*owners(text), len(text)]
    bars: list[Bar] = []
    for part in normalizer.parts(text.encode()):
        start, end = owner[part.start], owner[part.end]
        if part.text != text[start:end]:
            bars.append(Bar(start, end, part.text, "new"))
        elif bars and bars[-1].look == "kept" and bars[-1].end == start:
            bars[-1] = bars[-1]._replace(end=end, label=bars[-1].label + part.text)
        else:
            bars.append(Bar(start, end, part.text))
    about = "The model's rules are applied, and each space becomes ▁."
    return Stage("Normalized", about, [Step(text, bars)])

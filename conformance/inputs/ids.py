"""Lists of ids as a model emits them, which need not be the ids of any text."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product, zip_longest

from ..classes import class_of
from ..judge import Judge

Ids = tuple[int, ...]
Groups = Mapping[tuple[str, ...], Sequence[int]]

LENGTHS = (2, 2, 3, 4, 8, 20)
SLICES_PER_TEXT = 6
LONGEST_TO_SLICE = 200
PLAINEST = (b"a", b"\xe4", b"\xb8")
"""These stand for their groups: a letter, and the first two bytes of `中`."""


def groups_of(judge: Judge) -> Groups:
    """Sort the vocabulary by what decoders treat apart. The most ordinary ids come first."""
    anatomy, pipeline = judge.anatomy, judge.pipeline
    as_bytes = {entry.id for entry in pipeline.model.fallback.byte_entries if entry}
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    plainest = set()
    for id_ in sorted(pipeline.piece_of):
        surface = anatomy.surface(id_)
        text = surface.decode(anatomy.encoding, "replace")
        if id_ == anatomy.unknown_id:
            name = ["unknown"]
        elif id_ in anatomy.added_tokens:
            name = ["special" if id_ in pipeline.special_ids else "added"]
        elif "\ufffd" in text and text.encode(anatomy.encoding, "replace") != surface:
            # Bytes that go on a character, that start one of each length, and that UTF-8 never has.
            first = next(byte for byte in surface if byte >= 0x80)
            name = ["broken", str(sum(first >= limit for limit in (0xC2, 0xE0, 0xF0, 0xF5)))]
        else:
            form = "continues" if pipeline.model.continues_word(pipeline.piece_of[id_]) else ""
            form = "byte" if id_ in as_bytes else form
            spaced = "spaced" if text.startswith(" ") and text.strip() else ""
            name = ["text", _broad_class(text.strip() or text), form, spaced]
        groups[tuple(name)].append(id_)
        if surface.strip() in PLAINEST:
            plainest.add(id_)
    for ids in groups.values():
        ids.sort(key=plainest.__contains__, reverse=True)
    return dict(sorted(groups.items(), key=lambda group: _oddness(group[0])))


def _broad_class(text: str) -> str:
    name = class_of(text[0]) if text else ""
    return name if name in ("letters", "spaces", "punctuation", "Chinese characters") else "other"


def _oddness(name: tuple[str, ...]) -> tuple[object, ...]:
    return name[0] != "text", name[1:2] != ("letters",), name[2:], name


def single_ids(groups: Groups) -> Iterator[Ids]:
    """Yield every id. The groups take turns, so the small and odd ones are soon done."""
    by_turns = chain.from_iterable(zip_longest(*groups.values()))
    return ((id_,) for id_ in by_turns if id_ is not None)


def slices(judge: Judge, texts: Iterable[str], seed: int) -> Iterator[Ids]:
    """Yield parts of the ids of real texts, as when a prompt is cut off or a limit is reached."""
    rng = random.Random(seed)
    for text in texts:
        at = rng.randrange(max(1, len(text) - LONGEST_TO_SLICE))
        ids = tuple(judge.ids(text[at : at + LONGEST_TO_SLICE]) or ())
        if len(ids) < 2:
            yield ids  # so that a model that refuses every text keeps nobody waiting
        for _ in range(min(SLICES_PER_TEXT, len(ids) - 1)):
            start = rng.randrange(len(ids))
            yield rng.choice((ids[: start + 1][-20:], ids[start : start + rng.choice(LENGTHS)]))


def random_ids(groups: Groups, seed: int) -> Iterator[Ids]:
    """Yield lists for ever: by turns, every pair of groups and seeded mixtures of a few."""
    rng = random.Random(seed)
    members = list(groups.values())
    pairs = list(product((ids[0] for ids in members), repeat=2))
    random.Random(0).shuffle(pairs)
    waiting = iter(pairs)
    while members:
        yield from islice(waiting, 2)
        chosen = rng.choices(members, k=rng.randint(1, 3))
        yield tuple(rng.choice(rng.choice(chosen)) for _ in range(rng.choice(LENGTHS)))

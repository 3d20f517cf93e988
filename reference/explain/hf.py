"""The stages of a tokenizer.json."""

from collections.abc import Iterable, Iterator

from ..algorithms.byte_alphabet import spell
from ..algorithms.merge_singly import single_merges
from ..algorithms.wordpiece import Match
from ..engines.hf import HfModel
from ..engines.hf_words import Bpe, Unigrams, WordPieces
from .matching import wordpiece_tries
from .merging import single_steps
from .paths import lattice_stage
from .stages import Stage, Step, bars_of, words_stage


def hf_stages(model: HfModel, text: str) -> list[Stage]:
    stretches = list(model.stretches(text))
    parts = [stretch.text for stretch in stretches]
    stages = []
    if parts != [text] or stretches[0].token is not None:
        about = "Added tokens are cut out. The rest is normalized, and its spaces are marked."
        tokens = [at for at, stretch in enumerate(stretches) if stretch.token is not None]
        stages.append(Stage("Normalized", about, [Step("".join(parts), bars_of(parts, tokens))]))
    words = [word for s in stretches if s.token is None for word in model.split(s.text)]
    stages.append(words_stage("The text is cut as the file's pre-tokenizer says.", words))
    if isinstance(model.words, Bpe):
        return [*stages, *_bpe_stages(model.words, words)]
    if isinstance(model.words, WordPieces):
        return [*stages, _wordpiece_stage(model.words, words)]
    return [*stages, *_lattice_stages(model.words, words)]


def _bpe_stages(model: Bpe, words: list[str]) -> Iterator[Stage]:
    if model.byte_level:
        spelled = [spell(word.encode()) for word in words]
        about = "Each byte is spelled as a visible character: a space is Ġ."
        yield Stage("Bytes", about, [Step("".join(spelled), bars_of(spelled))])
    steps: list[Step] = []
    for word in dict.fromkeys(words):
        if whole := model.whole_word(word):
            steps.append(Step(whole, bars_of([whole]), "one piece as it stands"))
        else:
            symbols = [symbol.piece for symbol in model.symbols(word)]
            steps += single_steps(symbols, single_merges(symbols, model.ranks.get))
    about = "In each word, the listed pair with the lowest rank joins, until none is left."
    yield Stage("Merges", about, steps)


def _wordpiece_stage(model: WordPieces, words: Iterable[str]) -> Stage:
    def matches(word: str) -> Iterator[Match]:
        for start, end, piece in model.cover(word):
            yield Match(start, end, None if piece == model.unknown != word[start:end] else piece)

    return wordpiece_tries(words, model.wordpiece, matches, model.unknown)


def _lattice_stages(model: Unigrams, words: Iterable[str]) -> Iterator[Stage]:
    for word in dict.fromkeys(words):
        yield lattice_stage(word, list(model.unigram.lattice(word)), precise=True)

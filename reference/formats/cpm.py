"""The kind `cpm`: a vocab.txt, encoded as CPM-2's EncDecTokenizer does.

That is jieba's words, WordPiece within each, and a filter for spaces.
"""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..algorithms.wordpiece import PREFIX
from ..fork_safety import lazy
from ..pipeline import AddedTokens, Entry, Pipeline
from ..pipeline.decoders import Decoder, DropPrefix, NormalizeEach, RestoreSpaces
from ..pipeline.models import Fallback, WordPieceModel
from ..pipeline.models.wordpiece import find_chinese
from ..pipeline.normalizers import Replace
from ..pipeline.post_processors import SpaceFilter
from ..pipeline.pre_tokenizers import EachWord, Jieba
from .model_file import Files, ModelFile
from .vocab_txt import read_lines, read_vocab

# A line of the vocabulary cannot hold a space or a newline, so these stand in.
STAND_INS = {" ": "▂", "\n": "▃"}
SPACE, EOD = STAND_INS[" "], "<eod>"
FIXED_SPACE_ID = 10
SPECIAL = re.compile(r"</?\w+>", re.ASCII)


def fits(files: Files) -> bool:
    """BERT's vocabulary has the same name and format, but not this token."""
    return EOD in read_lines(files["vocab.txt"])


def read(files: Files, corrected: bool) -> Pipeline:
    vocabulary = read_vocabulary(files["vocab.txt"], corrected=corrected)
    special = {piece: id_ for piece, id_ in vocabulary.ids.items() if SPECIAL.fullmatch(piece)}
    return replace(
        vocabulary.pipeline(cpm_wordpiece(vocabulary.ids)),
        added_tokens=AddedTokens.special(special),
        special_tokens=special,
        eos_id=special.get(EOD),
    )


def cpm_wordpiece(
    vocab: Mapping[str, int], unknown: str = "<unk>", longest_word: float = 200
) -> WordPieceModel:
    return WordPieceModel(
        vocab,
        fallback=Fallback(Entry(unknown, vocab.get(unknown))),
        longest_word=longest_word,
        unknown_by_character=True,
        chinese_has_no_prefix=True,
    )


@dataclass(frozen=True)
class CpmVocabulary:
    ids: Mapping[str, int]
    corrected: bool

    @lazy
    def piece_of(self) -> Mapping[int, str]:
        return {id_: piece for piece, id_ in self.ids.items()}

    @property
    def space_id(self) -> int | None:
        """The id that is dropped and restored. Without one, there is no filter."""
        return self.ids.get(SPACE) if self.corrected else FIXED_SPACE_ID

    @property
    def space(self) -> str | None:
        return None if self.space_id is None else self.piece_of.get(self.space_id)

    @lazy
    def spaced(self) -> frozenset[str]:
        """The pieces between which a space goes without saying."""
        return frozenset(piece for piece in self.ids if not find_chinese(piece)) - {self.space}

    def pipeline(self, model: WordPieceModel) -> Pipeline:
        stand_ins = (EachWord(Replace(old, new)) for old, new in STAND_INS.items())
        return Pipeline(
            pre_tokenizers=(Jieba(follows_process=not self.corrected), *stand_ins),
            model=model,
            post_processors=() if self.space is None else (SpaceFilter(self.space, self.spaced),),
            decoders=self._decoders(),
            takes_surrogates=True,
        )

    def _decoders(self) -> tuple[Decoder, ...]:
        # The source takes `##` for text. Corrected, it joins its piece to the one before.
        joined = {piece for piece in self.spaced if self.corrected and piece.startswith(PREFIX)}
        joined.discard(PREFIX)
        decoders: list[Decoder] = []
        if self.space_id is not None:
            after, before = self.spaced, self.spaced - joined
            decoders.append(RestoreSpaces(self.space_id, self.space, after, before))
        decoders.append(DropPrefix(PREFIX, joined))
        return (*decoders, *(NormalizeEach(Replace(new, old)) for old, new in STAND_INS.items()))


def read_vocabulary(file: ModelFile, *, corrected: bool) -> CpmVocabulary:
    vocab = read_vocab(file)
    if not corrected and vocab.get(SPACE, FIXED_SPACE_ID) != FIXED_SPACE_ID:
        warnings.warn(
            f"{file.name} has the space at id {vocab[SPACE]}, but CPM-2 takes id {FIXED_SPACE_ID} "
            "for the space, and so do we; corrected=True looks it up",
            stacklevel=4,
        )
    return CpmVocabulary(vocab, corrected)

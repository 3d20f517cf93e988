"""The ids of a trained model, and the pieces that it has whatever the text."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from ..algorithms.byte_alphabet import BYTE_OF, mixed_bytes
from ..algorithms.merge import Pair
from ..formats.byte_bpe import usual_eos_id
from ..formats.folder.roles import USUAL_SPELLINGS
from ..pipeline import AddedTokens, Entry, Pipeline, Template
from ..pipeline.models import BYTE_PIECES, BpeModel, Fallback, Model, UnigramModel, WordPieceModel
from ..pipeline.models.unigram import UNKNOWN_PENALTY
from .stages import Stages

UNKNOWN_TOKENS = USUAL_SPELLINGS["unk_token"]
LONGEST_WORD = 100
"""For WordPiece, as in BERT."""
RESERVED_SCORE = -900.0
"""So low that a unigram model spells out `</s>` in ordinary text, and does not take it whole."""


class Vocabulary:
    """The ids go to the special tokens, the unknown token, any byte pieces, and then the rest."""

    def __init__(self, stages: Stages, algorithm: str, special_tokens: Iterable[str]) -> None:
        self._stages, self._algorithm = stages, algorithm
        self.special = _checked(special_tokens, stages)
        self._unknown = None
        if not stages.on_bytes:
            given = (token for token in self.special if token in UNKNOWN_TOKENS)
            self._unknown = next(given, "[UNK]" if algorithm == "wordpiece" else "<unk>")
            self.special = list(dict.fromkeys([*self.special, self._unknown]))
        self._added = AddedTokens.special(_numbered(self.special))
        self._byte_pieces = BYTE_PIECES if stages.falls_back_on_bytes else ()
        self.reserved = _numbered([*self.special, *self._byte_pieces])

    def roles(self) -> dict[str, str]:
        """transformers pads and masks only with tokens that tokenizer_config.json names for it."""
        return {
            role: token
            for role, spellings in USUAL_SPELLINGS.items()
            for token in reversed(self.special)  # so that the first of several stays
            if token in spellings
        }

    def starting_with(self, alphabet: Iterable[str]) -> list[str]:
        return list(dict.fromkeys([*self.reserved, *alphabet]))

    def bpe(self, first: Sequence[str], merges: Sequence[Pair]) -> Pipeline:
        vocab = _numbered([*first, *map("".join, merges)])
        ranks = dict(zip(merges, count()))
        return self._around(BpeModel(vocab, ranks, fallback=self._fallback()))

    def wordpiece(self, pieces: Sequence[str]) -> Pipeline:
        vocab, fallback = _numbered(pieces), self._fallback()
        return self._around(WordPieceModel(vocab, fallback=fallback, longest_word=LONGEST_WORD))

    def unigram(self, scores: Mapping[str, float]) -> Pipeline:
        vocab = _numbered([*self.reserved, *sorted(scores, key=lambda piece: -scores[piece])])
        by_id = [scores.get(piece, RESERVED_SCORE) for piece in vocab]
        unknown_score, fallback = min(by_id) - UNKNOWN_PENALTY, self._fallback()
        return self._around(
            UnigramModel(vocab, by_id, unknown_score, fuse_unknown=True, fallback=fallback)
        )

    def _entry(self, piece: str) -> Entry:
        return Entry(piece, self.reserved[piece])

    def _fallback(self) -> Fallback:
        unknown = None if self._unknown is None else self._entry(self._unknown)
        return Fallback(unknown, list(map(self._entry, self._byte_pieces)))

    def _around(self, model: Model) -> Pipeline:
        special, template = _numbered(self.special), Template()
        if special.keys() >= {"[CLS]", "[SEP]"}:
            template = Template.of_bert(self._entry("[CLS]"), self._entry("[SEP]"))
        as_bytes = {id_: token.encode() for token, id_ in special.items()}
        return Pipeline(
            added_tokens=self._added,
            normalizers=self._stages.normalizers,
            pre_tokenizers=self._stages.pre_tokenizers,
            model=model,
            template=template,
            decoders=self._stages.decoders(self._algorithm),
            printed=as_bytes if self._stages.on_bytes else {},
            special_tokens=special,
            eos_id=usual_eos_id(special),
        )


def _numbered(pieces: Iterable[str]) -> dict[str, int]:
    return dict(zip(dict.fromkeys(pieces), count()))


def _checked(special_tokens: Iterable[str], stages: Stages) -> list[str]:
    # A set has no order to give the ids, and the ids of a mapping would not be kept.
    if isinstance(special_tokens, str | bytes | Mapping | set | frozenset):
        raise TypeError(
            "special_tokens must be a list of str, in the order of their ids, not a "
            f"{type(special_tokens).__name__}"
        )
    tokens = list(special_tokens)
    for token in tokens:
        if not isinstance(token, str):
            raise TypeError(f"a special token must be a str, not {type(token).__name__}")
        if not token.encode():
            raise ValueError("a special token is empty")
        if stages.on_bytes and mixed_bytes(token) != token.encode():
            character = next(c for c in token if c in BYTE_OF and not c.isascii())
            raise ValueError(
                f"the special token {token!r:.40} has {character!r}, which stands for a byte in a "
                "byte-level vocabulary; add the token after training, with `with_tokens`"
            )
    return list(dict.fromkeys(tokens))

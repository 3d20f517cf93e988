"""The three models of a tokenizer.json. Each covers one word with pieces of its vocabulary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..algorithms.byte_alphabet import ALPHABET, BYTE_OF, spell
from ..algorithms.merge import Pair
from ..algorithms.merge_singly import single_merges
from ..algorithms.unigram import Unigram, best_path
from ..algorithms.wordpiece import WordPiece
from ..fork_safety import lazy
from .sentencepiece import BYTE_PIECES, UNKNOWN_PENALTY


class Covered(NamedTuple):
    """A piece, and the characters of the word that it stands for."""

    start: int
    end: int
    piece: str


class Merges(NamedTuple):
    """The ids of each merge's two pieces and of their result, the best merge first."""

    lefts: Sequence[int]
    rights: Sequence[int]
    results: Sequence[int]


@dataclass(frozen=True)
class Bpe:
    vocab: Mapping[str, int]
    merges: Merges
    byte_level: bool = False
    """Whether merging starts from a word's bytes, and not from its characters."""
    byte_pieces: Sequence[str] = ()
    """For byte fallback: what a character without a piece is spelled with."""
    unknown: str | None = None
    """What else it becomes. Without this too, it is left out."""
    fuse_unknown: bool = False
    ignore_merges: bool = False
    """Whether a word that is in the vocabulary is taken as it stands."""

    @lazy
    def ranks(self) -> Mapping[Pair, int]:
        piece_of = {id_: piece for piece, id_ in self.vocab.items()}
        pairs = zip(self.merges.lefts, self.merges.rights, strict=True)
        return {(piece_of[left], piece_of[right]): rank for rank, (left, right) in enumerate(pairs)}

    @property
    def has_every_byte(self) -> bool:
        used_by_utf8 = ALPHABET[:0xC0] + ALPHABET[0xC2:0xF5]
        return all(byte in self.vocab for byte in used_by_utf8)

    def cover(self, word: str) -> list[Covered]:
        if whole := self.whole_word(word):
            return [Covered(0, len(word), whole)]
        covered = dict(enumerate(self.symbols(word)))
        symbols = [symbol.piece for symbol in covered.values()]
        for _, place, middle, left, right in single_merges(symbols, self.ranks.get):
            covered[place] = Covered(covered[place].start, covered.pop(middle).end, left + right)
        return list(covered.values())

    def whole_word(self, word: str) -> str | None:
        return self.whole_words.get(word.encode()) if self.ignore_merges else None

    @lazy
    def whole_words(self) -> Mapping[bytes, str]:
        # Where a piece that was added by hand has the bytes of a regular one, the latter wins.
        pieces = sorted(self.vocab, key=lambda piece: set(piece) <= BYTE_OF.keys())
        return {self.bytes_of(piece): piece for piece in pieces}

    def bytes_of(self, piece: str) -> bytes:
        if not self.byte_level:
            return piece.encode()
        return b"".join(bytes([BYTE_OF[c]]) if c in BYTE_OF else c.encode() for c in piece)

    def symbols(self, word: str) -> list[Covered]:
        """Return the pieces that merging starts from."""
        symbols: list[Covered] = []
        after_unknown = False
        for at, character in enumerate(word):
            for atom in spell(character.encode()) if self.byte_level else character:
                if atom in self.vocab:
                    symbols.append(Covered(at, at + 1, atom))
                elif self.byte_pieces:
                    symbols += [Covered(at, at + 1, self.byte_pieces[b]) for b in atom.encode()]
                elif self.unknown is not None:
                    start = symbols.pop().start if self.fuse_unknown and after_unknown else at
                    symbols.append(Covered(start, at + 1, self.unknown))
                after_unknown = atom not in self.vocab
        return symbols


@dataclass(frozen=True)
class WordPieces:
    vocab: Mapping[str, int]
    unknown: str
    prefix: str
    longest_word: float

    @lazy
    def wordpiece(self) -> WordPiece:
        return WordPiece(self.vocab, self.prefix.__add__)

    def cover(self, word: str) -> list[Covered]:
        """A word that is too long, or has any part without a piece, is unknown as a whole."""
        whole = [Covered(0, len(word), self.unknown)]
        if len(word) > self.longest_word:
            return whole
        covered = []
        for start, end, piece in self.wordpiece.matches(word):
            if piece is None:
                return whole
            covered.append(Covered(start, end, piece))
        return covered


@dataclass(frozen=True)
class Unigrams:
    """Unlike in sentencepiece, each word starts from a score of zero, and sums have 64 bits."""

    vocab: Mapping[str, int]
    scores: Sequence[float]
    """By id."""
    unknown: str
    byte_fallback: bool

    @lazy
    def unknown_score(self) -> float:
        return min(self.scores) - UNKNOWN_PENALTY

    @lazy
    def unigram(self) -> Unigram:
        scores = {piece: self.scores[id_] for piece, id_ in self.vocab.items()}
        return Unigram(scores, self.unknown_score)

    def cover(self, word: str) -> list[Covered]:
        stretches: list[tuple[int, int]] = []
        after_unknown = False
        for start, end, _ in best_path(self.unigram.lattice(word), precise=True):
            is_unknown = word[start:end] == self.unknown or word[start:end] not in self.vocab
            stretches.append((stretches.pop()[0] if is_unknown and after_unknown else start, end))
            after_unknown = is_unknown
        return [covered for start, end in stretches for covered in self._spell(word, start, end)]

    def _spell(self, word: str, start: int, end: int) -> list[Covered]:
        if word[start:end] in self.vocab:
            return [Covered(start, end, word[start:end])]
        if self.byte_fallback:
            places = ((at, byte) for at in range(start, end) for byte in word[at].encode())
            as_bytes = [Covered(at, at + 1, BYTE_PIECES[byte]) for at, byte in places]
            if all(covered.piece in self.vocab for covered in as_bytes):
                return as_bytes
        return [Covered(start, end, self.unknown)]


WordModel = Bpe | WordPieces | Unigrams

"""Seeded tokenizer.json files from every model, post-processor and decoder, valid or not."""

import random
import warnings
from contextlib import suppress

import pytest
from hf_files import BYTE_PIECES, Trio, byte_level, file_of, numbered, part, save, token

from tokenmirror import fast, reference
from tokenmirror.explain import explain
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET, mixed_bytes, spell
from tokenmirror.reference.tokenizer import pipeline_of

LETTERS = "ab é中▁.#$?"
FLAGS = "special", "normalized", "single_word", "lstrip", "rstrip"


class Maker(random.Random):
    def chance(self, share=0.5):
        return self.random() < share

    def word(self, letters=LETTERS, longest=3):
        return "".join(self.choices(letters, k=self.randint(1, longest)))

    def some(self, items, share):
        return [item for item in items if self.chance(share)]

    def text(self):
        parts = [*LETTERS, *"aabbx🦊\n", "ab", "<unk>", "</w>", "##", self.word() * 20]
        return "".join(self.choices(parts, k=self.randrange(12)))

    def file(self):
        on_bytes = self.chance(0.3)
        others = [self.wordpiece, self.unigram, self.word_level]
        model = self.bpe(on_bytes) if self.chance(0.97 if on_bytes else 0.4) else None
        pre = (
            [byte_level(self.chance())] if on_bytes else self.some([part("BertPreTokenizer")], 0.5)
        )
        tokens = [token(self.word(), *self.some(FLAGS, 0.3)) for _ in range(self.randrange(4))]
        return file_of(model or self.choice(others)(), pre=pre, tokens=tokens)

    # ---- Models

    def vocab(self, pieces):
        """Ids may have gaps, and two pieces may share one."""
        vocab = numbered(pieces)
        if self.chance(0.15):
            vocab = {piece: id_ * 2 for piece, id_ in vocab.items()}
        if vocab and self.chance(0.2):
            short = list(vocab)[:20] + list(vocab)[-10:]
            vocab |= {self.choice(short): vocab[self.choice(short)] for _ in range(3)}
        return vocab

    def bpe(self, on_bytes):
        prefix = self.choice(["", "", "", "##", "a"])
        suffix = self.choice(["", "", "</w>", "$", "▁"])
        unknown = self.choice([None, None, "<unk>", "<unk>", "?", ""])
        letters = sorted(set(spell(LETTERS.encode()))) if on_bytes else LETTERS
        marked = [a + c + b for c in letters for a in ("", prefix) for b in ("", suffix)]
        pieces = self.some(dict.fromkeys(marked), self.choice([0.7, 1]))
        pieces += self.some([unknown] * (unknown is not None), 0.95)
        byte_pieces = self.choice([[], [], BYTE_PIECES, self.some(BYTE_PIECES, 0.997)])
        sides, merges = [*pieces, *byte_pieces[0xC3:0xC4], *byte_pieces[0x23:0x25]], []
        for _ in range(self.randrange(60) if sides else 0):
            left, right = self.choice(sides), self.choice(sides)
            if len(left + right) < 30 and (right.startswith(prefix) or self.chance(0.002)):
                merges.append([left, right])
                sides.append(left + right.removeprefix(prefix))
        if self.chance(0.3):
            self.shuffle(merges)
        rest = [*byte_pieces, *ALPHABET * (on_bytes and self.chance())]
        pieces = [*pieces, *rest, *sides]
        # The oracle leaves it to chance which of two pieces with the same bytes it finds, and
        # whether it finds a whole word that shares its id.
        if mixed_bytes(by_hand := self.word(longest=2)) not in map(mixed_bytes, pieces):
            pieces.append(by_hand)
        ignores_merges = self.chance(0.2)
        return part(
            "BPE",
            vocab=numbered(pieces) if ignores_merges else self.vocab(pieces),
            merges=merges,
            unk_token=unknown,
            continuing_subword_prefix=prefix,
            end_of_word_suffix=suffix,
            fuse_unk=self.chance(),
            byte_fallback=self.chance(),
            ignore_merges=ignores_merges,
        )

    def pieces(self):
        words = [self.word() for _ in range(self.randrange(20))]
        return [*self.some(["<unk>", *LETTERS], 0.85), *words, *self.some([""], 0.1)]

    def word_level(self):
        return part("WordLevel", vocab=self.vocab(self.pieces()), unk_token="<unk>")

    def wordpiece(self):
        prefix, pieces = self.choice(["##", "##", "", "a"]), self.pieces()
        return part(
            "WordPiece",
            vocab=self.vocab([*pieces, *(prefix + piece for piece in self.some(pieces, 0.8))]),
            unk_token="<unk>",
            continuing_subword_prefix=prefix,
            max_input_chars_per_word=self.choice([None, 100, 3, 0]),
        )

    def unigram(self):
        pieces = self.pieces() + BYTE_PIECES[: self.choice([0, 0, 200, 256])]
        vocab = [[piece, self.choice([-1, -2.0, -3.5, -0.1, -25.0, 0.0, 14.0])] for piece in pieces]
        unknown_id = self.choice([None, 0, 0, 0, self.randrange(len(vocab) + 1)])
        return part("Unigram", vocab=vocab, unk_id=unknown_id, byte_fallback=self.chance())


def oracle_refusal(call, *arguments, **options):
    """Return what the oracle raises, if anything. Its panics are no `Exception`."""
    try:
        call(*arguments, **options)
    except (KeyboardInterrupt, pytest.fail.Exception):
        raise
    except BaseException as error:
        return error
    return None


def check_seed(seed, folder):
    """Hold both halves to the oracle on one file. Return whether it loads."""
    import tokenizers

    maker = Maker(seed)
    path = save(fields := maker.file(), folder)
    if refusal := oracle_refusal(lambda: tokenizers.Tokenizer.from_file(path).compile()):
        for half in (reference, fast) if isinstance(refusal, Exception) else ():
            with pytest.raises(ValueError, match=r"\A.*tokenizer\.json .*\Z"):
                half.load(path)
        return False
    with warnings.catch_warnings(action="error"):  # such as that a stage runs in Python
        trio = Trio(path)
        vocab = fields["model"]["vocab"]
        # Of two pieces with one id, the oracle prints either, by chance.
        decodes = isinstance(vocab, list) or len(set(vocab.values())) == len(vocab)
        for _ in range(8):
            _check_text(trio, maker.text(), maker.chance(), decodes)
    return True


def _check_text(trio, text, special, decodes):
    options = {"parse_special": special, "add_special": special}
    if oracle_refusal(trio.expected, text, **options):
        for half in trio.halves:
            with pytest.raises(ValueError, match=r"not in vocabulary|no unk_id"):
                half.encode(text, **options)
            with pytest.raises(ValueError, match=r"not in vocabulary|no unk_id"):
                half.encode_batch([text], **options)
        return
    expected = trio.expected(text, **options)
    for half in trio.halves:
        assert half.encode(text, **options) == expected, (half, text)
    slow, quick = trio.halves
    assert quick.encode_batch([text, text], **options).tolist() == [expected] * 2
    assert slow.pieces(text, **options) == quick.pieces(text, **options)
    spans = quick.spans(text, **options)
    assert len(spans) == len(expected)
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    explain(pipeline_of(slow), text[:40], **options)
    if decodes:
        trio.check_ids(expected)
    _check_cuts(trio, text[:30])


def _check_cuts(trio, text):
    allows = pipeline_of(trio.halves[-1]).cut_rule(parse_special=True)
    for at in range(1, len(text)):
        if allows and allows(text[at - 1], text[at]):
            parts = text, text[:at], text[at - 1 :], text[at - 1]
            with suppress(ValueError):  # a word without a piece
                whole, head, tail, shared = (
                    trio.halves[-1].encode(p, parse_special=True) for p in parts
                )
                assert head + tail[len(shared) :] == whole

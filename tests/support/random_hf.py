"""Seeded tokenizer.json files from every model, post-processor and decoder, valid or not."""

import random
import warnings
from contextlib import suppress

import pytest
from hf_files import BYTE_PIECES, Trio, byte_level, file_of, numbered, part, replace, save, token
from tracing import traced

from tokenmirror import fast, reference
from tokenmirror.explain import explain
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET, mixed_bytes, spell
from tokenmirror.reference.tokenizer import pipeline_of

LETTERS = "ab é中▁.#$?"
SCHEMES = "always", "first", "never"
PATTERNS = " {2,}", "a*", r"\A.", r"(?<!\n)^ ", r"\w\z", r"\s+"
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
        decoders = [self.decoder() for _ in range(self.randrange(5))] or None
        model = model or self.choice(others)()
        return file_of(model, pre=pre, tokens=tokens, decoders=decoders, post=self.post_processor())

    # ---- Decoders and post-processors

    def decoder(self):
        mark = self.choice([*"▁$a #", "##", "</w>", "ab", ""])
        character, cleanup = self.choice("▁ a中"), self.chance()
        strip = {"start": self.randrange(3), "stop": self.choice([0, 0, 1, 2])}
        return self.choice(
            [
                *map(part, ["ByteFallback", "ByteFallback", "ByteLevel", "Fuse", "Fuse"]),
                part("BPEDecoder", suffix=mark),
                part(
                    "CTC",
                    pad_token=self.choice(["<unk>", "a", ""]),
                    word_delimiter_token=mark,
                    cleanup=cleanup,
                ),
                part("Metaspace", replacement=character, prepend_scheme=self.choice(SCHEMES)),
                part("Strip", content=character, **strip),
                part("WordPiece", prefix=mark, cleanup=cleanup),
                replace(mark, self.choice(["", " ", "<0xC3>", "Ġ."])),
                replace(self.choice(PATTERNS), self.choice(["", "-"]), "Regex"),
            ]
        )

    def post_processor(self):
        members = [self.template() for _ in range(self.choice([0, 1, 1, 1, 1, 1, 1, 1, 2]))]
        members += self.some([byte_level()], 0.3)
        self.shuffle(members)
        return part("Sequence", processors=members) if members else None

    def template(self):
        def ids():
            return [self.choice([0, 1, 2, 70_000]) for _ in range(self.randint(1, 2))]

        def slots(*names):
            kinds = {"A": "Sequence", "B": "Sequence"}
            return [
                {
                    kinds.get(name, "SpecialToken"): {
                        "id": name,
                        "type_id": self.choice([0, 0, 1, 3]),
                    }
                }
                for name in names
                if name in kinds or self.chance()
            ]

        if self.chance(0.3):
            kind = self.choice(["BertProcessing", "RobertaProcessing"])
            return part(kind, cls=["<s>", self.randrange(3)], sep=["</s>", self.randrange(3)])
        named = {name: {"ids": ids()} for name in "xyz"}
        single, pair = slots(*"xyAz"), slots(*"xAyzBz")
        return part("TemplateProcessing", single=single, pair=pair, special_tokens=named)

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
        words += self.some(
            ["Ġa", "Ã", "©", "ä", "¸", "ð", "Ł", "<0xc3>", "<0x+9>", "n't", "' ", "do not"], 0.5
        )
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
    if maker.chance(0.3):
        save(fields, folder, by_oracle=True)
    with warnings.catch_warnings(action="error"):  # such as that a stage runs in Python
        trio = Trio(path)
        vocab = fields["model"]["vocab"]
        # Of two pieces with one id, the oracle prints either, by chance.
        decodes = isinstance(vocab, list) or len(set(vocab.values())) == len(vocab)
        for _ in range(8):
            _check_text(trio, maker.text(), maker.chance())
        known = sorted(pipeline_of(trio.halves[0]).piece_of)
        for _ in range(8 if decodes and known else 0):
            few = maker.choices(known, k=4) + maker.choices(known[:30] + known[-30:], k=4)
            _check_ids(trio, maker.choices(few, k=maker.randrange(9)))
        _check_templates(trio, "a", "ba")
    return True


def _check_text(trio, text, special):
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
    spans, *_ = found = traced(quick, text, **options)
    assert found == traced(slow, text, **options), text
    assert len(spans) == len(expected)
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    if not oracle_refusal(trio.expected, text[:40], **options):
        assert str(trio.expected(text[:40], **options)) in str(explain(slow, text[:40], **options))
    _check_cuts(trio, text[:30])


def _check_ids(trio, ids):
    expected = trio.halves[0].decode(ids)
    assert trio.halves[-1].decode(ids) == expected
    for cut in 0, len(ids) // 2:
        streams = (half.stream_decoder(prompt=ids[:cut]) for half in trio.halves)
        slow, quick = ([*map(stream.push, ids[cut:]), stream.flush()] for stream in streams)
        assert slow == quick, (ids, cut)
        assert expected.endswith("".join(quick)) if cut else "".join(quick) == expected
    # Its Strip panics on a piece that it uses up.
    if not oracle_refusal(trio.oracle.decode, ids, skip_special_tokens=False):
        trio.check_ids(ids)


def _check_templates(trio, *texts):
    if oracle_refusal(trio.oracle.encode, texts, encode_special_tokens=True):
        return
    template = pipeline_of(trio.halves[0]).template
    own = dict(zip("AB", (trio.expected(text) for text in texts), strict=True))
    for slots, given in (template.single, texts[0]), (template.pair, texts):
        found = [(id_, t) for c, t in slots for id_ in (own[c] if isinstance(c, str) else [c.id])]
        expected = trio.oracle.encode(given, encode_special_tokens=True)
        assert found == list(zip(expected.ids, expected.type_ids, strict=True))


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

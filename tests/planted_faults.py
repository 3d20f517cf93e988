"""Ports of the three families, with switches that plant the mistakes of real ports."""

import re
import unicodedata
from dataclasses import replace
from functools import cache
from itertools import groupby

import jieba
import regex

from tokenmirror import reference
from tokenmirror.reference.algorithms.byte_alphabet import spell
from tokenmirror.reference.algorithms.merge import merge
from tokenmirror.reference.algorithms.merge_by_score import merge_by_score
from tokenmirror.reference.engines.cpm import STAND_INS, CpmEngine
from tokenmirror.reference.engines.sentencepiece import SentencePieceEngine

load = cache(reference.load)


class ByteBpePort:
    kind = "byte-bpe"

    def __init__(self, model, fault=None):
        self.tokenizer, self.fault = load(model, kind=self.kind), fault
        self.model = self.tokenizer._model.core
        old, new = {
            "contractions in any case": ("'s|'t|'re|'ve|'m|'ll|'d", "(?i:'s|'t|'re|'ve|'m|'ll|'d)"),
            "digits one by one": (r"\p{N}+", r"\p{N}"),
            "no look-ahead after spaces": (r"\s+(?!\S)|", ""),
            "words cut at 20 letters": (r"\p{L}+", r"\p{L}{1,20}"),
        }.get(fault, ("", ""))
        self.pattern = regex.compile(self.model.pattern.compiled.pattern.replace(old, new))
        self.ranks = dict(self.model.ranks)
        if fault == "the last merge lost":
            self.ranks.popitem()
        self.cache = {}

    def encode(self, text):
        if self.fault == "special tokens parsed" and "<|endoftext|>" in text:
            return self.tokenizer.encode(text, parse_special=True)
        if self.fault == "composed accents":
            text = unicodedata.normalize("NFC", text)
        if self.fault == "text ends at NUL":
            text = text.partition("\0")[0]
        return [id_ for word in self.pattern.findall(text) for id_ in self.word(word)]

    def word(self, word):
        key = word[:6] if self.fault == "cache keyed by a prefix" else word
        if key not in self.cache:
            self.cache[key] = [self.model.vocab[p] for p in self.merge(spell(word.encode()))]
        return self.cache[key]

    def merge(self, word):
        if self.fault != "overlaps merged from the right":
            return merge(word, self.ranks)
        return [piece[::-1] for piece in merge(word[::-1], Mirrored(self.ranks))][::-1]

    def decode(self, ids):
        if self.fault == "pieces decoded one by one":
            return "".join(self.tokenizer.decode([id_]) for id_ in ids)
        return self.tokenizer.decode(ids)


class Mirrored:
    """A table of pairs or of pieces, for text that is written backwards."""

    def __init__(self, table):
        self.table = table

    def __contains__(self, key):
        return self.forwards(key) in self.table

    def __getitem__(self, key):
        return self.table[self.forwards(key)]

    def get(self, key):
        return self.table.get(self.forwards(key))

    def forwards(self, key):
        return key[::-1] if isinstance(key, str) else (key[1][::-1], key[0][::-1])


class CpmPort(CpmEngine):
    kind = "cpm"

    def __init__(self, model, fault=None):
        changes = {
            "words of at most 100": {"longest_word": 100},
            "no space filter": {"space_id": None},
            "prefixes joined in decoding": {"joins_pieces": True},
        }.get(fault, {})
        super().__init__(replace(load(model)._model.core, **changes))
        self.fault = fault
        if fault == "no space filter":
            self.decode = load(model).decode

    def words(self, text):
        words = jieba.lcut(text, HMM=False) if self.fault == "no HMM" else jieba.lcut(text)
        if self.fault == "decimals cut at the point":
            words = [part for word in words for part in re.split(r"(?<=\d)(\.)(?=\d)", word)]
        return [word.translate(STAND_INS) for word in words]

    def word_pieces(self, word):
        pieces = super().word_pieces(word)
        return ["<unk>"] if self.fault == "unknown as in BERT" and "<unk>" in pieces else pieces


class SentencePiecePort(SentencePieceEngine):
    kind = "sentencepiece"

    def __init__(self, model, fault=None):
        right = load(model)._model.core
        changes = {
            "no dummy prefix": {"add_space": False},
            "spaces collapsed": {"collapse_spaces": True},
            "no character map": {"rules": None},
        }.get(fault, {})
        wrong = replace(right, normalizer=replace(right.normalizer, **changes))
        if fault == "no byte fallback":
            wrong = replace(wrong, byte_fallback=False)
        super().__init__(wrong)
        self.fault, self.right = fault, SentencePieceEngine(right)

    def split(self, normalized):
        if self.fault != "ties to the right":
            return super().split(normalized)
        symbols = [symbol[::-1] for symbol in reversed(self.symbols(normalized))]
        frozen = Mirrored(self.model.normalizer.symbols)
        return [p[::-1] for p in merge_by_score(symbols, Mirrored(self.ranks), frozen)][::-1]

    def identify(self, pieces):
        if self.fault != "unknowns not fused":
            return super().identify(pieces)
        return [pair for piece in pieces for pair in self.right.identify([piece])]

    def decode(self, ids):
        text = self.right.decode(ids)
        if self.fault == "decoding squeezes spaces":
            return "".join(" " if c == " " else "".join(run) for c, run in groupby(text))
        return text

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
from tokenmirror.reference.engine import Engine
from tokenmirror.reference.pipeline.models import Fallback, ScoredBpeModel
from tokenmirror.reference.pipeline.normalizers import SentencePieceNormalizer
from tokenmirror.reference.pipeline.pre_tokenizers import Jieba
from tokenmirror.reference.tokenizer import pipeline_of

load = cache(reference.load)


class ByteBpePort:
    kind = "byte-bpe"

    def __init__(self, model, fault=None):
        self.tokenizer, self.fault = load(model, kind=self.kind), fault
        pipeline = pipeline_of(self.tokenizer)
        self.model = pipeline.model
        old, new = {
            "contractions in any case": ("'s|'t|'re|'ve|'m|'ll|'d", "(?i:'s|'t|'re|'ve|'m|'ll|'d)"),
            "digits one by one": (r"\p{N}+", r"\p{N}"),
            "no look-ahead after spaces": (r"\s+(?!\S)|", ""),
            "words cut at 20 letters": (r"\p{L}+", r"\p{L}{1,20}"),
        }.get(fault, ("", ""))
        self.pattern = regex.compile(pipeline.pre_tokenizers[0].pattern.source.replace(old, new))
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


class JiebaWithoutHmm(Jieba):
    def words(self, text):
        return jieba.lcut(text, HMM=False)


class JiebaWithoutDecimals(Jieba):
    def words(self, text):
        return [part for word in jieba.cut(text) for part in re.split(r"(?<=\d)(\.)(?=\d)", word)]


class CpmPort:
    kind = "cpm"

    def __init__(self, model, fault=None):
        right = pipeline_of(load(model))
        _, *stand_ins = right.pre_tokenizers
        changes = {
            "words of at most 100": {"model": replace(right.model, longest_word=100)},
            "unknown as in BERT": {"model": replace(right.model, unknown_by_character=False)},
            "no space filter": {"post_processors": ()},
            "no HMM": {"pre_tokenizers": (JiebaWithoutHmm(), *stand_ins)},
            "decimals cut at the point": {"pre_tokenizers": (JiebaWithoutDecimals(), *stand_ins)},
        }.get(fault, {})
        self.encode = Engine(replace(right, **changes)).encode
        self.decode = load(model, corrected=fault == "prefixes joined in decoding").decode


class TiesToTheRight(ScoredBpeModel):
    def tokenize(self, word):
        symbols = [symbol[::-1] for symbol in reversed(self.first_symbols(word))]
        pieces = merge_by_score(symbols, Mirrored(self.ranks), Mirrored(self.symbols))
        return self.look_up([piece[::-1] for piece in reversed(pieces)])


class SentencePiecePort:
    kind = "sentencepiece"

    def __init__(self, model, fault=None):
        self.right, self.fault = load(model), fault
        wrong = pipeline_of(self.right)
        changes = {
            "no dummy prefix": {"add_space": False},
            "spaces collapsed": {"collapse_spaces": True},
            "no character map": {"rules": None},
        }.get(fault, {})
        settings = replace(wrong.normalizers[0].settings, **changes)
        wrong = replace(wrong, normalizers=(SentencePieceNormalizer(settings),))
        fallback = wrong.model.fallback
        if fault == "no byte fallback":
            wrong = replace(wrong, model=replace(wrong.model, fallback=Fallback(fallback.unknown)))
        if fault == "unknowns not fused":
            wrong = replace(wrong, post_processors=())
        if fault == "ties to the right":
            fields = wrong.model.vocab, wrong.model.scores, wrong.model.symbols
            wrong = replace(wrong, model=TiesToTheRight(*fields, fallback=fallback))
        self.encode = Engine(wrong).encode

    def decode(self, ids):
        text = self.right.decode(ids)
        if self.fault == "decoding squeezes spaces":
            return "".join(" " if c == " " else "".join(run) for c, run in groupby(text))
        return text

"""Small tokenizer.json files in the shapes of real models, and the comparison with the oracle."""

import base64
import json
import random
from functools import cache
from itertools import product

from scenarios import DEMOS
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from sentencepiece_models import TEXT, train

from tokenmirror import fast, reference
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET, spell

HUB_MODELS = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-multilingual-cased",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
]

# As the models' own files spell them.
_ENDINGS = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_CL100K = _ENDINGS + r"|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|" + _SPACES
_O200K = (
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+"
    + _ENDINGS
    + "?|"
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*"
    + _ENDINGS
    + "?|"
    r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|" + _SPACES
)
PATTERNS = {
    "gpt2": r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "cl100k": _CL100K,
    "qwen2": _CL100K.replace("{1,3}", ""),
    "o200k": _O200K,
    "tekken": _O200K.replace("{1,3}", "").replace(_ENDINGS + "?", ""),
}
BYTE_PIECES = [f"<0x{byte:02X}>" for byte in range(256)]


def part(type_, **fields):
    return {"type": type_, **fields}


def split(pattern, behavior="Isolated", invert=False):
    return part("Split", pattern={"Regex": pattern}, behavior=behavior, invert=invert)


def replace(old, new, kind="String"):
    return part("Replace", pattern={kind: old}, content=new)


def byte_level(use_regex=False, add_prefix_space=False):
    return part("ByteLevel", use_regex=use_regex, add_prefix_space=add_prefix_space)


def metaspace(scheme="always", **fields):
    return part("Metaspace", replacement="▁", prepend_scheme=scheme, **fields)


def bert_normalizer(clean=True, chinese=True, strip_accents=None, lowercase=True):
    options = {"strip_accents": strip_accents, "lowercase": lowercase}
    return part("BertNormalizer", clean_text=clean, handle_chinese_chars=chinese, **options)


def token(content, *flags):
    names = "special", "normalized", "single_word", "lstrip", "rstrip"
    return {"id": 0, "content": content} | {name: name in flags for name in names}


def template(before=(), after=()):
    single = [
        {"SpecialToken": {"id": "B"}},
        {"Sequence": {"id": "A"}},
        {"SpecialToken": {"id": "E"}},
    ]
    named = {"B": {"ids": list(before)}, "E": {"ids": list(after)}}
    pair = [*single, {"Sequence": {"id": "B"}}]
    return part("TemplateProcessing", single=single, pair=pair, special_tokens=named)


def file_of(model, *, normalizers=(), pre=(), decoders=None, tokens=(), post=None):
    return {
        "version": "1.0",
        "added_tokens": list(tokens),
        "normalizer": part("Sequence", normalizers=list(normalizers)),
        "pre_tokenizer": part("Sequence", pretokenizers=list(pre)),
        "post_processor": post,
        "decoder": decoders and part("Sequence", decoders=list(decoders)),
        "model": model,
    }


def numbered(pieces):
    return {piece: id_ for id_, piece in enumerate(dict.fromkeys(pieces))}


def bpe(atoms, merges, **options):
    vocab = numbered([*atoms, *(piece for merge in merges for piece in (*merge, "".join(merge)))])
    return part("BPE", vocab=vocab, merges=[list(merge) for merge in merges], **options)


def wordpiece(pieces, longest=100):
    options = {"continuing_subword_prefix": "##", "max_input_chars_per_word": longest}
    return part("WordPiece", vocab=numbered(["[UNK]", *pieces]), unk_token="[UNK]", **options)


@cache
def _byte_merges():
    """demo-bpe's merges, and then many that reach across words, so that a wrong cut shows."""
    lines = (DEMOS / "demo-bpe" / "merges.txt").read_text(encoding="utf-8").splitlines()[1:]
    common = sorted(set(spell("abstZT19 \n\r\t'./-é中的，\u0301\u3000".encode())))
    pairs = random.Random(0).sample(list(product(common, common)), len(common) ** 2 * 3 // 4)
    return [*(line.split(" ") for line in lines), *pairs]


def on_bytes(*pre, normalizers=(), atoms=ALPHABET, **options):
    tokens = [token("<|endoftext|>", "special"), token("<tool>"), token("   ", "normalized")]
    model = bpe(atoms, _byte_merges(), **options)
    return file_of(model, normalizers=normalizers, pre=pre, tokens=tokens, post=template([65]))


def _bert(normalizer, *tokens):
    letters = [*sorted(set(TEXT + "中文яאσ") - set(" \n")), "\u1112", "\u1161"]
    words = sorted(set(TEXT.split()))
    pieces = [*letters, *words, *(f"##{end}" for end in letters + [word[-3:] for word in words])]
    return file_of(
        wordpiece(["[CLS]", "[SEP]", *pieces]),
        normalizers=[normalizer],
        pre=[part("BertPreTokenizer")],
        decoders=[part("WordPiece", prefix="##", cleanup=True)],
        tokens=[*(token(name, "special") for name in ("[UNK]", "[CLS]", "[SEP]")), *tokens],
        post=part("BertProcessing", cls=["[CLS]", 1], sep=["[SEP]", 2]),
    )


def _llama(**parts):
    """demo-spm, converted as Llama 2 was: each way to spell a piece as two others is a merge."""
    proto = ModelProto.FromString((DEMOS / "demo-spm" / "tokenizer.model").read_bytes())
    vocab = numbered(piece.piece for piece in proto.pieces)
    halves = ((piece[:at], piece[at:]) for piece in vocab for at in range(1, len(piece)))
    merges = [pair for pair in halves if set(pair) <= vocab.keys()]
    strip = part("Strip", content=" ", start=1, stop=0)
    return file_of(
        bpe(vocab, merges, byte_fallback=True, fuse_unk=True, unk_token="<unk>"),
        decoders=[replace("▁", " "), part("ByteFallback"), part("Fuse"), strip],
        tokens=[token(name, "special") for name in ("<unk>", "<s>", "</s>")],
        post=template([1]),
        **parts,
    )


def precompiled():
    packed = ModelProto.FromString(train()).normalizer_spec.precompiled_charsmap
    return part("Precompiled", precompiled_charsmap=base64.b64encode(packed).decode())


def _t5(normalizers, pre, byte_fallback=False):
    pieces = ModelProto.FromString(train(byte_fallback=byte_fallback)).pieces
    vocab = [[piece.piece, piece.score] for piece in pieces]
    return file_of(
        part("Unigram", vocab=vocab, unk_id=0, byte_fallback=byte_fallback),
        normalizers=[precompiled(), *normalizers],
        pre=pre,
        decoders=[metaspace(), *[part("ByteFallback")] * byte_fallback],
        tokens=[token("</s>", "special"), token("<mask>", "special", "lstrip")],
        post=template(after=[2]),
    )


def _albert():
    fields = _t5([], [part("WhitespaceSplit"), metaspace()])
    first = [replace("``", '"'), *map(part, ["Nmt", "NFKD", "StripAccents", "Lowercase"])]
    fields["normalizer"]["normalizers"][:0] = first
    return fields


def _digits(each):
    return part("Digits", individual_digits=each)


SHAPES = {
    "gpt2-prefixed": lambda: on_bytes(byte_level(True, True)),
    "each-digit": lambda: on_bytes(_digits(True), byte_level(True), atoms=ALPHABET[7:]),
    "digit-runs": lambda: on_bytes(_digits(False), byte_level(True)),
    "llama3": lambda: on_bytes(split(PATTERNS["cl100k"]), byte_level(), ignore_merges=True),
    "qwen2": lambda: on_bytes(split(PATTERNS["qwen2"]), byte_level(), normalizers=[part("NFC")]),
    "o200k": lambda: on_bytes(split(PATTERNS["o200k"], "Removed", True), byte_level()),
    "tekken": lambda: on_bytes(split(PATTERNS["tekken"]), byte_level()),
    "own-patterns": lambda: on_bytes(
        split(r"\p{N}{1,3}"), split("[一-龥]+"), split(r" ?[^(\s|.,!?…。，)]+"), byte_level()
    ),
    "backtracking": lambda: on_bytes(
        split(r"(\w)\1+", "MergedWithNext"),
        split(r"(?<=\w\w) |(?>l+)+x", "Removed"),
        byte_level(),
        normalizers=[replace(r"\s+", " ", "Regex")],
    ),
    "bert-uncased": lambda: _bert(bert_normalizer()),
    "bert-cased": lambda: _bert(bert_normalizer(lowercase=False)),
    "bert-added": lambda: _bert(bert_normalizer(), token("Zé", "normalized", "single_word")),
    "llama2": lambda: _llama(normalizers=[part("Prepend", prepend="▁"), replace(" ", "▁")]),
    "mistral": lambda: _llama(pre=[metaspace("first", split=False)]),
    "t5": lambda: _t5([], [part("WhitespaceSplit"), metaspace()]),
    "albert": _albert,
    "spelled-by-normalizer": lambda: file_of(
        bpe(ALPHABET, _byte_merges()), normalizers=[part("NFC"), part("ByteLevel")]
    ),
    "unigram-bytes": lambda: _t5([replace(" {2,}", " ", "Regex")], [metaspace()], True),
}


def save(fields, folder, *, by_oracle=False):
    """Write version 1.0 of the format, or let the oracle write its own 2.0."""
    path = folder / "tokenizer.json"
    path.write_text(json.dumps(fields), encoding="utf-8")
    if by_oracle:
        _read_by_oracle(path).save(path)
    return path


def _read_by_oracle(path):
    import tokenizers  # which not every environment that collects the tests has

    return tokenizers.Tokenizer.from_file(path)


class Trio:
    """One file in `tokenizers`, which is the oracle, and in both halves."""

    def __init__(self, path):
        self.oracle = _read_by_oracle(path).compile()
        self.halves = [half.load(path) for half in (reference, fast)]

    def expected(self, text, parse_special=False, add_special=False):
        options = {"encode_special_tokens": not parse_special, "add_special_tokens": add_special}
        return self.oracle.encode(text, padding=None, truncation=None, **options).ids

    def check_text(self, text):
        for options in {}, {"parse_special": True, "add_special": True}:
            expected = self.expected(text, **options)
            for half in self.halves:
                assert half.encode(text, **options) == expected, half
            assert half.encode_batch([text, text], **options).tolist() == [expected] * 2
        self.check_ids(expected)

    def check_ids(self, ids):
        expected = self.oracle.decode(ids, skip_special_tokens=False)
        for half in self.halves:
            assert half.decode(ids) == expected, half


C_SPLITS = {name: [split(pattern)] for name, pattern in PATTERNS.items()} | {
    "each-digit": [_digits(True), split(PATTERNS["gpt2"])],
    "digit-runs": [_digits(False), split(PATTERNS["gpt2"])],
    "bert": [part("BertPreTokenizer")],
    "words": [part("Whitespace")],
    "punctuation": [part("Punctuation", behavior="Contiguous")],
    "scripts": [part("UnicodeScripts")],
}


def showing_cuts(pre, alphabet, folder):
    """Return a trio that splits with these pre-tokenizers, and whose ids show every cut.

    Each character of the alphabet is one piece, and another inside a word. A word with any other
    character is unknown, and what is missing around it shows its ends.
    """
    letters = sorted(set(alphabet))
    model = wordpiece([*letters, *(f"##{letter}" for letter in letters)], longest=10**9)
    return Trio(save(file_of(model, pre=pre), folder))


def around_each(characters):
    """Return texts that put each character beside each class of character."""
    settings = [f"a{c}Z {c}a9{c}9.{c}.  {c}\n{c}Z'{c} " for c in characters]
    return ["".join(settings[at : at + 500]) for at in range(0, len(settings), 500)]

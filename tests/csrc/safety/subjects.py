"""Small models that between them reach every engine, and a text that reaches their slow paths.

A model that is added to `_make_models` is fuzzed, starved of memory, and shared between threads.
"""

import pickle
import random
import shutil

import hf_files
from rank_files import small_model
from scenarios import DEMOS
from sentencepiece_models import CONTROL, NORMAL, UNUSED, make_up, train

from tokenmirror import reference


def save_models(folder):
    """Run this without sanitizers, which would report on sentencepiece's trainer."""
    (folder / "models.pickle").write_bytes(pickle.dumps(_make_models(folder)))
    return folder


def saved_models(folder):
    """Return the arguments of `load`, by name."""
    return pickle.loads((folder / "models.pickle").read_bytes())


def _make_models(folder):
    def sentencepiece(name, data):
        (folder / f"{name}.model").write_bytes(data)
        return {"model": folder / f"{name}.model"}

    def hf(shape, fields=None):
        (folder / shape).mkdir()
        return {"model": hf_files.save(fields or hf_files.SHAPES[shape](), folder / shape)}

    def small(kind):
        return {"model": folder / kind, **small_model(kind, folder / kind)}

    shapes = "each-digit", "o200k", "qwen2", "own-patterns", "bert-uncased", "llama2", "t5"
    shapes += "albert", "spelled-by-normalizer"
    shapes += ("backtracking",)
    (rules := folder / "rules.tsv").write_text("61 62\t58\n61 62 63\t20 4E2D\n65\t\n")
    small_maps = {"normalization_rule_tsv": rules, "denormalization_rule_tsv": rules}
    halves = [("a", -1, NORMAL), ("ab", -2, UNUSED), ("abc", -3, NORMAL), ("aa", -4, UNUSED)]
    # The word cache packs ids of 16 bits more tightly, until it meets a larger one.
    many = [*((f"<{n}>", 0, CONTROL) for n in range(2**16)), ("e", -1, NORMAL), ("et", -2, NORMAL)]

    unordered = shutil.copytree(DEMOS / "demo-bpe", folder / "unordered")
    header, *merges = (unordered / "merges.txt").read_bytes().splitlines(keepends=True)
    (unordered / "merges.txt").write_bytes(b"".join([header, *reversed(merges)]))

    files = (DEMOS / "demo-bpe" / name for name in ("vocab.json", "merges.txt"))
    reference.SapnousTokenizer(*files).save_pretrained(folder / "sapnous")
    return {
        "byte-bpe": {"model": "demo-bpe"},
        "unordered merges": {"model": unordered},
        "sapnous": {"model": folder / "sapnous", "kind": "sapnous"},
        "cpm": {"model": "demo-cpm", "corrected": True},
        "sentencepiece bpe": {"model": "demo-spm"},
        "unused pieces": sentencepiece("unused", make_up("BPE", halves)),
        "large ids": sentencepiece("large", make_up("BPE", [*halves, *many])),
        "unigram": sentencepiece("unigram", train(user_defined_symbols="if")),
        "two maps": sentencepiece("maps", train(byte_fallback=True, **small_maps)),
        "word": sentencepiece("word", train(model_type="word")),
        **{kind: small(kind) for kind in ("tiktoken", "wordpiece")},
        "affixes and decoder steps": hf("steps", _with_affixes_and_steps()),
        **{f"hf {shape}": hf(shape) for shape in shapes},
    }


def _with_affixes_and_steps():
    part = hf_files.part
    pieces = ["e", "##t", "##a</w>", "et", *hf_files.BYTE_PIECES]
    affixes = {"continuing_subword_prefix": "##", "end_of_word_suffix": "</w>"}
    model = hf_files.bpe(pieces, [], byte_fallback=True, **affixes) | {"merges": ["e ##t"]}
    decoders = [
        part("ByteFallback"),
        part("BPEDecoder", suffix="</w>"),
        part("CTC", pad_token="t", word_delimiter_token="", cleanup=False),
        part("WordPiece", prefix="##", cleanup=False),
        part("ByteLevel"),
        hf_files.replace("#+", "", "Regex"),
        part("Strip", content=" ", start=1, stop=1),
    ]
    return hf_files.file_of(model, pre=[part("BertPreTokenizer")], decoders=decoders)


def varied_text(tokenizer, words, seed=0):
    """Return that many new words, some of them long, and a few runs."""
    chance = random.Random(seed)
    letters = "etaoinshrabc" + ("é" if tokenizer.kind == "sapnous" else "的我们鑫ﬁ🦊")
    lengths = (chance.choice([3, 5, 8, 20]) for _ in range(words))
    made = ["".join(chance.choices(letters, k=length)) for length in lengths]
    return " ".join([*made, "l" * 260, " " * 40, "the" * 30, letters[-1] * 100])

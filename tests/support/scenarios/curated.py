"""curated-tokenizers' ByteBPEProcessor."""

import copy
import pickle
from itertools import product

from . import TEXTS, Case, Departure, scenario

ORACLES = ["curated-tokenizers", "regex"]
ODD_MERGES = {
    "in-order": ["a b", "ab a", "c d"],
    "out-of-order": ["ab a", "a b"],
    "duplicates": ["a b", "a b", "c d"],
    "last-duplicate-wins": ["a b", "b c", "a b", "c d", "d a"],
    "overlapping": ["a a", "aa a", "aa aa"],
    "two-ways-to-one-piece": ["a b", "b c", "a bc", "ab c", "abc d"],
    "never-made": ["ab cd", "c d"],
    "none": [],
}


def load(api, model):
    return api.ByteBPEProcessor.load_from_files(
        vocab=model / "vocab.json", merges=model / "merges.txt"
    )


@scenario("curated-texts", models={"demo": "demo-bpe", "gpt2": "gpt2"}, oracles=ORACLES)
def texts(api, model, folder):
    processor = load(api, model)

    def every_way(text):
        ids, pieces = processor.encode(text)
        same = (ids, pieces) == (processor.encode_as_ids(text), processor.encode_as_pieces(text))
        return [ids, same, processor.decode_from_ids(ids) == text]

    for name, text in TEXTS.items():
        yield Case(name, lambda: every_way(text), text)
        if not name.startswith("boundaries"):
            yield Case(f"{name}:pieces", lambda: processor.encode_as_pieces(text), text)
    yield Case("vocab", lambda: processor.vocab)
    yield Case("merges", lambda: processor.merges)
    yield Case("piece_id", lambda: [processor.piece_id(p) for p in ["a", "Ġthe", "", "no such"]])
    half_a_character = [processor.piece_id("ä"), processor.piece_id("¸")]
    for ids in [[], [100, 101], (100, 101), half_a_character, [10**6], [-1], [2**40]]:
        yield Case(f"decode {ids}", lambda: processor.decode_from_ids(ids))
    for text in [None, b"abc", 7, ["a"]]:
        yield Case(f"encode {text!r}", lambda: processor.encode(text))
    for name, clone in [("copy", copy.copy), ("deepcopy", copy.deepcopy), ("pickle", repickled)]:
        yield Case(name, lambda: clone(processor).encode("the lowest bridge"))


@scenario("curated-odd-models", models={"made-up": "demo-bpe"}, oracles=ORACLES)
def odd_models(api, model, folder):
    words = ["".join(letters) for letters in product("abcd", repeat=4)]
    for name, lines in ODD_MERGES.items():
        processor = api.ByteBPEProcessor({}, [tuple(line.split()) for line in lines])
        for word in ["abab", "abcd", "aaaaaaa", "abcd" * 20, "ab" * 40, "a" * 77]:
            yield Case(f"{name} {word[:8]} {len(word)}", lambda: processor.encode_as_pieces(word))
        yield Case(f"{name} all words", lambda: [processor.encode_as_pieces(w) for w in words])

    merges = [("a", "b"), ("a", "b"), ("c", "d")]
    twice = api.ByteBPEProcessor({}, merges)
    why = "with duplicate merges, the source reads past an array's end"
    yield Case("duplicates merges", lambda: twice.merges, "", Departure(why, lambda: merges, True))
    alike = Departure(why, lambda: twice.encode_as_pieces("abcd"), kills_source=True)
    yield Case("duplicates copy", lambda: copy.copy(twice).encode_as_pieces("abcd"), "", alike)
    yield Case("duplicates pickle", lambda: repickled(twice).encode_as_pieces("abcd"), "", alike)

    vocab = {"a": 7, "b": 1000, "ab": 3, "New York": 4, "中": 5, "c": 1000}
    sparse = api.ByteBPEProcessor(vocab, [("a", "b"), ("b", "a")])
    for text in ["abb", "ba", "x", "c", ""]:
        yield Case(f"sparse {text!r}", lambda: sparse.encode(text))
    for ids in [[7, 3], [1000], [0]]:
        yield Case(f"sparse decode {ids}", lambda: sparse.decode_from_ids(ids))
    own_text = Departure("an added piece decodes to its own text", lambda: "aNew York中")
    yield Case("decode added", lambda: sparse.decode_from_ids([7, 4, 5]), "", own_text)
    vocab["a"] = 8
    copied = Departure("the caller's dict is copied", lambda: [7])
    yield Case("edit of the caller's dict", lambda: sparse.encode_as_ids("a"), "", copied)

    (folder / "vocab.json").write_bytes((model / "vocab.json").read_bytes())
    for name, text in {"no header": "a b\n", "three items": "#version: 0.2\na b c\n"}.items():
        (folder / "merges.txt").write_bytes(text.encode())
        yield Case(f"file with {name}", lambda: load(api, folder).merges)
    yield Case("no such file", lambda: load(api, folder / "missing").merges)


def repickled(value):
    return pickle.loads(pickle.dumps(value))

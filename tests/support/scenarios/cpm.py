"""CPM-2's EncDecTokenizer and WordpieceTokenizer."""

import copy
import warnings
from operator import setitem

import numpy as np
from jieba_cases import CHANGED_TEXT, changes, hard_texts, jieba_restored

from . import TEXTS, Case, Departure, raising, scenario
from .curated import repickled

ORACLES = ["jieba"]
DEMO = {"demo": "demo-cpm"}
MODELS = DEMO | {"cn": "cpm2/vocab.txt", "cn-en": "cpm2/vocab-cn-en.txt", "eva": "eva/vocab.txt"}
MIXED = "我们 read the tokenization 书, 好吗？\nYes 🦊 ok"
QUIRKS = {
    "space id": "hello world, again",
    "prefixes": "tokenization",
    "spaces": " a  b 中 c 。 d\ne\r\nf \t g ",
    "edges of Chinese": "a \u4dff \u4e00 \u9fd5 \u9fd6 \u9fff \ua000 b",
    "stand-ins": "a▂b▃c",
    "unknown characters": "a🦊🦊b 鑫𠮷",
    "special spellings": "<eod><s_0> <unk>",
    "surrogates": "a\ud800中\udc00\ud83e\udd8a",
    "utf-8": "我们 read".encode(),
    "gbk": "我们学习中文".encode("gbk") + b"\xff",
    "bytearray": bytearray(b"the end"),
    **{f"word of {n}": "a" * n + " 好" for n in (199, 200, 201)},
}
LONG_TEXT = 5000  # jieba needs seconds for the longer ones, so they are for one model only
ACCIDENT = "the source crashes by accident"


def load(api, model, **options):
    with warnings.catch_warnings(action="ignore"):  # of a space that is not at id 10
        return api.EncDecTokenizer(model / "vocab.txt" if model.is_dir() else model, **options)


def every_way(tokenizer, text):
    ids = tokenizer.encode(text)
    return [ids, tokenizer.tokenize(text), tokenizer.decode(ids)]


@scenario("cpm-texts", models=MODELS, oracles=ORACLES)
def texts(api, model, folder):
    tokenizer = load(api, model, max_len=3, max_sentinels=10)
    for name, text in (TEXTS | QUIRKS).items():
        if text and (len(text) <= LONG_TEXT or model.name == "demo-cpm"):
            yield Case(name, lambda: every_way(tokenizer, text))
    for name in "encoder", "decoder", "en_vocab", "translator", "vocab_size", "sentinel_list":
        yield Case(name, lambda: getattr(tokenizer, name))
    for name in "max_len", "eod_id", "pad_id", "eod_token", "pad_token":
        yield Case(name, lambda: getattr(tokenizer, name))
    yield Case("decode every id", lambda: tokenizer.decode(list(range(len(tokenizer)))))

    hard = hard_texts(seed=3, count=300)
    for name, family in hard.items():
        yield Case(name, lambda: [every_way(tokenizer, text) for text in family])
    # Rare characters have the same pieces however they are cut. Now a longer word is one <unk>.
    tokenizer.wordpiece_tokenizer.max_input_chars_per_word = 1
    for name, family in hard.items():
        yield Case(f"{name}: the cuts", lambda: list(map(tokenizer.encode, family)))


@scenario("cpm-calls", models=DEMO, oracles=ORACLES)
def calls(api, model, folder):
    tokenizer = load(api, model, max_sentinels=3)
    ids = tokenizer.encode(MIXED)
    yield Case("tokenize nothing", lambda: tokenizer.tokenize(""))
    yield Case("encode nothing", lambda: tokenizer.encode(""), "", Departure(ACCIDENT, list))
    yield Case("decode nothing", lambda: tokenizer.decode([]), "", Departure(ACCIDENT, str))
    for text in None, 7, ["a"]:
        yield Case(f"encode {text!r}", lambda: tokenizer.encode(text))
    for given in tuple(ids), np.array(ids), [10], [10, 10], [-1], [5, 10**6], [2**40], 5, [[5]]:
        yield Case(f"decode {given!r:.20}", lambda: tokenizer.decode(given))
    yield Case("defaults", lambda: [load(api, model).max_len, load(api, model).get_sentinel_num()])
    for index in 0, 2, -1, 3:
        yield Case(f"sentinel {index}", lambda: tokenizer.get_sentinel_id(index))
    yield Case("too many sentinels", lambda: len(load(api, model, max_sentinels=11)))
    yield Case("no such file", lambda: len(load(api, folder / "missing.txt")))
    read_only = Departure("tables are read-only", raising(TypeError()))
    for name in "encoder", "decoder", "en_vocab":
        table = getattr(load(api, model), name)
        yield Case(f"edit {name}", lambda: setitem(table, "a", 1), "", read_only)

    wordpiece = tokenizer.wordpiece_tokenizer
    for limit in 4, 2.5, 0, -1, float("inf"), 3:
        wordpiece.max_input_chars_per_word = limit
        yield Case(f"longest word {limit}", lambda: every_way(tokenizer, MIXED + "a" * 300))
    for unknown in "[UNK]", "▂", "好", "<mask>":
        wordpiece.unk_token = unknown
        yield Case(f"tokenize with {unknown}", lambda: tokenizer.tokenize(MIXED))
        yield Case(f"encode with {unknown}", lambda: tokenizer.encode(MIXED))
    tokenizer.note = "the caller's own"
    for name, clone in [("copy", copy.copy), ("deepcopy", copy.deepcopy)]:
        twin = clone(tokenizer)
        yield Case(name, lambda: [every_way(twin, MIXED), twin.sentinel_list, twin.note])
    tokenizer.wordpiece_tokenizer = api.WordpieceTokenizer({"the": 0, "▂": 1, "书": 2}, "<pad>")
    yield Case("another wordpiece", lambda: every_way(tokenizer, MIXED))

    class Lowering(api.EncDecTokenizer):
        def tokenize(self, text):
            return super().tokenize(text.lower())

    yield Case("subclass", lambda: Lowering(model / "vocab.txt").encode("THE END"))


@scenario("cpm-tensors", models=DEMO, oracles=ORACLES, torch=True)
def tensors(api, model, folder):
    import torch

    tokenizer = load(api, model)
    ids = tokenizer.encode(MIXED)
    as_a_list = Departure(ACCIDENT, lambda: tokenizer.decode(ids))
    yield Case("decode", lambda: tokenizer.decode(torch.tensor(ids)), "", as_a_list)


@scenario("cpm-odd-models", models={"made-up": "demo-cpm"}, oracles=ORACLES)
def odd_models(api, model, folder):
    ten = "<unk>\na\nb\n##a\n##b\n中\nab\n▃\nc\nd\n"
    vocabularies = {
        "stripped": "  <unk>\t\n\u3000a \n##b\x0c\n" + ten + "▂\n",
        "blank and repeated": "<unk>\n\na\n\nb\na\n中\n##b\n<unk>\nc\n▂\nb\n",
        "other line ends": ten.replace("\n", "\r") + "▂\nx\u2028y\nx\x85y\n",
        "no id 10": ten,
        "id 10 repeated": ten + "▂\n▂\n",
        "id 10 is Chinese": ten + "文\n▂\n",
        "no unknown": ten.replace("<unk>", "e") + "▂\n",
    }
    for name, lines in vocabularies.items():
        (folder / "vocab.txt").write_bytes(lines.encode())
        made = []
        yield Case(name, lambda: made.append(load(api, folder)) or made[0].encoder)
        [tokenizer] = made
        yield Case(f"{name}: tables", lambda: [len(tokenizer), tokenizer.en_vocab])
        yield Case(f"{name}: eod_id", lambda: tokenizer.eod_id)
        for text in "a b 中 ab\nba", "a文b ?":
            yield Case(f"{name}: tokenize {text!r}", lambda: tokenizer.tokenize(text))
            yield Case(f"{name}: encode {text!r}", lambda: tokenizer.encode(text))
        yield Case(
            f"{name}: decode one", lambda: [tokenizer.decode([i]) for i in tokenizer.decoder]
        )
        for ids in [1], [5, 6], [8, 9], [10]:
            yield Case(f"{name}: decode {ids}", lambda: tokenizer.decode(ids))


@scenario("cpm-wordpiece", models={"made-up": "demo-cpm"}, oracles=ORACLES)
def wordpiece(api, model, folder):
    pieces = [
        "a",
        "abcde",
        "##b",
        "##cd",
        "##c",
        "中",
        "b中",
        "##文",
        "##",
        "###",
        "",
        "a b",
        "\ud800",
    ]
    words = [
        "abcdx",
        "abcde",
        "ab中",
        "a文",
        "##文",
        "##b",
        "a#",
        "a##b",
        "xb",
        "a b",
        "",
        "\ud800a",
    ]
    for kind in dict.fromkeys, set:
        tokenizer = api.WordpieceTokenizer(kind(pieces))
        for word in [*words, "ab中".encode() + b"\xff", None, bytearray(b"a")]:
            yield Case(f"{kind.__name__} {word!a}", lambda: tokenizer.tokenize(word))
    for limit in 4, 0, -1:
        tokenizer = api.WordpieceTokenizer({"a": 5}, unk_token="?", max_input_chars_per_word=limit)
        yield Case(f"longest word {limit}", lambda: list(map(tokenizer.tokenize, words)))
    twin = repickled(tokenizer)
    yield Case("pickle", lambda: [twin.vocab, twin.unk_token, twin.max_input_chars_per_word])
    yield Case("no pieces", lambda: api.WordpieceTokenizer({}).tokenize("ab"))


@scenario("cpm-jieba-state", models=DEMO, oracles=ORACLES)
def jieba_state(api, model, folder):
    tokenizer = load(api, model)
    tokenizer.wordpiece_tokenizer.max_input_chars_per_word = 1
    with jieba_restored() as jieba:
        for name in changes(jieba, folder):
            yield Case(name, lambda: tokenizer.encode(CHANGED_TEXT))
            yield Case(f"{name}: at length", lambda: tokenizer.encode(CHANGED_TEXT * 250))
    yield Case("as at first", lambda: tokenizer.encode(CHANGED_TEXT))

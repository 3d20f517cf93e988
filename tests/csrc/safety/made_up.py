"""Model files made from a fuzzer's choices: odd ones that are valid, and broken ones.

Each function of FAMILIES returns a kind, its files, and the alphabet of its pieces.
"""

import base64
import json
from array import array

import hf_files as hf
import random_hf
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from sentencepiece_models import CONTROL, NORMAL, UNUSED, USER_DEFINED, make_up

from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET, spell

LETTERS = "ab c中é▁\n"
SCORES = [-1, -2, -3, -2.0000002, -0.5, 0.0, -0.0, 5, -700, -6e4, -1e9, -3e38, 3e38]


def byte_bpe(choices):
    made = sorted(set(spell(LETTERS.encode())))
    merges = []
    for _ in range(choices.below(24)):
        merges.append(pair := (choices.pick(made), choices.pick(made)))
        made.append("".join(pair)[:300])
    for _ in range(choices.below(3) if merges else 0):
        merges.append(merges.pop(choices.below(len(merges))))
    pieces = list(dict.fromkeys([*ALPHABET, *made]))
    for _ in range(choices.below(2)):
        pieces.pop(choices.below(len(pieces)))
    step = choices.pick([1, 1, 3, 300])
    vocab = json.dumps({piece: step * number for number, piece in enumerate(pieces)})
    lines = "#version: 0.2\n" + "".join(f"{left} {right}\n" for left, right in merges)
    files = {"vocab.json": vocab.encode(), "merges.txt": lines.encode()}
    return choices.pick(["byte-bpe", "sapnous"]), files, LETTERS


def cpm(choices):
    alphabet = [*"ab中的▂▃ \n", "##"]
    pieces = choices.several(lambda: choices.word(alphabet), 24)
    pieces.insert(choices.below(12), "▂")
    pieces += ["<eod>", "<unk>"][: 1 + bool(choices.below(8))]
    return "cpm", {"vocab.txt": "".join(f"{piece}\n" for piece in pieces).encode()}, alphabet


def sentencepiece(choices):
    types = [NORMAL] * 5 + [UNUSED, USER_DEFINED, CONTROL]
    spellings = dict.fromkeys(choices.several(lambda: choices.word(LETTERS), 24))
    pieces = [(piece, choices.pick(SCORES), choices.pick(types)) for piece in spellings]
    names = ["add_dummy_prefix", "remove_extra_whitespaces", "escape_whitespaces"]
    flags = {name: choices.flag() for name in ["byte_fallback", "suffix", *names]}
    algorithm = choices.pick(["BPE", "UNIGRAM"] * 3 + ["WORD", "CHAR"])
    proto = ModelProto.FromString(make_up(algorithm, pieces, **flags))
    for spec in proto.normalizer_spec, proto.denormalizer_spec:
        if choices.flag():
            spec.precompiled_charsmap = character_map(choices)
    for name in names:
        setattr(proto.denormalizer_spec, name, choices.flag())
    return "sentencepiece", {"tokenizer.model": proto.SerializeToString()}, LETTERS


def character_map(choices):
    """Each node gets a block of its own. Rules may end inside a character."""
    units, replacements = array("I", [1 << 31] * 512), b""
    units[0], bases = 256 << 10, {b"": 256}
    for _ in range(1 + choices.below(4)):
        rule = choices.word(LETTERS, 2).encode()[: 1 + choices.below(8)]
        for end in range(1, len(rule) + 1):
            place = bases[rule[: end - 1]] ^ rule[end - 1]
            if rule[:end] not in bases:
                bases[rule[:end]] = len(units)
                units[place] = rule[end - 1] | (place ^ len(units)) << 10
                units.extend([1 << 31] * 256)
        units[place] |= 1 << 8
        units[bases[rule]] = 1 << 31 | len(replacements)
        replacements += choices.word(LETTERS)[1:].encode() + b"\0"
    # Damage goes to the few units that are in use.
    used = [place for place, unit in enumerate(units) if unit != 1 << 31]
    for _ in range(choices.below(4) - 1):
        units[choices.pick(used)] ^= 1 << choices.below(32)
    return (4 * len(units)).to_bytes(4, "little") + units.tobytes() + replacements


def tokenizer_json(choices):
    alphabet = [*LETTERS, *"A1.\u0301\u0323ﬁ한", "<s>"]

    def word():
        return choices.word(alphabet, 3)

    def normalizer():
        packed = base64.b64encode(character_map(choices)).decode()
        return choices.pick(
            [
                *map(hf.part, ["NFC", "NFD", "NFKC", "NFKD", "Lowercase"]),
                *map(hf.part, ["StripAccents", "Nmt", "ByteLevel"]),
                hf.bert_normalizer(lowercase=choices.flag()),
                hf.part("Strip", strip_left=choices.flag(), strip_right=choices.flag()),
                hf.part("Prepend", prepend=word()),
                hf.replace(word(), word()[1:]),
                hf.replace(" {2,}", word(), "Regex"),
                *[hf.part("Precompiled", precompiled_charsmap=packed)] * 3,
            ]
        )

    def token():
        names = "special", "normalized", "single_word", "lstrip", "rstrip"
        return hf.token(word(), *(name for name in names if choices.flag()))

    scheme = choices.pick(["always", "first", "never"])
    marks = hf.metaspace(scheme, split=choices.flag())
    splits = [[], [marks], [hf.part("WhitespaceSplit"), marks], [hf.split("ab|b")]]
    pre = choices.pick([*splits, *hf.C_SPLITS.values()])
    pieces = ["<unk>", *choices.several(word, 16), *hf.BYTE_PIECES * (fallback := choices.flag())]
    merges = choices.several(lambda: (choices.pick(pieces), choices.pick(pieces)), 12)
    options = {
        "byte_fallback": fallback,
        "fuse_unk": choices.flag(),
        "ignore_merges": choices.flag(),
    }
    scored = [[piece, choices.pick(SCORES)] for piece in pieces]
    on_bytes = [tuple(spell(side.encode()) for side in merge) for merge in merges]
    model, last = choices.pick(
        [
            (hf.bpe(pieces, merges, unk_token=choices.pick(["<unk>", None]), **options), []),
            (
                hf.bpe(ALPHABET[choices.pick([0, 33]) :], on_bytes),
                [hf.byte_level(*choices.pick([(), (True, True)]))],
            ),
            (hf.wordpiece([*pieces, *(f"##{piece}" for piece in pieces[::2])], 20), []),
            (hf.part("Unigram", vocab=scored, unk_id=0, byte_fallback=fallback), []),
        ]
    )
    strip = hf.part("Strip", content=" ", start=choices.below(3), stop=0)
    llama = [hf.replace("▁", " "), hf.part("ByteFallback"), hf.part("Fuse"), strip]
    fields = hf.file_of(
        model,
        normalizers=choices.several(normalizer, 2),
        pre=[*pre, *last],
        decoders=choices.pick([None, [marks], llama, [hf.part("WordPiece", prefix="##")]]),
        tokens=choices.several(token, 3),
    )
    return "hf", {"tokenizer.json": json.dumps(fields).encode()}, alphabet


def components(choices):
    """Any model, template and order of decoders."""
    fields = random_hf.Maker(choices.take(4)).file()
    return "hf", {"tokenizer.json": json.dumps(fields).encode()}, [*random_hf.LETTERS, "x", "<unk>"]


FAMILIES = [components, components, byte_bpe, cpm, *[sentencepiece, tokenizer_json] * 2]

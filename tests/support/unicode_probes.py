"""Made-up tokenizer.json files whose ids show what a stage did, and texts to try them on."""

import base64
import json
from bisect import bisect_left
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from hf_files import BYTE_PIECES, bert_normalizer, bpe, file_of, part, replace, token, wordpiece
from sentencepiece import SentencePieceNormalizer, set_min_log_level
from sentencepiece.sentencepiece_model_pb2 import NormalizerSpec

from tokenmirror.reference.unicode.properties import ranges_of
from tokenmirror.reference.unicode.tables import table

EVERY_CHARACTER = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
FORMS = "NFC", "NFD", "NFKC", "NFKD"

AN_ID_A_BYTE = bpe(BYTE_PIECES, [], byte_fallback=True)
# A word with any other character is unknown, and what is missing around it shows its ends.
SHOWS_WORDS = wordpiece(["a", "##a", "1", "##1", ".", "##."])

# Each puts the character, {0}, where one of its properties decides the result.
AMONG_MARKS = "{0}e{0}\u0301{0}\u0323Σ{0}\n"
AMONG_CLASSES = "a{0}a 1{0}1 .{0}. {0}'s {0}{0}A\n"
AROUND_TOKENS = "{0}<w> <w>{0} a{0}<s>{0}a "
# A cluster that starts with one of REPLACED loses its U+0302, so the break before it shows.
REPLACED = "a©क\u0301\u1100\u1161\u11a8가각\r"
AMONG_CLUSTERS = (
    "a{0}\t{0}a\u0302\t{0}\u0301\u0302\t{0}\u200d©\u0302\t©{0}\u200d©\u0302\t{0}\u094dक\u0302\t"
    "क{0}क\u0302\tक\u094d{0}क\u0302\t{0}\u1161\u0302\t{0}\u11a8\u0302\t"
)

# How a pattern names the values in each table of properties.
PREFIXES = {
    "general_category": "",
    "binary": "",
    "script": "",
    "script_extensions": "scx=",
    "age": "age=",
    "grapheme_cluster_break": "gcb=",
    "word_break": "wb=",
    "sentence_break": "sb=",
}


def normalizing(*normalizers):
    """Return a file whose ids are the bytes of the normalized text."""
    return file_of(AN_ID_A_BYTE, normalizers=normalizers)


def replacing_each(characters):
    """Return a Precompiled normalizer that replaces each of them by `#`."""
    set_min_log_level(2)
    with TemporaryDirectory() as folder:
        file = Path(folder, "rules.tsv")
        file.write_text("".join(f"{ord(character):X}\t23\n" for character in characters))
        spec = SentencePieceNormalizer(rule_tsv=str(file)).serialized_normalizer_spec()
    packed = NormalizerSpec.FromString(spec).precompiled_charsmap
    return part("Precompiled", precompiled_charsmap=base64.b64encode(packed).decode())


def probes():
    """Return for each use of Unicode's data a file, and the surroundings to try it in."""

    def splitting(pre_tokenizer, *normalizers):
        return file_of(SHOWS_WORDS, normalizers=normalizers, pre=[pre_tokenizer]), AMONG_CLASSES

    plain = *FORMS, "Lowercase", "StripAccents", "Nmt", "ByteLevel"
    tokens = [token("<w>", "single_word"), token("<s>", "lstrip", "rstrip")]
    return {
        **{name: (normalizing(part(name)), AMONG_MARKS) for name in plain},
        "BertNormalizer": (normalizing(bert_normalizer()), AMONG_MARKS),
        "Strip": (normalizing(part("Strip", strip_left=True, strip_right=True)), "{0}a{0}"),
        "Precompiled": (normalizing(replacing_each(REPLACED)), AMONG_CLUSTERS),
        "added tokens": (file_of(AN_ID_A_BYTE, tokens=tokens), AROUND_TOKENS),
        "BertPreTokenizer": splitting(part("BertPreTokenizer")),
        "both of BERT's": splitting(part("BertPreTokenizer"), bert_normalizer()),
        "Digits": splitting(part("Digits", individual_digits=True)),
        "Punctuation": splitting(part("Punctuation", behavior="Isolated")),
        "Whitespace": splitting(part("Whitespace")),
        "WhitespaceSplit": splitting(part("WhitespaceSplit")),
    }


def oracle_of(fields):
    """Return the function from a text to the ids of `tokenizers` 1.0."""
    import tokenizers  # which not every environment that collects the tests has

    oracle = tokenizers.Tokenizer.from_str(json.dumps(fields)).compile()
    options = {"add_special_tokens": False, "padding": None, "truncation": None}
    return lambda text: oracle.encode(text, **options).ids


def differing(tokenizer, oracle, surroundings, characters):
    """Return the code points with which the tokenizer does not give the oracle's ids."""

    def differs(character):
        texts = (around.format(character) for around in surroundings)
        return any(tokenizer.encode(text, parse_special=True) != oracle(text) for text in texts)

    return [f"U+{ord(character):04X}" for character in characters if differs(character)]


def property_names(table_name):
    return [PREFIXES[table_name] + aliases.split()[0] for aliases in table(f"16/{table_name}")]


def frozen_members(name, characters):
    """Return those of the characters, which must be sorted, that the data gives the property."""
    place = partial(bisect_left, characters, key=ord)
    return "".join(characters[place(run.start) : place(run.stop)] for run in ranges_of(name))


def oracles_members(name, characters):
    return left_by(rf"\P{{{name}}}+", characters)


def left_by(pattern, text):
    """Return the text without what the pattern matches in `tokenizers`."""
    return bytes(oracle_of(normalizing(replace(pattern, "", "Regex")))(text)).decode()

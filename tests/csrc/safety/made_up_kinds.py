"""Like made_up.py, for rank files, tekken.json, BERT's vocab.txt and a folder's settings."""

import json

from rank_files import BYTES, PATTERN, rank_file, tekken

LETTERS = "ab c中é\n"
PATTERNS = [PATTERN, r"\S+|\s+", r"[ab]{1,3}|c+", r"(?s).+"]
WORDS = [*"aB中é ", "##", "[UNK]", "[CLS]", "<s>"]


def _tokens(choices):
    """Most are two others joined, and some are out of any merge's reach."""
    made = [bytes([byte]) for byte in sorted(set(LETTERS.encode()))]
    for _ in range(choices.below(30)):
        parts = (choices.pick(made) for _ in range(choices.pick([2, 2, 2, 3])))
        made.append(b"".join(parts)[: choices.pick([300, 300, 1024, 1025])])
    tokens = list(dict.fromkeys([*BYTES, *made]))
    for _ in range(choices.below(6)):
        tokens.insert(len(tokens) - choices.below(40), tokens.pop(-1 - choices.below(30)))
    return tokens


def ranks(choices):
    step = choices.pick([1, 1, 3, 300])
    data = rank_file({token: 2 + step * rank for rank, token in enumerate(_tokens(choices))})
    return "tiktoken", {"tiktoken.model": data}, LETTERS


def tekken_json(choices):
    tokens = _tokens(choices)
    special = choices.pick([None, ["<s>"], choices.several(lambda: choices.word(LETTERS), 3)])
    size = 24 + len(tokens) - choices.below(4)
    fields = tekken(tokens, special=special, size=size, pattern=choices.pick(PATTERNS))
    return "tekken", {"tekken.json": json.dumps(fields).encode()}, LETTERS


def wordpiece(choices):
    pieces = [*choices.several(lambda: choices.word(WORDS), 24), "[UNK]"]
    return "wordpiece", {"vocab.txt": "".join(f"{piece}\n" for piece in pieces).encode()}, WORDS


def options(choices, kind):
    if kind != "tiktoken":
        return {}
    special = choices.several(lambda: (choices.word(LETTERS), choices.pick([0, 1, 99_999])), 2)
    return {"pattern": choices.pick(PATTERNS), "special_tokens": dict(special)}


def folder(choices, alphabet):
    """Return the settings files for a model of any kind. Mostly there are none."""
    if choices.below(3) < 2:
        return {}

    def any_id():
        return choices.pick([0, 5, 30, 1000, 1001, 99_998])

    def token():
        flags = "special", "normalized", "single_word", "lstrip", "rstrip"
        return {"content": choices.word(alphabet), **{flag: choices.flag() for flag in flags}}

    settings = "do_lower_case", "strip_accents", "tokenize_chinese_chars", "add_prefix_space"
    config = {name: choices.pick([None, False, True]) for name in (*settings, "add_bos_token")}
    config["added_tokens_decoder"] = dict(choices.several(lambda: (any_id(), token()), 3))
    contents = {
        "tokenizer_config.json": config,
        "special_tokens_map.json": {choices.pick(["eos_token", "cls_token"]): token()},
        "added_tokens.json": dict(choices.several(lambda: (choices.word(alphabet), any_id()), 2)),
    }
    return {name: json.dumps(each).encode() for name, each in contents.items() if choices.flag()}


FAMILIES = [ranks, tekken_json, wordpiece]

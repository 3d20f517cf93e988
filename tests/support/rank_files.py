"""Small rank files, tekken.json files and BERT folders."""

import base64
import json
from string import ascii_lowercase

from scenarios import DEMOS

from tokenmirror.reference.algorithms.byte_alphabet import unspell

BYTES = [bytes([byte]) for byte in range(256)]
PATTERN = r" ?\p{L}+| ?\p{N}{1,2}| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
BERT_PIECES = (
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "<s>", "</s>", "<u>"),
    *("the", "The", "cafe", "café", "Café", "Cafe", "un", "##able", "中", "文", "##文"),
    *",.'",
    *(prefix + letter for prefix in ("", "##") for letter in ascii_lowercase),
)


def demo_tokens():
    """demo-bpe's bytes and what its merges make, in that order."""
    merges = (DEMOS / "demo-bpe/merges.txt").read_text(encoding="utf-8").splitlines()[1:]
    return [*BYTES, *(unspell(merge.replace(" ", "")) for merge in merges)]


def demo_ranks():
    return {token: rank for rank, token in enumerate(demo_tokens())}


def rank_file(ranks):
    return b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in ranks.items())


def tekken(tokens, *, version="v3", special=None, count=24, size=None, pattern=PATTERN):
    config = {
        "pattern": pattern,
        "num_vocab_tokens": len(tokens),
        "default_vocab_size": count + len(tokens) if size is None else size,
        "default_num_special_tokens": count,
        "version": version,
    }
    vocab = [
        {"rank": rank, "token_bytes": base64.b64encode(token).decode(), "token_str": None}
        for rank, token in enumerate(tokens)
    ]
    fields = {"config": config, "vocab": vocab}
    if special is not None:
        fields["special_tokens"] = [
            {"rank": rank, "token_str": name, "is_control": True}
            for rank, name in enumerate(special)
        ]
    return fields


def save(folder, files):
    """Write each file from its bytes, or else as JSON."""
    for name, content in files.items():
        data = content if isinstance(content, bytes) else json.dumps(content, indent=1).encode()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def bert_files(**settings):
    vocab = "".join(f"{piece}\n" for piece in BERT_PIECES).encode()
    return {"vocab.txt": vocab, "tokenizer_config.json": settings}


def small_model(kind, folder):
    """Save a model of one of the three kinds, and return the options that `load` needs for it."""
    if kind == "tiktoken":
        save(folder, {"small.tiktoken": rank_file(demo_ranks())})
        return {"pattern": PATTERN, "special_tokens": {"<|endoftext|>": 700, "<|x=y|>": 702}}
    save(folder, {"tekken.json": tekken(demo_tokens())} if kind == "tekken" else bert_files())
    return {}

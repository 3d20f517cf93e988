r"""The usual name of each model file, and how to know one that has another name.

>>> usual_name(b"IQ== 0\nIg== 1\n"), usual_name(b"[PAD]\n[UNK]\nthe\n"), usual_name(b"Hello")
('tiktoken.model', 'vocab.txt', None)
"""

import re

TOKENIZER_JSON = "tokenizer.json"
SENTENCEPIECE = "tokenizer.model"
RANKS = "tiktoken.model"
TEKKEN = "tekken.json"
VOCAB_TXT = "vocab.txt"

SENTENCEPIECE_NAMES = (
    SENTENCEPIECE,
    "spiece.model",
    "sentencepiece.bpe.model",
    "sentencepiece.model",
    "spm.model",
)
MODEL_NAMES = (TOKENIZER_JSON, *SENTENCEPIECE_NAMES, "vocab.json", VOCAB_TXT, TEKKEN, RANKS)
# On the Hub each look at a file is a download, so only likely names are tried.
HUB_NAMES = {SENTENCEPIECE: SENTENCEPIECE_NAMES, RANKS: (RANKS, SENTENCEPIECE)}
HUB_PATTERNS = {RANKS: "*.tiktoken", TEKKEN: "*tekken*.json"}

HEAD_BYTES = 1 << 16
"""How much of a file's start is enough to know it by."""
_RANK_LINE = rb"[A-Za-z0-9+/]{2,}={0,2}[ \t]+\d+[ \t]*(?:[\r\n]\s*|\Z)"
_SIGNS = {
    RANKS: rb"(?=[A-Za-z0-9+/]{2}==|(?:%s){8})%s" % (_RANK_LINE, _RANK_LINE),
    TEKKEN: rb'(?s)\{.*?"(?:token_bytes|token_str)"\s*:\s*"',
    VOCAB_TXT: rb"(?s)(?:.*?[\r\n])?\[UNK\][ \t]*[\r\n]",
}


def usual_name(data: bytes) -> str | None:
    """Return the usual name of a file that starts so, if its format can be told from that."""
    head = data[:HEAD_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip()
    return next((name for name, sign in _SIGNS.items() if re.match(sign, head)), None)


def may_be(name: str, data: bytes) -> bool:
    """SentencePiece models and rank files go by the same names, so only the content tells."""
    if name in (SENTENCEPIECE, RANKS):
        return (usual_name(data) == RANKS) == (name == RANKS)
    return True

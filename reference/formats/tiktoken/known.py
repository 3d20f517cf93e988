"""The rank files that need nothing more. Such a file holds no pattern and no special tokens."""

from collections.abc import Mapping
from typing import NamedTuple

from ...pipeline.pre_tokenizers import patterns

END_OF_TEXT = "<|endoftext|>"

R50K, CL100K = patterns.TIKTOKEN_R50K.source, patterns.TIKTOKEN_CL100K.source
_LEAD, _CONTRACTION = r"[^\r\n\p{L}\p{N}]?", "(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
KIMI = (
    rf"[\p{{Han}}]+|{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


class Encoding(NamedTuple):
    name: str
    pattern: str
    special: Mapping[str, int]
    bos: str | None = None
    """What `add_special` puts before a text."""


def _numbered(names: list[str], first: int) -> dict[str, int]:
    return {f"<|{name}|>": id_ for id_, name in enumerate(names, first)}


_CL100K_SPECIAL = _numbered(["endoftext", "fim_prefix", "fim_middle", "fim_suffix"], 100257)
_LLAMA3_RESERVED = [f"reserved_special_token_{number}" for number in range(246)]
_LLAMA3_NAMES = [
    *("begin_of_text", "end_of_text", *_LLAMA3_RESERVED[:2], "finetune_right_pad_id", "step_id"),
    *("start_header_id", "end_header_id", "eom_id", "eot_id", "python_tag", "image"),
    *_LLAMA3_RESERVED[2:],
]
# Each of Kimi's models names some of these in its tokenizer_config.json.
_KIMI_SPECIAL = {f"<|reserved_token_{id_}|>": id_ for id_ in range(163584, 163584 + 256)}

KNOWN = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": Encoding(
        "r50k_base", R50K, {END_OF_TEXT: 50256}
    ),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": Encoding(
        "p50k_base", R50K, {END_OF_TEXT: 50256}
    ),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": Encoding(
        "cl100k_base", CL100K, _CL100K_SPECIAL | {"<|endofprompt|>": 100276}
    ),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": Encoding(
        "o200k_base", patterns.O200K.source, {END_OF_TEXT: 199999, "<|endofprompt|>": 200018}
    ),
    "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55": Encoding(
        "Llama 3", patterns.CL100K.source, _numbered(_LLAMA3_NAMES, 128000), bos="<|begin_of_text|>"
    ),
    "b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103": Encoding(
        "Kimi K2", KIMI, _KIMI_SPECIAL
    ),
}
"""By the SHA-256 of the file as it was published."""

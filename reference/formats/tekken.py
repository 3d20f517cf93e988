"""The kind `tekken`: Mistral's tekken.json, encoded as mistral-common does.

It is a rank file in JSON, with its pattern. The special tokens have the first ids, and the ranks
follow them.
"""

import re
from typing import Any

from ..pipeline import Pipeline
from .file_names import TEKKEN
from .model_file import Files, ModelFile
from .tiktoken.ranks import ranked_pipeline, read_vocab

MOST_SPECIAL_TOKENS = 100_000  # Mistral's models have 1,000
LAST_VERSION_WITHOUT_NAMES = 7
EARLY_NAMES = (
    *("<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[AVAILABLE_TOOLS]", "[/AVAILABLE_TOOLS]"),
    *("[TOOL_RESULTS]", "[/TOOL_RESULTS]", "[TOOL_CALLS]", "[IMG]", "<pad>", "[IMG_BREAK]"),
    *("[IMG_END]", "[PREFIX]", "[MIDDLE]", "[SUFFIX]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]"),
    "[TOOL_CONTENT]",
)


def read(files: Files, corrected: bool) -> Pipeline:
    """`corrected` changes nothing: this kind has no source whose results it could repair."""
    file = files[TEKKEN]
    root = file.json_object()
    config = _field(file, root, "config", dict)
    special = _special_tokens(file, root, config)
    # The file has more tokens than its model was trained with.
    size = _field(file, config, "default_vocab_size", int)
    ids = range(len(special), size)
    entries = _field(file, root, "vocab", list)[: max(0, size - len(special))]
    if size - len(special) != len(entries):
        raise file.error(f"has {len(special) + len(entries)} tokens, but states {size}")
    vocab = read_vocab(file, _in_order(file, entries, "token_bytes"), ids)
    if len(vocab) < len(ids):
        raise file.error("has a token twice")
    pattern = _field(file, config, "pattern", str)
    try:
        return ranked_pipeline(vocab, pattern, special, bos="<s>", eos_id=special.get("</s>"))
    except ValueError as error:  # only the pattern can be at fault
        raise file.error(f"cannot be used: {error}") from None


def _special_tokens(
    file: ModelFile, root: dict[str, Any], config: dict[str, Any]
) -> dict[str, int]:
    version = _field(file, config, "version", str)
    if not re.fullmatch("v[0-9]{1,4}", version):
        raise file.error(f"has the unknown version {version!r:.40}")
    if root.get("special_tokens") is not None:
        names = _in_order(file, _field(file, root, "special_tokens", list), "token_str")
    elif int(version[1:]) <= LAST_VERSION_WITHOUT_NAMES:
        names = list(EARLY_NAMES)
    else:
        raise file.error(f"has no special_tokens, which version {version} must have")
    count = _field(file, config, "default_num_special_tokens", int)
    if not len(names) <= count <= MOST_SPECIAL_TOKENS:
        limits = f"from {len(names)} to {MOST_SPECIAL_TOKENS}"
        raise file.error(f"states {count} special tokens, but that must be {limits}")
    names += (f"<SPECIAL_{id_}>" for id_ in range(len(names), count))
    if len(set(names)) < count or "" in names or re.search("[\ud800-\udfff]", "".join(names)):
        raise file.error("has a special token twice, or one that is empty or is not text")
    return dict(zip(names, range(count), strict=True))


def _in_order(file: ModelFile, entries: list[Any], key: str) -> list[str]:
    """Return one field of each entry. Their ranks must count up from 0."""
    try:
        ranks, values = ([entry[name] for entry in entries] for name in ("rank", key))
    except (KeyError, TypeError):
        raise file.error(f"has a token without its rank or its {key}") from None
    if ranks != list(range(len(ranks))) or not set(map(type, values)) <= {str}:
        raise file.error(f"must list its tokens in order of rank from 0, each with a {key}")
    return values


def _field(file: ModelFile, fields: dict[str, Any], name: str, kind: type) -> Any:
    if type(fields.get(name)) is not kind:
        raise file.error(f"is not a tekken.json: it has no {kind.__name__} for {name!r}")
    return fields[name]

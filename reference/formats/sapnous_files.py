"""Sapnous's own reading of merges.txt, and the settings files of a saved tokenizer."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..storage.pickling import check_stamp, stamped
from .model_file import ModelFile
from .vocab_merges import check_not_cut_off, read_vocab

CONFIG = "tokenizer_config.json"
ROLES_FILE = "special_tokens_map.json"
ADDED_FILE = "added_tokens.json"
SETTINGS_FILES = (CONFIG, ROLES_FILE, ADDED_FILE)

Ranks = dict[tuple[str, ...], int]


def read_ranks(file: ModelFile, vocab: Mapping[str, int], *, corrected: bool) -> Ranks:
    """Rank the lines after the first. One that is no pair takes up a rank, and never fires."""
    first, *lines = file.text().strip().split("\n")
    if not first.startswith("#version") and len(first.split()) == 2:
        if corrected:
            lines.insert(0, first)
        else:
            warnings.warn(
                f"{file.name} has no header, so Sapnous drops its first merge, {first!r}; "
                "corrected=True keeps it",
                stacklevel=3,
            )
    merges = [tuple(line.split()) for line in lines]
    check_not_cut_off(file, merges, vocab)
    return {merge: rank for rank, merge in enumerate(merges)}


@dataclass(frozen=True)
class Saved:
    """What a folder says besides its vocabulary and merges."""

    settings: dict[str, Any]
    added: dict[str, int]
    cut_out: list[str]
    has_merges: bool = True
    corrected: bool = False


def read_saved(files: Mapping[str, ModelFile]) -> Saved:
    """Read a folder that we saved, or that transformers did, or that has no settings at all."""
    settings = files[CONFIG].json_object() if CONFIG in files else {}
    ours = settings.pop("tokenmirror", {})
    if ours:
        check_stamp(ours, files[CONFIG].name)
    if ROLES_FILE in files:
        settings |= files[ROLES_FILE].json_object()
    added = read_vocab(files[ADDED_FILE]) if ADDED_FILE in files else {}
    cut_out = ours.get("cut_out", list(added))
    return Saved(
        settings, added, cut_out, ours.get("has_merges", True), ours.get("corrected", False)
    )


def settings_texts(saved: Saved, roles: Mapping[str, Any]) -> dict[str, str]:
    """Return the text of each settings file, by name."""
    ours = stamped(cut_out=saved.cut_out, has_merges=saved.has_merges, corrected=saved.corrected)
    config = saved.settings | {"tokenizer_class": "SapnousTokenizer", "tokenmirror": ours}
    contents = {CONFIG: config, ROLES_FILE: roles, ADDED_FILE: saved.added}
    return {
        name: json.dumps(content, indent=2, ensure_ascii=False) + "\n"
        for name, content in contents.items()
    }

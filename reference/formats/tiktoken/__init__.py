"""The kind `tiktoken`: a rank file, encoded as tiktoken does.

Each line is a token's bytes in base 64, and its rank, which is also its id: `IHRoZQ== 279`.
"""

import hashlib
import re
from collections.abc import Mapping

from ...pipeline import Pipeline
from ..byte_bpe import usual_eos_id
from ..file_names import RANKS
from ..folder.settings import LARGEST_ID, FolderSettings
from ..folder.tokens import with_folder_tokens
from ..model_file import Files, ModelFile
from .known import KNOWN, Encoding
from .ranks import ranked_pipeline, read_vocab

LINES = r"(?:\s*+[A-Za-z0-9+/=]++[ \t]++[0-9]{1,20}+[ \t]*+(?:\n|\Z))*+\s*+"


def read(
    files: Files,
    corrected: bool,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
) -> Pipeline:
    """What is given takes the place of a known file's own. `corrected` changes nothing."""
    file, settings = files[RANKS], FolderSettings(files)
    if not (known := KNOWN.get(hashlib.sha256(file.data).hexdigest())):
        _check_lines(file)
    fields = file.text().split()
    tokens, ranks = fields[::2], list(map(int, fields[1::2]))
    vocab = read_vocab(file, tokens, ranks)
    known = known or _known_by_content(tokens, ranks)
    if pattern is None and known:
        pattern = known.pattern
    if pattern is None:
        names = ", ".join(each.name for each in KNOWN.values())
        raise file.error(
            f"is a rank file, but no whole copy of a known one ({names}); give the pattern that "
            "its model splits by, with pattern= or --pattern"
        )
    if special_tokens is None:
        special_tokens = _not_renamed(known.special, settings) if known else {}
    elif taken := set(special_tokens.values()).intersection(vocab.values()):
        raise file.error(f"has the rank {min(taken)}, so no special token can have that id")
    bos, eos_id = known.bos if known else None, usual_eos_id(special_tokens)
    pipeline = ranked_pipeline(vocab, pattern, special_tokens, bos=bos, eos_id=eos_id)
    return with_folder_tokens(pipeline, settings)


def checked_special_tokens(special_tokens: object) -> dict[str, int]:
    if not isinstance(special_tokens, Mapping):
        given = type(special_tokens).__name__
        raise TypeError(f"special_tokens must map each token to its id, and not be a {given}")
    for token, id_ in special_tokens.items():
        if not isinstance(token, str) or isinstance(id_, bool) or not hasattr(id_, "__index__"):
            raise TypeError(f"special_tokens must map str to int, not {token!a:.40} to {id_!a:.40}")
        if not token or re.search("[\ud800-\udfff]", token) or not 0 <= id_ <= LARGEST_ID:
            raise ValueError(f"{token!a:.40} with the id {id_} cannot be a special token")
    return {str(token): int(id_) for token, id_ in special_tokens.items()}


def _check_lines(file: ModelFile) -> None:
    text = file.text()
    good = re.match(LINES, text, re.ASCII)
    if good and good.end() < len(text):
        number = text.count("\n", 0, good.end()) + 1
        line = text[good.end() :].partition("\n")[0]
        raise file.error(
            f"is cut off, or is not a rank file: line {number}, {line[:40]!r}, is not a token in "
            "base 64 and its rank"
        )
    if not text.strip():
        raise file.error("is empty")


def _known_by_content(tokens: list[str], ranks: list[int]) -> Encoding | None:
    """Know a file by its tokens and ranks, whatever its line ends and the order of its lines."""
    lines = (f"{token} {rank}\n" for rank, token in sorted(zip(ranks, tokens, strict=True)))
    return KNOWN.get(hashlib.sha256("".join(lines).encode()).hexdigest())


def _not_renamed(special: Mapping[str, int], settings: FolderSettings) -> dict[str, int]:
    """Models that share a rank file name its reserved ids differently, and the folder knows how."""
    theirs = {token.id: token.piece for _, token in settings.tokens}
    names = set(theirs.values())
    return {
        piece: id_
        for piece, id_ in special.items()
        if theirs.get(id_) == piece or (id_ not in theirs and piece not in names)
    }

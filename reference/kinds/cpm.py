"""The kind `cpm`: a vocab.txt, encoded as EncDecTokenizer does."""

import re

from ..algorithms.added_tokens import AddedTokens
from ..formats.vocab_txt import read_lines
from ..mirrors.cpm2 import EOD, read_model
from .model import Files, Model

SPECIAL = re.compile(r"</?\w+>", re.ASCII)


def fits(files: Files) -> bool:
    """BERT's vocabulary has the same name and format, but not this token."""
    return EOD in read_lines(files["vocab.txt"])


def read(files: Files, corrected: bool) -> Model:
    model = read_model(files["vocab.txt"], corrected=corrected)
    special = {piece: model.vocab[piece] for piece in filter(SPECIAL.fullmatch, model.vocab)}
    return Model(
        core=model,
        vocab_size=max(model.vocab.values()) + 1,
        special_tokens=special,
        eos_id=special.get(EOD),
        cut_special=AddedTokens(special).cut,
    )

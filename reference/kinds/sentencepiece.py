"""The kind `sentencepiece`: a `.model` file, encoded as the sentencepiece library does."""

from ..algorithms.added_tokens import AddedTokens, Token
from ..engines.sentencepiece import PieceType
from ..formats.sentencepiece_file import read_sentencepiece
from .model import Files, Model


def read(files: Files, corrected: bool) -> Model:
    """`corrected` changes nothing: ExLlama's quirks all lie in its own methods."""
    file = read_sentencepiece(files["tokenizer.model"])
    model = file.model
    special = model.ids_of_type(PieceType.CONTROL, PieceType.UNKNOWN)
    return Model(
        core=model,
        vocab_size=len(model.pieces),
        special_tokens=special,
        eos_id=file.eos_id,
        cut_special=AddedTokens(special).cut,
        before=() if file.bos_id is None else (Token(model.pieces[file.bos_id], file.bos_id),),
    )

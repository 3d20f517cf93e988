"""The kind `hf`: a tokenizer.json, encoded as Hugging Face's `tokenizers` does."""

from itertools import chain

from ..formats.tokenizer_json import read_tokenizer_json
from .byte_bpe import USUAL_EOS
from .model import Files, Model

SETTINGS = "tokenizer_config.json"


def read(files: Files, corrected: bool) -> Model:
    """`corrected` changes nothing: this kind has no source whose results it could repair."""
    file = read_tokenizer_json(files["tokenizer.json"])
    model, special = file.model, file.special_tokens
    named = file.eos_token or _configured_eos(files)
    if named in model.added or named in model.words.vocab:
        eos_id: int | None = model.id_of(str(named))
    else:
        eos_id = next((special[piece] for piece in USUAL_EOS if piece in special), None)
    return Model(
        core=model,
        vocab_size=max(chain(model.words.vocab.values(), model.added.values()), default=-1) + 1,
        special_tokens=special,
        eos_id=eos_id,
        cut_special=None,
        before=file.before,
        after=file.after,
    )


def _configured_eos(files: Files) -> str | None:
    token = files[SETTINGS].json_object().get("eos_token") if SETTINGS in files else None
    content = token.get("content") if isinstance(token, dict) else token
    return content if isinstance(content, str) else None

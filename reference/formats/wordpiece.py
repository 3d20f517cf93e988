"""The kind `wordpiece`: BERT's vocab.txt and the settings beside it, as transformers reads them.

transformers runs on `tokenizers` 0.23, so each stage here is the *older* one, of that version.
"""

import warnings
from dataclasses import replace
from itertools import count

from ..algorithms.added_tokens import AddedToken
from ..algorithms.wordpiece import PREFIX
from ..pipeline import AddedTokens, Entry, Pipeline, Template
from ..pipeline.decoders import JoinWordPieces
from ..pipeline.models import Fallback, WordPieceModel
from ..pipeline.normalizers import bert_normalizers
from ..pipeline.pre_tokenizers.split import OLDER_BERT
from ..pipeline.template import Slot
from ..unicode.components import whitespace
from .file_names import VOCAB_TXT
from .folder.roles import ROLES
from .folder.settings import FolderSettings
from .folder.tokens import added_tokens_of, with_folder_tokens, with_tokens
from .model_file import Files, ModelFile

LONGEST_WORD = 100
BERT_TOKENS = (None, None, "[UNK]", "[SEP]", "[PAD]", "[CLS]", "[MASK]")
OTHER_TOKENS = {
    "mpnet": ("<s>", "</s>", "[UNK]", "</s>", "<pad>", "<s>", "<mask>"),
    "funnel": ("<s>", "</s>", "<unk>", "<sep>", "<pad>", "<cls>", "<mask>"),
}


def read(files: Files, corrected: bool) -> Pipeline:
    """`corrected` changes nothing: this kind has no source whose results it could repair."""
    file, settings = files[VOCAB_TXT], FolderSettings(files)
    vocab, roles = _read_vocab(file), _roles(settings)
    unknown = roles["unk"].piece
    if unknown not in vocab:
        raise file.error(
            f"has no {unknown!r:.40}, so it is cut off, or is not a WordPiece vocabulary"
        )
    lowercase = settings.flag("do_lower_case", True)
    if settings.get("do_lower_case") is None:
        _warn_if_cased(file, vocab)
    normalizers = bert_normalizers(
        settings.class_name != "funnel" or settings.flag("clean_text", True),
        settings.flag("tokenize_chinese_chars", True),
        settings.flag("strip_accents", lowercase),
        lowercase,
        older=True,
    )
    fallback = Fallback(Entry(unknown, vocab[unknown]))
    pipeline = Pipeline(
        added_tokens=AddedTokens(older=True),
        normalizers=tuple(normalizers),
        normalized_tokens=AddedTokens(older=True),
        pre_tokenizers=OLDER_BERT,
        model=WordPieceModel(vocab, fallback=fallback, longest_word=LONGEST_WORD),
        decoders=(JoinWordPieces(PREFIX, cleanup=True),),
    )
    named = [*roles.values(), *(token for _, token in settings.named_tokens())]
    pipeline = _with_special_tokens(with_folder_tokens(pipeline, settings), named)
    entries = {role: Entry(t.piece, pipeline.special_tokens[t.piece]) for role, t in roles.items()}
    return replace(
        pipeline,
        template=_template(settings.class_name, entries["cls"], entries["sep"]),
        eos_id=entries["eos"].id if "eos" in entries else None,
    )


def _read_vocab(file: ModelFile) -> dict[str, int]:
    """A line's number, from 0, is its id. A repeated piece has its last one."""
    lines = file.text().rstrip(" \t\n").split("\n")
    if not any(lines):
        raise file.error("is empty")
    return {line.rstrip(whitespace()): id_ for id_, line in enumerate(lines)}


def _roles(settings: FolderSettings) -> dict[str, AddedToken]:
    roles = {}
    for role, usual in zip(ROLES, OTHER_TOKENS.get(settings.class_name, BERT_TOKENS), strict=True):
        key = f"{role}_token"
        if token := settings.role(key) or (usual and AddedToken(usual, None, special=True)):
            roles[role] = token
    return roles


def _with_special_tokens(pipeline: Pipeline, named: list[AddedToken]) -> Pipeline:
    """Each token that has a role is special. One that has no id gets the next."""
    added, vocab = added_tokens_of(pipeline), pipeline.model.vocab
    next_ids = count(pipeline.vocab_size)
    tokens: dict[str, AddedToken] = {}
    for token in named:
        if token.piece in added:
            tokens[token.piece] = added[token.piece]._replace(special=True)
        elif token.piece not in tokens:
            id_ = vocab[token.piece] if token.piece in vocab else next(next_ids)
            tokens[token.piece] = token._replace(id=id_)
    return with_tokens(pipeline, tokens.values())


def _template(class_name: str, opening: Entry, separator: Entry) -> Template:
    template = Template.of_bert(opening, separator)
    match class_name:
        case "mpnet":  # as RoBERTa's: two separators between the texts, and one type
            pair = Slot(opening), Slot("A"), Slot(separator), Slot(separator), Slot("B")
            return replace(template, pair=(*pair, Slot(separator)), trim_offsets=True)
        case "funnel":
            pair = Slot(opening, 2), Slot("A"), Slot(separator), Slot("B", 1), Slot(separator, 1)
            return replace(template, pair=pair, type_ids=(2, 0, 0))
    return template


def _warn_if_cased(file: ModelFile, vocab: dict[str, int]) -> None:
    if {"A", "B", "C"} <= vocab.keys():
        warnings.warn(
            f"{file.name} has capitals, but no tokenizer_config.json says do_lower_case=false, "
            "so text is lowercased, as in transformers",
            stacklevel=2,
        )

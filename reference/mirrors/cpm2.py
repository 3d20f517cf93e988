"""The mirrors of CPM-2's `EncDecTokenizer` and `WordpieceTokenizer`, and of `jieba.lcut`."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import six

from ..engines import Engine, Ids, python_engine
from ..engines.base import UnknownIdError, id_list
from ..engines.cpm import SPACE, STAND_INS, CpmModel, cut_words
from ..fork_safety import lazy
from ..formats.model_file import ModelFile, PathLike
from ..formats.places import DEMOS
from ..formats.vocab_txt import read_vocab
from ..pickling import check_stamp, stamped

EOD, PAD = "<eod>", "<pad>"
FIXED_SPACE_ID = 10


def cut(text: str | bytes, *, corrected: bool = False) -> list[str]:
    """Cut text into the words of `jieba.lcut(text)`, with whatever words jieba has been given.

    With `corrected`, it keeps to jieba's stock dictionary.

    >>> cut("我来到北京清华大学")
    ['我', '来到', '北京', '清华大学']
    """
    return cut_words(as_jieba_reads(text), stock=corrected)


def as_jieba_reads(text: str | bytes) -> str:
    if isinstance(text, str):
        return text
    if not hasattr(text, "decode"):
        raise AttributeError(f"the text must be str or bytes, not {type(text).__name__}")
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode("gbk", "ignore")


def read_model(file: ModelFile, *, corrected: bool) -> CpmModel:
    vocab = read_vocab(file)
    if not corrected and vocab.get(SPACE, FIXED_SPACE_ID) != FIXED_SPACE_ID:
        warnings.warn(
            f"{file.name} has the space at id {vocab[SPACE]}, but CPM-2 takes id {FIXED_SPACE_ID} "
            "for the space, and so do we; corrected=True looks it up",
            stacklevel=4,
        )
    return _model_of(vocab, corrected)


def _model_of(vocab: Mapping[str, int], corrected: bool) -> CpmModel:
    if corrected:
        return CpmModel(vocab, "stock", vocab.get(SPACE), joins_pieces=True)
    return CpmModel(vocab, "jieba", FIXED_SPACE_ID)


class _LiveEngine:
    """An engine that is built when first needed, and again when a setting has changed."""

    def __init__(self, model: CpmModel, new_engine: Callable[[CpmModel], Engine]) -> None:
        self._model, self._new_engine = model, new_engine
        self._built: tuple[tuple[str, float], Engine] | None = None

    def under(self, owner: "WordpieceTokenizer") -> Engine:
        settings, built = (owner.unk_token, owner.max_input_chars_per_word), self._built
        if built is None or built[0] != settings:
            model = replace(self._model, unknown=settings[0], longest_word=settings[1])
            built = self._built = settings, self._new_engine(model)
        return built[1]


def _public_attributes(owner: object) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if not name.startswith("_")}


class WordpieceTokenizer:
    """CPM-2's WordPiece, for one word. It has no wrong results for `corrected` to repair.

    >>> WordpieceTokenizer({"play": 0, "##ing": 1, "们": 2}).tokenize("playing们?")
    ['play', '##ing', '们', '<unk>']
    """

    _new_engine = staticmethod(python_engine)

    def __init__(
        self,
        vocab: Mapping[str, int] | Iterable[str],
        unk_token: str = "<unk>",
        max_input_chars_per_word: int = 200,
        *,
        corrected: bool = False,
    ) -> None:
        self.unk_token = unk_token
        self.max_input_chars_per_word = max_input_chars_per_word
        self._vocab = dict(vocab) if isinstance(vocab, Mapping) else _numbered(vocab)

    @property
    def vocab(self) -> Mapping[str, int]:
        return MappingProxyType(self._vocab)

    @lazy
    def _engine(self) -> _LiveEngine:
        pieces = _numbered(piece for piece in self._vocab if isinstance(piece, str))
        return _LiveEngine(CpmModel(pieces, "whole"), self._new_engine)

    def tokenize(self, token: str | bytes) -> list[str]:
        """Return the word's pieces. Bytes are read as UTF-8, less any that are not valid."""
        if not isinstance(token, str | bytes):
            raise ValueError(f"Unsupported string type: {type(token)}")
        return self._engine.under(self).pieces(six.ensure_text(token, errors="ignore"))

    def __getstate__(self) -> dict[str, Any]:
        return stamped(vocab=self._vocab, attributes=_public_attributes(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        vars(self).update(state["attributes"], _vocab=state["vocab"])


def _numbered(pieces: Iterable[str]) -> dict[str, int]:
    return {piece: number for number, piece in enumerate(pieces)}


class EncDecTokenizer:
    """CPM-2's tokenizer: jieba's words, WordPiece within each, and a filter for spaces.

    >>> tokenizer = EncDecTokenizer("demo-cpm")
    >>> tokenizer.tokenize("我们 read the 书")
    ['我们', '▂', 'read', '▂', 'the', '▂', '书']
    >>> tokenizer.convert_ids_to_tokens(tokenizer.encode("我们 read the 书"))
    ['我们', '▂', 'read', 'the', '▂', '书']
    """

    _new_engine = staticmethod(python_engine)
    _new_wordpiece = WordpieceTokenizer
    _cut = staticmethod(cut)

    def __init__(
        self,
        vocab_file: PathLike,
        max_len: int | None = None,
        max_sentinels: int = 0,
        *,
        corrected: bool = False,
    ) -> None:
        path = DEMOS / "demo-cpm" / "vocab.txt" if vocab_file == "demo-cpm" else vocab_file
        model = read_model(ModelFile.read(path), corrected=corrected)
        self.max_len = max_len if max_len is not None else 10**12
        self.wordpiece_tokenizer = self._new_wordpiece(model.vocab)
        self._set_up(model, self.wordpiece_tokenizer)
        self.sentinel_list = [self._model.id_of(f"<s_{index}>") for index in range(max_sentinels)]

    def _set_up(self, model: CpmModel, own_wordpiece: WordpieceTokenizer) -> None:
        self._model, self._own_wordpiece = model, own_wordpiece
        self._filtered = _LiveEngine(model, self._new_engine)
        self._unfiltered = _LiveEngine(replace(model, space_id=None), self._new_engine)

    @property
    def encoder(self) -> Mapping[str, int]:
        return MappingProxyType(self._model.vocab)

    @property
    def decoder(self) -> Mapping[int, str]:
        return MappingProxyType(self._model.piece_of)

    @property
    def translator(self) -> Mapping[int, int]:
        return MappingProxyType(STAND_INS)

    @property
    def en_vocab(self) -> Mapping[int, bool]:
        """For each id, whether it is neither Chinese nor the space."""
        return MappingProxyType(self._en_vocab)

    @lazy
    def _en_vocab(self) -> dict[int, bool]:
        model = self._model
        spaced = {id_: piece in model.spaced for piece, id_ in model.vocab.items()}
        return spaced if model.space_id is None else spaced | {model.space_id: False}

    @property
    def vocab_size(self) -> int:
        """The number of distinct pieces. After a repeated line, the ids go higher."""
        return len(self._model.vocab)

    def __len__(self) -> int:
        return len(self._model.vocab)

    @property
    def eod_token(self) -> str:
        return EOD

    @property
    def pad_token(self) -> str:
        return PAD

    @property
    def eod_id(self) -> int:
        return self._model.id_of(self.eod_token)

    @property
    def pad_id(self) -> int:
        return self._model.id_of(self.pad_token)

    def get_sentinel_num(self) -> int:
        return len(self.sentinel_list)

    def get_sentinel_id(self, idx: int) -> int:
        try:
            return self.sentinel_list[idx]
        except IndexError:
            count = len(self.sentinel_list)
            raise IndexError(f"there is no sentinel {idx}; max_sentinels is {count}") from None

    def tokenize(self, text: str | bytes) -> list[str]:
        """Return the text's pieces, with every space. Bytes are read as UTF-8, or else as GBK."""
        wordpiece = self.wordpiece_tokenizer
        if self._has_own_wordpiece():
            return self._unfiltered.under(wordpiece).pieces(as_jieba_reads(text))
        words = self._cut(text, corrected=self._model.words == "stock")
        return [piece for word in words for piece in wordpiece.tokenize(word.translate(STAND_INS))]

    def encode(self, text: str | bytes) -> list[int]:
        """Return the ids of the text's pieces, less each space between two non-Chinese ones."""
        if self._has_own_wordpiece() and _still_runs(self.tokenize, EncDecTokenizer.tokenize):
            return self._filtered.under(self._own_wordpiece).encode(as_jieba_reads(text))
        # The caller has replaced a stage, which the source would run.
        return list(map(self._model.id_of, self._model.filter_spaces(self.tokenize(text))))

    def _has_own_wordpiece(self) -> bool:
        own = self._own_wordpiece
        return self.wordpiece_tokenizer is own and _still_runs(
            own.tokenize, WordpieceTokenizer.tokenize
        )

    def decode(self, tokens: Ids) -> str:
        """Return the text, with a space between any two non-Chinese pieces."""
        try:
            return self._filtered.under(self._own_wordpiece).decode(tokens)
        except UnknownIdError as error:
            raise _no_such_id(error.args[0]) from None

    def convert_tokens_to_ids(self, tokens: str | Iterable[str]) -> Any:
        """Return the id of a piece, or a list for a list. Unknown pieces get the id of `<unk>`."""
        if not isinstance(tokens, str):
            return [self.convert_tokens_to_ids(token) for token in tokens]
        return self._model.id_of(
            tokens if tokens in self._model.vocab else self._own_wordpiece.unk_token
        )

    def convert_ids_to_tokens(self, ids: int | Ids) -> Any:
        """Return the piece of an id, or a list for a list. An unknown id is a KeyError."""
        plain = ids.tolist() if hasattr(ids, "tolist") else ids
        if isinstance(plain, int):
            return self.convert_ids_to_tokens([plain])[0]
        try:
            return [self._model.piece_of[id_] for id_ in id_list(plain)]
        except KeyError as error:
            raise _no_such_id(error.args[0]) from None

    def __getstate__(self) -> dict[str, Any]:
        return stamped(
            wordpiece=self._own_wordpiece,
            corrected=self._model.words == "stock",
            attributes=_public_attributes(self),
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        wordpiece = state["wordpiece"]
        self._set_up(_model_of(dict(wordpiece.vocab), state["corrected"]), wordpiece)
        vars(self).update(state["attributes"])


def _still_runs(method: object, function: object) -> bool:
    """Whether neither a subclass nor an assignment to the instance has replaced a method."""
    return getattr(method, "__func__", None) is function


def _no_such_id(id_: object) -> KeyError:
    return KeyError(f"the vocabulary has no id {id_!r}")

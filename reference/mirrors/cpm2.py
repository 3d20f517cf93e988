"""The mirrors of CPM-2's `EncDecTokenizer` and `WordpieceTokenizer`, and of `jieba.lcut`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import six

from ..algorithms.space_filter import drop_spaces
from ..engine import Engine
from ..fork_safety import NO_FORK, lazy
from ..formats.cpm import EOD, STAND_INS, CpmVocabulary, cpm_wordpiece, read_vocabulary
from ..formats.model_file import ModelFile, PathLike
from ..formats.places import DEMOS
from ..ids import Ids, UnknownIdError, id_list
from ..pipeline import Pipeline
from ..pipeline.models import WordPieceModel
from ..pipeline.pre_tokenizers import Jieba
from ..storage.pickling import check_stamp, stamped

PAD = "<pad>"
TRANSLATOR = {ord(old): ord(new) for old, new in STAND_INS.items()}


def cut(text: str | bytes, *, corrected: bool = False) -> list[str]:
    """Cut text into the words of `jieba.lcut(text)`, with whatever words jieba has been given.

    With `corrected`, it keeps to jieba's stock dictionary.

    >>> cut("我来到北京清华大学")
    ['我', '来到', '北京', '清华大学']
    """
    return Jieba(follows_process=not corrected).words(as_jieba_reads(text))


def as_jieba_reads(text: str | bytes) -> str:
    if isinstance(text, str):
        return text
    if not hasattr(text, "decode"):
        raise AttributeError(f"the text must be str or bytes, not {type(text).__name__}")
    try:
        return text.decode()
    except UnicodeDecodeError:
        with NO_FORK:  # the codec is imported on first use
            return text.decode("gbk", "ignore")


class _LiveEngine:
    """An engine that is built when first needed, and again when a setting has changed."""

    def __init__(self, vocab: Mapping[str, int], build: Callable[[WordPieceModel], Engine]) -> None:
        self._vocab, self._build = vocab, build
        self._built: tuple[tuple[str, float], Engine] | None = None

    def under(self, owner: "WordpieceTokenizer") -> Engine:
        settings, built = (owner.unk_token, owner.max_input_chars_per_word), self._built
        if built is None or built[0] != settings:
            built = self._built = settings, self._build(cpm_wordpiece(self._vocab, *settings))
        return built[1]


def _public_attributes(owner: object) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if not name.startswith("_")}


class WordpieceTokenizer:
    """CPM-2's WordPiece, for one word. It has no wrong results for `corrected` to repair.

    >>> WordpieceTokenizer({"play": 0, "##ing": 1, "们": 2}).tokenize("playing们?")
    ['play', '##ing', '们', '<unk>']
    """

    _new_engine = Engine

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
        new = self._new_engine
        return _LiveEngine(pieces, lambda model: new(Pipeline(model=model, takes_surrogates=True)))

    def tokenize(self, token: str | bytes) -> list[str]:
        """Return the word's pieces. Bytes are read as UTF-8, less any that are not valid."""
        if not isinstance(token, str | bytes):
            raise ValueError(f"Unsupported string type: {type(token)}")
        word = six.ensure_text(token, errors="ignore")
        if not word and self.max_input_chars_per_word < 0:  # no pipeline has an empty word
            return [self.unk_token]
        return self._engine.under(self).pieces(word)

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

    _new_engine = Engine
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
        vocabulary = read_vocabulary(ModelFile.read(path), corrected=corrected)
        self.max_len = max_len if max_len is not None else 10**12
        self.wordpiece_tokenizer = self._new_wordpiece(vocabulary.ids)
        self._set_up(vocabulary, self.wordpiece_tokenizer)
        self.sentinel_list = [self._id_of(f"<s_{index}>") for index in range(max_sentinels)]

    def _set_up(self, vocabulary: CpmVocabulary, own_wordpiece: WordpieceTokenizer) -> None:
        self._vocabulary, self._own_wordpiece = vocabulary, own_wordpiece
        new, pipeline = self._new_engine, vocabulary.pipeline
        self._filtered = _LiveEngine(vocabulary.ids, lambda model: new(pipeline(model)))
        self._unfiltered = _LiveEngine(
            vocabulary.ids, lambda model: new(replace(pipeline(model), post_processors=()))
        )

    def _id_of(self, piece: str) -> int:
        if piece not in self._vocabulary.ids:
            raise KeyError(f"the vocabulary has no {piece!r}")
        return self._vocabulary.ids[piece]

    @property
    def encoder(self) -> Mapping[str, int]:
        return MappingProxyType(self._vocabulary.ids)

    @property
    def decoder(self) -> Mapping[int, str]:
        return MappingProxyType(self._vocabulary.piece_of)

    @property
    def translator(self) -> Mapping[int, int]:
        return MappingProxyType(TRANSLATOR)

    @property
    def en_vocab(self) -> Mapping[int, bool]:
        """For each id, whether it is neither Chinese nor the space."""
        return MappingProxyType(self._en_vocab)

    @lazy
    def _en_vocab(self) -> dict[int, bool]:
        vocabulary = self._vocabulary
        spaced = {id_: piece in vocabulary.spaced for piece, id_ in vocabulary.ids.items()}
        return spaced if vocabulary.space_id is None else spaced | {vocabulary.space_id: False}

    @property
    def vocab_size(self) -> int:
        """The number of distinct pieces. After a repeated line, the ids go higher."""
        return len(self._vocabulary.ids)

    def __len__(self) -> int:
        return len(self._vocabulary.ids)

    @property
    def eod_token(self) -> str:
        return EOD

    @property
    def pad_token(self) -> str:
        return PAD

    @property
    def eod_id(self) -> int:
        return self._id_of(self.eod_token)

    @property
    def pad_id(self) -> int:
        return self._id_of(self.pad_token)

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
        words = self._cut(text, corrected=self._vocabulary.corrected)
        return [piece for word in words for piece in wordpiece.tokenize(word.translate(TRANSLATOR))]

    def encode(self, text: str | bytes) -> list[int]:
        """Return the ids of the text's pieces, less each space between two non-Chinese ones."""
        if self._has_own_wordpiece() and _still_runs(self.tokenize, EncDecTokenizer.tokenize):
            return self._filtered.under(self._own_wordpiece).encode(as_jieba_reads(text))
        # The caller has replaced a stage, which the source would run.
        pieces, space = self.tokenize(text), self._vocabulary.space
        if space is not None:
            pieces = drop_spaces(pieces, space, self._vocabulary.spaced.__contains__)
        return list(map(self._id_of, pieces))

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
        return self._id_of(
            tokens if tokens in self._vocabulary.ids else self._own_wordpiece.unk_token
        )

    def convert_ids_to_tokens(self, ids: int | Ids) -> Any:
        """Return the piece of an id, or a list for a list. An unknown id is a KeyError."""
        plain = ids.tolist() if hasattr(ids, "tolist") else ids
        if isinstance(plain, int):
            return self.convert_ids_to_tokens([plain])[0]
        try:
            return [self._vocabulary.piece_of[id_] for id_ in id_list(plain)]
        except KeyError as error:
            raise _no_such_id(error.args[0]) from None

    def __getstate__(self) -> dict[str, Any]:
        return stamped(
            wordpiece=self._own_wordpiece,
            corrected=self._vocabulary.corrected,
            attributes=_public_attributes(self),
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        wordpiece = state["wordpiece"]
        self._set_up(CpmVocabulary(dict(wordpiece.vocab), state["corrected"]), wordpiece)
        vars(self).update(state["attributes"])


def _still_runs(method: object, function: object) -> bool:
    """Whether neither a subclass nor an assignment to the instance has replaced a method."""
    return getattr(method, "__func__", None) is function


def _no_such_id(id_: object) -> KeyError:
    return KeyError(f"the vocabulary has no id {id_!r}")

"""`load` and `Tokenizer`: one interface for every kind of model."""

from collections.abc import Iterable, Mapping
from operator import index
from types import MappingProxyType
from typing import Any, Self

from .batch import Batch
from .columns import Texts, texts_in
from .cpus import check_threads
from .engine import Engine, check_parse_special, plain_text
from .fork_safety import NO_FORK
from .formats.model_file import Files, ModelFile, PathLike
from .ids import NO_SKIPS, Ids, Skips, Unknown, id_rows
from .pipeline import Pipeline, Span
from .storage.additions import NO_ADDITIONS, Additions
from .storage.finding import find_source
from .storage.source import NO_FILES, Source, check_source_stamp
from .streaming import StreamDecoder
from .truncation import truncate


class Tokenizer:
    """Made by `load`. It pickles, copies, survives fork, and can be shared between threads.

    The encoding methods have two options. `parse_special` reads a special token's spelling in the
    text as its id. `add_special` adds what the model expects around a text.

    >>> tok = load("demo-bpe")
    >>> tok.pieces("Hello world<|endoftext|>", parse_special=True)
    ['Hello', 'Ġworld', '<|endoftext|>']
    """

    _new_engine = Engine
    _file_types: Mapping[str, type[ModelFile]] = MappingProxyType({})
    """For files that `fast` reads more quickly, by their usual names."""

    def __init__(
        self,
        kind: str,
        files: Files,
        corrected: bool,
        folder: Files = NO_FILES,
        pattern: str | None = None,
        special_tokens: Mapping[str, int] | None = None,
        additions: Additions = NO_ADDITIONS,
        passed_on: Files = NO_FILES,
    ) -> None:
        files = {
            name: self._file_types.get(name, ModelFile)(f.name, f.data) for name, f in files.items()
        }
        source = Source(
            kind, files, corrected, folder, pattern, special_tokens, additions, passed_on
        )
        self._plain, self._source = source.read_files()
        self._pipeline = additions.apply(self._plain)
        self._engine = self._new_engine(self._pipeline)
        self._settings = folder  # even if they change no id, since `save` passes them on

    def __repr__(self) -> str:
        return f"<{type(self).__module__}.Tokenizer, {self.kind}, {self.vocab_size} ids>"

    @property
    def kind(self) -> str:
        return self._source.kind

    @property
    def vocab_size(self) -> int:
        """One more than the highest id."""
        return self._pipeline.vocab_size

    @property
    def special_tokens(self) -> Mapping[str, int]:
        """The id of each special token, by its spelling."""
        return MappingProxyType(self._pipeline.special_tokens)

    @property
    def special_ids(self) -> frozenset[int]:
        return self._pipeline.special_ids

    @property
    def eos_id(self) -> int | None:
        """The id that ends a document, if the model has one."""
        return self._pipeline.eos_id

    @property
    def vocab(self) -> Mapping[str, int]:
        """The id of each piece, added tokens included."""
        return MappingProxyType(self._pipeline.id_of)

    def token_to_id(self, piece: str) -> int | None:
        """Return the id of a piece that is spelled as in `vocab`, or None."""
        if not isinstance(piece, str):
            raise TypeError(f"a piece must be a str, not {type(piece).__name__}")
        return self._pipeline.id_of.get(piece)

    def id_to_token(self, id: int) -> str | None:
        """Return the piece that has this id, or None."""
        return self._pipeline.piece_of.get(index(id))

    def with_tokens(self, tokens: Iterable[str], *, special: bool = False) -> Self:
        """Return a new tokenizer, which takes these tokens whole. New ones get the next ids.

        >>> tok = load("demo-bpe").with_tokens(["<tool>"])
        >>> tok.pieces("Hello<tool>"), tok.token_to_id("<tool>") == tok.vocab_size - 1
        (['Hello', '<tool>'], True)
        """
        additions = self._source.additions.with_spellings(self._pipeline, tokens, bool(special))
        new = object.__new__(type(self))
        vars(new).update(vars(self), _source=self._source._replace(additions=additions))
        new._pipeline = additions.apply(self._plain)
        new._engine = self._new_engine(new._pipeline)
        return new

    def save(self, folder: PathLike) -> None:
        """Write a folder that `load` opens, in the place of any tokenizer that it held.

        It gets a tokenizer.json if that can express the model exactly, and else the model's own
        files. A failure leaves the folder as it was.
        """
        with NO_FORK:
            from .storage.saving import save

        save(self._pipeline, self._source._replace(folder=self._settings), folder)

    def encode(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> list[int]:
        """Return the text's ids."""
        if parse_special and parse_special is not True:  # a call would slow a short text
            check_parse_special(parse_special)
        return self._engine.encode(text, parse_special, add_special)

    def pieces(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> list[str]:
        """Return the piece for each id, as the vocabulary spells it."""
        check_parse_special(parse_special)
        return self._engine.pieces(text, parse_special, add_special)

    def count(self, text: str, *, parse_special: bool = False, add_special: bool = False) -> int:
        """Return how many ids the text has."""
        check_parse_special(parse_special)
        return self._engine.count(text, parse_special, add_special)

    def encode_batch(
        self,
        texts: Texts,
        *,
        pairs: Texts | None = None,
        max_length: int | None = None,
        stride: int | None = None,
        spans: bool = False,
        threads: int | None = None,
        parse_special: bool = False,
        add_special: bool = False,
    ) -> Batch:
        """Encode many texts. `fast` uses up to `threads` threads, by default one for each CPU.

        `pairs` has a second text for each row. `max_length` cuts each row, and of a pair the longer
        text first. With `stride`, even 0, every window of a text or of its pair comes back instead,
        and neighbours overlap by that many ids. `spans` adds spans and word ids.

        >>> batch = load("demo-bpe").encode_batch(["a b c"], max_length=2, stride=1, spans=True)
        >>> batch.sources.tolist(), batch.spans.tolist()
        ([0, 0], [[0, 1], [1, 3], [1, 3], [3, 5]])
        """
        if isinstance(pairs, str):
            raise TypeError("pairs must be a list, with a second text for each text")
        texts, pairs = texts_in(texts), None if pairs is None else texts_in(pairs)
        check_parse_special(parse_special)
        check_threads(threads)
        asks_more = spans or (pairs, max_length, stride) != (None, None, None)
        if not (asks_more or any(self._pipeline.template.type_ids)):
            return self._engine.encode_batch(texts, threads, parse_special, add_special)
        with NO_FORK:
            from .rows import encode_rows  # which imports numpy

        return encode_rows(
            self._engine,
            texts,
            pairs,
            max_length=max_length,
            stride=stride,
            spans=spans,
            threads=threads,
            parse_special=parse_special,
            add_special=add_special,
        )

    def decode(self, ids: Ids, *, skip_special: bool = False, unknown: Unknown = "raise") -> str:
        """Return the text. Broken UTF-8 gives U+FFFD.

        An unknown id is a ValueError, unless `unknown` is "skip".
        """
        skips = Skips.of(skip_special, unknown) if skip_special or unknown != "raise" else NO_SKIPS
        return self._engine.decode(ids, (bool,), skips)

    def decode_batch(
        self, rows: Batch | Iterable[Ids], *, skip_special: bool = False, unknown: Unknown = "raise"
    ) -> list[str]:
        """Return the text of each row of a `Batch`, a matrix or a list of lists."""
        decode, skips = self._engine.decode, Skips.of(skip_special, unknown)
        return [decode(row, (bool,), skips) for row in id_rows(rows)]

    def stream_decoder(
        self, *, prompt: Ids = (), skip_special: bool = False, unknown: Unknown = "raise"
    ) -> StreamDecoder:
        """Return a decoder that takes one id at a time, and never gives out half a character.

        With the ids of a `prompt`, it gives the text that follows theirs.

        >>> tok = load("demo-bpe")
        >>> decoder = tok.stream_decoder()
        >>> [decoder.push(id_) for id_ in tok.encode("Hello ñ")], decoder.flush()
        (['Hello', ' ', 'ñ'], '')
        """
        return self._engine.stream_decoder(prompt, Skips.of(skip_special, unknown), self)

    def spans(
        self, text: str, *, parse_special: bool = False, add_special: bool = False
    ) -> list[Span]:
        """Return for each id the (start, end) of the characters that it came from.

        Ids that share a character share its span. What the tokenizer adds has an empty one.

        >>> load("demo-bpe").spans("Hello ☃")
        [(0, 5), (5, 6), (6, 7), (6, 7), (6, 7)]
        """
        check_parse_special(parse_special)
        return self._engine.spans(text, parse_special, add_special)

    def truncate(
        self, text: str, n: int, *, parse_special: bool = False, add_special: bool = False
    ) -> str:
        """Return the longest prefix that ends with one of the first n spans and has at most n ids.

        A text that has no more than n ids comes back whole.

        >>> load("demo-bpe").truncate("Hello ☃", 4)
        'Hello '
        """
        check_parse_special(parse_special)
        return truncate(self._engine, plain_text(text), index(n), parse_special, add_special)

    def __getstate__(self) -> dict[str, Any]:
        groups = self._source.files, self._source.folder
        return self._source.stamp(*({name: files[name].data for name in files} for files in groups))

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_source_stamp(state)
        groups = state["files"], state.get("folder", {})
        files, folder = ({name: ModelFile(name, data[name]) for name in data} for data in groups)
        Tokenizer.__init__(self, *Source.from_stamp(state, files, folder))


# For this project's own tools. They are no members of `Tokenizer`, which would make them public.


def pipeline_of(tokenizer: Tokenizer) -> Pipeline:
    return tokenizer._pipeline


def engine_of(tokenizer: Tokenizer) -> Engine:
    return tokenizer._engine


def source_of(tokenizer: Tokenizer) -> Source:
    return tokenizer._source


def load(
    model: PathLike,
    *,
    kind: str | None = None,
    corrected: bool = False,
    pattern: str | None = None,
    special_tokens: Mapping[str, int] | None = None,
    revision: str | None = None,
    subfolder: str | None = None,
    token: str | bool | None = None,
    local_files_only: bool = False,
) -> Tokenizer:
    """Load a folder, a file, a Hugging Face Hub id or an embedded demo, such as `demo-bpe`.

    The files decide the kind unless `kind` does. `corrected` repairs the source's wrong results,
    and so gives ids that models trained with the source have not seen.

    `pattern` and `special_tokens` are for a rank file, which holds neither. The other options are
    the Hub's, though a folder can have a `subfolder` too.
    """
    source = find_source(
        model,
        kind=kind,
        corrected=corrected,
        pattern=pattern,
        special_tokens=special_tokens,
        revision=revision,
        subfolder=subfolder,
        token=token,
        local_files_only=local_files_only,
    )
    return Tokenizer(*source)

"""Taking over the encoding and the decoding of a `tokenizers.Tokenizer`.

The object itself stays, with its vocabulary and its settings, since much code insists on its class:
`DecodeStream` does, for one. That class is final, but an object can be given methods of its own.
"""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from ...engine import Engine
from ...ids import Skips, UnknownIdError, id_list
from .description import state_of
from .encoding import Encoding, Row
from .layout import Template, padded_length, read_template, windows_for
from .sequences import Sequences

SKIPS = Skips(special=False), Skips(special=True)


class Backend(ABC):
    """Its public methods have the signatures of those whose place they take."""

    TAKES_OVER: ClassVar[tuple[str, ...]] = (
        *("encode", "encode_batch", "decode", "decode_batch"),
        *("add_tokens", "add_special_tokens", "post_process"),
    )
    _new_sequences: ClassVar[type[Sequences]] = Sequences

    def __init__(self, host: Any) -> None:
        self.host = host
        self._additions = 0
        """How many calls have added tokens."""
        self._templates: tuple[bytes, dict[tuple[bool, bool], Template]] = b"", {}

    def take_over(self) -> None:
        """A method that someone else has replaced stays theirs, as CLIP's `decode` does."""
        for name in self.TAKES_OVER:
            if name not in vars(self.host) or backend_of(self.host, name):
                setattr(self.host, name, getattr(self, name))

    @abstractmethod
    def engine(self) -> Engine:
        """Return one for the host as it is now. Its template is not used."""

    def template(self, is_pair: bool, add_special: bool) -> Template:
        """It is apart from the engine, since a translator's class swaps it in every call."""
        processor = self.host.post_processor
        state, known = self._templates
        if state != (now := state_of(processor)):
            _, known = self._templates = now, {}
        if (is_pair, add_special) not in known:
            known[is_pair, add_special] = read_template(processor, is_pair, add_special)
        return known[is_pair, add_special]

    # ---- Encoding

    def encode(
        self,
        sequence: Any,
        pair: Any = None,
        is_pretokenized: bool = False,
        add_special_tokens: bool = True,
    ) -> Any:
        given = [sequence] if pair is None else [sequence, pair]
        return self._encode([given], is_pretokenized, add_special_tokens)[0]

    def encode_batch(
        self, input: Sequence[Any], is_pretokenized: bool = False, add_special_tokens: bool = True
    ) -> list[Any]:
        if isinstance(input, str):
            raise TypeError("encode_batch takes a list of texts; for one text, use encode")
        inputs = (_sides_of(each, is_pretokenized) for each in input)
        return self._encode(inputs, is_pretokenized, add_special_tokens)

    def _encode(
        self, each_input: Iterable[Sequence[Any]], as_words: bool, add_special: bool
    ) -> list[Any]:
        # These are read first, since another thread may set them for a call of its own.
        host = self.host
        truncation, padding = host.truncation, host.padding
        parse_special = not host.encode_special_tokens
        inputs = list(each_input)
        templates = {n: self.template(n == 2, bool(add_special)) for n in set(map(len, inputs))}
        given = [side for sides in inputs for side in sides]
        if as_words and any(isinstance(words, str) for words in given):
            raise TypeError("given words must be in a list, and not be one str")
        sequences = self._encoded(given, as_words, parse_special)
        lengths, rows, first = list(map(len, sequences.ids)), [], 0
        for count in map(len, inputs):
            template = templates[count]
            windows = windows_for(lengths[first : first + count], template.added, truncation)
            rows.append(Row(sequences, first, template, windows))
            first += count
        if padding and rows:
            length = padded_length(max(row.unpadded for row in rows), padding)
            rows = [row.pad(length, padding) for row in rows]
        return list(map(Encoding, rows))

    def _encoded(self, given: Sequence[Any], as_words: bool, parse_special: bool) -> Sequences:
        engine = self.engine()
        return self._new_sequences(engine, given, as_words=as_words, parse_special=parse_special)

    def post_process(self, encoding: Any, pair: Any = None, add_special_tokens: bool = True) -> Any:
        real = (each.real() if type(each) is Encoding else each for each in (encoding, pair))
        return type(self.host).post_process(self.host, *real, add_special_tokens)

    # ---- Decoding

    def decode(self, ids: Sequence[int], skip_special_tokens: bool = True) -> str:
        """An id that the vocabulary lacks is left out, but one that cannot be an id is an error."""
        engine, skips = self.engine(), SKIPS[bool(skip_special_tokens)]
        if not hasattr(ids, "__getitem__") or hasattr(ids, "keys"):
            raise TypeError(f"ids must be a list, an array or a tensor, not {type(ids).__name__}")
        try:
            return engine.decode(ids, (float,), skips)
        except UnknownIdError:
            return engine.decode(array("I", id_list(ids)), (), skips._replace(unknown=True))

    def decode_batch(
        self, sequences: Iterable[Sequence[int]], skip_special_tokens: bool = True
    ) -> list[str]:
        return [self.decode(ids, skip_special_tokens) for ids in sequences]

    # ---- Added tokens, which the host goes on numbering

    def add_tokens(self, tokens: list[Any]) -> int:
        return self._add("add_tokens", tokens)

    def add_special_tokens(self, tokens: list[Any]) -> int:
        return self._add("add_special_tokens", tokens)

    def _add(self, method: str, tokens: list[Any]) -> int:
        try:
            return int(getattr(type(self.host), method)(self.host, tokens))
        finally:
            self._additions += 1


def backend_of(host: Any, method: str = "encode_batch") -> Backend | None:
    """Return the one that has taken over this method, if any has."""
    owner = getattr(vars(host).get(method), "__self__", None)
    return owner if isinstance(owner, Backend) else None


def _sides_of(given: Any, as_words: bool) -> Sequence[Any]:
    """Return a text, or a text and its pair."""
    if isinstance(given, str):
        return (given,)
    if isinstance(given, list | tuple):
        if as_words and (not given or isinstance(given[0], str)):
            return (given,)
        if len(given) == 2:
            return given
    raise TypeError(f"each input must be a text or a pair of texts, not {given!r:.40}")

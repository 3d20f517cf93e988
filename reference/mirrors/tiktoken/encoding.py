"""The mirror of `tiktoken.Encoding`."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar

from ...algorithms.byte_alphabet import spell
from ...algorithms.merge_singly import merge_singly
from ...cpus import usable_cpus
from ...engine import Engine
from ...fork_safety import NO_FORK, lazy
from ...pipeline.models import RankedBpeModel
from ...storage.pickling import check_stamp, stamped
from . import by_name
from .completions import Completer
from .ranks import read_ranks
from .special_tokens import Allowed, Disallowed, Rules, rules_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NONE: frozenset[str] = frozenset()
ALL_ORDINARY = Rules(None, None)
WORTH_THREADS = 1 << 16  # characters


class EncodingMirror:
    _new_engine: ClassVar[type[Engine]] = Engine

    def __init__(
        self,
        name: str,
        *,
        pat_str: str,
        mergeable_ranks: dict[bytes, int],
        special_tokens: dict[str, int],
        explicit_n_vocab: int | None = None,
    ) -> None:
        self.name = name
        # Private in tiktoken too, but its own guide to extending an encoding reads them.
        self._pat_str, self._mergeable_ranks = pat_str, mergeable_ranks
        self._special_tokens = special_tokens
        if not mergeable_ranks:
            raise ValueError("mergeable_ranks is empty")
        self.max_token_value = max([*mergeable_ranks.values(), *special_tokens.values()])
        counts = len(mergeable_ranks) + len(special_tokens), self.n_vocab
        if explicit_n_vocab and set(counts) != {explicit_n_vocab}:
            raise AssertionError(
                f"explicit_n_vocab is {explicit_n_vocab}, but there are {counts[0]} tokens, with "
                f"ids up to {self.max_token_value}"
            )
        # Copies, since callers go on to change their tables for another encoding.
        self._ranks, self._special = dict(mergeable_ranks), dict(special_tokens)
        self._spellings = frozenset(special_tokens)
        pipeline, self._stand_ins = read_ranks(pat_str, self._ranks, self._special)
        self._engine = self._new_engine(pipeline)

    def __repr__(self) -> str:
        return f"<Encoding {self.name!r}>"

    # ---- Encoding

    def encode_ordinary(self, text: str) -> list[int]:
        """Return the ids, with a special token's spelling taken as any other text."""
        return self._encode_mended(text, ALL_ORDINARY)

    def encode(
        self, text: str, *, allowed_special: Allowed = NONE, disallowed_special: Disallowed = "all"
    ) -> list[int]:
        """Return the ids. By default, a special token's spelling in the text is a ValueError."""
        rules = self._checked([text], allowed_special, disallowed_special)
        return self._encode_mended(text, rules)

    def encode_to_numpy(
        self, text: str, *, allowed_special: Allowed = NONE, disallowed_special: Disallowed = "all"
    ) -> NDArray[np.uint32]:
        """Like `encode`, but as in tiktoken it takes no surrogates."""
        with NO_FORK:
            import numpy as np

        rules = self._checked([text], allowed_special, disallowed_special)
        if self._stand_ins or len(rules.parts(text)) > 1:
            return np.array(self._encode(text, rules), np.uint32)
        return self._engine.encode_batch([text], 1).ids

    def encode_ordinary_batch(self, text: list[str], *, num_threads: int = 8) -> list[list[int]]:
        return self._encode_batch(list(text), ALL_ORDINARY, num_threads)

    def encode_batch(
        self,
        text: list[str],
        *,
        num_threads: int = 8,
        allowed_special: Allowed = NONE,
        disallowed_special: Disallowed = "all",
    ) -> list[list[int]]:
        texts = list(text)
        rules = self._checked(texts, allowed_special, disallowed_special)
        return self._encode_batch(texts, rules, num_threads)

    def encode_with_unstable(
        self, text: str, *, allowed_special: Allowed = NONE, disallowed_special: Disallowed = "all"
    ) -> tuple[list[int], list[list[int]]]:
        """Return the ids that no further text can change, and the ways in which they may go on."""
        rules = self._checked([text], allowed_special, disallowed_special)
        stable, end = self._without_unstable_end(text, rules)
        calls = self._ranks.__getitem__, self._bytes_of.__getitem__, self.encode_ordinary
        completer = Completer(self._sorted_tokens, *calls, self._merge)
        return stable, completer.completions(end) if end else []

    def encode_single_token(self, text_or_bytes: str | bytes) -> int:
        """Return the id of a token, special or not. Any other text is a KeyError."""
        token = _as_bytes(text_or_bytes)
        if token in self._ranks:
            return self._ranks[token]
        with suppress(UnicodeDecodeError, KeyError):
            return self._special[token.decode()]
        raise KeyError(token)

    def _checked(self, texts: list[str], allowed: Allowed, disallowed: Disallowed) -> Rules:
        rules = rules_for(self._spellings, allowed, disallowed)
        for text in texts:
            rules.check(text)
        return rules

    def _encode_mended(self, text: str, rules: Rules) -> list[int]:
        """Two surrogates that make a pair become their character, and any other U+FFFD."""
        try:
            return self._encode(text, rules)
        except UnicodeEncodeError:
            halves = text.encode("utf-16-le", "surrogatepass")
        return self._encode(halves.decode("utf-16-le", "replace"), rules)

    def _encode(self, text: str, rules: Rules) -> list[int]:
        parts = rules.parts(text)
        ids = self._ranked(self._engine.encode(parts[0]))
        for at in range(1, len(parts), 2):
            ids.append(self._special[parts[at]])
            ids += self._ranked(self._engine.encode(parts[at + 1]))
        return ids

    def _ranked(self, ids: list[int]) -> list[int]:
        if self._stand_ins and (found := self._stand_ins.keys() & ids):
            raise ValueError(f"mergeable_ranks lacks the byte 0x{self._stand_ins[min(found)]:02X}")
        return ids

    def _encode_batch(self, texts: list[str], rules: Rules, threads: int | None) -> list[list[int]]:
        threads = _checked_threads(threads)
        is_large = threads > 1 and len(texts) > 1 and sum(map(len, texts)) >= WORTH_THREADS
        if is_large and not (rules.allowed and any(map(rules.allowed.search, texts))):
            with suppress(UnicodeEncodeError):
                return list(map(self._ranked, self._engine.encode_batch(texts, threads).tolist()))
        return [self._encode_mended(text, rules) for text in texts]

    def _without_unstable_end(self, text: str, rules: Rules) -> tuple[list[int], bytes]:
        """The end is the last word, and if that starts blank, the blank tokens before it."""
        ids = self._encode(text, rules)
        words = self._engine.trace_batch(rules.parts(text)[-1:], 1).word_ids
        assert words is not None
        start = len(ids) - int((words == words[-1]).sum()) if len(words) else len(ids)

        def is_blank(id_: int) -> bool:
            token = self._bytes_of[id_]
            return self._ranks.get(token) == id_ and not token.strip(b" \n\t")

        while 0 < start < len(ids) and is_blank(ids[start]) and is_blank(ids[start - 1]):
            start -= 1
        return ids[:start], self.decode_bytes(ids[start:])

    def _merge(self, data: bytes) -> list[int]:
        model = self._engine.pipeline.model
        assert isinstance(model, RankedBpeModel)
        return self._ranked([model.vocab[p] for p in merge_singly(spell(data), model.rank_of)])

    # These two are private in tiktoken too, where its tests and other libraries call them.

    def _encode_single_piece(self, text_or_bytes: str | bytes) -> list[int]:
        word = _as_bytes(text_or_bytes)
        return [self._ranks[word]] if word in self._ranks else self._merge(word)

    def _encode_bytes(self, text: bytes) -> list[int]:
        """From the first broken UTF-8 on, all counts as part of the last word."""
        try:
            return self.encode_ordinary(text.decode())
        except UnicodeDecodeError as error:
            good, rest = text[: error.start].decode(), text[error.start :]
        stable, end = self._without_unstable_end(good, ALL_ORDINARY)
        return stable + self._encode_single_piece(end + rest)

    # ---- Decoding

    def decode(self, tokens: Sequence[int], errors: str = "replace") -> str:
        if errors == "replace" and isinstance(tokens, list) and not self._stand_ins:
            try:  # `suppress` would take longer than to decode a few ids
                return self._engine.decode(tokens, (float,))
            except (ValueError, TypeError):
                pass  # `decode_bytes` has tiktoken's errors
        return self.decode_bytes(tokens).decode(errors=errors)

    def decode_bytes(self, tokens: Sequence[int]) -> bytes:
        if isinstance(tokens, str | dict) or not hasattr(tokens, "__getitem__"):
            raise TypeError(f"tokens must be a sequence of ids, not {type(tokens).__name__}")
        try:
            return b"".join(map(self._bytes_of.__getitem__, array("I", list(tokens))))
        except KeyError as error:
            raise KeyError(f"Invalid token for decoding: {error.args[0]}") from None

    def decode_single_token_bytes(self, token: int) -> bytes:
        [id_] = array("I", [token])  # which refuses what cannot be an id
        if id_ not in self._bytes_of:
            raise KeyError(str(id_))
        return self._bytes_of[id_]

    def decode_tokens_bytes(self, tokens: Iterable[int]) -> list[bytes]:
        return list(map(self.decode_single_token_bytes, tokens))

    def decode_with_offsets(self, tokens: Sequence[int]) -> tuple[str, list[int]]:
        """Return the text, and for each token the character that has its first byte."""
        parts = self.decode_tokens_bytes(tokens)
        offsets, started = [], 0
        for part in parts:
            starts = [byte & 0xC0 != 0x80 for byte in part]
            offsets.append(started - 1 if started and starts[:1] == [False] else started)
            started += sum(starts)
        return b"".join(parts).decode(), offsets

    def decode_batch(
        self, batch: Sequence[Sequence[int]], *, errors: str = "replace", num_threads: int = 8
    ) -> list[str]:
        _checked_threads(num_threads)  # one is quicker than several that take turns at the GIL
        return [self.decode(tokens, errors) for tokens in batch]

    def decode_bytes_batch(
        self, batch: Sequence[Sequence[int]], *, num_threads: int = 8
    ) -> list[bytes]:
        _checked_threads(num_threads)
        return list(map(self.decode_bytes, batch))

    # ---- The vocabulary

    def token_byte_values(self) -> list[bytes]:
        """Return the tokens that are not special, in order of their bytes."""
        return self._sorted_tokens.copy()

    @property
    def eot_token(self) -> int:
        return self._special_tokens["<|endoftext|>"]

    @lazy
    def special_tokens_set(self) -> set[str]:
        return set(self._special)

    def is_special_token(self, token: int) -> bool:
        if not isinstance(token, int):
            raise AssertionError(f"a token is an int, not {type(token).__name__}")
        return token in self._special_token_values

    @property
    def n_vocab(self) -> int:
        """One more than the highest id."""
        return self.max_token_value + 1

    @lazy
    def _special_token_values(self) -> set[int]:
        return set(self._special.values())

    @lazy
    def _bytes_of(self) -> dict[int, bytes]:
        special = {id_: token.encode() for token, id_ in self._special.items()}
        return special | {id_: token for token, id_ in self._ranks.items()}

    @lazy
    def _sorted_tokens(self) -> list[bytes]:
        return sorted(self._ranks)

    def __getstate__(self) -> dict[str, Any]:
        """What `get_encoding` gave is stored by its name, as in tiktoken."""
        if by_name.is_registered(self):
            return stamped(name=self.name)
        tables = {"mergeable_ranks": self._ranks, "special_tokens": self._special}
        return stamped(name=self.name, arguments={"pat_str": self._pat_str, **tables})

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        if "arguments" in state:
            EncodingMirror.__init__(self, state["name"], **state["arguments"])
        else:
            vars(self).update(vars(by_name.get_encoding(type(self), state["name"])))


def _as_bytes(text_or_bytes: str | bytes) -> bytes:
    if not isinstance(text_or_bytes, str | bytes):
        raise TypeError(f"a token must be str or bytes, not {type(text_or_bytes).__name__}")
    return text_or_bytes.encode() if isinstance(text_or_bytes, str) else text_or_bytes


def _checked_threads(threads: int | None) -> int:
    if threads is not None and threads < 1:
        raise ValueError(f"num_threads must be at least 1, not {threads}")
    cpus = usable_cpus()
    return min(threads or cpus, cpus)

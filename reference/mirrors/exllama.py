"""The mirror of ExLlama's `ExLlamaTokenizer`."""

import os
from collections.abc import Callable, Sequence
from itertools import chain, groupby
from typing import Any, Literal

from ..engine import Engine
from ..fork_safety import NO_FORK, lazy
from ..formats.file_names import SENTENCEPIECE
from ..formats.model_file import ModelFile, PathLike
from ..formats.places import DEMOS
from ..formats.sentencepiece import sentencepiece_pipeline
from ..formats.sentencepiece.file import SentencePieceFile, read_sentencepiece
from ..ids import Ids, UnknownIdError
from ..pipeline.models import Model
from ..storage.pickling import check_stamp, stamped
from .exllama_padding import attention_mask, pad_left


class MissingModelError(FileNotFoundError, RuntimeError):
    """sentencepiece raises RuntimeError, where Python programs expect FileNotFoundError."""


class BadModelError(ValueError, RuntimeError):
    """sentencepiece raises RuntimeError, where `load` raises ValueError."""


class NotTextError(TypeError, ValueError, RuntimeError):
    """The source raises one or another of these, from inside torch or sentencepiece."""


class SurrogateError(RuntimeError, TypeError):
    """sentencepiece raises the first for a text alone, and the second for one in a list."""


class ExLlamaTokenizer:
    """A SentencePiece model that gives torch tensors, or with `tensors="np"` numpy arrays.

    >>> tokenizer = ExLlamaTokenizer("demo-spm", tensors="np")
    >>> ids = tokenizer.encode(["the end", ""], add_bos=True)
    >>> tokenizer.decode(ids, decode_special_characters=True)
    ['<s>the end', '<s>']
    """

    _new_engine = Engine

    def __init__(
        self,
        tokenizer_model_path: PathLike,
        *,
        corrected: bool = False,
        tensors: Literal["pt", "np"] = "pt",
    ) -> None:
        self.path = tokenizer_model_path
        file = self._set_up(_read(tokenizer_model_path), corrected, tensors)

        self.unk_token, self.bos_token, self.eos_token = "<unk>", "<s>", "</s>"
        ids = file.unk_id, file.control_id(file.eos_piece), file.control_id(file.bos_piece)
        self.unk_token_id, self.eos_token_id, self.bos_token_id = (
            -1 if id_ is None else id_ for id_ in ids
        )
        self.pad_token_id = 0
        self.newline_token_id = _newline_id(self._engine.pipeline.model) if corrected else 13
        special = [
            (self.bos_token, self.bos_token_id),
            (self.eos_token, self.eos_token_id),
            (self.unk_token, self.unk_token_id),
        ]
        self.special_characters = [pair for pair in special if pair[1] >= 0 or not corrected]

    def _set_up(self, source: ModelFile, corrected: bool, tensors: str) -> SentencePieceFile:
        self._data, self._corrected, self._tensors = source.data, corrected, tensors
        self._from_numpy = _converter(tensors)
        try:
            file = read_sentencepiece(source)
        except ValueError as error:
            raise BadModelError(*error.args) from None
        self._engine = self._new_engine(sentencepiece_pipeline(file))
        return file

    @lazy
    def tokenizer(self) -> Any:
        """A real SentencePieceProcessor, for callers who reach through. Nothing here uses it."""
        with NO_FORK:
            from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=self._data)

    def encode(
        self,
        text: str | list[str] | list[bytes],
        return_mask: bool = False,
        max_seq_len: int = 2048,
        add_bos: bool = False,
        add_eos: bool = False,
        encode_special_characters: bool = False,
    ) -> Any:
        """Return a row of ids for each text, padded on the left, and a mask if it is asked for.

        The mask is None when the rows have one length. Otherwise it is `max_seq_len` wide.
        """
        with NO_FORK:
            import numpy as np

        before = [self._existing("bos", self.bos_token_id)] if add_bos else []
        after = [self._existing("eos", self.eos_token_id)] if add_eos else []
        mask = None
        if isinstance(text, list):
            flat, lengths = self._encode_list(text, encode_special_characters and self._corrected)
            ids, filled = pad_left(flat, lengths, before, after, self.pad_token_id)
            if return_mask and not filled.all():
                visible = filled if self._corrected else ids != 0
                mask = self._from_numpy(attention_mask(visible, max_seq_len))
        else:
            row = before + self._encode_one(text, encode_special_characters) + after
            ids = np.array([row], np.int64 if row or self._corrected else np.float32)
        return (self._from_numpy(ids), mask) if return_mask else self._from_numpy(ids)

    def decode(self, ids: Ids, decode_special_characters: bool = False) -> Any:
        """Return a text for a row of ids, or a list of texts for a batch.

        A batch's rows lose their padding and, unless special tokens are shown, end at the EOS.
        """
        listed = _as_lists(ids)
        is_batch = getattr(ids, "ndim", 1) > 1 or _holds_lists(listed)
        decode_row = self._decode_with_specials if decode_special_characters else self._decode
        if not is_batch:
            return decode_row(listed)
        if not all(isinstance(row, list) for row in listed):
            raise TypeError("ids must be all rows or all single ids, not some of each")
        texts = []
        pad, eos = self.pad_token_id, self.eos_token_id
        for padded in listed:
            row = [id_ for id_ in padded if id_ != pad]
            if not decode_special_characters and eos in row:
                row = row[: row.index(eos)]
            texts.append(decode_row(row))
        return texts

    def num_tokens(self, text: Any, encode_special_characters: bool = False) -> int:
        """Return how many ids a text has."""
        if isinstance(text, list):
            if self._corrected:
                raise TypeError("num_tokens takes one text, not a list; call it for each")
            _, lengths = self._encode_list(text, special=False)
            return int(max(lengths, default=0)) if encode_special_characters else len(text)
        if isinstance(text, bytes | bytearray) and not encode_special_characters:
            return len(self._engine.encode_bytes(bytes(text)))
        if not encode_special_characters and not isinstance(text, str):
            raise NotTextError(f"the text must be a str or bytes, not {type(text).__name__}")
        return len(self._encode_one(text, encode_special_characters))

    def _existing(self, name: str, id_: int) -> int:
        if id_ < 0 and self._corrected:
            raise ValueError(
                f"add_{name} was asked for, but this model has no {name.upper()} piece"
            )
        return id_

    def _encode_one(self, text: object, special: bool) -> list[int]:
        if not isinstance(text, str | int):
            raise NotTextError(f"the text must be a str or a list, not {type(text).__name__}")
        segments = [text]
        for spelling, id_ in self.special_characters if special else ():
            segments = [part for segment in segments for part in _split_at(segment, spelling, id_)]
        ids = []
        try:
            for segment in segments:
                ids += self._engine.encode(segment) if isinstance(segment, str) else [segment]
        except UnicodeEncodeError as error:
            raise SurrogateError(f"the text has a lone surrogate: {error}") from None
        return ids

    def _encode_list(self, texts: Sequence[object], special: bool) -> tuple[Any, Any]:
        """Return all the texts' ids end to end, and how many each text has."""
        with NO_FORK:
            import numpy as np

        if special or set(map(type, texts)) != {str}:
            rows = [self._encode_item(text, special) for text in texts]
            return np.fromiter(chain(*rows), np.int64), np.fromiter(map(len, rows), np.int64)
        try:
            batch = self._engine.encode_batch(texts)  # type: ignore[arg-type]
        except UnicodeEncodeError as error:
            raise NotTextError(f"a text has a lone surrogate: {error}") from None
        return batch.ids, np.diff(batch.offsets)

    def _encode_item(self, text: object, special: bool) -> list[int]:
        if isinstance(text, str):
            return self._encode_one(text, special)
        if not isinstance(text, bytes | bytearray):
            raise TypeError(f"a list must hold str or bytes, not {type(text).__name__}")
        if special:
            return self._encode_one(text.decode(errors="replace"), special)
        return self._engine.encode_bytes(bytes(text))

    def _decode(self, ids: Any) -> Any:
        if isinstance(ids, int):
            ids = [ids]
        if _holds_lists(ids):
            return [self._decode_flat(row) for row in ids]
        return self._decode_flat(ids)

    def _decode_flat(self, ids: list[int]) -> str:
        try:
            return self._engine.decode(ids, refused=(float,))
        except UnknownIdError as error:
            for id_ in ids:
                if not (isinstance(id_, int) and -(2**31) <= id_ < 2**31):
                    raise TypeError(f"ids must be 32-bit integers, and {id_!r} is not") from None
            raise IndexError(f"the id {error.args[0]} is out of range") from None

    def _decode_with_specials(self, ids: Any) -> str:
        if not isinstance(ids, list) or _holds_lists(ids):
            raise TypeError("decode_special_characters needs ids of one or two dimensions")
        spelling_of = {id_: spelling for spelling, id_ in self.special_characters}
        parts = []
        for is_special, run in groupby(ids, spelling_of.__contains__):
            row = list(run)
            parts += [spelling_of[id_] for id_ in row] if is_special else [self._decode_flat(row)]
        return "".join(parts)

    def __getstate__(self) -> dict[str, Any]:
        public = {name: value for name, value in vars(self).items() if name[0] != "_"}
        public.pop("tokenizer", None)
        return stamped(
            model=self._data, corrected=self._corrected, tensors=self._tensors, attributes=public
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        source = ModelFile("the pickled model", state["model"])
        self._set_up(source, state["corrected"], state["tensors"])
        vars(self).update(state["attributes"])


def _read(path: PathLike) -> ModelFile:
    name = os.fsdecode(path)
    try:
        return ModelFile.read(DEMOS / name / SENTENCEPIECE if name == "demo-spm" else name)
    except FileNotFoundError:
        raise MissingModelError(f"there is no model file {name!r}") from None
    except OSError as error:
        raise BadModelError(f"the model file {name!r} cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise BadModelError(*error.args) from None


def _converter(tensors: str) -> Callable[[Any], Any]:
    if tensors == "np":
        return lambda array: array
    if tensors != "pt":
        raise ValueError(f'tensors must be "pt" or "np", not {tensors!r}')
    try:
        with NO_FORK:
            import torch
    except ImportError as error:
        raise ImportError(
            'ExLlamaTokenizer returns torch tensors; install torch, or pass tensors="np"'
        ) from error
    return torch.from_numpy  # type: ignore[no-any-return]


def _newline_id(model: Model) -> int | None:
    as_byte = model.fallback.byte_entries and model.fallback.byte_entries[ord("\n")]
    return model.vocab.get("\n", as_byte.id if as_byte else None)


def _split_at(segment: str | int, spelling: str, id_: int) -> list[str | int]:
    if not isinstance(segment, str):
        return [segment]
    return [item for part in segment.split(spelling) for item in (id_, part)][1:]


def _as_lists(ids: Ids) -> Any:
    """Turn a tensor, an array, or a list of either into plain lists."""
    if hasattr(ids, "tolist"):
        return ids.tolist()
    if not isinstance(ids, list | tuple):
        raise TypeError(f"ids must be a tensor, an array or a list, not {type(ids).__name__}")
    return [id_ if isinstance(id_, int | float) else _as_lists(id_) for id_ in ids]


def _holds_lists(ids: Any) -> bool:
    return isinstance(ids, list) and bool(ids) and isinstance(ids[0], list)

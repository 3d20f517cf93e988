"""`SapnousTokenizer` itself: byte-level BPE over Latin-1, with transformers' interface."""

import warnings
from collections.abc import Iterable, Mapping
from itertools import groupby
from types import MappingProxyType
from typing import Any

from ...algorithms.byte_alphabet import ALPHABET, BYTE_OF, unspell
from ...algorithms.merge import merge
from ...algorithms.split import SAPNOUS
from ...engine import plain_text
from ...formats.model_file import ModelFile, PathLike
from ...formats.sapnous_files import read_ranks
from ...formats.vocab_merges import read_vocab
from ...ids import Ids, UnknownIdError
from ...pipeline import Segment
from ...pipeline.models import MissingPieceError
from .storage import Storage

# Each loses its spaces, in this order.
TIDIED = (" .", " ?", " !", " ,", " ' ", " n't", " 'm", " 's", " 've", " 're")

# The source's `encode` goes through these. Ours goes straight to the engine.
BYPASSED = (
    "tokenize",
    "prepare_for_tokenization",
    "_tokenize",
    "bpe",
    "_convert_token_to_id",
    "build_inputs_with_special_tokens",
)


class SapnousTokenizer(Storage):
    """Sapnous's tokenizer. It needs no transformers, and torch only for `return_tensors="pt"`.

    >>> tokenizer = SapnousTokenizer.from_pretrained("demo-bpe")
    >>> tokenizer.tokenize("the café")
    ['t', 'he', 'Ġcaf', 'é']
    >>> tokenizer.decode(tokenizer.encode("the café"))
    'the caf�'
    >>> tokenizer = SapnousTokenizer.from_pretrained("demo-bpe", corrected=True)
    >>> tokenizer.decode(tokenizer.encode("the café"))
    'the café'
    """

    is_fast = False
    pat = SAPNOUS.compiled
    byte_encoder: Mapping[int, str] = MappingProxyType(dict(enumerate(ALPHABET)))
    byte_decoder: Mapping[str, int] = MappingProxyType(BYTE_OF)

    def __init__(
        self,
        vocab_file: PathLike,
        merges_file: PathLike | None = None,
        unk_token: str = "<|endoftext|>",
        bos_token: str = "<|startoftext|>",
        eos_token: str = "<|endoftext|>",
        pad_token: str = "<|pad|>",
        vision_start_token: str = "<|vision_start|>",
        vision_end_token: str = "<|vision_end|>",
        image_token: str = "<|image|>",
        video_token: str = "<|video|>",
        add_prefix_space: bool = False,
        *,
        corrected: bool = False,
        **kwargs: Any,
    ) -> None:
        vocab = read_vocab(ModelFile.read(vocab_file))
        ranks = {}
        if merges_file:
            ranks = read_ranks(ModelFile.read(merges_file), vocab, corrected=corrected)
        settings = {
            "unk_token": unk_token,
            "bos_token": bos_token,
            "eos_token": eos_token,
            "pad_token": pad_token,
            "vision_start_token": vision_start_token,
            "vision_end_token": vision_end_token,
            "image_token": image_token,
            "video_token": video_token,
            "add_prefix_space": add_prefix_space,
        }
        self.vocab_file, self.merges_file = vocab_file, merges_file
        self._set_up(vocab, ranks, settings | kwargs, corrected=corrected)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if overridden := [name for name in BYPASSED if name in vars(cls)]:
            warnings.warn(
                f"{cls.__name__} overrides {', '.join(overridden)}, which this mirror's encode "
                "does not call, so its ids will not change as they do in the source",
                stacklevel=3,
            )

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(name_or_path={self.name_or_path!r}, "
            f"vocab_size={self.vocab_size}, corrected={self._corrected})"
        )

    def bpe(self, token: str) -> str:
        """Return the pieces of one word in the byte alphabet, parted by spaces."""
        whole = token in self._whole_words
        return token if whole else " ".join(merge(token, self._merges))

    def tokenize(
        self,
        text: str,
        *,
        split_special_tokens: bool | None = None,
        is_split_into_words: bool = False,
    ) -> list[str]:
        """Return the text's tokens."""
        tokens = []
        for part, is_token in self._segments(text, split_special_tokens):
            tokens += [part] if is_token else self._engine.pieces(part)
        return tokens

    def convert_tokens_to_string(self, tokens: Iterable[str]) -> str:
        own_text = self._added if self._corrected else ()
        spelled = (token.encode() if token in own_text else unspell(token) for token in tokens)
        return b"".join(spelled).decode(errors="replace")

    def decode(
        self,
        token_ids: int | Ids,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
        *,
        spaces_between_special_tokens: bool | None = None,
    ) -> str:
        """Return the text. Unless corrected, it is tidied, and added tokens get spaces around."""
        ids: Any = token_ids.tolist() if hasattr(token_ids, "tolist") else token_ids
        if spaces_between_special_tokens is None:
            spaces_between_special_tokens = not self._corrected
        if clean_up_tokenization_spaces is None:
            clean_up_tokenization_spaces = self.clean_up_tokenization_spaces
        runs = self._decoded_runs(ids, skip_special_tokens)
        text = (" " if spaces_between_special_tokens else "").join(runs)
        return self.clean_up_tokenization(text) if clean_up_tokenization_spaces else text

    def batch_decode(self, sequences: Iterable[Any], *args: Any, **kwargs: Any) -> list[str]:
        """Decode each row, with `decode`'s options."""
        return [self.decode(ids, *args, **kwargs) for ids in sequences]

    @staticmethod
    def clean_up_tokenization(out_string: str) -> str:
        for spaced in TIDIED:
            out_string = out_string.replace(spaced, spaced.strip())
        return out_string

    def prepare_for_vision(self, text: str) -> str:
        return f"{self.vision_start_token}{text}{self.vision_end_token}"

    def prepare_for_image(self, text: str) -> str:
        return f"{self.image_token}{text}"

    def prepare_for_video(self, text: str) -> str:
        return f"{self.video_token}{text}"

    # The source defines these three for transformers, and some callers use them directly.
    def _tokenize(self, text: str) -> list[str]:
        return self._engine.pieces(" " + text if self.add_prefix_space else text)

    def _convert_token_to_id(self, token: str) -> int | None:
        return self._vocab.get(token, self._unknown_id())

    def _convert_id_to_token(self, index: int) -> Any:
        return self._piece_of.get(index, self.unk_token)

    def _segments(self, text: str, split_special_tokens: bool | None) -> list[tuple[str, bool]]:
        """Return each added token, marked True, and each segment of text, ready for the engine."""
        text = plain_text(text)
        prefix = " " if self.add_prefix_space else ""
        if split_special_tokens is None:
            split_special_tokens = self.split_special_tokens
        if split_special_tokens or not self._cut_out:
            return [(prefix + text, False)] if text else []
        segments = self._added_tokens().apply(Segment(text), parse_special=True)
        return [(s.text, True) if s.token else (prefix + s.text, False) for s in segments]

    def _text_ids(self, text: str, split_special_tokens: bool | None) -> list[int]:
        ids: list[int] = []
        for part, is_token in self._segments(text, split_special_tokens):
            more = [self.convert_tokens_to_ids(part)] if is_token else self._ordinary_ids(part)
            if ids:
                ids += more
            else:
                ids = more
        return ids

    def _ordinary_ids(self, text: str) -> Any:
        try:
            if not self._added_hide_pieces:
                return self._engine.encode(text)
        except MissingPieceError:
            pass  # `unk_token` can change at any time, so the engine does not know its id
        return self.convert_tokens_to_ids(self._engine.pieces(text))

    def _decoded_runs(self, ids: Any, skip_special_tokens: bool) -> list[str]:
        """Decode into added tokens and the runs of text between them."""
        if isinstance(ids, int) and self._corrected:
            ids = [ids]
        if isinstance(ids, list) and self._only_pieces(ids):
            if skip_special_tokens:
                special = set(self.all_special_ids)
                ids = [id_ for id_ in ids if id_ not in special]
            try:
                return [self._engine.decode(ids)]
            except UnknownIdError:
                pass
        # A lone id gives a str here, whose characters transformers takes for the tokens.
        tokens = self.convert_ids_to_tokens(ids, skip_special_tokens)
        runs: list[str] = []
        for is_added, run in groupby(tokens, self._added.__contains__):
            alike = list(run)
            runs += alike if is_added else [self.convert_tokens_to_string(alike)]
        return runs

    def _only_pieces(self, ids: list[int]) -> bool:
        added = self._added_by_id.keys()
        return not added or (not self._added_hide_pieces and added.isdisjoint(ids))

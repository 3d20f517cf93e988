"""The inherited calls that turn texts, pairs and batches into a model's inputs."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from .batch_encoding import BatchEncoding
from .lengths import LengthRules, Row, checked_side, length_rules, pad, truncate
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Options:
    """The arguments that follow the texts, in the order that `__call__` takes them."""

    add_special_tokens: bool = True
    padding: Any = False
    truncation: Any = None
    max_length: int | None = None
    stride: int = 0
    is_split_into_words: bool = False
    pad_to_multiple_of: int | None = None
    return_tensors: Any = None
    return_token_type_ids: bool | None = None
    return_attention_mask: bool | None = None
    return_overflowing_tokens: bool = False
    return_special_tokens_mask: bool = False
    return_offsets_mapping: bool = False
    return_length: bool = False
    verbose: bool = True
    split_special_tokens: bool | None = None
    pad_to_max_length: bool = False


OPTION_NAMES = frozenset(field.name for field in fields(Options))
NO_OPTIONS = Options()


class Calls(Vocabulary):
    model_input_names: Sequence[str] = ["input_ids", "attention_mask"]
    model_max_length: int
    padding_side: str
    truncation_side: str

    @abstractmethod
    def _text_ids(self, text: str, split_special_tokens: bool | None) -> list[int]: ...

    def __call__(
        self,
        text: Any = None,
        text_pair: Any = None,
        text_target: Any = None,
        text_pair_target: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> BatchEncoding:
        """Encode a text, a pair or a batch. The further arguments are those of `Options`."""
        options = _options(args, kwargs)
        if text is None and text_target is None:
            raise ValueError("give text, text_target or both")
        if text is None:
            return self._one_or_many(text_target, text_pair_target, options)
        inputs = self._one_or_many(text, text_pair, options)
        if text_target is not None:
            inputs["labels"] = self._one_or_many(text_target, text_pair_target, options).input_ids
        return inputs

    def encode(
        self,
        text: Any,
        text_pair: Any = None,
        add_special_tokens: bool = True,
        padding: Any = False,
        truncation: Any = None,
        max_length: int | None = None,
        stride: int = 0,
        return_tensors: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Return the `input_ids` of a text or a pair."""
        shaped = padding is not False or truncation or max_length or return_tensors or kwargs
        if isinstance(text, str) and text_pair is None and not shaped:
            return _checked_start(self._text_ids(text, None))
        args = (add_special_tokens, padding, truncation, max_length, stride)
        options = _options(args, {"return_tensors": return_tensors, **kwargs})
        return self._one(text, text_pair, options).input_ids

    def encode_plus(self, text: Any, text_pair: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Encode one text or pair. A list is one text's tokens or ids, not a batch."""
        return self._one(text, text_pair, _options(args, kwargs))

    def batch_encode_plus(self, batch_text_or_text_pairs: Any, *args: Any, **kwargs: Any) -> Any:
        """Encode a list of texts or of pairs."""
        return self._many(batch_text_or_text_pairs, _options(args, kwargs))

    def pad(
        self,
        encoded_inputs: Any,
        padding: Any = True,
        max_length: int | None = None,
        pad_to_multiple_of: int | None = None,
        return_attention_mask: bool | None = None,
        return_tensors: Any = None,
        verbose: bool = True,
    ) -> BatchEncoding:
        """Pad one result, a batched result, or a list of results, as a collator does."""
        given = encoded_inputs if isinstance(encoded_inputs, Mapping) else _columns(encoded_inputs)
        if "input_ids" not in given:
            raise ValueError(f"there are no input_ids to pad among {list(given)}")
        columns = {name: _plain(value) for name, value in given.items()}
        if not columns["input_ids"]:
            return BatchEncoding(
                columns | ({"attention_mask": []} if return_attention_mask else {})
            )
        rules = self._rules(Options(padding=padding, max_length=max_length, truncation=False,
                                    pad_to_multiple_of=pad_to_multiple_of))  # fmt: skip
        batched = isinstance(columns["input_ids"][0], list)
        rows = _rows(columns) if batched else [columns]
        self._mask_and_pad(rows, rules, return_attention_mask)
        result = BatchEncoding(_columns(rows) if batched else rows[0])
        return result.convert_to_tensors(return_tensors or _tensor_type(given["input_ids"][0]))

    def num_special_tokens_to_add(self, pair: bool = False) -> int:
        """Sapnous puts nothing around a text."""
        return 0

    def build_inputs_with_special_tokens(
        self, token_ids_0: list[int], token_ids_1: list[int] | None = None
    ) -> list[int]:
        return token_ids_0 + (token_ids_1 or [])

    def get_special_tokens_mask(
        self,
        token_ids_0: list[int],
        token_ids_1: list[int] | None = None,
        already_has_special_tokens: bool = False,
    ) -> list[int]:
        if already_has_special_tokens and token_ids_1 is not None:
            raise ValueError("ids that already have their special tokens cannot be a pair")
        special = self.all_special_ids if already_has_special_tokens else []
        return [int(id_ in special) for id_ in [*token_ids_0, *(token_ids_1 or [])]]

    def _one_or_many(self, text: Any, pair: Any, options: Options) -> BatchEncoding:
        if not _is_text_input(text) or not (pair is None or _is_text_input(pair)):
            raise ValueError("a text must be a str, a list of str or a list of lists of str")
        if isinstance(text, str) or (options.is_split_into_words and not _is_nested(text)):
            return self._one(text, pair, options)
        if isinstance(pair, str):
            raise TypeError("for a batch of texts, text_pair must be a list as well")
        if pair is not None and len(pair) != len(text):
            raise ValueError(f"text has {len(text)} items, but text_pair has {len(pair)}")
        return self._many(text if pair is None else list(zip(text, pair, strict=True)), options)

    def _one(self, text: Any, pair: Any, options: Options) -> BatchEncoding:
        rules = self._rules(options)
        row = self._row(text, pair, rules, options)
        if not row["input_ids"]:  # transformers never pads an empty text that comes alone
            rules = self._rules(NO_OPTIONS)
        self._mask_and_pad([row], rules, options.return_attention_mask)
        if options.return_length:
            row["length"] = len(row["input_ids"])
        return BatchEncoding(row).convert_to_tensors(options.return_tensors, True)

    def _many(self, items: Any, options: Options) -> BatchEncoding:
        rules = self._rules(options)
        rows = []
        for item in items:
            words = options.is_split_into_words and not _is_nested(item)
            texts = item if isinstance(item, list | tuple) and not words else (item, None)
            if len(texts) != 2:
                raise ValueError(f"a pair has 2 texts, not {len(texts)}; see is_split_into_words")
            rows.append(self._row(texts[0], texts[1], rules, options))
            if options.return_length:  # before padding, unlike for one text
                rows[-1]["length"] = len(rows[-1]["input_ids"])
        if not rows:
            raise ValueError("the batch is empty")
        self._mask_and_pad(rows, rules, options.return_attention_mask)
        return BatchEncoding(_columns(rows)).convert_to_tensors(options.return_tensors)

    def _rules(self, options: Options) -> LengthRules:
        padding, truncation, max_length = options.padding, options.truncation, options.max_length
        if padding is False and options.pad_to_max_length:
            padding = "longest" if max_length is None else "max_length"
            truncation = max_length is not None if truncation is None else truncation
        multiple = options.pad_to_multiple_of
        rules = length_rules(padding, truncation, max_length, multiple, self.model_max_length)
        if rules.padding != "do_not_pad" and self.pad_token_id is None:
            raise ValueError("padding needs a pad_token; set one, or call add_special_tokens")
        if options.return_offsets_mapping:
            raise NotImplementedError("SapnousTokenizer has no return_offsets_mapping")
        return rules

    def _row(self, text: Any, pair: Any, rules: LengthRules, options: Options) -> Row:
        first = self._input_ids(text, options)
        second = None if pair is None else self._input_ids(pair, options)
        if options.return_token_type_ids and not options.add_special_tokens:
            raise ValueError("return_token_type_ids needs add_special_tokens")
        length = len(first) + len(second or [])
        side = checked_side("truncation_side", self.truncation_side)
        first, second, overflow = truncate(first, second, rules, side, options.stride)
        row: Row = {}
        if options.return_overflowing_tokens:
            if rules.truncation == "longest_first" and second is not None:
                raise ValueError('a pair overflows only under "only_first" or "only_second"')
            if rules.max_length is None:
                raise TypeError("return_overflowing_tokens needs max_length")
            row = {
                "overflowing_tokens": overflow,
                "num_truncated_tokens": length - rules.max_length,
            }
        row["input_ids"] = first + second if second else first
        if self._wanted("token_type_ids", options.return_token_type_ids):
            second_type = int(bool(options.add_special_tokens))
            row["token_type_ids"] = [0] * len(first) + [second_type] * len(second or [])
        if options.return_special_tokens_mask:
            row["special_tokens_mask"] = [0] * len(row["input_ids"])
        return row

    def _input_ids(self, text: Any, options: Options) -> Any:
        if isinstance(text, str):
            return self._text_ids(text, options.split_special_tokens)
        if not (isinstance(text, list | tuple) and text and isinstance(text[0], str | int)):
            raise ValueError(f"{text!r:.40} is not a str, a list of str or a list of ids")
        if isinstance(text[0], int):
            return list(text)
        if options.is_split_into_words:
            return [id_ for w in text for id_ in self._text_ids(w, options.split_special_tokens)]
        return self.convert_tokens_to_ids(text)

    def _mask_and_pad(self, rows: list[Row], rules: LengthRules, with_mask: bool | None) -> None:
        _checked_start(next((row["input_ids"] for row in rows if row["input_ids"]), []))
        fillers = {"token_type_ids": self.pad_token_type_id, "special_tokens_mask": 1}
        if self._wanted("attention_mask", with_mask):
            fillers["attention_mask"] = 0
            for row in rows:
                row.setdefault("attention_mask", [1] * len(row["input_ids"]))
        if rules.padding != "do_not_pad":
            side = checked_side("padding_side", self.padding_side)
            pad(rows, rules, side, fillers | {"input_ids": self.pad_token_id})

    def _wanted(self, name: str, asked: bool | None) -> bool:
        return name in self.model_input_names if asked is None else asked


def _options(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Options:
    if unknown := kwargs.keys() - OPTION_NAMES:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Options(*args, **kwargs) if args or kwargs else NO_OPTIONS


def _checked_start(ids: list[int]) -> list[int]:
    """Refuse ids that start with None. transformers looks no further."""
    if ids and ids[0] is None:
        raise ValueError("a token has no id, and the vocabulary lacks unk_token too")
    return ids


def _is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and isinstance(value[0], list | tuple)


def _is_text_input(value: Any) -> bool:
    if not isinstance(value, list | tuple):
        return isinstance(value, str)
    innermost = value[0] if _is_nested(value) else value
    return not innermost or isinstance(innermost[0], str)


def _columns(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else [])}


def _rows(columns: Mapping[str, Any]) -> list[Row]:
    if len(set(map(len, columns.values()))) > 1:
        raise AssertionError(f"{', '.join(columns)} do not all have the same number of rows")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _tensor_type(value: Any) -> str | None:
    return {"torch": "pt", "numpy": "np"}.get(type(value).__module__)

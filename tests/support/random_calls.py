"""Seeded random calls, with random settings, on an accelerated tokenizer and on transformers' own.

It needs transformers 5, so import it late.
"""

import copy
import json
import pickle
import random
import tempfile
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
import tokenizers
import transformers
from hf_files import part, save
from strategies import FRAGMENTS, WIDE_FRAGMENTS
from tokenizers import AddedToken, normalizers, pre_tokenizers, processors

from tokenmirror.reference.mirrors.transformers import accelerated

FLAGS = "special", "normalized", "single_word", "lstrip", "rstrip"
# The first row is where tokenizers 0.23 and 1.0 have other tables.
PARTS = [
    *"\u061d\u32ff\ua7dd\U0001246f\u2e4f\u0898\U00011938\U0001fbf0\u203f\u200c\u166d",
    *"▁ſİΣǅ한\u1112\u1161\u0323\u0345\ufe0f\ufffd\xad\x0b\x04ﬁａ½☃\u200bĠ",
    *FRAGMENTS,
    *WIDE_FRAGMENTS,
    *("\r\n", "123", "``", "##", " covid", "COVID", "Hello", " world", " n't", " .", "-----"),
    *" " * 8,
]
NEW_TOKENS = "covid", "COVID", "<new>", " world", "\n", "  ", "\n\n", "Ġx", "ab", "aba", "ﬁ", "a b"
COLUMNS = "ids", "type_ids", "tokens", "offsets", "word_ids", "sequence_ids", "attention_mask"
ACCIDENT = "PanicException", "AddedVocabulary bad split"
"""It crashes on an `lstrip` token in whitespace that another has swallowed, which we drop."""
CHAT = (
    "{% for m in messages %}{{ m.role }}: {% if m.role == 'assistant' %}{% generation %}"
    "{{ m.content }}{{ eos_token }}{% endgeneration %}{% else %}{{ m.content }}{% endif %}\n"
    "{% endfor %}"
)


def attempt(call, *arguments):
    """Return whether the call returned, and its result or its error. A panic is no `Exception`."""
    try:
        return True, call(*arguments)
    except (KeyboardInterrupt, pytest.fail.Exception):
        raise
    except BaseException as error:
        return False, (type(error).__name__, str(error))


def plain(value):
    """Return all that a result can tell, as plain data."""
    if isinstance(value, tokenizers.Encoding):
        return _plain_row(value) | {"overflowing": list(map(_plain_row, value.overflowing[:5]))}
    if isinstance(value, transformers.BatchEncoding):
        return plain(value.data), plain((value.encodings or [])[:6])
    if isinstance(value, Mapping):
        return [(key, plain(item)) for key, item in value.items()]
    if hasattr(value, "dtype"):
        return type(value), value.dtype, tuple(value.shape), plain(value.tolist())
    return [type(value), *map(plain, value)] if isinstance(value, list | tuple) else value


def _plain_row(row):
    places = range(min(len(row) + 2, 8))
    by_token = row.token_to_chars, row.token_to_sequence, row.token_to_word
    by_side = row.char_to_token, row.char_to_word, row.word_to_tokens, row.word_to_chars
    return {
        name: getattr(row, name) for name in (*COLUMNS, "special_tokens_mask", "n_sequences")
    } | {
        "by token": [look_up(at) for look_up in by_token for at in places],
        "by side": [look_up(at, side) for look_up in by_side for at in places for side in (0, 1)],
        "windows": len(row.overflowing),
    }


class Caller(random.Random):
    """Each method returns a function of a tokenizer, which does the same to any."""

    def __init__(self, seed, theirs):
        super().__init__(seed)
        added = sorted(theirs.get_added_vocab())
        self.tokens = self.sample(added, min(len(added), 5)) + theirs.all_special_tokens[:7]
        self.size = len(theirs)

    def chance(self, share=0.5):
        return self.random() < share

    def text(self, most=14):
        parts = [*PARTS, *self.tokens * 2, *NEW_TOKENS]
        return "".join(self.choices(parts, k=self.randrange(most)))

    def words(self):
        return [self.text(4) for _ in range(self.randint(1, 5))]

    def options(self):
        choices = {
            "add_special_tokens": [False],
            "padding": [True, "max_length"],
            "padding_side": ["left", "right"],
            "pad_to_multiple_of": [1, 4],
            "stride": [1, 2, 3],
            "split_special_tokens": [True],
            "return_tensors": ["np"],
            "return_length": [True],
            "return_attention_mask": [False],
        }
        options = {key: self.choice(each) for key, each in choices.items() if self.chance(0.25)}
        for name in (
            "token_type_ids",
            "overflowing_tokens",
            "special_tokens_mask",
            "offsets_mapping",
        ):
            options[f"return_{name}"] = self.chance()
        if self.chance(0.6) or options.get("padding") == "max_length":
            options["truncation"] = self.choice([True, True, True, "only_first", "only_second"])
            options["max_length"] = self.choice([0, 1, 2, 4, 5, 8, 9, 12, 12, 16, 16, 24, 40])
        return options | {"verbose": False}

    def encoding(self):
        as_words, count = self.chance(0.25), self.choice([None, 1, 2, 4])
        make = self.words if as_words else self.text
        sides = [
            make() if count is None else [make() for _ in range(count)]
            for _ in range(self.choice([1, 1, 2]))
        ]
        options = self.options() | {"is_split_into_words": as_words}
        if count and len(sides) == 2 and not as_words and self.chance(0.3):
            sides = [[*zip(*sides, strict=True), self.text()]]  # pairs, and one text alone
        if self.chance(0.1):
            options["text_target"] = sides[0]
        return lambda tokenizer: tokenizer(*sides, **options)

    def on_a_row(self):
        sides, size = [self.text(), self.text()], self.randint(3, 12)

        def call(tokenizer):
            [row] = tokenizer(*sides, truncation=True, max_length=size + 9).encodings
            stored = json.loads(pickle.loads(pickle.dumps(row)).__getstate__())
            row.truncate(size, 1)
            row.pad(size + 2, direction="left")
            return json.dumps(stored, sort_keys=True), row.ids, row.tokens, repr(row)

        return call

    def decoding(self):
        text, ends = self.text(), [*range(300), *range(self.size - 40, self.size + 20)]
        noise = [abs(self.choice([self.choice(ends), self.randrange(self.size)])) for _ in range(6)]
        noise += self.choice([[]] * 12 + [[-100], [2**32], [1.0], [np.int64(5)]])
        options = {"skip_special_tokens": self.chance()}
        options["clean_up_tokenization_spaces"] = self.choice([None, True, False])
        container = self.choice([list, list, tuple, np.array])

        def call(tokenizer):
            ids = tokenizer.encode(text)
            return (
                tokenizer.decode(container(ids), **options),
                tokenizer.batch_decode([container(noise), ids, []], **options),
                tokenizer.batch_decode(container([noise, noise[::-1]]), **options),
                tokenizer.convert_tokens_to_string(tokenizer.tokenize(text)),
            )

        return call

    def chat(self):
        chat = [{"role": role, "content": self.text()} for role in ("user", "assistant") * 2]
        asked = self.choice(["return_assistant_tokens_mask", "sanitize_control_tokens"])
        options = {asked: True, "chat_template": CHAT if self.chance() else None}
        return lambda tokenizer: tokenizer.apply_chat_template(chat, **options)

    def bad_input(self):
        given = self.choice([["a", None], "a\ud800", [["a", "b", "c"]], ["a", b"b"], [], [[]], 5])
        as_words = self.chance(0.3)
        return lambda tokenizer: tokenizer(given, is_split_into_words=as_words)

    def call(self):
        makers = self.encoding, self.decoding, self.on_a_row, self.chat, self.bad_input
        return self.choices(makers, [14, 4, 1, 1, 1])[0]()

    # ---- Changes

    def new_tokens(self):
        spellings = self.sample([*NEW_TOKENS, *self.tokens[-2:]], 2)
        flags = [{flag: self.chance(0.35) for flag in FLAGS} for _ in spellings]
        return lambda tokenizer: tokenizer.add_tokens(
            [AddedToken(piece, **each) for piece, each in zip(spellings, flags, strict=True)]
        )

    def new_setting(self):
        name, value = self.choice(
            [
                *(("truncation_side", "left"), ("padding_side", "left")),
                *(("add_bos_token", self.chance()), ("add_eos_token", self.chance())),
                ("split_special_tokens", self.chance()),
            ]
        )
        return lambda tokenizer: setattr(tokenizer, name, value)

    def new_component(self):
        ends, flags = (("<a>", 1), ("<b>", 2)), (self.chance(), self.chance())
        trimming = processors.ByteLevel(add_prefix_space=flags[0], trim_offsets=True)
        backwards = processors.TemplateProcessing(
            "$A:2 <a>", "$B:0 <a>:3 $A:1", special_tokens=ends
        )
        name, component = self.choice(
            [
                ("post_processor", processors.RobertaProcessing(*ends, *flags)),
                ("post_processor", processors.BertProcessing(*ends)),
                ("post_processor", processors.Sequence([trimming, backwards])),
                ("post_processor", trimming),
                ("post_processor", None),
                ("normalizer", normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])),
                ("normalizer", normalizers.Strip()),
                ("decoder", None),
            ]
        )
        return lambda tokenizer: setattr(tokenizer.backend_tokenizer, name, copy.copy(component))

    def change_in_place(self):
        value = self.chance()

        def change(tokenizer):
            backend = tokenizer.backend_tokenizer
            first = backend.pre_tokenizer
            first = first[0] if isinstance(first, pre_tokenizers.Sequence) else first
            if isinstance(first, pre_tokenizers.ByteLevel):
                first.add_prefix_space = value
            elif isinstance(first, pre_tokenizers.Metaspace):
                first.prepend_scheme = "always" if value else "never"
            elif isinstance(backend.model, tokenizers.models.WordPiece):
                backend.model.max_input_chars_per_word = 4 if value else 100

        return change

    def change(self):
        makers = self.new_tokens, self.new_setting, self.new_component, self.change_in_place
        return self.choices(makers, [4, 3, 3, 1])[0]()


def even_when_short():
    """Within this, our engine also takes the calls that the backend would finish sooner."""
    limits = "FEWEST_CHARACTERS", "FEWEST_CHARACTERS_WITH_OFFSETS", "FEWEST_IDS"
    return patch.multiple(accelerated, **dict.fromkeys(limits, 0))


def differences(ours, theirs, seed, calls, changes=3):
    """Yield a line for each call that differs. Both tokenizers are changed on the way."""
    caller = Caller(seed, theirs)
    for tokenizer in (ours, theirs) if theirs.pad_token is None else ():
        tokenizer.add_special_tokens({"pad_token": "<fill>"})
    change_at = caller.sample(range(calls // 3, calls), changes)
    for number in range(calls):
        call = caller.change() if number in change_at else caller.call()
        expected = attempt(lambda call=call: plain(call(theirs)))
        # Where there is a result, our engine must give it, and may not leave that to theirs.
        strict = patch.object(accelerated, "REFUSALS", ()) if expected[0] else nullcontext()
        with strict, even_when_short():
            found = attempt(lambda call=call: plain(call(ours)))
        if found != expected and expected[1] != ACCIDENT:
            given = [cell.cell_contents for cell in call.__closure__]
            yield f"seed {seed}, call {number}: {_first_difference(found, expected)}, on {given!a}"


def _first_difference(found, expected, where=""):
    if isinstance(found, dict) and isinstance(expected, dict) and found.keys() == expected.keys():
        key = next(key for key in found if found[key] != expected[key])
        return _first_difference(found[key], expected[key], key)
    if isinstance(found, list | tuple) and isinstance(expected, list | tuple):
        pairs = zip(found, expected, strict=False)
        one, two = next((pair for pair in pairs if pair[0] != pair[1]), (None, None))
        if isinstance(one, list | tuple | dict) and len(repr(found)) > 300:
            return _first_difference(one, two, where)
    return f"{where} {found!a:.400}, not {expected!a:.400}"


def tokenizer_of(fields, **settings):
    """Return transformers' tokenizer for a file of hf_files.py, which omits what 1.0 can assume."""
    with tempfile.TemporaryDirectory() as folder:
        file = save(_completed(fields), Path(folder))
        return transformers.TokenizersBackend(tokenizer_file=str(file), **settings)


def _completed(value):
    if isinstance(value, list):
        return list(map(_completed, value))
    if not isinstance(value, dict):
        return value
    match value:
        case {"type": "ByteLevel"}:
            return {"trim_offsets": True, "add_prefix_space": False} | value
        case {"type": "RobertaProcessing"}:
            return {"trim_offsets": True, "add_prefix_space": True} | value
        case {"type": "WordPiece", "vocab": _}:
            return value | {"max_input_chars_per_word": value["max_input_chars_per_word"] or 100}
        case {"type": "TemplateProcessing", "special_tokens": named}:
            slots = {
                key: [{k: {"type_id": 0} | v for k, v in slot.items()} for slot in value[key]]
                for key in ("single", "pair")
            }
            named = {n: t | {"id": n, "tokens": [n] * len(t["ids"])} for n, t in named.items()}
            return part("TemplateProcessing", **slots, special_tokens=named)
    return value if "vocab" in value else {key: _completed(item) for key, item in value.items()}

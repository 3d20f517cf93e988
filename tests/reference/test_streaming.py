"""stored/streams-format-1.zip was written by running this file, with tests/support on the path.

Never write it again.
"""

import copy
import io
import pickle
import zipfile
from itertools import accumulate
from os.path import commonprefix

import numpy as np
import pytest
import sentencepiece
from hf_files import BYTE_PIECES
from hypothesis import given, settings
from hypothesis import strategies as st
from scenarios import ROOT

from tokenmirror import fast, reference
from tokenmirror.reference.tokenizer import pipeline_of

ARCHIVE = ROOT / "tests" / "stored" / "streams-format-1.zip"
COPIERS = [copy.copy, copy.deepcopy, lambda stream: pickle.loads(pickle.dumps(stream))]


def streamed(tokenizer, ids):
    decoder = tokenizer.stream_decoder()
    return [*map(decoder.push, ids), decoder.flush()]


def known_ids(tokenizer):
    def is_known(id_):
        try:
            return isinstance(tokenizer.decode([id_]), str)
        except ValueError:
            return False

    # The low ids hold the bytes, the spaces and the control pieces.
    ids = st.one_of(st.integers(0, 260), st.integers(0, tokenizer.vocab_size - 1))
    return ids.filter(is_known)


def in_open_run(tokenizer, id_):
    """In a tokenizer.json, a later broken byte spoils all the byte pieces before it."""
    return tokenizer.kind == "hf" and pipeline_of(tokenizer).piece_of[id_] in BYTE_PIECES


def test_the_parts_join_to_decode_and_only_a_broken_character_waits(any_tokenizer):
    @settings(max_examples=150)
    @given(st.lists(known_ids(any_tokenizer), max_size=12))
    def check(ids):
        parts = streamed(any_tokenizer, ids)
        assert "".join(parts) == any_tokenizer.decode(ids)
        for count, so_far in enumerate(accumulate(parts[:-1]), start=1):
            if not in_open_run(any_tokenizer, ids[count - 1]):
                assert so_far.startswith(any_tokenizer.decode(ids[:count]).rstrip("\ufffd"))

    check()


@pytest.mark.parametrize("model", ["demo-bpe", "demo-spm"])
def test_a_character_comes_as_soon_as_no_ending_can_change_it(half, model):
    tokenizer = half.load(model)
    first_byte = next(i for i in range(256) if tokenizer.decode([i]) == "\0")
    endings = [b"", b"a", *(bytes([second, 0x80, 0x80]) for second in (0x80, 0x90, 0xA0))]

    @given(st.lists(st.sampled_from(b"a\x80\x90\xa0\xbf\xc0\xc3\xe0\xed\xf0\xf4\xff"), max_size=5))
    def check(data):
        outcomes = [[first_byte + byte for byte in (*data, *ending)] for ending in endings]
        certain = commonprefix([tokenizer.decode(ids) for ids in outcomes])  # noqa: RUF071
        assert "".join(streamed(tokenizer, outcomes[0])[:-1]) == certain

    check()


def test_a_denormalizer_holds_back_only_the_start_of_a_rule(half, tmp_path):
    (tmp_path / "rules.tsv").write_text("61 62\t58\n61 62 63\t59\n")  # ab -> X, abc -> Y
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        input=ROOT / "scripts" / "demo_text.txt",
        model_writer=model,
        model_type="char",
        denormalization_rule_tsv=tmp_path / "rules.tsv",
        minloglevel=2,
    )
    (tmp_path / "m.model").write_bytes(model.getvalue())
    tokenizer, oracle = half.load(tmp_path), sentencepiece.SentencePieceProcessor()
    oracle.load_from_serialized_proto(model.getvalue())
    assert streamed(tokenizer, oracle.encode("cabcabda")) == [
        *["", "c", "", "", "Y"],
        *["", "", "Xd", "", "a"],
    ]

    @given(st.text("abcd ", max_size=12))
    def check(text):
        ids = oracle.encode(text)
        assert "".join(streamed(tokenizer, ids)) == oracle.decode(ids)

    check()


def test_an_unknown_id_changes_nothing_and_flush_starts_anew(half):
    tokenizer = half.load("demo-spm")
    decoder, (hello, world) = tokenizer.stream_decoder(), tokenizer.encode("Hello world")
    assert decoder.push(np.int64(hello)) == "Hello"
    with pytest.raises(ValueError, match="999999"):
        decoder.push(999999)
    assert [decoder.push(world), decoder.flush(), decoder.push(world)] == [" world", "", "world"]


def test_push_takes_one_id(half):
    for several in [1], np.array([1]):
        with pytest.raises(TypeError, match="push takes one id"):
            half.load("demo-bpe").stream_decoder().push(several)


@pytest.mark.parametrize("copied", COPIERS)
def test_a_copy_goes_its_own_way(half, copied):
    prompt = [0xC3]
    stream = half.load("demo-bpe").stream_decoder(prompt=prompt)
    prompt.clear()
    twin = copied(stream)
    assert type(twin) is type(stream)
    assert (stream.push(0xA9), twin.push(id=0xB1)) == ("é", "ñ")
    assert [twin.push(0xC3), twin.flush(), copied(twin).push(0xB1)] == ["", "\ufffd", "\ufffd"]


@pytest.mark.parametrize(
    "any_tokenizer", ["demo-bpe", "demo-cpm", "demo-spm", "hf-mistral"], indirect=True
)
def test_a_stream_can_be_copied_after_any_id(any_tokenizer):
    skips = {"skip_special": True, "unknown": "skip"}
    ids = [-100, *any_tokenizer.encode("a\n☃ b", add_special=True), 2**70, *range(9, 12)]
    prompt, rest = np.array(ids[:4]), ids[4:]
    whole = any_tokenizer.stream_decoder(prompt=prompt, **skips)
    stream = any_tokenizer.stream_decoder(prompt=prompt, **skips)
    for at, id_ in enumerate(rest):
        for copied in COPIERS:
            stream = copied(stream)
        assert stream.push(id_) == whole.push(id_), at
    assert stream.flush() == whole.flush()


def test_stored_streams_go_on():
    with zipfile.ZipFile(ARCHIVE) as archive:
        streams = pickle.loads(archive.read("streams.pickle"))
    last = reference.load("demo-spm").token_to_id("<0x83>")
    parts = [[stream.push(-100), stream.push(last), stream.flush()] for stream in streams]
    assert parts == [["", "☃", ""]] * 2


def _within_a_character(half):
    tokenizer = half.load("demo-spm")
    *prompt, second, _ = tokenizer.encode("Hello ☃")
    stream = tokenizer.stream_decoder(prompt=prompt, unknown="skip")
    stream.push(second)
    return stream


if __name__ == "__main__":
    with zipfile.ZipFile(ARCHIVE, "x", zipfile.ZIP_DEFLATED) as new:
        new.writestr("streams.pickle", pickle.dumps([*map(_within_a_character, (reference, fast))]))

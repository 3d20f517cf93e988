"""Skipping ids, batches of them, prompts, and columns of texts."""

import random

import numpy as np
import pytest

TEXT = "Le café\n\n☃ 中文 is 鑫, isn't it"


def streamed(stream, ids):
    return [*map(stream.push, ids), stream.flush()]


def test_skipped_ids_are_as_if_they_were_not_there(any_tokenizer):
    ids, special = any_tokenizer.encode("the cat is"), sorted(any_tokenizer.special_ids)
    plain = [id_ for id_ in ids if id_ not in special]
    mixed = [*special[:2], -100, *ids[:1], any_tokenizer.vocab_size, 2**70, *special[-1:], *ids[1:]]
    skips, text = {"skip_special": True, "unknown": "skip"}, any_tokenizer.decode(plain)
    assert any_tokenizer.decode(mixed, **skips) == text
    assert "".join(streamed(any_tokenizer.stream_decoder(**skips), mixed)) == text
    assert any_tokenizer.decode(np.array([-100, *ids]), **skips) == text
    with pytest.raises(ValueError, match="-100"):
        any_tokenizer.decode(mixed, skip_special=True)


def test_a_prompt_may_end_anywhere(any_tokenizer):
    latin = any_tokenizer.kind == "sapnous"
    ids = any_tokenizer.encode("the cat\n\nis" if latin else TEXT)
    whole = any_tokenizer.decode(ids)
    for cut in range(len(ids) + 1):
        # The prompt's text ends with its last whole character.
        starts = (any_tokenizer.decode(ids[:end]).rstrip("\ufffd") for end in range(cut + 1))
        start = max(starts, key=len)
        stream = any_tokenizer.stream_decoder(prompt=ids[:cut])
        assert start + "".join(streamed(stream, ids[cut:])) == whole, cut
        assert "".join(streamed(stream, ids)) == whole, "flush forgets the prompt"


@pytest.mark.parametrize("name", ["llama2", "t5", "smollm2", "bert-uncased"])
def test_decoding_is_that_of_tokenizers(half, zoo, name):
    import tokenizers

    oracle = tokenizers.Tokenizer.from_file(zoo / name / "tokenizer.json").compile()
    tokenizer = half.load(zoo / name / "tokenizer.json")
    ids = tokenizer.encode(TEXT, add_special=True) + sorted(tokenizer.special_ids)[:3]
    rows = [random.Random(seed).sample(ids, 9) for seed in range(50)]
    expected = [oracle.decode(row, skip_special_tokens=True) for row in rows]
    assert tokenizer.decode_batch(rows, skip_special=True) == expected
    assert tokenizer.vocab == oracle.get_vocab()
    prompt, rest = tokenizer.encode("It is:\n"), tokenizer.encode("It is:\n Paris ☃ now")
    theirs, rest = oracle.decode_stream(prompt), rest[len(prompt) :]
    ours = "".join(streamed(tokenizer.stream_decoder(prompt=prompt), rest))
    assert ours == "".join(theirs.step(id_) or "" for id_ in rest)


def test_a_padded_vocabulary_and_a_first_space(half, models):
    assert half.load(models / "t5").decode([100, 32110], unknown="skip") == "This"
    llama = half.load(models / "llama2")
    stream = llama.stream_decoder(prompt=llama.encode("The capital is", add_special=True))
    assert stream.push(3681) == " Paris"


def test_the_rows_of_a_batch_a_matrix_and_lists(half):
    tokenizer, texts = half.load("demo-bpe"), ["Hello ☃", "", "a"]
    batch = tokenizer.encode_batch(texts)
    assert tokenizer.decode_batch(batch) == tokenizer.decode_batch(batch.tolist()) == texts
    assert tokenizer.decode_batch(batch.padded(tokenizer.eos_id)[0], skip_special=True) == texts
    assert tokenizer.decode_batch(batch.padded(-100)[0], unknown="skip") == texts
    for wrong in [1, 2], np.array([1, 2]), "ab", None:
        with pytest.raises(TypeError, match="for one row, use decode"):
            tokenizer.decode_batch(wrong)


def test_what_is_no_id_is_never_skipped(half):
    tokenizer = half.load("demo-bpe")
    for wrong, error in (True, TypeError), ("a", ValueError), (None, ValueError), (1.5, ValueError):
        with pytest.raises(error):
            tokenizer.decode([wrong], unknown="skip")
        with pytest.raises(error):
            tokenizer.stream_decoder(unknown="skip").push(wrong)
    with pytest.raises(ValueError, match='"raise" or "skip", not \'ignore\''):
        tokenizer.decode([], unknown="ignore")
    with pytest.raises(ValueError, match="99999"):
        tokenizer.stream_decoder(prompt=[99999])


def test_columns_of_texts(half):
    import pandas as pd
    import pyarrow as pa

    tokenizer, texts = half.load("demo-bpe"), ["Hello", "", "a text of over twelve bytes ☃"]
    columns = [
        *(pa.array(texts, type_) for type_ in (pa.string(), pa.large_string(), pa.string_view())),
        pa.chunked_array([texts[:1], texts[1:]]),
        pa.array([None, *texts, None])[1:-1],
        pa.array(texts).dictionary_encode(),
        *(pd.Series(texts, [7, 3, 5], dtype) for dtype in (object, "string", "category")),
        *(np.array(texts, dtype) for dtype in (str, object)),
    ]
    for column in columns:
        assert tokenizer.encode_batch(column).tolist() == list(map(tokenizer.encode, texts))
    holed = ["a", "b", None]
    for column in (
        pa.chunked_array([["a"], holed[1:]]),
        pd.Series(holed, dtype="string"),
        np.array(holed),
    ):
        with pytest.raises(TypeError, match="row 2 of the column"):
            tokenizer.encode_batch(column)
    with pytest.raises(TypeError, match="one column"):
        tokenizer.encode_batch(pa.table({"text": texts}))


def test_a_series_may_have_any_labels(half):
    import pandas as pd

    words = ["columns", "to_pylist", "as_py"]
    tokenizer = half.load("demo-bpe")
    batch = tokenizer.encode_batch(pd.Series(words, index=words))
    assert batch.tolist() == list(map(tokenizer.encode, words))


def test_a_mapping_gives_its_keys_with_a_warning(half):
    tokenizer = half.load("demo-bpe")
    with pytest.warns(UserWarning, match="keys of a dict"):
        assert tokenizer.encode_batch({"Hello": 2}).tolist() == [tokenizer.encode("Hello")]


def test_pairs_in_tuples_are_pointed_to_the_option(half):
    with pytest.raises(TypeError, match="not tuple; give the second texts of pairs as pairs="):
        half.load("demo-bpe").encode_batch([("a", "b")])
    with pytest.raises(TypeError, match="pairs must be a list"):
        half.load("demo-bpe").encode_batch(["a"], pairs="b")


def test_arrow_columns_of_ids_and_of_tokens(half):
    import pyarrow as pa

    tokenizer, texts = half.load("demo-bpe"), ["Hello ☃", ""]
    rows = pa.array(map(tokenizer.encode, texts), pa.list_(pa.uint32()))
    assert tokenizer.decode_batch(rows) == tokenizer.decode_batch(pa.chunked_array([rows])) == texts
    assert tokenizer.decode(rows[0]) == texts[0]
    assert tokenizer.with_tokens(pa.array(["zq"])).token_to_id("zq") == tokenizer.vocab_size

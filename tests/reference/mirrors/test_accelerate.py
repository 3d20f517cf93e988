"""`accelerate` against transformers' own. Only its tox environment has that, so imports wait."""

import copy
import gc
import importlib
import json
import multiprocessing
import pickle
import shutil
import struct
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest
from hf_files import (
    BYTE_PIECES,
    SHAPES,
    bert_normalizer,
    bpe,
    file_of,
    metaspace,
    part,
    save,
    token,
    wordpiece,
)
from random_hf import Maker

from tokenmirror import fast

pytestmark = [pytest.mark.transformers, pytest.mark.torch]

STORED = Path(__file__).parents[2] / "stored" / "backends-format-1"
TEXTS = ["Hello, world", "  We'll test  café\nand 12 more things ", ""]


@pytest.fixture(scope="module")
def calls():
    return importlib.import_module("random_calls")


@pytest.fixture(scope="module")
def tokenizers():
    return importlib.import_module("tokenizers")


@pytest.fixture(autouse=True)
def _on_our_engine(calls, request):
    with nullcontext() if "short" in request.node.name else calls.even_when_short():
        yield


@pytest.fixture
def module(half):
    return importlib.import_module(f"{half.__name__}.transformers")


@pytest.fixture
def both(module, calls):
    """The function that gives an accelerated tokenizer and a plain one, for a file."""
    return lambda fields: (
        module.accelerate(calls.tokenizer_of(fields)),
        calls.tokenizer_of(fields),
    )


def runs_on(tokenizer):
    """Return the half whose engine a tokenizer uses, if any."""
    backend = getattr(tokenizer.backend_tokenizer.encode_batch, "__self__", None)
    return backend.engine().__module__.split(".")[1] if hasattr(backend, "engine") else None


@pytest.mark.filterwarnings("ignore:this tokenizer is no longer accelerated.*normalizes to nothing")
@pytest.mark.parametrize("shape", SHAPES)
def test_random_calls_on_the_shapes_of_real_models(shape, half, both, calls):
    ours, theirs = both(SHAPES[shape]())
    assert half.__name__.endswith(runs_on(ours))
    count = 30 if half is fast else 9
    assert list(calls.differences(ours, theirs, f"{shape} {count}", count)) == []


def test_random_calls_on_random_files(calls, tmp_path):
    accelerate, tried = importlib.import_module("tokenmirror.fast.transformers").accelerate, 0
    for seed in range(70):
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            fast.load(save(fields := Maker(seed).file(), tmp_path))  # on some, 0.23 would abort
            loads, theirs = calls.attempt(calls.tokenizer_of, fields)
            if loads and runs_on(ours := accelerate(calls.tokenizer_of(fields))):
                assert list(calls.differences(ours, theirs, seed, 9, changes=2)) == []
                tried += 1
    assert tried > 20


def _around(model=None, **parts):
    return file_of(model or wordpiece([*"ablx▁", "##l", "▁l", "Ġx"]), **parts)


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        (_around(pre=[part("BertPreTokenizer")]), "a\u061db"),
        (_around(pre=[part("Punctuation")]), "a\u061db"),
        (_around(pre=[part("Digits", individual_digits=True)]), "a\U0001246fb"),
        (_around(wordpiece(["\u32ff"]), normalizers=[part("NFKC")]), "\u32ff"),
        (_around(wordpiece(["\ua7dd"]), normalizers=[part("Lowercase")]), "\ua7dd"),
        (_around(wordpiece(["\ua7dd"]), normalizers=[bert_normalizer()]), "\ua7dd"),
        (_around(wordpiece(["\U00011938"]), normalizers=[bert_normalizer()]), "\U00011938"),
        (_around(tokens=[token("x", "single_word")]), "x\u0898"),
        (_around(tokens=[token("a b", "single_word"), token("b")]), "xa b"),
        (_around(tokens=[token("<s>", "rstrip"), token("\n")]), "<s>\n\n a"),
        (
            _around(
                normalizers=[part("Strip", strip_left=True, strip_right=True)],
                pre=[metaspace("first")],
            ),
            " l",
        ),
    ],
)
def test_where_the_two_versions_of_tokenizers_disagree(fields, text, both, calls, tmp_path):
    ours, theirs = both(fields)
    assert calls.plain(ours([text, "l"])) == calls.plain(theirs([text, "l"]))
    assert ours.encode(text) != fast.load(save(fields, tmp_path)).encode(text)  # which follows 1.0


@pytest.mark.parametrize(
    "parts",
    [
        {"normalizers": [part("Lowercase")]},
        {"normalizers": [bert_normalizer()], "pre": [part("BertPreTokenizer")]},
        {"pre": [part("Digits", individual_digits=True)]},
        {"tokens": [token("x", "single_word")]},
    ],
    ids=["lowercase", "bert", "digits", "single-word"],
)
def test_every_character_of_the_planes_with_new_ones(parts, calls):
    """scripts/compare_transformers.py tries all planes."""
    model = bpe(BYTE_PIECES, [], byte_fallback=True)
    if "pre" in parts:
        model = part("WordLevel", vocab={"?": 0}, unk_token="?")  # which gives an id a word
    ours, theirs = (calls.tokenizer_of(file_of(model, **parts)) for _ in range(2))
    importlib.import_module("tokenmirror.fast.transformers").accelerate(ours)
    runs = range(0x3400), range(0xA000, 0xAC00), range(0xFB00, 0x14000), range(0x16000, 0x20000)
    text = "".join(f"{chr(code)}x " for run in runs for code in run)
    assert (
        ours.encode(text, verbose=False)
        == theirs.backend_tokenizer.encode_batch_fast([text])[0].ids
    )


def test_a_long_batch_on_threads(both, monkeypatch):
    ours, theirs = both(SHAPES["qwen2"]())
    texts, options = [TEXTS[1] * 9, "", TEXTS[0] * 30], {"return_offsets_mapping": True}
    monkeypatch.setattr("tokenmirror.reference.mirrors.transformers.sequences.WORTH_THREADS", 100)
    for allowed in "true", "false":
        monkeypatch.setenv("TOKENIZERS_PARALLELISM", allowed)
        assert ours(texts, **options).data == theirs(texts, **options).data


# ---- What cannot be run


class Splitter:
    def pre_tokenize(self, text):
        text.split(lambda _, whole: whole.split("l", "isolated"))


def test_what_we_cannot_run_is_given_back_with_one_warning(module, calls, tokenizers):
    def with_python(backend):
        backend.pre_tokenizer = tokenizers.pre_tokenizers.PreTokenizer.custom(Splitter())

    changes = {"dropout": lambda b: setattr(b.model, "dropout", 1.0), "in Python": with_python}
    for cause, change in changes.items():
        before, after = (calls.tokenizer_of(SHAPES["qwen2"]()) for _ in range(2))
        change(before.backend_tokenizer)
        members = set(vars(before))
        with pytest.warns(UserWarning, match=cause) as seen:
            assert module.accelerate(before) is before
        assert (len(seen), set(vars(before)), vars(before.backend_tokenizer)) == (1, members, {})

        change(module.accelerate(after).backend_tokenizer)
        with pytest.warns(UserWarning, match=f"no longer accelerated.*{cause}") as seen:
            assert [after.encode(text) for text in TEXTS] == before(TEXTS).input_ids
        assert len(seen) == 1


def test_a_slow_tokenizer_is_given_back_and_another_object_refused(module):
    slow = importlib.import_module("transformers").ByT5Tokenizer()
    with pytest.warns(UserWarning, match="ByT5Tokenizer is not accelerated"):
        assert module.accelerate(slow) is slow
    with pytest.raises(TypeError, match="not a str"):
        module.accelerate("gpt2")


def test_a_model_that_is_replaced_or_trained_is_read_again(both, tokenizers):
    pair = both(SHAPES["bert-uncased"]())
    for tokenizer in pair:
        tokenizer.backend_tokenizer.model = tokenizers.models.WordPiece({"[UNK]": 0, "hello": 1})
    assert [each.tokenize("Hello so") for each in pair] == [["hello", "[UNK]"]] * 2
    trainer = tokenizers.trainers.WordPieceTrainer(special_tokens=["[UNK]"], show_progress=False)
    pair[0].backend_tokenizer.train_from_iterator(["so so"], trainer)
    assert pair[0].tokenize("Hello so") == ["[UNK]", "so"]


def test_a_model_of_the_same_type_options_and_size_is_read_again(both, tokenizers):
    ours = both(_around(bpe(["a", "b", "c", "ab", "bc"], [])))[0]
    vocab = {piece: id_ for id_, piece in enumerate(["a", "b", "c", "ab", "bc"])}
    for tokenizer in ours, pickle.loads(pickle.dumps(ours)), copy.copy(ours):
        for pieces, merge, ids in [
            (vocab, ("a", "b"), [3, 2]),
            (vocab, ("b", "c"), [0, 4]),
            (vocab | {"a": 1, "b": 0}, ("b", "c"), [1, 4]),
        ]:
            tokenizer.backend_tokenizer.model = tokenizers.models.BPE(pieces, [merge])
            assert tokenizer.encode("abc") == ids
            assert tokenizer.decode(ids).replace(" ", "") == "abc"
            assert runs_on(tokenizer)


def test_a_character_map_that_is_replaced_is_read_again(both, tokenizers, monkeypatch):
    monkeypatch.setattr("tokenmirror.reference.mirrors.transformers.accelerated.MAP_TRIAL", "")
    ours = both(_around(wordpiece([*"abx"])))[0]
    units = [1 << 31] * 512  # a double array, in which only "x" leads to a value
    units[0], units[256 ^ ord("x")] = 256 << 10, ord("x") | 1 << 8 | 1 << 10
    for new in "ab":
        data = struct.pack("<513I", 2048, *units) + f"{new}\0".encode()
        ours.backend_tokenizer.normalizer = tokenizers.normalizers.Precompiled(data)
        assert ours.encode("x") == [ours.convert_tokens_to_ids(new)]


def test_a_unigram_model_that_samples_is_left_to_sample(both, tokenizers):
    ours = both(_around())[0]
    pieces = [("?", 0.0), ("a", -1.0), ("aa", -1.9)]
    ours.backend_tokenizer.model = tokenizers.models.Unigram(pieces, 0)
    assert ours.encode("a" * 40) == [2] * 20
    ours.backend_tokenizer.model.alpha = 0.1
    with pytest.warns(UserWarning, match="no longer accelerated.*samples"):
        assert len({tuple(ours.encode("a" * 40)) for _ in range(9)}) > 1


def test_short_calls_are_left_to_the_backend(both, calls, tokenizers):
    ours, theirs = both(SHAPES["bert-uncased"]())

    def is_theirs(*texts, **options):
        rows = ours(*texts, **options)
        assert rows.data == theirs(*texts, **options).data
        assert ours.decode(rows.input_ids) == theirs.decode(rows.input_ids)
        return type(rows.encodings[0]) is tokenizers.Encoding

    assert is_theirs("so")
    assert is_theirs("so", "on", add_special_tokens=False)
    assert is_theirs(["so", "on"], is_split_into_words=True)
    assert not is_theirs("so on " * 30)
    assert not is_theirs("so on " * 30, return_offsets_mapping=True)
    assert is_theirs("so on " * 30, return_offsets_mapping=True)
    assert not is_theirs("so on " * 99, return_offsets_mapping=True)


def test_a_method_that_a_user_has_replaced_stays_also_in_a_copy(module, calls):
    tokenizer = calls.tokenizer_of(SHAPES["qwen2"]())
    tokenizer.batch_decode = len
    assert copy.copy(module.accelerate(tokenizer)).batch_decode is tokenizer.batch_decode is len


# ---- It stays transformers' own


def test_the_backend_is_still_of_its_class(both, tokenizers):
    ours, theirs = both(SHAPES["mistral"]())
    stream, ids = tokenizers.decoders.DecodeStream(), theirs.encode(TEXTS[1])
    steps = (stream.step(ours.backend_tokenizer, id_) for id_ in ids)
    assert "".join(filter(None, steps)) == theirs.decode(ids)
    rows = [
        each.backend_tokenizer.encode("so", add_special_tokens=False) for each in (ours, theirs)
    ]
    assert ours.backend_tokenizer.post_process(*rows).ids == theirs.encode("so", "so")


def test_auto_tokenizer_saves_the_same_files(module, half, calls, tmp_path):
    calls.tokenizer_of(SHAPES["t5"](), chat_template="{{ messages }}").save_pretrained(
        tmp_path / "in"
    )
    libraries, saved = (module, importlib.import_module("transformers")), []
    for number, library in enumerate(libraries):
        tokenizer = library.AutoTokenizer.from_pretrained(tmp_path / "in", padding_side="left")
        assert runs_on(tokenizer) == [half.__name__.split(".")[1], None][number]
        tokenizer.add_tokens(["covid"])
        tokenizer(TEXTS, truncation=True, max_length=9)
        files = map(Path, tokenizer.save_pretrained(tmp_path / str(number)))
        saved.append((type(tokenizer), {file.name: file.read_bytes() for file in files}))
    assert saved[0] == saved[1]


def test_no_method_of_a_class_is_replaced(both, tokenizers):
    library, (ours, theirs) = importlib.import_module("transformers"), both(SHAPES["qwen2"]())
    owners = library, tokenizers, tokenizers.Tokenizer, library.AutoTokenizer, *type(ours).__mro__
    members = [getattr(m, "__func__", m) for owner in owners for m in vars(owner).values()]
    assert not [m for m in members if str(getattr(m, "__module__", "")).startswith("tokenmirror")]
    theirs.backend_tokenizer.model = ours.backend_tokenizer.model
    assert (runs_on(theirs), vars(theirs.backend_tokenizer)) == (None, {})


def test_copies_are_accelerated_and_have_settings_of_their_own(both):
    ours, theirs = both(SHAPES["bert-uncased"]())
    for each in ours, theirs:
        each.add_tokens(["covid"])
    ids = theirs(["covid , so"]).input_ids
    for twin in pickle.loads(pickle.dumps(ours)), copy.deepcopy(ours), copy.copy(ours):
        assert (type(twin), runs_on(twin)) == (type(theirs), runs_on(ours))
        assert twin(["covid , so"]).input_ids == ids
        twin.backend_tokenizer.decoder = theirs.backend_tokenizer.decoder = None
        twin.clean_up_tokenization_spaces = True
        assert twin.batch_decode(ids) == theirs.batch_decode(ids, clean_up_tokenization_spaces=True)
    assert b"tokenmirror" not in pickle.dumps(ours(TEXTS))


def test_it_is_freed(both):
    ours = both(SHAPES["qwen2"]())[0]
    engine = weakref.ref(ours.backend_tokenizer.encode_batch.__self__.engine().pipeline)
    ours.tokenize("Hello")
    del ours
    gc.collect()
    assert engine() is None


def test_threads_and_forked_workers(both, calls):
    ours, theirs = both(SHAPES["albert"]())
    texts = [f"{number} {TEXTS[1]}" for number in range(8)]
    expected = [calls.plain(theirs(text)) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: calls.plain(ours(text)), texts)) == expected
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert list(map(calls.plain, pool.map(ours, texts, chunksize=4))) == expected


# ---- What was stored. Running this file wrote it; never write it again.


def _behaviour(tokenizer):
    rows = tokenizer(TEXTS, ["covid"] * 3, return_offsets_mapping=True)
    result = [
        type(tokenizer).__name__,
        runs_on(tokenizer),
        rows.data,
        tokenizer.batch_decode(rows.input_ids),
    ]
    return json.loads(json.dumps(result))


def test_what_was_stored_opens(tmp_path):
    wrapper = importlib.import_module("tokenmirror.fast.transformers").TokenmirrorTokenizer
    shutil.unpack_archive(f"{STORED}.zip", tmp_path)
    for name, result in json.loads((tmp_path / "results.json").read_text()).items():
        assert _behaviour(pickle.loads((tmp_path / f"{name}.pickle").read_bytes())) == result
        if name != "accelerated":
            assert _behaviour(wrapper.from_pretrained(tmp_path / name)) == result


def _store(folder):
    import transformers

    from tokenmirror.fast.transformers import TokenmirrorTokenizer, accelerate

    bert = transformers.BertTokenizer(SHAPES["bert-uncased"]()["model"]["vocab"])
    bert.save_pretrained(folder / "adopted")
    things = {
        "accelerated": accelerate(bert),
        "adopted": TokenmirrorTokenizer.from_pretrained(folder / "adopted"),
        "wrapped": TokenmirrorTokenizer(fast.load("demo-spm"), add_eos_token=True),
    }
    for name, thing in things.items():
        thing.add_tokens(["covid"])
        thing.name_or_path = thing.init_kwargs["name_or_path"] = ""
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(thing))
        if name != "accelerated":
            thing.save_pretrained(folder / name)
    (folder / "results.json").write_text(json.dumps({n: _behaviour(t) for n, t in things.items()}))
    shutil.make_archive(STORED, "zip", folder)


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        _store(Path(scratch))

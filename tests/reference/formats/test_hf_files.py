"""Finding and reading a tokenizer.json: what is refused, and what does not matter."""

import copy
import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hf_files import (
    SHAPES,
    Trio,
    bpe,
    byte_level,
    file_of,
    part,
    save,
    split,
    template,
    token,
    wordpiece,
)
from scenarios import DEMOS

from tokenmirror import fast
from tokenmirror.reference.formats.model_file import ModelFile
from tokenmirror.reference.tokenizer import pipeline_of

TEXT = "Hello <tool> wörld<|endoftext|> 中文 123"
MODEL = bpe("abc", ["ab"])


def small(model=(), **parts):
    return file_of(MODEL | dict(model), **parts)


def unigram(vocab, unk_id=0):
    return file_of(part("Unigram", vocab=vocab, unk_id=unk_id))


REFUSED = {
    "type 'Reverse' in its normalizer.normalizers.0.,": small(normalizers=[part("Reverse")]),
    "'Whitespace' after ByteLevel": small(pre=[byte_level(), part("Whitespace")]),
    "piece 'Â²' with 'Digits'": file_of(bpe("Â²", ["Â²"]), pre=[byte_level(), part("Digits")]),
    "more than 32 pre-tokenizers": small(pre=[part("Digits")] * 33),
    "behavior 'Dropped'": small(pre=[split("a", "Dropped")]),
    r"pretokenizers.0., the pattern has a \( that is not closed": small(pre=[split("(a")]),
    "type 'Other' in its model": small({"type": "Other"}),
    "option 'extra'": small() | {"extra": {}},
    "must be BPE after ByteLevel": file_of(wordpiece("a"), pre=[byte_level()]),
    "dropout 0.1": small({"dropout": 0.1}),
    "'b', which lacks the prefix '##'": small({"continuing_subword_prefix": "##"}),
    "unk_id 1": unigram([["a", -1.0]], 1),
    "type 'Other' in its decoder": small(decoders=[part("Other")]),
    "a second template": small(post=part("Sequence", processors=[template([0])] * 2)),
    "type 'Other' in its post_processor": small(post=part("Other")),
    "version '3.0'": small() | {"version": "3.0"},
    "has no model": {"version": "1.0"},
    "an object as its vocab": small({"vocab": []}),
    "maps 'a' to '1'": small({"vocab": {"a": "1"}}),
    "merge with 'ac', which is no piece": small({"merges": ["a c"]}),
    "not two strings": small({"merges": ["a b c", "ab"]}),
    "unk_token '<unk>'": small({"unk_token": "<unk>"}),
    "no piece <0x01>": file_of(bpe(["<0x00>"], [], byte_fallback=True)),
    "not a piece and a score": unigram([["a", None]]),
    "-9 in its template": small(post=template([-9])),
    "broken character map": small(normalizers=[part("Precompiled", precompiled_charsmap="AA==")]),
    "lone surrogate": small(tokens=[token("\ud800")]),
}


@pytest.mark.parametrize("message", REFUSED, ids=range(len(REFUSED)))
def test_what_is_unsupported_or_wrong_is_named(half, tmp_path, message):
    with pytest.raises(ValueError, match=rf"tokenizer\.json .*{message}"):
        half.load(save(REFUSED[message], tmp_path))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quick": True}, "the option 'quick' in its model"),
        ({"ignore_merges": 1}, "1 as the ignore"),
    ],
)
def test_a_field_that_tokenizers_ignores_is_named_in_a_warning(tmp_path, options, message):
    with pytest.warns(UserWarning, match=f"{message}.*is ignored"):
        trio = Trio(save(file_of(bpe(["a", "b", "ab"], [], **options)), tmp_path))
    trio.check_text("ab")


@pytest.mark.filterwarnings("ignore:.*which is ignored")
@pytest.mark.no_sanitizer
@pytest.mark.parametrize("shape", ["qwen2", "bert-added", "llama2", "t5"])
def test_any_field_of_another_type_is_refused_or_loads(shape):
    fields = SHAPES[shape]()
    model = fields["model"]
    if "merges" in model:
        fields["model"] = model | bpe("abc<", ["ab"], unk_token="<")
    else:
        fields["model"] = (
            wordpiece("ab") if shape == "bert-added" else model | {"vocab": [["a", 0]]}
        )
    fields["post_processor"] = template([0])
    if shape == "t5":
        del fields["normalizer"]  # which takes long to check

    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    fields, refusals = json.loads(json.dumps(fields)), []
    for node, key in list(places(fields)):
        kept = node[key]
        for node[key] in None, -1, 1.5, "", [[]], {"x": []}:
            try:
                file = ModelFile("tokenizer.json", json.dumps(fields).encode())
                tokenizer = fast.Tokenizer("hf", {file.name: file}, corrected=False)
            except ValueError as error:
                refusals.append(str(error))
            else:
                unknown = pipeline_of(tokenizer).model.fallback.unknown
                if unknown is None or unknown.id is not None:
                    tokenizer.decode(tokenizer.encode(TEXT, parse_special=True, add_special=True))
        node[key] = kept
    assert refusals
    assert all("tokenizer.json" in message for message in refusals)


def test_a_tokenizer_json_goes_before_other_files_unless_kind_says(half, tmp_path):
    folder = shutil.copytree(DEMOS / "demo-bpe", tmp_path / "model")
    path = save(small(), folder)
    assert (half.load(folder).kind, half.load(folder, kind="byte-bpe").kind) == ("hf", "byte-bpe")
    assert half.load(path.rename(tmp_path / "mine.JSON")).encode("cab") == [2, 3]


def test_a_refused_file_is_not_passed_over_for_another(half, tmp_path):
    folder = shutil.copytree(DEMOS / "demo-spm", tmp_path / "model")
    save(small({"type": "Other"}), folder)
    with pytest.raises(ValueError, match=r"'Other'.*not supported$"):  # and advises no other kind
        half.load(folder)


def test_how_the_file_was_saved_does_not_matter(half, tmp_path):
    fields = SHAPES["qwen2"]()
    expected = Trio(path := save(fields, tmp_path)).expected(TEXT)
    fields["model"]["merges"] = ["#version: 0.2", *map(" ".join, fields["model"]["merges"])]
    text = json.dumps(fields, indent=1, sort_keys=True, ensure_ascii=False)
    path.write_text(text + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert half.load(path).encode(TEXT) == expected
    path.write_text(text[:-9], encoding="utf-8")
    with pytest.raises(ValueError, match="cut off"):
        half.load(path)


def test_a_whole_number_may_be_written_as_a_float(tmp_path):
    model = wordpiece("a", longest=1.0) | {"vocab": {"[UNK]": 0.0, "a": 1.0, "##a": 2}}
    Trio(save(file_of(model, pre=[part("WhitespaceSplit")]), tmp_path)).check_text("a aa")


def test_truncation_and_padding_are_named_and_not_applied(half, tmp_path):
    fields = small() | {"truncation": {"max_length": 2}, "padding": {"strategy": {"Fixed": 99}}}
    with pytest.warns(UserWarning, match="truncation and padding, which is ignored"):
        assert half.load(save(fields, tmp_path)).encode("cabc") == [2, 3, 2]


@pytest.mark.parametrize("depth", [128, 100_000])
@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer_config.json", "added_tokens.json"])
def test_json_that_nests_too_deeply_is_refused(tmp_path, name, depth):
    save(small(), tmp_path)
    (tmp_path / name).write_text('{"a":' + "[" * depth + "]" * depth + "}")
    with pytest.raises(ValueError, match=rf"{name} nests .* limit of 128 levels"):
        fast.load(tmp_path)


def test_sequences_may_nest_up_to_the_limit(half, tmp_path):
    decoder = part("Fuse")
    for _ in range(63):  # each is an object and a list
        decoder = part("Sequence", decoders=[decoder])
    assert half.load(save(small() | {"decoder": decoder}, tmp_path)).decode([0, 1]) == "ab"


def test_an_added_token_has_a_limit_on_its_length(tmp_path):
    longest = "a" * 1023 + "c"
    Trio(save(small(tokens=[token(longest)]), tmp_path)).check_text("a" * 3000 + "cb")
    with pytest.raises(ValueError, match="1,025 characters, and the limit is 1,024"):
        fast.load(save(small(tokens=[token("a" + longest)]), tmp_path))


def test_added_tokens_are_numbered_as_they_come_whatever_the_file_says(tmp_path):
    tokens = [token("y") | {"id": 90}, token("b"), token("x"), token("y", "lstrip")]
    trio = Trio(save(small(tokens=tokens), tmp_path))
    trio.check_text("x yab")
    assert trio.expected("x yab") == [5, 4, 0, 1]


def test_the_eos_is_the_files_or_the_configs_or_a_usual_one(half, tmp_path):
    fields = small(tokens=[token("</s>", "special"), token("<end>", "special")])
    assert half.load(save(fields, tmp_path)).eos_id == 4
    for eos in "<end>", {"content": "<end>"}:
        (tmp_path / "tokenizer_config.json").write_text(json.dumps({"eos_token": eos}))
        assert half.load(tmp_path).eos_id == half.load(tmp_path / "tokenizer.json").eos_id == 5
    fields |= {"version": "2.0", "role_to_token": {"eos_token": "c"}}
    assert half.load(save(fields, tmp_path)).eos_id == 2


@pytest.mark.parametrize("shape", ["qwen2", "own-patterns", "bert-uncased", "llama2", "t5"])
def test_copies_and_threads_give_the_oracles_ids(half, tmp_path, shape):
    path = save(SHAPES[shape](), tmp_path)
    tokenizer, trio = half.load(path), Trio(path)
    path.unlink()
    texts = [f"{TEXT} </s> [SEP] {n}" * 30 for n in range(8)]
    expected = [trio.expected(text, parse_special=n % 2) for n, text in enumerate(texts)]
    for one in tokenizer, copy.deepcopy(tokenizer), pickle.loads(pickle.dumps(tokenizer)):
        with ThreadPoolExecutor(4) as pool:
            calls = [pool.submit(one.encode, t, parse_special=n % 2) for n, t in enumerate(texts)]
        assert [call.result() for call in calls] == expected
    with pytest.raises(UnicodeEncodeError):
        tokenizer.encode_batch(["a", "\udcff"], parse_special=True)
    with pytest.raises(TypeError, match="must be a str"):
        tokenizer.encode_batch([b"a"])
    with pytest.raises(ValueError, match="Unknown piece identifier: 99999"):
        tokenizer.decode([1, 99999])


def test_spans_lead_back_through_the_normalizer(half, tmp_path):
    bert = half.load(save(SHAPES["bert-uncased"](), tmp_path))
    text = " THE\xad  Fóx[SEP]中"
    spans = bert.spans(text, parse_special=True)
    assert [text[start:end] for start, end in spans] == ["THE", "Fóx", "[SEP]", "中"]
    assert half.load(save(SHAPES["llama2"](), tmp_path)).spans("🦊") == [(0, 0), *[(0, 1)] * 4]

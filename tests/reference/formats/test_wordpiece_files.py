"""The kind `wordpiece`, against transformers."""

from unicodedata import category

import pytest
from file_changes import HARMLESS
from rank_files import BERT_PIECES, bert_files, save

from tokenmirror import fast, reference
from tokenmirror.reference.pipeline.normalizers import Lowercase, UnicodeForm
from tokenmirror.reference.pipeline.normalizers.versions import unknown_to
from tokenmirror.reference.tokenizer import pipeline_of

TEXTS = [
    "The Café, the cafés. unable 中文 a'b ☃",
    "a [MASK] b[SEP][mask] <s></s><u> [new] a [NEW] <extra>",
    "a" * 100 + " " + "a" * 101,
    "covid COVID uncovids a\0\u200bb",
    "a\u061db a\u166db a\U000111c9b a\u2e42b a\u2e43b",  # punctuation in some Unicode versions
    "\ua7dd \U00011938 a\u1df6\u1df9",  # a capital, a composite and marks that are newer than 0.23
    "covid\u0898 covid\u0558 [new]\n",  # what ends a word, and what `rstrip` swallows
]
RECENT_PIECES = ["꟝", "ɷ", "𑤸", "𑤵", "##𑤰", "##᷶", "##᷹"]
NEXT_ID = len(BERT_PIECES)
LISTED = {
    "4": {"content": "[MASK]", "special": True, "lstrip": True, "normalized": False},
    str(NEXT_ID): {"content": "Covid", "normalized": True, "single_word": True},
    str(NEXT_ID + 1): {"content": "[new]", "normalized": False},
}
FOLDERS = {
    "no settings": {"vocab.txt": bert_files()["vocab.txt"]},
    "cased": bert_files(do_lower_case=False),
    "cased, no accents": bert_files(do_lower_case=False, strip_accents=True),
    "accents": bert_files(strip_accents=False, tokenize_chinese_chars=False),
    "other names": bert_files(unk_token="<u>", cls_token="<s>", sep_token="</s>", eos_token="</s>"),
    "tokens that it lacks": bert_files(pad_token="[new]", additional_special_tokens=["<extra>"]),
    "listed tokens": bert_files(added_tokens_decoder=LISTED),
    "recent characters": bert_files()
    | {"vocab.txt": "\n".join([*BERT_PIECES, *RECENT_PIECES]).encode()},
    "swallowed whitespace": bert_files(
        added_tokens_decoder={
            str(NEXT_ID): {"content": "[new]", "normalized": False, "rstrip": True},
            str(NEXT_ID + 1): {"content": "\n", "normalized": False},
        }
    ),
    "older files": bert_files(cls_token="[PAD]")
    | {
        "added_tokens.json": {"covid": NEXT_ID, "[new]": NEXT_ID + 1},
        "special_tokens_map.json": {"cls_token": "<s>", "additional_special_tokens": ["[new]"]},
    },
    "mpnet": bert_files(tokenizer_class="MPNetTokenizer"),
    "funnel": bert_files(tokenizer_class="FunnelTokenizer", unk_token="<u>", clean_text=False),
    "by the model's type": bert_files() | {"config.json": {"model_type": "mpnet"}},
}


@pytest.mark.torch
@pytest.mark.transformers
@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_gives_what_transformers_does(half, tmp_path, name):
    from transformers import AutoTokenizer

    tokenizer = half.load(save(tmp_path, FOLDERS[name]))
    if "config.json" not in FOLDERS[name]:
        save(
            tmp_path,
            {"config.json": {"model_type": name if name in ("mpnet", "funnel") else "bert"}},
        )
    oracle = AutoTokenizer.from_pretrained(tmp_path)
    for text in TEXTS:
        ids = oracle.encode(text)
        assert tokenizer.encode(text, parse_special=True, add_special=True) == ids, text
        assert tokenizer.decode(ids) == oracle.decode(ids, clean_up_tokenization_spaces=False)
        plain = oracle.encode(text, add_special_tokens=False, split_special_tokens=True)
        # There transformers takes `[new]` for special in some places only.
        assert tokenizer.encode(text) == plain or name == "older files", text
    texts = {"A": tokenizer.encode("a")[0], "B": tokenizer.encode("b")[0]}
    slots = pipeline_of(tokenizer).template.pair
    pair = oracle("a", "b", return_token_type_ids=True)
    assert [texts.get(slot.content) or slot.content.id for slot in slots] == pair.input_ids
    assert [slot.type_id for slot in slots] == pair.token_type_ids
    assert (tokenizer.vocab_size, tokenizer.eos_id) == (len(oracle), oracle.eos_token_id)


@pytest.mark.parametrize("name", FOLDERS)
def test_saving_keeps_the_ids_where_the_versions_of_tokenizers_differ(tmp_path, name):
    import tokenizers

    tokenizer, out = fast.load(save(tmp_path / "in", FOLDERS[name])), tmp_path / "out"
    tokenizer.save(out)
    keeps_its_files = name in ("listed tokens", "recent characters", "swallowed whitespace")
    assert (out / "vocab.txt").exists() == keeps_its_files
    recent = sorted(unknown_to(UnicodeForm("NFD", 9)) | unknown_to(Lowercase(17)))
    text = " ".join([*TEXTS, *(f"{c} a{c}\u0301b" for c in recent)])
    ids = tokenizer.encode(text, parse_special=True, add_special=True)
    assert fast.load(out).encode(text, parse_special=True, add_special=True) == ids
    if not keeps_its_files:
        oracle = tokenizers.Tokenizer.from_file(out / "tokenizer.json").compile()
        assert list(oracle.encode(text).ids) == ids


def test_a_model_that_is_trained_like_it_may_have_recent_characters(tmp_path):
    like = save(tmp_path, bert_files())
    trained = fast.train(["\ua7dd a"], vocab_size=3, algorithm="wordpiece", like=like)
    assert trained.pieces("\ua7dd") == ["ɷ"]  # as in any tokenizer.json


@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_gives_the_clean_result(half, tmp_path, change):
    for path in save(tmp_path, bert_files(do_lower_case=False)).iterdir():
        path.write_bytes(HARMLESS[change](path.read_bytes()))
    tokenizer = half.load(tmp_path)
    assert tokenizer.pieces("Cafés", add_special=True) == ["[CLS]", "Café", "##s", "[SEP]"]
    assert (tokenizer.kind, tokenizer.vocab_size) == ("wordpiece", NEXT_ID)


@pytest.mark.parametrize("name", ["vocab.txt", "bert-vocab.txt", "vocab", "bert.model"])
def test_it_is_known_by_its_content_and_has_its_folders_settings(tmp_path, name):
    (save(tmp_path, bert_files(do_lower_case=False)) / "vocab.txt").rename(tmp_path / name)
    for model in tmp_path, tmp_path / name:
        assert reference.load(model).pieces("Café") == ["Café"]


def test_a_cased_vocabulary_without_its_settings_gets_a_warning(tmp_path):
    save(tmp_path, {"vocab.txt": bert_files()["vocab.txt"] + b"A\nB\nC\n"})
    with pytest.warns(UserWarning, match="has capitals.*do_lower_case"):
        assert reference.load(tmp_path).pieces("A") == ["a"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"vocab.txt": b"one\ntwo\n"}, r"vocab.txt has no '\[UNK\]'"),
        (bert_files(do_lower_case="false"), "true or false for do_lower_case"),
    ],
)
def test_a_wrong_file_is_named_with_its_problem(tmp_path, files, message):
    with pytest.raises(ValueError, match=message):
        reference.load(save(tmp_path, files))


def test_a_real_folder(half, zoo):
    ids = half.load(zoo / "bert-ner").encode("Hello wörld", add_special=True)
    assert ids == [101, 8667, 192, 19593, 17670, 1181, 102]


def test_the_halves_agree_on_what_is_punctuation(tmp_path):
    text = " ".join(f"a{c}b" for c in map(chr, range(0x20000)) if category(c)[0] == "P")
    halves = [half.load(save(tmp_path, bert_files())) for half in (reference, fast)]
    assert halves[0].encode(text + " a\u166db") == halves[1].encode(text + " a\u166db")
    assert halves[1].pieces("a\u061db a\u166db") == ["[UNK]", "a", "[UNK]", "b"]  # as transformers

"""CPM-2 beyond the golden records: made-up vocabularies, corrected mode, files and additions."""

import pickle

import jieba
import numpy as np
import pytest
from file_changes import HARMFUL, HARMLESS
from hypothesis import given
from hypothesis import strategies as st
from jieba_cases import CHANGED_TEXT, hard_texts, jieba_restored
from outcomes import result_or_error
from scenarios import DEMOS
from strategies import texts

from tokenmirror import fast, reference

DEMO = DEMOS / "demo-cpm" / "vocab.txt"
TEXT = "我们 read the tokenization 书, 好吗？\nYes 🦊"

stretches = st.text("aab中#", max_size=6)
vocabularies = st.lists(st.one_of(stretches, stretches.map("##{}".format)), max_size=25)


@st.composite
def vocabulary_and_words(draw):
    """Words made of parts of the pieces, so that matches go far and then fail."""
    pieces = draw(vocabularies)
    parts = [piece.removeprefix("##")[:end] for piece in pieces for end in (-1, None)]
    word = st.lists(st.sampled_from([*parts, *"ab中#?"]), max_size=8).map("".join)
    return pieces, draw(st.lists(word, min_size=10, max_size=10))


@given(vocabulary_and_words())
def test_wordpiece_in_c_equals_the_reference(case):
    pieces, words = case
    twins = fast.WordpieceTokenizer(pieces), reference.WordpieceTokenizer(pieces)
    assert list(map(twins[0].tokenize, words)) == list(map(twins[1].tokenize, words))


@pytest.mark.sources
def test_wordpiece_equals_the_source(half, original):
    @given(vocabulary_and_words())
    def check(case):
        pieces, words = case
        ours, source = half.WordpieceTokenizer(pieces), original("WordpieceTokenizer")(pieces)
        assert list(map(ours.tokenize, words)) == list(map(source.tokenize, words))

    check()


def test_a_long_piece_that_always_nearly_matches():
    """Going back after each piece would read 5 * 10**10 characters."""
    pieces = ["a", "##a", "a" * 50_000 + "b", "##" + "a" * 50_000 + "b"]
    tokenizer = fast.WordpieceTokenizer(pieces, max_input_chars_per_word=10**7)
    assert tokenizer.tokenize("a" * 10**6 + "b") == ["a", *["##a"] * 949_999, pieces[-1]]


@pytest.mark.filterwarnings("ignore:.*has the space at id")
@pytest.mark.parametrize("corrected", [False, True])
def test_the_halves_agree_on_any_vocabulary_errors_too(corrected, tmp_path):
    lines = st.sampled_from(
        ["", "<unk>", "▂", "▃", "▂a", "\r▃", "中文", "##", *"ab中,", "##a", "##b"]
    )

    @given(
        st.lists(lines, min_size=8, max_size=16),
        st.text("ab中文, \r\n", max_size=12),
        st.lists(st.integers(0, 12), max_size=4),
    )
    def check(pieces, text, ids):
        (tmp_path / "vocab.txt").write_bytes("\n".join([*pieces, "<eod>"]).encode())
        results = []
        for half in fast, reference:
            tok = half.load(tmp_path, corrected=corrected)
            calls = tok.encode, tok.pieces, tok.count, lambda t, k=tok: k.encode_batch([t, t]).ids
            results.append([result_or_error(call, text) for call in calls])
            results[-1].append(result_or_error(tok.decode, ids))
        assert results[0] == results[1]

    check()


@pytest.mark.parametrize("corrected", [False, True])
def test_the_halves_agree_on_any_text(corrected):
    twins = [half.load("demo-cpm", corrected=corrected) for half in (fast, reference)]

    @given(texts)
    def check(text):
        ids = twins[1].encode(text)
        assert (twins[0].encode(text), twins[0].decode(ids)) == (ids, twins[1].decode(ids))

    check()


def test_a_batch_on_several_threads_equals_the_mirror():
    documents = [" ".join(family) for family in hard_texts(seed=5, count=60).values()]
    expected = list(map(reference.EncDecTokenizer(DEMO).encode, documents))
    batch = fast.load("demo-cpm").encode_batch([*documents, ""] * 150, threads=4)
    assert batch.tolist() == [*expected, []] * 150


# ---- corrected=True


def test_the_space_id_is_warned_of_or_looked_up(half, models):
    path = models / "cpm2" / "vocab-cn-en.txt"
    with pytest.warns(UserWarning, match="space at id 11.*corrected=True"):
        as_the_source = half.EncDecTokenizer(path)
    assert as_the_source.decode(as_the_source.encode("hello world")) == "hello, ,world"
    for tokenizer in half.EncDecTokenizer(path, corrected=True), half.load(path, corrected=True):
        for text in "hello world", "tokenization is 好的 news":
            assert tokenizer.decode(tokenizer.encode(text)) == text
        assert len(tokenizer.encode("hello world")) == 2


def test_corrected_gives_plain_words_back(half):
    tokenizer = half.load("demo-cpm", corrected=True)

    @given(st.lists(st.text("abeginrt", min_size=1) | st.sampled_from(["我们", "书"])))
    def check(words):
        assert tokenizer.decode(tokenizer.encode(" ".join(words))) == " ".join(words)

    check()


@pytest.mark.sources
def test_corrected_equals_the_source_where_no_quirk_applies(half, models, original):
    path = models / "cpm2" / "vocab.txt"
    ours, source = half.EncDecTokenizer(path, corrected=True), original("EncDecTokenizer")(path)
    for text in TEXT, *hard_texts(seed=7, count=200)["ascii and edges"]:
        ids = source.encode(text)
        assert (ours.encode(text), ours.decode(ids)) == (ids, source.decode(ids))


def test_corrected_ignores_what_is_done_to_jieba(half):
    default, corrected = (half.EncDecTokenizer(DEMO, corrected=c) for c in (False, True))
    for tokenizer in default, corrected:
        tokenizer.wordpiece_tokenizer.max_input_chars_per_word = 1
    before = default.encode(CHANGED_TEXT)
    with jieba_restored():
        jieba.del_word("杭研")
        assert corrected.encode(CHANGED_TEXT) == before != default.encode(CHANGED_TEXT)


# ---- What the source does not have


def test_pieces_and_ids_convert_both_ways(half):
    tokenizer, lines = half.EncDecTokenizer(DEMO), DEMO.read_text(encoding="utf-8").split("\n")
    assert tokenizer.convert_tokens_to_ids(["我们", "no such"]) == [lines.index("我们"), 0]
    assert tokenizer.convert_tokens_to_ids("<eod>") == 7
    assert tokenizer.convert_ids_to_tokens(np.array([7, 300])) == ["<eod>", lines[300]]
    assert tokenizer.convert_ids_to_tokens(np.int64(10)) == "▂"
    with pytest.raises(KeyError, match="no id -1"):
        tokenizer.convert_ids_to_tokens([-1])


@pytest.mark.parametrize("corrected", [False, True])
def test_a_pickle_keeps_the_mode_and_the_live_settings(half, corrected):
    tokenizer = half.EncDecTokenizer(DEMO, max_len=5, max_sentinels=2, corrected=corrected)
    ids = tokenizer.encode(TEXT)
    tokenizer.wordpiece_tokenizer.unk_token = "<mask>"
    twin = pickle.loads(pickle.dumps(tokenizer))
    assert (type(twin), twin.max_len, twin.get_sentinel_num()) == (type(tokenizer), 5, 2)
    assert twin.encode(TEXT) == [id_ or 6 for id_ in ids] != ids
    assert twin.decode(ids) == tokenizer.decode(ids)


def test_cpm2_is_described_as_published(half, models):
    tokenizer = half.load(models / "cpm2")
    assert (tokenizer.kind, tokenizer.vocab_size, tokenizer.eos_id) == ("cpm", 26240, 7)
    assert tokenizer.special_ids == {0, 1, 2, 4, 5, 6, 7, *range(26050, 26240)}
    assert tokenizer.encode("的<s_0><eod>", parse_special=True) == [11, 26050, 7]
    assert tokenizer.encode("的", add_special=True) == [11]


# ---- Files


def test_a_vocabulary_without_eod_is_cpm_only_on_request(half, tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK]\nthe\n")
    assert half.load(tmp_path).kind == "wordpiece"
    tokenizer = half.load(tmp_path, kind="cpm")
    assert (tokenizer.encode("the"), tokenizer.eos_id) == ([1], None)


def test_a_name_in_capitals_is_a_vocabulary_too(half, tmp_path):
    (tmp_path / "VOCAB.TXT").write_bytes(DEMO.read_bytes())
    assert half.load(tmp_path / "VOCAB.TXT").encode(TEXT) == half.load("demo-cpm").encode(TEXT)


@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_gives_the_clean_vocabulary(half, change, tmp_path):
    (tmp_path / "my vocab.txt").write_bytes(HARMLESS[change](DEMO.read_bytes()))
    assert (
        half.EncDecTokenizer(tmp_path / "my vocab.txt").encoder
        == half.EncDecTokenizer(DEMO).encoder
    )
    assert half.load(tmp_path / "my vocab.txt").encode(TEXT) == half.load("demo-cpm").encode(TEXT)


@pytest.mark.parametrize(
    ("problem", "change"),
    [
        *((name, change) for name, change in HARMFUL.items() if name != "cut off"),
        ("cut off", lambda data: data[: data.index("我".encode()) + 1]),
        ("cut off in its last line", lambda data: data[:-3]),
        ("empty", lambda data: b"\n"),
    ],
)
def test_a_wrong_file_is_named_with_its_problem(half, problem, change, tmp_path):
    (tmp_path / "vocab.txt").write_bytes(change(DEMO.read_bytes()))
    for read in half.EncDecTokenizer, lambda path: half.load(path, kind="cpm"):
        with pytest.raises(ValueError, match=f"vocab.txt.*{problem}"):
            read(tmp_path / "vocab.txt")


def test_a_large_vocabulary_that_stops_before_its_sentinels_gives_a_warning(half, models, tmp_path):
    lines = (models / "cpm2" / "vocab.txt").read_bytes().split(b"\n")
    (tmp_path / "vocab.txt").write_bytes(b"\n".join(lines[:9000]))
    with pytest.warns(UserWarning, match=r"vocab\.txt may be cut off"):
        half.load(tmp_path)


def test_a_stage_that_is_replaced_on_the_instance_runs(half):
    tokenizer = half.EncDecTokenizer(DEMO)
    tokenizer.wordpiece_tokenizer.tokenize = lambda word: ["书"]
    assert tokenizer.encode("read") == [tokenizer.encoder["书"]]
    tokenizer = half.EncDecTokenizer(DEMO)
    tokenizer.tokenize = str.split
    assert tokenizer.encode("the 书") == [tokenizer.encoder["the"], tokenizer.encoder["书"]]

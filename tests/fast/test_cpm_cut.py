"""`cut` in C, and in the readable files, against jieba itself."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import jieba
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jieba_cases import CHANGED_TEXT, changes, hard_texts, jieba_restored
from scenarios import TEXTS
from systems import windows_lacks

from tokenmirror import fast
from tokenmirror.fast.stages.jieba_state import WORTH_A_COPY, current_segmenter
from tokenmirror.fast.stages.segmenter import CSegmenter, stock_segmenter
from tokenmirror.reference.algorithms import jieba_hmm
from tokenmirror.reference.algorithms.jieba_cut import Segmenter
from tokenmirror.reference.algorithms.jieba_route import Dictionary
from tokenmirror.reference.formats import jieba_files

HARD = hard_texts(seed=11, count=1200)
LONG_ENOUGH = CHANGED_TEXT * (WORTH_A_COPY // len(CHANGED_TEXT) + 1)


def differing(cut, texts):
    return [text for text in texts if cut(text) != jieba.lcut(text)]


@pytest.fixture
def own_cut(half):
    """The half's own algorithm, which never calls jieba."""
    return lambda text: half.cut(text, corrected=True)


@pytest.mark.parametrize("family", HARD)
def test_ties_and_rounding(own_cut, family):
    assert differing(own_cut, HARD[family]) == []


def test_the_golden_texts(own_cut):
    assert differing(own_cut, [text[:5000] for text in TEXTS.values()]) == []


def test_words_of_the_dictionary_side_by_side(own_cut):
    jieba.initialize()
    chance, entries = random.Random(1), list(jieba.dt.FREQ)
    texts = ["".join(chance.choices(entries, k=5)) for _ in range(2000)]
    assert differing(own_cut, [*texts, *entries[:300], *filter(lambda e: e[12:], entries)]) == []


def test_every_code_point():
    """Between two letters, a character shows whether it is in a block."""
    everything = "".join(map(chr, range(0x110000)))
    for text in everything[0xA000:], "a".join(everything[:0x4E00]), "a".join(everything[:0xA100]):
        assert fast.cut(text) == jieba.lcut(text)


@pytest.mark.parametrize("filler", ["中华人民共和国", "好，", " ", "\r\n"])
def test_the_ends_of_chunks_and_windows(filler):
    lengths = [size + step for size in (512, 1024, 2048) for step in range(-8, 2)]
    assert differing(fast.cut, [(filler * n)[:n] + "清华大学\r\n3.5%" for n in lengths]) == []


def test_a_million_repeats():
    """jieba would need an hour. Its cuts of a short run repeat, which shows the long one's."""
    for character in "哈", "的", "鑫", "a", "-", " ":
        short, long = jieba.lcut(character * 600), fast.cut(character * 1_200_000)
        assert long == (short * 2000 if len(short) > 1 else [character * 1_200_000])


def test_the_tables_read_from_files_are_those_that_jieba_uses():
    jieba.initialize()
    segmenter, finalseg = jieba_files.stock_segmenter(), jieba.finalseg
    assert segmenter.dictionary == Dictionary(jieba.dt.FREQ, jieba.dt.total)
    assert segmenter.hmm == jieba_hmm.Hmm(finalseg.start_P, finalseg.trans_P, finalseg.emit_P)
    in_c = stock_segmenter()
    assert (in_c.total, in_c.entries) == (jieba.dt.total, len(jieba.dt.FREQ))


@given(
    st.dictionaries(st.text("天地人a", min_size=1, max_size=5), st.integers(0, 4), min_size=1),
    st.lists(st.text("天地人a和,", max_size=30), max_size=5),
)
def test_small_dictionaries_where_routes_often_tie(counts, texts):
    counts["天地"] = 2
    lines = "".join(f"{word} {count}\n" for word, count in counts.items())
    oracle = jieba.Tokenizer()
    dictionary = Dictionary.of(counts)
    oracle.FREQ, oracle.total, oracle.initialized = dictionary.counts, dictionary.total, True
    for segmenter in CSegmenter(lines.encode()), Segmenter(dictionary, jieba_files.stock_hmm()):
        assert list(map(segmenter.cut, texts)) == list(map(oracle.lcut, texts))


@pytest.mark.parametrize(
    "lines", ["", "a", "a ", "a 0", " 1", "a 1x", "a -1", "a 1\n\n", "a " + "9" * 30]
)
def test_a_malformed_dictionary_is_refused(lines):
    with pytest.raises(ValueError, match="malformed"):
        CSegmenter(lines.encode())


def test_bytes_and_what_is_not_text(half):
    for text in "研究生命".encode(), "研究生命".encode("gbk"), b"", "":
        assert half.cut(text) == jieba.lcut(text)
    with pytest.raises(AttributeError, match="str or bytes, not NoneType"):
        half.cut(None)


def test_each_change_to_jieba_is_followed_and_c_takes_over_where_it_can(tmp_path):
    before = stock = jieba.lcut(CHANGED_TEXT)
    left_to_jieba = []
    with jieba_restored():
        for name in changes(jieba, tmp_path):
            now = jieba.lcut(CHANGED_TEXT)
            assert now != before, f"{name} tests nothing"
            assert fast.cut(CHANGED_TEXT) == now, name
            assert current_segmenter(0) is None, "a short text is not worth a copy"
            assert fast.cut(LONG_ENOUGH) == jieba.lcut(LONG_ENOUGH), name
            assert differing(fast.cut, HARD["repeated"][:100]) == []
            assert fast.cut(CHANGED_TEXT, corrected=True) == stock
            left_to_jieba += [name] * (current_segmenter(0) is None)
            before = now
    assert left_to_jieba == ["a pattern that lets words hold spaces"]
    assert current_segmenter(0) is stock_segmenter()


def test_a_count_that_c_cannot_hold_is_left_to_jieba():
    with jieba_restored():
        jieba.add_word("到了网易", 10**30)
        assert fast.cut(LONG_ENOUGH) == jieba.lcut(LONG_ENOUGH)
        assert "到了网易" in fast.cut(CHANGED_TEXT)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@windows_lacks("fork, which jieba needs for this")
def test_parallel_workers_miss_later_edits_as_in_the_source():
    with jieba_restored():
        jieba.enable_parallel(1)
        jieba.add_word("云计算")
        assert fast.cut(LONG_ENOUGH) == list(jieba.cut(LONG_ENOUGH)) != jieba.lcut(LONG_ENOUGH)


def test_threads_encode_while_the_dictionary_changes():
    tokenizer = fast.load("demo-cpm")
    with jieba_restored(), ThreadPoolExecutor(4) as pool:
        expected = tokenizer.encode(LONG_ENOUGH)
        results = pool.map(tokenizer.encode, [LONG_ENOUGH] * 12)
        jieba.add_word("不在文中的词", 1)
        assert list(results) == [expected] * 12


@pytest.mark.parametrize("first", ["pass", "import jieba"])
def test_a_new_process_prints_nothing_and_leaves_jieba_unloaded(first):
    code = f"""{first}
import sys, tokenmirror.fast as fast
assert fast.load("demo-cpm").encode("你好") and fast.cut("研究生命") == ["研究", "生命"]
assert "jieba" not in sys.modules or not jieba.dt.initialized
"""
    command = [sys.executable, "-W", "ignore:::jieba._compat", "-c", code]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")

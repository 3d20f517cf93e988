"""vocab.json and merges.txt as people really have them, through each way to read them."""

import io
import json
import shutil

import pytest
from file_changes import HARMFUL, HARMLESS
from scenarios import DEMOS

TEXT = "The lowest bridge, and goodbye."
READERS = {
    "load": lambda half, folder: half.load(folder).encode,
    "curated": lambda half, folder: (
        half.ByteBPEProcessor.load_from_files(
            vocab=folder / "vocab.json", merges=folder / "merges.txt"
        ).encode_as_ids
    ),
    "sapnous": lambda half, folder: half.SapnousTokenizer.from_pretrained(folder).encode,
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEMOS / "demo-bpe", tmp_path / "my model")


def rewrite(path, change):
    path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_gives_the_clean_result(half, folder, reader, change):
    clean = READERS[reader](half, folder)(TEXT)
    for path in folder.iterdir():
        rewrite(path, HARMLESS[change])
    assert READERS[reader](half, folder)(TEXT) == clean


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("name", ["vocab.json", "merges.txt"])
@pytest.mark.parametrize("problem", HARMFUL)
def test_a_wrong_file_is_named_with_its_problem(half, folder, reader, name, problem):
    rewrite(folder / name, HARMFUL[problem])
    with pytest.raises(ValueError, match=f"{name}.*{problem}"):
        READERS[reader](half, folder)


@pytest.mark.parametrize("reader", ["load", "curated"])
def test_a_last_line_with_too_many_pieces_is_not_called_cut_off(half, folder, reader):
    (folder / "merges.txt").write_text("#version: 0.2\nx y z")
    with pytest.raises(ValueError, match="line 2: Merge must consist of 2 items, was 3"):
        READERS[reader](half, folder)


def test_merges_that_end_early_at_a_line_end_give_a_warning(half, folder):
    rewrite(folder / "merges.txt", lambda data: b"".join(data.splitlines(True)[:50]))
    with pytest.warns(UserWarning, match=r"merges\.txt may be cut off"):
        half.load(folder)


@pytest.mark.parametrize(
    ("vocab", "message"),
    [([], "JSON object"), ({"a": "1"}, "'a' maps to '1'"), ({"a": -1}, "has the id -1")],
)
def test_json_that_is_no_vocabulary(half, folder, vocab, message):
    (folder / "vocab.json").write_text(json.dumps(vocab))
    with pytest.raises(ValueError, match=message):
        half.load(folder)


def test_load_keeps_every_merge_of_a_file_with_no_header(half, folder):
    clean = half.load(folder).encode(" t" + TEXT)
    rewrite(folder / "merges.txt", lambda data: data.partition(b"\n")[2])
    assert half.load(folder).encode(" t" + TEXT) == clean


def test_release_2_of_curated_tokenizers_reads_open_files(half):
    vocab, merges = io.StringIO('{"a": 0, "b": 1, "ab": 5}'), io.BytesIO(b"#version: 0.2\na b\n")
    processor = half.ByteBPEProcessor.load_from_files(vocab=vocab, merges=merges)
    assert processor.encode_as_ids("ab") == [processor.piece_to_id("ab")] == [5]
    assert (processor.id_to_piece(5), processor.id_to_piece(2)) == ("ab", None)


@pytest.mark.parametrize("name", ["vocab.json", "merges.txt"])
def test_either_file_can_be_named(half, folder, name):
    for path in list(folder.iterdir()):
        path.rename(folder / f"gpt2-{path.name}")
    assert half.load(folder / f"gpt2-{name}").encode(TEXT) == half.load("demo-bpe").encode(TEXT)


def test_sapnous_tables_refuse_edits(half):
    tokenizer = half.SapnousTokenizer.from_pretrained("demo-bpe")
    for table in tokenizer.encoder, tokenizer.decoder, tokenizer.bpe_ranks:
        with pytest.raises(TypeError):
            table["a"] = 1


def test_an_empty_vocab_txt_is_called_empty(half, tmp_path):
    (tmp_path / "vocab.txt").touch()
    with pytest.raises(ValueError, match=r"vocab\.txt is empty"):
        half.load(tmp_path)


def test_a_folder_that_sapnous_saved_is_not_silently_read_as_byte_bpe(half, tmp_path):
    files = (DEMOS / "demo-bpe" / name for name in ("vocab.json", "merges.txt"))
    half.SapnousTokenizer(*files).save_pretrained(tmp_path)
    with pytest.warns(UserWarning, match="names SapnousTokenizer"):
        assert half.load(tmp_path).kind == "byte-bpe"
    assert half.load(tmp_path, kind="byte-bpe").kind == "byte-bpe"

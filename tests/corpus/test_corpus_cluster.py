"""`scheduler`, on a real Dask cluster of two worker processes on this machine."""

import gzip
import json
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from command import run
from corpus_files import SAVERS, TOK, bytes_of, encoded, rows_of
from rank_files import small_model

from tokenmirror import fast
from tokenmirror.corpus import shards, sizes

pytestmark = [pytest.mark.slow, pytest.mark.no_sanitizer]

LINES = [json.dumps({"text": f"{n} café" + " so on" * (n % 9)}) for n in range(600)]
OPTIONS = {"field": "text", "eos": True}


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster  # which not every tox environment has

    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sizes, "SHARD", 2000)
    Path("data").mkdir()
    Path("data/a").write_bytes("\r\n".join(LINES).encode("utf-8-sig"))
    Path("data/b").write_bytes(gzip.compress("\n".join(LINES).encode()))
    Path("data/c").write_text(LINES[0])


def on_cluster(client, **options):
    address = client.scheduler.address
    fast.tokenize_files(TOK, "data", "there", scheduler=address, **options)
    assert not Path("there.unfinished").exists()
    return bytes_of("there")


def here(**options):
    fast.tokenize_files(TOK, "data", "here", **options)
    return bytes_of("here")


@pytest.mark.filterwarnings("ignore:.*give --field")
@pytest.mark.parametrize(
    "options", [OPTIONS, OPTIONS | {"format": "megatron"}, {"lines": True}, {"separator": "}"}, {}]
)
def test_the_output_is_byte_identical(client, options):
    assert on_cluster(client, **options) == here(**options)


def test_every_input_format_gives_the_same_ids(client):
    texts = [json.loads(line)["text"] for line in LINES[:60]]
    shutil.rmtree("data")
    Path("data").mkdir()
    for name, save in SAVERS.items():
        Path("data", name).write_bytes(save(texts))
    on_cluster(client, field="text")
    assert rows_of("there") == encoded(texts) * len(SAVERS)


def test_parquet_is_divided_by_row_groups_and_its_rows_are_counted_through(client):
    shutil.rmtree("data")
    Path("data").write_bytes(SAVERS["parquet"]([*LINES[:500], None, *LINES[500:]]))
    with pytest.raises(ValueError, match=r"^data, row 501: the field 'text' is null"):
        on_cluster(client, field="text")
    assert len(list(Path("there.unfinished/shards").iterdir())) > 5
    with pytest.warns(UserWarning, match="row 501: .*1 of 601"):
        on_cluster(client, field="text", on_error="skip")
    assert rows_of("there") == encoded(LINES)


def test_each_input_is_judged_whole_and_by_itself(client):
    Path("data/a").write_text("\n".join(["{" + " " * 50] * 200 + LINES[:1]))
    with pytest.warns(UserWarning, match="^skipped data/a") as caught:
        on_cluster(client, on_error="skip", **OPTIONS)
    assert "200 of 201" in str(caught[-1].message)
    Path("data/c").write_text("{}")
    with pytest.raises(ValueError, match="every record is bad; the first is data/c"):
        on_cluster(client, on_error="skip", **OPTIONS)


def test_an_input_that_is_rewritten_stops_the_run(client):
    with pytest.raises(ValueError, match=r"^data/b (shrank|changed)"):
        on_cluster(client, progress=lambda *_: Path("data/b").write_text(""), **OPTIONS)


def test_the_command_takes_a_scheduler(client):
    address = client.scheduler.address
    run("tokenize", "data", "-o", "there", "--field=text", "--scheduler", address, check=True)
    assert bytes_of("there") == here(field="text")


def test_a_bad_record_has_its_line_in_the_whole_file(client):
    Path("data/a").write_text("\n".join([*LINES[:500], "{", *LINES[500:]]))
    with pytest.raises(ValueError, match=r"^data/a, line 501: "):
        on_cluster(client, **OPTIONS)
    assert not bytes_of("there")
    with pytest.warns(UserWarning, match="data/a, line 501: "):
        assert on_cluster(client, on_error="skip", **OPTIONS) == here(on_error="skip", **OPTIONS)


def test_a_rerun_skips_finished_shards_but_not_changed_files(client):
    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        on_cluster(client, progress=interrupt, **OPTIONS)
    assert len(list(Path("there.unfinished/shards").iterdir())) > 10
    Path("data/c").write_text(LINES[9])  # of the same size
    expected = here(**OPTIONS)
    # Spoiled behind the run's back, so that any shard of it that is done again fails.
    status = Path("data/a").stat()
    with Path("data/a").open("r+b") as file:
        file.write(Path("data/a").read_bytes()[:20_000].replace(b"{", b"?"))
    os.utime("data/a", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert on_cluster(client, **OPTIONS) == expected


def test_what_a_cluster_cannot_do_alike_is_refused(client, monkeypatch):
    with pytest.raises(ValueError, match="cannot read standard input"):
        fast.tokenize_files(TOK, "-", "there", scheduler=client.scheduler.address)
    monkeypatch.setattr(shards, "_versions", lambda job: "regex 1")
    with pytest.raises(ValueError, match=r"a worker has .*, not regex 1"):
        on_cluster(client)


def test_a_worker_is_killed_in_the_middle_of_a_shard(client):
    marker = Path("killed").absolute()

    def die_once_while_writing():
        from tokenmirror.corpus import shards

        write_log = shards.write_log

        def write_and_die(*args):
            write_log(*args)
            if not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)

        shards.write_log = write_and_die

    client.run(die_once_while_writing)
    assert on_cluster(client, **OPTIONS) == here(**OPTIONS)
    assert marker.exists()


def test_a_rank_files_options_reach_the_workers(client):
    options = small_model("tiktoken", Path("model"))
    tokenizer = fast.load("model", **options)
    Path("one.txt").write_text("1234<|x=y|>")
    address = client.scheduler.address
    fast.tokenize_files(tokenizer, "one.txt", "out", parse_special=True, scheduler=address)
    assert np.load("out.ids.npy").tolist() == [*tokenizer.encode("1234"), 702]

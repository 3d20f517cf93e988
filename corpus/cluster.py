"""Running the shards on a Dask cluster, and joining them in order."""

import pickle
import warnings
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..reference.fork_safety import NO_FORK
from .inputs import Input
from .job import Job
from .results import Result, read_log
from .shards import encode_shard, plan_shards


def encode_on_cluster(
    job: Job, sources: Sequence[Input], folder: Path, address: str
) -> Generator[Result, None, None]:
    shards = plan_shards(job, sources, folder)
    with _client_of(address) as client:
        folder.mkdir(exist_ok=True)
        # As a task, the job is sent once, and made anew if every worker that has it dies.
        # The cluster's own threads are the parallelism, unless the caller asks for more.
        pickled = pickle.dumps(replace(job, threads=job.threads or 1))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared_job = client.submit(pickle.loads, pickled, pure=False)
        futures = {
            shard.log: client.submit(encode_shard, shared_job, shard, pure=False)
            for shard in shards
            if not shard.is_finished()
        }
        for shard in shards:
            if shard.log in futures:
                futures[shard.log].result()
            yield from read_log(shard.log, job.dtype)


@contextmanager
def _client_of(address: str) -> Iterator[Any]:
    try:
        with NO_FORK:
            from distributed import Client, KilledWorker
    except ImportError as error:
        raise ImportError("a scheduler needs Dask; install tokenmirror's extra `dask`") from error
    if not isinstance(address, str) or not address:
        raise ValueError("the scheduler must be an address, such as tcp://127.0.0.1:8786")
    try:
        client = Client(address, set_as_default=False)
    except OSError as error:
        raise ConnectionError(f"no Dask scheduler answers at {address}") from error
    again = "run the same command again to go on"
    with client:
        try:
            yield client
        except KilledWorker as error:
            raise ConnectionError(f"workers keep dying on one shard; {again}") from error
        except CancelledError as error:
            raise ConnectionError(f"the cluster at {address} dropped the job; {again}") from error

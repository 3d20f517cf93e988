"""Today's models, from their tokenizer.json, against the fastest exact peer in each cell."""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Seconds, Setting, Side, figure, race, ratio, table, timed
from ..peers import LIBRARIES, Library
from ..process import peak_memory

MODELS = {
    "gpt2": "GPT-2",
    "llama3.1": "Llama 3.1",
    "qwen3": "Qwen 3",
    "gpt-oss": "gpt-oss",
    "mistral-nemo": "Mistral Nemo",
    "deepseek-v3": "DeepSeek V3",
    "gemma3": "Gemma 3",
    "modernbert": "ModernBERT",
}
UNIGRAM = {"t5": "T5", "xlm-roberta": "XLM-R"}
SHORT_LINE, SAMPLE_DOCUMENTS, PROMPTS, PROMPT_BYTES = 200, 500, 10, 100_000


def files(setting: Setting, models: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for folder, name in models.items():
        if folder in (setting.only_models or models):
            yield name, str(setting.zoo / folder / "tokenizer.json")


@cache
def readers_of(file: str) -> dict[str, Library]:
    """Trying them also pays for their imports, and for whatever a process does only once."""
    readers = {}
    for name, library in LIBRARIES.items():
        try:
            library.batch(library.opened(file), ["a"])
        except Exception:  # each refuses a model in its own way
            if name == OURS:
                raise
            print(f"{name} refuses {file}", file=sys.stderr)
        else:
            readers[name] = library
    return readers


def batch_side(library: Library, file: str) -> Side:
    def load() -> Any:
        tokenizer = library.opened(file)
        library.batch(tokenizer, ["a"])  # some peers finish loading in their first call
        return tokenizer

    return Side(load, library.batch, library.rows)


def cell(seconds: Mapping[str, Seconds], size: int) -> str:
    """Our speed over the fastest peer's, first pass (repeat pass); our MB/s; and that peer."""
    peer = min(seconds.keys() - {OURS}, key=lambda name: seconds[name].first)
    speed = figure(size / 1e6 / seconds[OURS].first)
    return f"**{ratio(seconds, 'first')}** ({ratio(seconds, 'repeat')}) {speed} {peer[0]}"


def batch_rows(setting: Setting, models: Mapping[str, str]) -> Iterator[Row]:
    for name, file in files(setting, models):
        sides = {peer: batch_side(library, file) for peer, library in readers_of(file).items()}
        row = {"model": name}
        for corpus in setting.corpus_names():
            documents = setting.documents(corpus)
            row[corpus] = cell(race(sides, documents, setting.runs), sum(map(len, documents)))
        yield row


@table("Batch, one thread")
def one_thread(setting: Setting) -> Iterator[Row]:
    """`encode_batch` on a whole corpus."""
    yield from batch_rows(setting, MODELS | {"bert-uncased": "BERT"})


@table("Batch, two threads", threads=2)
def two_threads(setting: Setting) -> Iterator[Row]:
    """The same."""
    yield from batch_rows(setting, MODELS)


# ---- One call at a time


def prompts_of(documents: list[bytes], turn: bytes) -> list[bytes]:
    """Each is a chat, whose messages are documents from all over the corpus."""
    per_prompt = PROMPT_BYTES // len(documents[0])
    chosen = documents[1 :: max(len(documents) // (PROMPTS * per_prompt), 1)]
    starts = range(0, len(chosen), per_prompt)[:PROMPTS]
    return [turn.join(chosen[at : at + per_prompt]) for at in starts]


def lines_of(documents: list[bytes]) -> list[bytes]:
    sample = documents[:: max(len(documents) // SAMPLE_DOCUMENTS, 1)]
    return [line for text in sample for line in text.splitlines() if 0 < len(line) <= SHORT_LINE]


def calling(load: Callable[[], Callable[[Any], Any]]) -> Side:
    return Side(
        load,
        lambda call, inputs: map(call, inputs),
        timed_run=lambda call, inputs: deque(map(call, inputs), maxlen=0),
    )


def encoder_side(library: Library, file: str, template: list[int]) -> Side:
    def load() -> Callable[[str], list[int]]:
        encode = library.encoder(library.opened(file), template)
        encode("a")
        return encode

    return calling(load)


def encode_rows(setting: Setting, texts_of: Callable[..., list[bytes]]) -> Iterator[Row]:
    for name, file in files(setting, MODELS):
        ours = fast.load(file)
        template, turn = ours.encode("", add_special=True), min(ours.special_tokens).encode()
        callers = {peer: each for peer, each in readers_of(file).items() if each.encoder}
        sides = {peer: encoder_side(library, file, template) for peer, library in callers.items()}
        row = {"model": name}
        for corpus in setting.corpus_names():
            texts = texts_of(setting.documents(corpus), turn)
            row[corpus] = cell(race(sides, texts, setting.runs), sum(map(len, texts)))
        yield row


@table("One 100 KB chat prompt a call")
def prompts(setting: Setting) -> Iterator[Row]:
    """`encode` to a list, with `parse_special` and `add_special`, on ten different prompts."""
    yield from encode_rows(setting, prompts_of)


@table("One short line a call")
def lines(setting: Setting) -> Iterator[Row]:
    """The same, on 2 MB of lines of up to 200 bytes."""
    yield from encode_rows(setting, lambda documents, _: lines_of(documents))


@table("Decode")
def decode(setting: Setting) -> Iterator[Row]:
    """From a document's list of ids to a `str`, for 500 documents."""
    for name, file in files(setting, MODELS):
        sides = {}
        for peer, library in readers_of(file).items():
            if library.decoder:  # which keeps nothing between calls, so one load serves all
                (call := library.decoder(library.opened(file)))([100])
                sides[peer] = calling(lambda call=call: call)
        row, encode = {"model": name}, fast.load(file).encode
        for corpus in setting.corpus_names():
            documents = setting.documents(corpus)
            sample = documents[:: max(len(documents) // SAMPLE_DOCUMENTS, 1)]
            ids = [encode(document.decode()) for document in sample]
            row[corpus] = cell(race(sides, ids, setting.runs, list), sum(map(len, sample)))
        yield row


# ---- Loading


def load_and_use(library: Library, file: str) -> tuple[float, float]:
    """Some work waits for the first call, so that counts too. Then the same for a first decode."""
    loading, tok = timed(library.opened, file)
    loading += timed(library.batch, tok, ["a"])[0]
    return loading, loading + (timed(library.decoder(tok), [100])[0] if library.decoder else 0)


def against_best(costs: Mapping[str, float]) -> str:
    peer = min(costs.keys() - {OURS}, key=costs.__getitem__)
    return f"**{figure(costs[peer] / costs[OURS])}x** {figure(costs[OURS])} {peer[0]}"


@table("Load")
def load(setting: Setting) -> Iterator[Row]:
    """Milliseconds until the first ids, and until the first decoded text too."""
    for name, file in files(setting, MODELS | UNIGRAM):
        readers = readers_of(file)
        runs = [{n: load_and_use(readers[n], file) for n in readers} for _ in range(setting.runs)]
        row = {"model": name}
        for phase, column in enumerate(["to encode", "to decode too"]):
            row[column] = against_best(
                {n: 1000 * median(run[n][phase] for run in runs) for n in readers}
            )
        yield row


@table("Peak memory")
def memory(setting: Setting) -> Iterator[Row]:
    """MB that a new process adds to import, load and encode: one word, and then en as one batch."""
    documents = setting.documents(setting.corpus_names()[0] if setting.only_corpora else "en")
    for name, file in files(setting, MODELS):
        peaks = {peer: peak_memory(peer, file, documents) for peer in readers_of(file)}
        columns = enumerate(["one word", "a batch"])
        yield {"model": name} | {
            c: against_best({n: peaks[n][i] for n in peaks}) for i, c in columns
        }


# ---- Against ourselves


def with_pattern_changed(file: Path, old: str, new: str, folder: str) -> str:
    fields = json.loads(file.read_bytes())
    pattern = fields["pre_tokenizer"]["pretokenizers"][0]["pattern"]
    pattern["Regex"] = pattern["Regex"].replace(old, new)
    (changed := Path(folder, f"{len(list(Path(folder).iterdir()))}.json")).write_text(
        json.dumps(fields)
    )
    return str(changed)


@table("Other forms of a model")
def other_forms(setting: Setting) -> Iterator[Row]:
    """Our speed over ours on the usual form: a batch, one thread, first pass."""
    llama, ours = setting.zoo / "llama3.1" / "tokenizer.json", LIBRARIES[OURS]
    with TemporaryDirectory() as folder:
        changed = partial(with_pattern_changed, llama, "{1,3}", folder=folder)
        pairs = {
            "Llama 3.1 with `{1,4}` for `{1,3}`": (changed("{1,4}"), llama),
            "Llama 3.1 with `{2,3}`, which runs from tables": (changed("{2,3}"), llama),
            "T5 from its tokenizer.json, over its .model": (
                setting.zoo / "t5" / "tokenizer.json",
                setting.models / "t5" / "spiece.model",
            ),
        }
        for name, pair in pairs.items():
            row = {"form": name}
            for corpus in setting.corpus_names():
                texts = [document.decode() for document in setting.documents(corpus)]
                runs = [
                    [timed(ours.batch, ours.opened(str(file)), texts)[0] for file in pair]
                    for _ in range(setting.runs)
                ]
                row[corpus] = f"**{figure(median(usual / other for other, usual in runs))}x**"
            yield row

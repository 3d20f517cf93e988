"""One changed import: our AutoTokenizer and our tiktoken, each against the library itself."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import chain
from typing import Any

from ..method import OURS, Row, Setting, Side, figure, race, speed_row, table

MODELS = {"qwen3": None, "deepseek-v3": None, "bert-uncased": "bert"}
"""With the type that a config.json would give, where nothing else names the class."""
RANK_FILES = "cl100k_base", "o200k_base"
DOCUMENTS = 500  # about 2 MB, for which transformers takes two seconds
SHORT_TEXTS = 5000


def sample(setting: Setting, corpus: str) -> list[bytes]:
    documents = setting.documents(corpus, leave_out=["<|"])
    return documents[:: max(len(documents) // DOCUMENTS, 1)]


def models_of(setting: Setting) -> list[str]:
    if not find_spec("transformers"):
        print("Left out: it needs the transformers environment.")
        return []
    return [model for model in MODELS if model in (setting.only_models or MODELS)]


def auto_sides(setting: Setting, model: str, *rest: Callable[..., Any]) -> dict[str, Side]:
    """`rest` are the other fields of a Side."""
    import transformers

    from tokenmirror.fast.transformers import AutoTokenizer

    def loader(auto: Any) -> Callable[[], Any]:
        def load() -> Any:
            tokenizer = auto.from_pretrained(setting.zoo / model, tokenizer_type=MODELS[model])
            # The stages for offsets and for decoding are compiled on first use, and count as load.
            # A short text would not reach them, since the backend keeps those.
            tokenizer.decode(tokenizer("a " * 500, return_offsets_mapping=True).input_ids)
            return tokenizer

        return load

    transformers.logging.set_verbosity_error()
    autos = {OURS: AutoTokenizer, "transformers": transformers.AutoTokenizer}
    return {name: Side(loader(auto), *rest) for name, auto in autos.items()}


def encoding_rows(setting: Setting, *rest: Callable[..., Any]) -> Iterator[Row]:
    for model in models_of(setting):
        sides = auto_sides(setting, model, *rest)
        for corpus in setting.corpus_names():
            documents = sample(setting, corpus)
            seconds = race(sides, documents, setting.runs)
            loads = " / ".join(figure(each.load) for each in seconds.values())
            speeds = speed_row(sides, seconds, sum(map(len, documents)))
            yield {"model": model, "corpus": corpus, **speeds, "load, s": loads}


@table("drop-in, tokenizer(documents), one thread")
def documents(setting: Setting) -> Iterator[Row]:
    """On 2 MB of each corpus, in documents of 4 KB. MB/s, first pass (repeat pass)."""
    return encoding_rows(
        setting, lambda tokenizer, texts: tokenizer(texts), lambda out: out.input_ids
    )


@table("drop-in, with offsets, one thread")
def with_offsets(setting: Setting) -> Iterator[Row]:
    """The same, with `return_offsets_mapping=True`."""
    return encoding_rows(
        setting,
        lambda tokenizer, texts: tokenizer(texts, return_offsets_mapping=True),
        lambda out: chain(out.input_ids, out.offset_mapping),
    )


@table("drop-in, batch_decode, one thread")
def batch_decode(setting: Setting) -> Iterator[Row]:
    """`batch_decode` on the lists of ids of those documents. MB/s of the documents."""
    for model in models_of(setting):
        sides = auto_sides(setting, model, lambda tokenizer, rows: tokenizer.batch_decode(rows))
        encoder = sides[OURS].load()
        for corpus in setting.corpus_names():
            documents = sample(setting, corpus)
            rows = encoder(list(map(bytes.decode, documents))).input_ids
            seconds = race(sides, rows, setting.runs, fresh=list)
            speeds = speed_row(sides, seconds, sum(map(len, documents)))
            yield {"model": model, "corpus": corpus, **speeds}


@table("drop-in, one short text a call")
def short_texts(setting: Setting) -> Iterator[Row]:
    """`tokenizer(text)` on up to 60 bytes at a time, where transformers' own Python weighs most."""
    for model in models_of(setting):
        sides = auto_sides(setting, model, lambda each, texts: [each(t).input_ids for t in texts])
        for corpus in setting.corpus_names():
            lines = b"".join(sample(setting, corpus)).splitlines()
            texts = [line[:60].decode(errors="ignore").encode() for line in lines[:SHORT_TEXTS]]
            speeds = speed_row(sides, race(sides, texts, setting.runs), sum(map(len, texts)))
            yield {"model": model, "corpus": corpus, **speeds}


def tiktoken_sides(setting: Setting, name: str) -> dict[str, Side]:
    """The ranks come from the zoo, so that nothing is downloaded."""
    import tiktoken
    from tiktoken.load import load_tiktoken_bpe

    from tokenmirror.fast import tiktoken as ours
    from tokenmirror.reference.formats.tiktoken.known import KNOWN

    known = next(each for each in KNOWN.values() if each.name == name)
    ranks = load_tiktoken_bpe(str(next(setting.zoo.glob(f"*/{name}.tiktoken"))))
    arguments = {
        "pat_str": known.pattern,
        "mergeable_ranks": ranks,
        "special_tokens": known.special,
    }
    return {
        side: Side(
            lambda library=library: library.Encoding(name, **arguments),
            lambda encoding, texts: list(map(encoding.encode, texts)),
        )
        for side, library in ((OURS, ours), ("tiktoken", tiktoken))
    }


@table("drop-in, tiktoken's encode, one thread")
def tiktoken_encode(setting: Setting) -> Iterator[Row]:
    """`encode(document)` for each document of a corpus. MB/s, first pass (repeat pass)."""
    for name in RANK_FILES:
        sides = tiktoken_sides(setting, name)
        for corpus in setting.corpus_names():
            documents = setting.documents(corpus, leave_out=["<|"])
            speeds = speed_row(
                sides, race(sides, documents, setting.runs), sum(map(len, documents))
            )
            yield {"encoding": name, "corpus": corpus, **speeds}

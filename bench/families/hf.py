"""Models read from their tokenizer.json, against gigatoken, nanotoken and tokenizers."""

from collections.abc import Iterator
from typing import Any

from tokenmirror import fast

from ..method import OURS, Row, Setting, Side, figure, race, ratio, speed_row, table

# Each with the peer, besides tokenizers, that reads it. gigatoken refuses SmolLM2's pre-tokenizer.
MODELS = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": None,
    "google-bert/bert-base-uncased": "nanotoken",
    "google-t5/t5-small": None,
}


def batch_sides(model: str) -> dict[str, Side]:
    import nanotoken
    import tokenizers
    from huggingface_hub import hf_hub_download

    file = hf_hub_download(model, "tokenizer.json")

    def bare(tokenizer: Any, texts: list[str]) -> Any:
        return tokenizer.encode_batch(texts, add_special_tokens=False)

    sides = {
        OURS: Side(
            lambda: fast.load(file),
            lambda tokenizer, texts: tokenizer.encode_batch(texts, parse_special=True),
            fast.Batch.tolist,
        ),
        "nanotoken": Side(lambda: nanotoken.Tokenizer(file), bare, lambda out: out.to_list()),
        "tokenizers": Side(
            lambda: tokenizers.Tokenizer.from_file(file).compile(),
            bare,
            lambda out: (list(encoding.ids) for encoding in out),
        ),
    }
    return {name: sides[name] for name in (OURS, MODELS[model], "tokenizers") if name}


def register_batch_table(model: str) -> None:
    @table(f"tokenizer.json batch, {model.partition('/')[2]}, one thread")
    def rows(setting: Setting) -> Iterator[Row]:
        """With `parse_special`, MB/s, first pass (repeat pass). The ratio is to the faster peer."""
        sides = batch_sides(model)
        special = sides[OURS].load().special_tokens
        for corpus in setting.corpus_names():
            documents = setting.documents(corpus, special)
            seconds = race(sides, documents, setting.runs)
            yield {"corpus": corpus} | speed_row(sides, seconds, sum(map(len, documents)))


for name in MODELS:
    register_batch_table(name)


@table("tokenizer.json load")
def load(setting: Setting) -> Iterator[Row]:
    """Milliseconds, in a process that has loaded a model before."""
    for model in MODELS:
        seconds = race(batch_sides(model), [b"a"], setting.runs)
        times = dict.fromkeys((OURS, "nanotoken", "tokenizers"), "")
        times |= {name: figure(1000 * taken.load) for name, taken in seconds.items()}
        yield {"model": model} | times | {"ratio": f"**{ratio(seconds, 'load')}**"}

"""Compare the zoo's models with their oracles: ids and decoded text.

Each gets the golden texts and its own added tokens. With corpora, `fast` also gets 1 MB of each,
and `reference` a tenth of that. A model that does not run wholly in C stops the run.
"""

import argparse
import json
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from comparing import compare, documents_of, without_surrogates

from tokenmirror import fast, reference
from tokenmirror.conformance.golden import golden_texts
from tokenmirror.reference.pipeline.stage import in_surroundings
from tokenmirror.reference.tokenizer import pipeline_of

Side = Callable[[str], Any]
"""Gives a text's ids, with special tokens read and added, and the text of every other id."""

LINES_IN_DOCUMENT, MOST_TOKENS = 20, 400


def side(encode: Callable[[str], Any], decode: Callable[[list[int]], str]) -> Side:
    return lambda text: (ids := list(encode(text)), decode(ids), decode(ids[::2]))


def by_tokenizers(folder: Path, _: Any) -> Side:
    from tokenizers import Tokenizer

    oracle = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    return side(
        lambda text: oracle.encode(text, padding=None, truncation=None).ids,
        lambda ids: oracle.decode(ids, skip_special_tokens=False),
    )


def by_tiktoken(folder: Path, ours: Any) -> Side:
    """tiktoken defines OpenAI's encodings. For the others it is told what a rank file lacks."""
    import tiktoken
    from tiktoken.load import load_tiktoken_bpe
    from tiktoken_ext import openai_public

    [file] = folder.iterdir()
    ranks = load_tiktoken_bpe(str(file))
    if published := openai_public.ENCODING_CONSTRUCTORS.get(file.stem):
        with patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):
            oracle = tiktoken.Encoding(**published())
    else:
        pattern, special = pipeline_of(ours).pre_tokenizers[0].pattern.source, ours.special_tokens
        oracle = tiktoken.Encoding(
            "", pat_str=pattern, mergeable_ranks=ranks, special_tokens=dict(special)
        )
    first = ours.encode("", add_special=True)
    return side(lambda text: first + oracle.encode(text, allowed_special="all"), oracle.decode)


def by_mistral_common(folder: Path, _: Any) -> Side:
    from mistral_common.tokens.tokenizers.base import SpecialTokenPolicy
    from mistral_common.tokens.tokenizers.tekken import Tekkenizer

    oracle = Tekkenizer.from_file(folder / "tekken.json")
    return side(
        lambda text: oracle.encode(text, bos=True, eos=False),
        lambda ids: oracle.decode(ids, SpecialTokenPolicy.KEEP),
    )


def by_transformers(folder: Path, _: Any) -> Side:
    from transformers import BertTokenizer

    oracle = BertTokenizer.from_pretrained(folder)
    return side(
        lambda text: oracle.encode(text, verbose=False),
        lambda ids: oracle.decode(ids, clean_up_tokenization_spaces=False),
    )


ORACLES = {
    "hf": by_tokenizers,
    "tiktoken": by_tiktoken,
    "tekken": by_mistral_common,
    "wordpiece": by_transformers,
}


def by_us(tokenizer: Any) -> Side:
    reads = tokenizer.kind != "tekken"  # mistral-common never reads special tokens
    return side(
        lambda text: tokenizer.encode(text, parse_special=reads, add_special=True), tokenizer.decode
    )


def hard_texts(tokenizer: Any) -> Iterator[str]:
    yield from without_surrogates(golden_texts().values())
    pipeline = pipeline_of(tokenizer)
    added = [
        token.piece for token in pipeline.added_tokens.tokens + pipeline.normalized_tokens.tokens
    ]
    yield from in_surroundings(added[:: 1 + len(added) // MOST_TOKENS])
    yield from ("a ".join(added[at : at + 50]) for at in range(0, len(added), 50))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zoo", type=Path)
    parser.add_argument("corpora", type=Path, nargs="*", help="UTF-8 files")
    parser.add_argument("--kinds", default="hf,tiktoken", help=f"some of {','.join(ORACLES)}")
    parser.add_argument("--only-fast", action="store_true", help="leave out the reference")
    args = parser.parse_args()
    corpora = {path.stem: documents_of(path, LINES_IN_DOCUMENT) for path in args.corpora}
    files = json.loads(Path(__file__).with_name("zoo.json").read_bytes())
    warnings.filterwarnings("error", ".*in C", RuntimeWarning)
    for name in sorted({file.partition("/")[0] for file in files}):
        if f"zoo/{name}" in os.environ.get("TOKENMIRROR_LEAVE_OUT", "").split():
            print(f"{name}: left out")
            continue
        quick = fast.load(args.zoo / name)
        if quick.kind not in args.kinds.split(","):
            continue
        sides = {"oracle": ORACLES[quick.kind](args.zoo / name, quick), "fast": by_us(quick)}
        slow = {} if args.only_fast else {"reference": by_us(reference.load(args.zoo / name))}
        compare(f"{name}, hard texts", sides | slow, list(hard_texts(quick)))
        for corpus, documents in corpora.items():
            compare(f"{name}, {corpus}", sides, documents)
            if slow:
                compare(f"{name}, {corpus}", sides | slow, documents[::10])


if __name__ == "__main__":
    main()

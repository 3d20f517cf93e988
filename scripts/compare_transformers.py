"""Compare accelerated tokenizers with transformers' own. Run it where transformers 5 is installed.

calls         seeded random calls with random settings, on each model of the zoo
code-points   ids and offsets around each code point, on each model of the zoo
programs      whole programs on real models from the Hub; needs datasets and sentence-transformers
"""

import argparse
import importlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

os.environ["RUST_BACKTRACE"] = "0"  # some random settings make tokenizers panic, as it should
sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))

import transformers

MODEL_TYPES = {
    "albert": "albert",
    "bert-ner": "bert",
    "bert-uncased": "bert",
    "clip": "clip",
    "gpt2": "gpt2",
    "roberta": "roberta",
    "xlm-roberta": "xlm-roberta",
}
"""The zoo has no config.json, from which AutoTokenizer would learn these models' classes."""
CHARACTERS_A_TEXT = 64
SENTENCES = [
    "Wolfgang Schäuble met Zoë O'Connor at Siemens in São Paulo, on 3 May.",
    "How many people live in Berlin?",
    "Berlin has 3,520,031 registered inhabitants, in an area of 891.82 km². 北京 has more.",
]


def zoo_pairs(args: argparse.Namespace, ours: Any) -> Iterator[tuple[str, Any, Any]]:
    for folder in sorted(args.zoo.iterdir()):
        if folder.name in (args.model or [folder.name]):
            options = {"tokenizer_type": MODEL_TYPES.get(folder.name)}
            try:
                theirs = transformers.AutoTokenizer.from_pretrained(folder, **options)
            except (ValueError, ImportError):
                print(f"{folder.name}: transformers does not load it")
                continue
            name = f"{folder.name} ({type(theirs).__name__})"
            yield name, ours.AutoTokenizer.from_pretrained(folder, **options), theirs


def calls(args: argparse.Namespace, module: Any) -> Iterator[tuple[str, list[str]]]:
    from random_calls import differences

    for name, ours, theirs in zoo_pairs(args, module):
        yield f"{name}, {args.count} calls", list(differences(ours, theirs, args.seed, args.count))


def code_points(args: argparse.Namespace, module: Any) -> Iterator[tuple[str, list[str]]]:
    codes = [code for code in range(args.below) if not 0xD800 <= code < 0xE000]
    runs = [codes[at : at + CHARACTERS_A_TEXT] for at in range(0, len(codes), CHARACTERS_A_TEXT)]
    options = {"return_offsets_mapping": True, "return_attention_mask": False, "verbose": False}
    for name, ours, theirs in zoo_pairs(args, module):
        found = []
        for at in range(0, len(runs), 256):
            texts = ["".join(f"a{c}'s {c}\u0301{c}1" for c in map(chr, r)) for r in runs[at:][:256]]
            one, two = (
                zip(*each(texts, **options).values(), strict=True) for each in (ours, theirs)
            )
            rows = zip(runs[at:], one, two, strict=False)
            found += [f"from U+{run[0]:04X}" for run, a, b in rows if a != b]
        yield f"{name}, {len(codes):,} code points", found


# ---- Programs. Each takes an AutoTokenizer, which is all that differs between its two runs.


def entities(auto: Any) -> object:
    name = "dslim/bert-base-NER"
    tokenizer = auto.from_pretrained(name)
    tagger = transformers.pipeline("ner", name, tokenizer=tokenizer, aggregation_strategy="first")
    return tagger(SENTENCES)


def scores(auto: Any) -> object:
    name = "cross-encoder/ms-marco-MiniLM-L6-v2"
    options = {"padding": True, "truncation": True, "return_tensors": "pt"}
    inputs = auto.from_pretrained(name)([SENTENCES[1]] * 3, SENTENCES, **options)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    return model(**inputs).logits.tolist()


def embeddings(auto: Any) -> object:
    from sentence_transformers import SentenceTransformer

    name = "sentence-transformers/all-MiniLM-L6-v2"
    model, tokenizer = SentenceTransformer(name), auto.from_pretrained(name)
    model[0].processor = tokenizer
    assert model.tokenizer is tokenizer
    return model.encode(SENTENCES).tolist()


def streamed_chat(auto: Any) -> object:
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tokenizer = auto.from_pretrained(name)
    chat = [{"role": "user", "content": SENTENCES[1]}]
    inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    streamer = transformers.TextIteratorStreamer(tokenizer, skip_prompt=True, timeout=120)
    options = {"streamer": streamer, "max_new_tokens": 16, "do_sample": False}
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    threading.Thread(target=model.generate, kwargs={**inputs, **options}).start()
    return list(streamer)


def mapped_dataset(auto: Any) -> object:
    from datasets import Dataset

    tokenizer = auto.from_pretrained("FacebookAI/roberta-base")

    def tokenize(rows: Any) -> Any:
        return tokenizer(rows["text"], truncation=True, max_length=16, return_offsets_mapping=True)

    tokenize({"text": SENTENCES})  # as programs do, before the workers are forked
    dataset = Dataset.from_dict({"text": SENTENCES * 50})
    return dataset.map(tokenize, batched=True, num_proc=2).to_dict()


def programs(args: argparse.Namespace, module: Any) -> Iterator[tuple[str, list[str]]]:
    each: Callable[[Any], object]
    for each in entities, scores, embeddings, streamed_chat, mapped_dataset:
        if each.__name__ in (args.model or [each.__name__]):
            found, expected = each(module.AutoTokenizer), each(transformers.AutoTokenizer)
            yield f"{each.__name__}, {expected!r:.70}…", [f"{found!r:.500}"] * (found != expected)


def main() -> None:
    jobs = {"calls": calls, "code-points": code_points, "programs": programs}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("zoo", type=Path, nargs="?", default=Path(".zoo"))
    parser.add_argument("--model", action="append", help="only this model, or this program")
    parser.add_argument("--half", choices=("fast", "reference"), default="fast")
    parser.add_argument("--count", type=int, default=1000, help="of calls on each model")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--below", type=lambda n: int(n, 16), default=0x110000, help="a code point")
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    module, failed = importlib.import_module(f"tokenmirror.{args.half}.transformers"), False
    for name, found in jobs[args.job](args, module):
        print(f"{name}: {len(found)} differences", *found[:3], sep="\n  ", flush=True)
        failed |= bool(found)
    sys.exit(failed)


if __name__ == "__main__":
    main()

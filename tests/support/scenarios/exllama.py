"""ExLlama's ExLlamaTokenizer."""

import copy
import inspect
import pickle
import re
from itertools import product

from sentencepiece_models import NORMAL, make_up

from . import TEXTS, Case, Departure, raising, scenario

ORACLES = ["sentencepiece", "torch"]
MODELS = {
    "demo": "demo-spm",
    "llama2": "llama2/tokenizer.model",
    "mistral": "mistral/tokenizer.model",
    "mistral-v3": "mistral/tokenizer-v3.model",
    "t5": "t5/spiece.model",
}
# T5 has no BOS, its EOS is 1 and its unknown id is 2. Mistral numbers these as Llama does.
LAYOUTS = {label: MODELS[label] for label in ("demo", "llama2", "t5")}
SURROGATE = re.compile("[\ud800-\udfff]")  # which would make a whole batch an error
INPUTS = {
    "text": "Hello, world",
    "empty": "",
    "specials": "<s>a</s> b<unk><s></s>c <s",
    "one row": ["a <s>b"],
    "even": ["the", "the"],
    "ragged": ["the end of it", "", "<unk> 中", "a"],
    "empty rows": ["", ""],
    "bytes": [b"caf\xc3\xa9 \xff\xe4\xb8", "a", bytearray(b"\xef\xbf\xbd")],
}


def path_of(model):
    return str(model / "tokenizer.model" if model.is_dir() else model)


def without_torch(api, model):
    ours = "tensors" in inspect.signature(api.ExLlamaTokenizer).parameters
    return api.ExLlamaTokenizer(path_of(model), **{"tensors": "np"} if ours else {})


def is_caught_as(kind, call):
    """For our errors that are of several types at once, of which a record would name the first."""
    try:
        call()
    except kind:
        return True
    return False


def described(result):
    """What a tensor and an array have in common."""
    if isinstance(result, tuple):
        return tuple(map(described, result))
    if result is None:
        return None
    return [str(result.dtype).removeprefix("torch."), list(result.shape), result.tolist()]


def every_flag(tokenizer, describe):
    for name, text in INPUTS.items():

        def encode(mask, width, bos, eos, special):
            try:
                return describe(tokenizer.encode(text, mask, width, bos, eos, special))
            except RuntimeError:
                return "RuntimeError"

        for mask, bos, eos, special in product([False, True], repeat=4):
            yield Case(
                f"{name} {mask:d}{bos:d}{eos:d}{special:d}",
                lambda: [encode(mask, width, bos, eos, special) for width in (*range(12), 2048)],
            )


@scenario("exllama-texts", models=MODELS, oracles=ORACLES)
def texts(api, model, folder):
    tokenizer = without_torch(api, model)

    def there_and_back(text, special):
        ids = tokenizer.encode(text, encode_special_characters=special)[0]
        decoded = tokenizer.decode(ids, special)
        return [ids.tolist(), tokenizer.num_tokens(text, special), decoded == text or decoded]

    for name, text in TEXTS.items():
        yield Case(name, lambda: there_and_back(text, False))
        if "<" in text:
            yield Case(f"{name}:special", lambda: there_and_back(text, True))
    short = [text for text in TEXTS.values() if len(text) < 200 and not SURROGATE.search(text)]
    yield Case("batch", lambda: described(tokenizer.encode(short, return_mask=True)))
    yield Case("batch back", lambda: tokenizer.decode(tokenizer.encode(short, add_eos=True)))
    names = ["unk_token", "bos_token", "eos_token", "special_characters", "newline_token_id"]
    for name in [*names, "unk_token_id", "bos_token_id", "eos_token_id", "pad_token_id"]:
        yield Case(name, lambda: getattr(tokenizer, name))
    yield Case("path", lambda: tokenizer.path == path_of(model))
    yield Case("IdToPiece", lambda: tokenizer.tokenizer.IdToPiece([0, 13, 300]))


@scenario("exllama-arrays", models=LAYOUTS, oracles=ORACLES)
def arrays(api, model, folder):
    tokenizer = without_torch(api, model)
    yield from every_flag(tokenizer, described)

    counted = {**INPUTS, "raw": b"a\xff", "none": []}
    for (name, text), special in product(counted.items(), [False, True]):
        if not (special and name in ("raw", "none")):
            yield Case(f"num_tokens {name} {special}", lambda: tokenizer.num_tokens(text, special))
    yield Case("an id as the text", lambda: described(tokenizer.encode(5, add_eos=True)))
    for text, kind in [
        (None, RuntimeError),
        (b"a", TypeError),
        (("a", "b"), ValueError),
        ("\ud800", RuntimeError),
        (["a", "\ud800"], TypeError),
        (["a", None], TypeError),
        ([["a"]], TypeError),
    ]:
        yield Case(f"encode {text!a}", lambda: is_caught_as(kind, lambda: tokenizer.encode(text)))
    for text, kind in [
        (None, TypeError),
        (5, TypeError),
        ("\ud800", RuntimeError),
        ([5], TypeError),
    ]:
        count = lambda: tokenizer.num_tokens(text)  # noqa: E731
        yield Case(f"num_tokens {text!a}", lambda: is_caught_as(kind, count))
    empty = Departure("an empty batch", lambda: (["int64", [0, 0], []], None))
    yield Case("no texts", lambda: described(tokenizer.encode([], True)), "", empty)

    tokenizer.pad_token_id, tokenizer.bos_token_id, tokenizer.eos_token_id = 7, 8, 9
    tokenizer.special_characters.append(("end", 10))
    clones = {"itself": lambda t: t, "copy": copy.copy, "deepcopy": copy.deepcopy}
    for name, clone in (clones | {"pickle": lambda t: pickle.loads(pickle.dumps(t))}).items():
        twin = clone(tokenizer)
        batch = twin.encode(["the end", "a"], True, 16, True, True)
        single = twin.encode("the end<s>", encode_special_characters=True)
        yield Case(f"changed settings, {name}", lambda: described((*batch, single)))
        yield Case(f"decoded, {name}", lambda: [twin.decode(batch[0]), twin.decode(single, True)])


@scenario("exllama-zero", models={"made-up": "demo-spm"}, oracles=ORACLES)
def a_real_id_zero(api, model, folder):
    """The real models never give id 0 for a text. This one does, for each unknown character."""
    (folder / "tokenizer.model").write_bytes(make_up("BPE", [("▁", 0, NORMAL), ("a", 0, NORMAL)]))
    tokenizer = without_torch(api, folder)
    ids, mask = tokenizer.encode(["a?a a", "?"], return_mask=True, max_seq_len=8)
    yield Case("masked as padding", lambda: described((ids, mask)))
    yield Case("dropped from a batch", lambda: tokenizer.decode(ids))
    yield Case("kept in a row", lambda: tokenizer.decode(ids[0]))


@scenario("exllama-files", models={"demo": "demo-spm"}, oracles=ORACLES, uses_engine=False)
def files(api, model, folder):
    (folder / "text.model").write_text("not a model")
    (folder / "empty.model").touch()
    (folder / "a folder" / "tokenizer.model").mkdir(parents=True)
    for name in "missing.model", "text.model", "empty.model", "a folder":
        load = lambda: without_torch(api, folder / name)  # noqa: E731
        yield Case(name, lambda: is_caught_as(RuntimeError, load))


@scenario("exllama-tensors", models=LAYOUTS, oracles=ORACLES, torch=True)
def tensors(api, model, folder):
    import torch

    tokenizer = api.ExLlamaTokenizer(path_of(model))
    yield from every_flag(tokenizer, lambda result: result)

    rows = [[0, 0, 1, 400, 2, 401], [1, 400, 0, 401, 402, 2], [0] * 6, [2, 2, 400, 1, 1, 401]]
    odd = [400, 0, [], [[]], [400.0], [[0.0]], [True], [-1], [10**6], [2**31], [[400, 2, 1, -1]]]
    for ids, special in product([rows, *rows, [rows], [[rows]], *odd], [False, True]):
        yield Case(f"decode {ids} {special}", lambda: tokenizer.decode(torch.tensor(ids), special))
    yield Case("decode no rows", lambda: tokenizer.decode(torch.zeros(0, 3).long()))
    yield Case("decode int32", lambda: tokenizer.decode(torch.tensor(rows, dtype=torch.int32)))
    containers = {"list": list, "array": lambda ids: torch.tensor(ids).numpy()}
    containers["list of tensors"] = lambda ids: list(torch.tensor(ids))
    for (name, contain), ids in product(containers.items(), [rows, rows[0]]):
        alike = Departure("it reads as a tensor does", lambda: tokenizer.decode(torch.tensor(ids)))
        yield Case(f"decode {name} {len(ids)}", lambda: tokenizer.decode(contain(ids)), "", alike)
    refused = Departure("a tuple is no text", raising(TypeError()))
    yield Case("a tuple of ids as the text", lambda: tokenizer.encode((1, 2)), "", refused)

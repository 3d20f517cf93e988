"""SapnousTokenizer, with the calls that it inherits from transformers."""

from itertools import product
from pathlib import Path

from . import TEXTS, Case, Departure, raising, scenario
from .curated import ODD_MERGES, repickled

ORACLES = ["transformers", "regex"]
DEMO = {"demo": "demo-bpe"}
SHORT, LONG = "the fox", "Hello, world. The lazy dog was sleeping."
ATTRIBUTES = """vocab_size special_tokens special_tokens_map all_special_tokens all_special_ids
    unk_token unk_token_id bos_token bos_token_id eos_token eos_token_id pad_token pad_token_id
    sep_token_id mask_token_id additional_special_tokens additional_special_tokens_ids
    added_tokens_encoder added_tokens_decoder unique_no_split_tokens add_prefix_space padding_side
    truncation_side model_max_length model_input_names is_fast pad_token_type_id""".split()  # noqa: SIM905


def load(api, model, **settings):
    return api.SapnousTokenizer(str(model / "vocab.json"), str(model / "merges.txt"), **settings)


def state(tokenizer):
    return {name: getattr(tokenizer, name) for name in ATTRIBUTES} | {"len": len(tokenizer)}


@scenario("sapnous-texts", models=DEMO | {"gpt2": "gpt2"}, oracles=ORACLES)
def texts(api, model, folder):
    tokenizer, prefixed = load(api, model), load(api, model, add_prefix_space=True)

    def there_and_back(text):
        ids = tokenizer.encode(text)
        return [ids, tokenizer.decode(ids)]

    for name, text in TEXTS.items():
        yield Case(name, lambda: there_and_back(text))
        if not name.startswith("boundaries") and len(text) < 1000:
            # Beyond Latin-1 the source only raises, so give it each text's bytes as well.
            narrow = text.encode(errors="replace").decode("latin-1")
            yield Case(f"{name}:bytes", lambda: there_and_back(narrow))
            yield Case(f"{name}:prefixed", lambda: prefixed.tokenize(narrow))
    for name in [*ATTRIBUTES, "encoder", "decoder", "bpe_ranks", "byte_encoder", "byte_decoder"]:
        yield Case(name, lambda: getattr(tokenizer, name))
    yield Case("get_vocab", tokenizer.get_vocab)
    yield Case("pat", lambda: tokenizer.pat.findall("we'll  a_b 12ab ?!\n"))
    for word in ["banana", "Ġthe", "<|pad|>", "a", "..."]:
        yield Case(f"bpe {word}", lambda: tokenizer.bpe(word))
    for tokens in ["a", "no such", ["a", "<|pad|>", "Ġthe"], [], None]:
        yield Case(f"to ids {tokens}", lambda: tokenizer.convert_tokens_to_ids(tokens))
    yield Case("to string", lambda: tokenizer.convert_tokens_to_string(["a", "Ġb", "Ã", "©", "ä"]))
    eos = tokenizer.eos_token_id
    for ids, skip in product([100, eos, [], [100, eos, 101], [10**6, -1], (100, 101)], [0, 1]):
        yield Case(f"to tokens {ids} {skip}", lambda: tokenizer.convert_ids_to_tokens(ids, skip))
        yield Case(f"decode {ids} {skip}", lambda: tokenizer.decode(ids, skip))
    spaced = tokenizer.encode("a , b . do n't")
    yield Case("untidied", lambda: tokenizer.decode(spaced, clean_up_tokenization_spaces=False))
    yield Case("batch_decode", lambda: tokenizer.batch_decode([spaced, [eos]], True))


@scenario("sapnous-calls", models=DEMO, oracles=ORACLES)
def calls(api, model, folder):
    inputs = {
        "one": (LONG,),
        "empty": ("",),
        "pair": (SHORT, LONG),
        "batch": ([SHORT, LONG, ""],),
        "pairs": ([SHORT, LONG], [LONG, SHORT]),
    }
    paddings = [False, True, "max_length"]
    truncations = [None, False, True, "only_first", "only_second"]
    for side in ["right", "left"]:
        tokenizer = load(api, model, padding_side=side, truncation_side=side)
        for label, padding, truncation in product(inputs, paddings, truncations):
            options = {"padding": padding, "truncation": truncation}
            yield Case(
                f"{side} {label} {padding} {truncation}",
                lambda: [tokenizer(*inputs[label], **options, max_length=n) for n in (None, 9, 30)],
            )
    tokenizer = load(api, model, model_max_length=12)
    extras = [
        {"padding": "max_length", "truncation": True},
        {"padding": True, "pad_to_multiple_of": 8},
        {"padding": True, "return_tensors": "np"},
        {"padding": True, "return_attention_mask": False, "return_length": True},
        {"padding": True, "return_token_type_ids": True, "return_special_tokens_mask": True},
        {"truncation": "only_first", "return_overflowing_tokens": True, "stride": 2},
        {"padding": True, "truncation": True, "pad_to_multiple_of": 5},
        {"padding": "sideways"},
        {"return_offsets_mapping": True},
        {"text_target": SHORT},
    ]
    for label, options in product(inputs, extras):
        yield Case(f"{label} {options}", lambda: tokenizer(*inputs[label], **options))
    yield Case("words", lambda: tokenizer(["the", " fox"], is_split_into_words=True))
    yield Case("encode pair", lambda: tokenizer.encode(SHORT, LONG, truncation=True))
    yield Case("encode tokens", lambda: tokenizer.encode(["a", "Ġthe"]))
    yield Case("encode np", lambda: tokenizer.encode(SHORT, return_tensors="np"))
    yield Case("attribute", lambda: tokenizer(SHORT).attention_mask)
    yield Case("pad", lambda: tokenizer.pad([tokenizer(SHORT), tokenizer(LONG)]))
    for text in [None, 7, [7], b"a"]:
        yield Case(f"call {text!r}", lambda: tokenizer(text))
    refused = Departure("an unknown keyword is an error, not a warning", raising(TypeError))
    yield Case("unknown keyword", lambda: tokenizer(SHORT, pading=True), "", refused)


@scenario("sapnous-tensors", models=DEMO, oracles=[*ORACLES, "torch"], torch=True)
def tensors(api, model, folder):
    tokenizer = load(api, model)
    for texts, padding in product([SHORT, "", [SHORT, LONG]], [False, True]):
        yield Case(
            f"{texts} {padding}",
            lambda: tokenizer(texts, padding=padding, return_tensors="pt").to("cpu"),
        )
    rows = tokenizer([SHORT, LONG], padding=True, return_tensors="pt").input_ids
    yield Case("decode", lambda: [tokenizer.decode(rows[1]), tokenizer.decode(rows[1][0])])
    yield Case("batch_decode", lambda: tokenizer.batch_decode(rows, skip_special_tokens=True))


@scenario("sapnous-added-tokens", models=DEMO, oracles=ORACLES)
def added_tokens(api, model, folder):
    tokenizer = load(api, model)
    text = "a <new> b<new><new>er [PAD] the <|pad|> <|endoftext|> <x> xab?c abc"

    def observed(tokenizer):
        ids = tokenizer.encode(text)
        decoded = [tokenizer.decode(ids, skip) for skip in (False, True)]
        return [tokenizer.tokenize(text), ids, decoded, state(tokenizer)]

    steps = {
        "nothing": lambda: None,
        "add_tokens": lambda: tokenizer.add_tokens(["<new>", "the", "<new>er", "<new>"]),
        "one inside another": lambda: tokenizer.add_tokens(["b?", "ab?!", "abc"]),
        "pad": lambda: tokenizer.add_special_tokens({"pad_token": "[PAD]"}),
        "additional": lambda: tokenizer.add_special_tokens({"additional_special_tokens": ["<x>"]}),
        "wrong role": lambda: tokenizer.add_special_tokens({"nothing_token": "x"}),
        "sanitize": tokenizer.sanitize_special_tokens,
        "set by text": lambda: setattr(tokenizer, "pad_token", tokenizer.eos_token),
        "set by id": lambda: setattr(tokenizer, "bos_token_id", 100),
        "prefix space": lambda: setattr(tokenizer, "add_prefix_space", True),
    }
    for name, step in steps.items():
        yield Case(name, step)
        yield Case(f"after {name}", lambda: observed(tokenizer))
    yield Case("pickle", lambda: observed(repickled(tokenizer)))

    def reloaded():
        tokenizer.save_pretrained(str(folder))
        return observed(api.SapnousTokenizer.from_pretrained(str(folder)))

    works = Departure("from_pretrained works", lambda: observed(tokenizer))
    yield Case("save and load", reloaded, "", works)


@scenario("sapnous-files", models=DEMO, oracles=ORACLES)
def files(api, model, folder):
    (folder / "vocab.json").write_bytes((model / "vocab.json").read_bytes())
    words = " ".join(["abab", "abcd", "aaaaaaa", "abcd" * 20, "ab" * 40, "bcda"])
    for (name, lines), header in product(ODD_MERGES.items(), ["#version: 0.2", "b c"]):
        (folder / "merges.txt").write_bytes("\n".join([header, *lines, ""]).encode())
        yield Case(f"{name} after {header}", lambda: load(api, folder).tokenize(words))
        yield Case(f"{name} after {header}, ids", lambda: load(api, folder).encode(words))
    whole = load(api, model, image_token="banana")
    yield Case("a special token that is a word", lambda: whole.tokenize("banana banana"))

    bare = api.SapnousTokenizer(str(model / "vocab.json"))
    yield Case("no merges", lambda: bare.encode(LONG))
    yield Case("save without merges", lambda: Path(bare.save_vocabulary(str(folder))).name)
    tokenizer = load(api, model)

    def saved_ranks():
        return api.SapnousTokenizer(*tokenizer.save_vocabulary(str(folder), "x-")).bpe_ranks

    header = Departure("the saved merges have a header", lambda: tokenizer.bpe_ranks)
    yield Case("save_vocabulary", saved_ranks, "", header)
    prepared = {"vision": "<|vision_start|>a<|vision_end|>", "image": "<|image|>a"}
    for medium, expected in (prepared | {"video": "<|video|>a"}).items():
        prepare = getattr(tokenizer, f"prepare_for_{medium}")
        works = Departure("the source lacks the attribute that it reads", lambda: expected)
        yield Case(f"prepare_for_{medium}", lambda: prepare("a"), "", works)

"""A tokenizer of each kind and shape, for promises that hold whatever the model."""

import hf_files
import pytest
from rank_files import small_model
from scenarios import DEMOS

from tokenmirror import reference


def _sapnous(folder, **settings):
    files = (DEMOS / "demo-bpe" / name for name in ("vocab.json", "merges.txt"))
    tokenizer = reference.SapnousTokenizer(*files, **settings)
    tokenizer.add_tokens(["ing", "é²"])
    tokenizer.save_pretrained(folder)
    return folder


MADE = {
    "sapnous-prefixed": lambda folder: _sapnous(folder, add_prefix_space=True),
    "sapnous-corrected": lambda folder: _sapnous(folder, corrected=True),
}
HF = {f"hf-{shape}": shape for shape in ("qwen2", "bert-uncased", "mistral", "t5")}
SMALL = ("tiktoken", "wordpiece")
SHAPES = {
    "demo-bpe": {},
    "demo-cpm": {},
    "demo-cpm:corrected": {"corrected": True},
    "demo-spm": {},
    "sapnous-prefixed": {"kind": "sapnous"},
    "sapnous-corrected": {"kind": "sapnous"},
    "gpt2": {"kind": "byte-bpe"},
    "eva": {},
    "llama2": {},
    "t5": {},
    **{name: {} for name in (*HF, *SMALL)},
}


@pytest.fixture(scope="session", params=SHAPES)
def any_tokenizer(half, request, tmp_path_factory):
    name = request.param.partition(":")[0]
    if name in SMALL:
        folder = tmp_path_factory.mktemp(name)
        return half.load(folder, **small_model(name, folder))
    if name in MADE:
        model = MADE[name](tmp_path_factory.mktemp(name))
    elif name in HF:
        model = hf_files.save(hf_files.SHAPES[HF[name]](), tmp_path_factory.mktemp(name))
    else:
        model = name if name.startswith("demo-") else request.getfixturevalue("models") / name
    return half.load(model, **SHAPES[request.param])

"""A tokenizer of each kind and shape, for promises that hold whatever the model."""

import pytest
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
}


@pytest.fixture(scope="session", params=SHAPES)
def any_tokenizer(half, request, tmp_path_factory):
    name = request.param.partition(":")[0]
    if name in MADE:
        model = MADE[name](tmp_path_factory.mktemp(name))
    else:
        model = name if name.startswith("demo-") else request.getfixturevalue("models") / name
    return half.load(model, **SHAPES[request.param])

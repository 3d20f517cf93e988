"""Train the embedded model `demo-spm` on demo_text.txt, with the settings of Llama 2.

The demo is there to be a file of sentencepiece's own, which `train` does not write.
"""

import io
from pathlib import Path

from sentencepiece import SentencePieceTrainer

SCRIPTS = Path(__file__).parent
DEMO = SCRIPTS.parent / "reference" / "demos" / "demo-spm"


def train(text: str) -> bytes:
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(text.splitlines()),
        model_writer=model,
        model_type="bpe",
        vocab_size=700,
        byte_fallback=True,
        character_coverage=0.998,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        allow_whitespace_only_pieces=True,
        split_digits=True,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


if __name__ == "__main__":
    DEMO.mkdir(exist_ok=True)
    text = (SCRIPTS / "demo_text.txt").read_text(encoding="utf-8")
    (DEMO / "tokenizer.model").write_bytes(train(text))

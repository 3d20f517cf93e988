"""Small SentencePiece models, trained or made up, and the comparison with the library."""

import io
from functools import cache

from hypothesis import strategies as st
from scenarios import ROOT
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tokenmirror import fast, reference

NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
TEXT = (ROOT / "scripts" / "demo_text.txt").read_text(encoding="utf-8")


@cache
def train(**options):
    model = io.BytesIO()
    size = 300 + 256 * options.get("byte_fallback", False)
    SentencePieceTrainer.train(
        sentence_iterator=iter([*TEXT.splitlines(), "if  a:    b", "中文 中文，分词"] * 2),
        model_writer=model,
        **{"vocab_size": size, "hard_vocab_limit": False, "minloglevel": 2} | options,
    )
    return model.getvalue()


def make_up(model_type, pieces, *, byte_fallback=False, suffix=False, **normalizer):
    """`pieces` has a spelling, a score and a type for each."""
    proto = ModelProto(
        trainer_spec={
            "model_type": model_type,
            "byte_fallback": byte_fallback,
            "treat_whitespace_as_suffix": suffix,
        },
        normalizer_spec=normalizer,
    )
    as_bytes = [(f"<0x{byte:02X}>", 0, BYTE) for byte in range(256 * byte_fallback)]
    for piece, score, type_ in [("<unk>", 0, UNKNOWN), *pieces, *as_bytes]:
        proto.pieces.add(piece=piece, score=score, type=type_)
    return proto.SerializeToString()


@st.composite
def made_up_models(draw, alphabet, scores):
    """Vocabularies that no trainer would make: with ties, gaps, and types in odd places."""
    spellings = draw(st.sets(st.text(alphabet, min_size=1, max_size=4), min_size=1, max_size=40))
    spellings |= draw(st.sets(st.sampled_from(alphabet)))
    types = st.sampled_from([NORMAL] * 9 + [UNUSED] * 2 + [USER_DEFINED, CONTROL])
    pieces = [(piece, draw(scores), draw(types)) for piece in sorted(spellings)]
    names = ["byte_fallback", "suffix", "add_dummy_prefix"]
    names += ["remove_extra_whitespaces", "escape_whitespaces"]
    options = {name: draw(st.booleans()) for name in names}
    model_type = draw(st.sampled_from(["BPE"] * 3 + ["UNIGRAM"] * 3 + ["WORD", "CHAR"]))
    return make_up(model_type, [*pieces, ("z", -1, NORMAL)], **options)


class Trio:
    """One model in the library, which is the oracle, and in both halves."""

    def __init__(self, data, folder):
        (path := folder / "small.model").write_bytes(data)
        self.library = SentencePieceProcessor(model_proto=data)
        self.halves = [half.load(path) for half in (reference, fast)]

    def check_text(self, text):
        expected = self.library.encode(text)
        for half in self.halves:
            encode = half.encode if isinstance(text, str) else half._engine.encode_bytes
            assert encode(text) == expected, half
        assert encode(text) == expected, "from the word cache"
        self.check_ids(expected)

    def check_ids(self, ids):
        expected = self.library.decode(ids)
        for half in self.halves:
            assert half.decode(ids) == expected, half

"""The kind `byte-bpe`: vocab.json with merges.txt, encoded as ByteBPEProcessor does."""

import re

from ..algorithms.added_tokens import AddedTokens
from ..engines.byte_bpe import ByteBpeModel
from ..formats.vocab_merges import check_id_range, read_merges, read_vocab, warn_if_short
from ..mirrors.curated import rank_merges
from .model import Files, Model

USUAL_EOS = ("<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>")


def read(files: Files, corrected: bool) -> Model:
    vocab = read_vocab(files["vocab.json"])
    check_id_range(files["vocab.json"], vocab)
    merges = read_merges(files["merges.txt"], vocab, needs_header=False)
    warn_if_short(files["merges.txt"], merges, vocab)
    made = {left + right for left, right in merges if left[0] == "<"}
    bracketed = filter(re.compile("<.+>").fullmatch, vocab)
    special = {piece: vocab[piece] for piece in bracketed if piece not in made}
    return Model(
        core=ByteBpeModel(vocab, rank_merges(merges, corrected=corrected)),
        vocab_size=max(vocab.values(), default=-1) + 1,
        special_tokens=special,
        eos_id=next((special[piece] for piece in USUAL_EOS if piece in special), None),
        cut_special=AddedTokens(special).cut,
    )

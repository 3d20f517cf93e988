"""The kind `sapnous`: a folder as one Pipeline, encoded as the mirror does with its settings."""

from dataclasses import replace
from itertools import chain

from ...algorithms.byte_alphabet import ALPHABET
from ...formats.model_file import Files
from ...formats.vocab_merges import check_id_range
from ...pipeline import AddedTokens, Entry, Pipeline
from ...pipeline.models import Fallback
from ...pipeline.normalizers import Prepend
from ...pipeline.pre_tokenizers import EachWord
from .tokenizer import SapnousTokenizer


def read(files: Files, corrected: bool) -> Pipeline:
    mirror = SapnousTokenizer._from_files(files, corrected, {})
    plain = mirror._engine.pipeline
    vocab = mirror.get_vocab() | mirror.get_added_vocab()
    check_id_range(files["vocab.json"], vocab)
    spellings = [*mirror.special_tokens.values(), *mirror.all_special_tokens]
    special = {token: vocab[token] for token in spellings if token in vocab}
    unknown_id = mirror._unknown_id()
    unknown = None if unknown_id is None else Entry(mirror.unk_token, unknown_id)
    prefix = (EachWord(Prepend(" ")),) if mirror.add_prefix_space else ()
    # An added token such as `café` stands for its own text, though it looks like bytes.
    mergeable = chain(ALPHABET, mirror._whole_words, map("".join, mirror.bpe_ranks))
    own_text = {token for token in mirror.get_added_vocab() if not token.isascii()}
    return replace(
        plain,
        # The mirror leaves some special tokens in the text. `parse_special` takes those out first.
        added_tokens=AddedTokens.special(
            {token: id_ for token, id_ in special.items() if token not in mirror._cut_out}
        ),
        normalized_tokens=AddedTokens() if mirror.split_special_tokens else mirror._added_tokens(),
        pre_tokenizers=prefix + plain.pre_tokenizers,
        model=replace(plain.model, vocab=vocab, fallback=Fallback(unknown)),
        printed={vocab[token]: token.encode() for token in own_text.difference(mergeable)},
        special_tokens=special,
        eos_id=special.get(mirror.eos_token),
    )

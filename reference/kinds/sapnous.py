"""The kind `sapnous`: a folder encoded as SapnousTokenizer does."""

from dataclasses import replace
from itertools import chain

from ..algorithms.added_tokens import AddedTokens, Segment, Token
from ..algorithms.byte_alphabet import ALPHABET
from ..formats.vocab_merges import check_id_range
from ..mirrors.sapnous import SapnousTokenizer
from .model import Files, Model


class _SapnousSettings(SapnousTokenizer):
    """Reads the folder and cuts texts just as the mirror does. The engine is `Tokenizer`'s."""

    def cut(self, text: str) -> list[Segment]:
        parts = self._parts(text, None)
        return [Token(p, self.convert_tokens_to_ids(p)) if is_token else p for p, is_token in parts]


def read(files: Files, corrected: bool) -> Model:
    mirror = _SapnousSettings._from_files(files, corrected, {})
    vocab = mirror.get_vocab() | mirror.get_added_vocab()
    check_id_range(files["vocab.json"], vocab)
    spellings = [*mirror.special_tokens.values(), *mirror.all_special_tokens]
    special = {token: vocab[token] for token in spellings if token in vocab}
    not_yet_cut_out = AddedTokens({t: special[t] for t in special.keys() - mirror._cutter.tokens})

    def cut_special(text: str) -> list[Segment]:
        parts = not_yet_cut_out.cut(text)
        return [
            s for part in parts for s in (mirror.cut(part) if isinstance(part, str) else [part])
        ]

    unknown_id = mirror._unknown_id()
    mergeable = chain(ALPHABET, mirror._model.whole_words, map("".join, mirror.bpe_ranks))
    own_text = frozenset(t for t in mirror.get_added_vocab() if not t.isascii()).difference(
        mergeable
    )
    return Model(
        core=replace(mirror._model, vocab=vocab, unknown_id=unknown_id, own_text=own_text),
        vocab_size=max(vocab.values(), default=-1) + 1,
        special_tokens=special,
        eos_id=special.get(mirror.eos_token),
        cut_special=cut_special,
        cut_plain=mirror.cut if mirror._cutter.tokens or mirror.add_prefix_space else None,
        prefix=" " if mirror.add_prefix_space else "",
    )

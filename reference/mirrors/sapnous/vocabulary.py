"""Tokens and their ids: those of the vocabulary file, and those added since."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from ...algorithms.added_tokens import AddedToken
from ...engine import Engine
from ...ids import id_list
from ...pipeline import AddedTokens
from .special_tokens import ADDITIONAL, ROLES, FlaggedToken, SpecialTokens, as_token


class Vocabulary(SpecialTokens):
    _vocab: dict[str, int]
    _engine: Engine
    _corrected: bool

    def _set_added(self, ids: dict[str, int], cut_out: Iterable[str]) -> None:
        self._added = ids
        self._added_by_id = {id_: token for token, id_ in ids.items()}
        self._added_hide_pieces = any(token in self._vocab for token in ids)
        self._cut_out = frozenset(filter(None, cut_out))
        self._finder: tuple[dict[str, FlaggedToken], AddedTokens] | None = None

    def _added_tokens(self) -> AddedTokens:
        """Return the stage that finds them. A role can get a token with other flags at any time."""
        flagged, finder = self._flagged_tokens(), self._finder
        if finder is None or finder[0] != flagged:
            usual = FlaggedToken("", lstrip=not self._corrected, rstrip=not self._corrected)
            flags = ((token, flagged.get(token, usual)) for token in sorted(self._cut_out))
            tokens = tuple(
                AddedToken(
                    token, self.convert_tokens_to_ids(token), lstrip=f.lstrip, rstrip=f.rstrip
                )
                for token, f in flags
            )
            stage = AddedTokens(tokens, near_misses=not self._corrected, strips_afterwards=True)
            finder = self._finder = flagged, stage
        return finder[1]

    @property
    def _piece_of(self) -> Mapping[int, str]:
        return self._engine.pipeline.piece_of

    @property
    def encoder(self) -> Mapping[str, int]:
        return MappingProxyType(self._vocab)

    @property
    def decoder(self) -> Mapping[int, str]:
        return MappingProxyType(self._piece_of)

    @property
    def added_tokens_encoder(self) -> Mapping[str, int]:
        return MappingProxyType(self._added)

    @property
    def added_tokens_decoder(self) -> Mapping[int, str]:
        return MappingProxyType(self._added_by_id)

    @property
    def unique_no_split_tokens(self) -> list[str]:
        """The tokens that are cut out of a text before it is split into words."""
        return sorted(self._cut_out)

    @property
    def vocab_size(self) -> int:
        """The size of the vocabulary file. `len` counts the added tokens too."""
        return len(self._vocab)

    def __len__(self) -> int:
        return self.vocab_size + len(self._added)

    def get_vocab(self) -> dict[str, int]:
        """Return a copy of the vocabulary, without the added tokens."""
        return dict(self._vocab)

    def get_added_vocab(self) -> dict[str, int]:
        return dict(self._added)

    def convert_tokens_to_ids(self, tokens: str | Iterable[str] | None) -> Any:
        """Return the id of a token, or a list for a list. Unknown ones get `unk_token`'s id."""
        if tokens is None:
            return None
        if not isinstance(tokens, str):
            return [self.convert_tokens_to_ids(token) for token in tokens]
        id_ = self._own_id(tokens)
        return self._unknown_id() if id_ is None else id_

    def convert_ids_to_tokens(self, ids: Any, skip_special_tokens: bool = False) -> Any:
        """Return the token of an id, or a list for a list. Unknown ones give `unk_token`."""
        ids = ids.tolist() if hasattr(ids, "tolist") else ids
        if isinstance(ids, int):
            return self._added_by_id.get(ids, self._piece_of.get(ids, self.unk_token))
        skipped = set(self.all_special_ids if skip_special_tokens else [])
        numbers = map(int, id_list(ids))
        return [self.convert_ids_to_tokens(id_) for id_ in numbers if id_ not in skipped]

    def add_tokens(self, new_tokens: Any, special_tokens: bool = False) -> int:
        """Give ids to new tokens, which are cut out of texts from now on. Return how many."""
        if not new_tokens:
            return 0
        given = new_tokens if isinstance(new_tokens, list | tuple) else [new_tokens]
        tokens = list(dict.fromkeys(map(str, given)))
        new = [token for token in tokens if self._is_new(token)]
        first_id = len(self)
        if self._corrected:  # the vocabulary's ids may have gaps
            first_id = max(first_id - 1, *self._piece_of, *self._added_by_id, -1) + 1
        ids = {token: first_id + index for index, token in enumerate(new)}
        self._set_added(self._added | ids, self._cut_out.union(tokens if special_tokens else new))
        return len(new)

    def add_special_tokens(
        self, special_tokens_dict: Mapping[str, Any], replace_additional_special_tokens: bool = True
    ) -> int:
        """Give tokens their roles, as in `{"pad_token": "[PAD]"}`. Return how many are new."""
        added = 0
        for role, value in (special_tokens_dict or {}).items():
            tokens = _checked_tokens(role, value)
            if role != ADDITIONAL:
                setattr(self, role, value)
            elif replace_additional_special_tokens:
                self.additional_special_tokens = tokens
            else:
                known = self.additional_special_tokens
                self._additional += [t for t in dict.fromkeys(tokens) if str(t) not in known]
            added += self.add_tokens(tokens, special_tokens=True)
        return added

    def sanitize_special_tokens(self) -> int:
        """Give every special token an id, and cut them all out of texts from now on."""
        return self.add_tokens(self.all_special_tokens, special_tokens=True)

    def _own_id(self, token: str) -> int | None:
        return self._added.get(token, self._vocab.get(token))

    def _unknown_id(self) -> int | None:
        return (self._own_id if self._corrected else self._vocab.get)(self.unk_token)

    def _is_new(self, token: str) -> bool:
        if self._corrected:
            return self._own_id(token) is None
        is_unknown: bool = self.convert_tokens_to_ids(token) == self.unk_token_id
        return is_unknown and token != self.unk_token


def _checked_tokens(role: str, value: Any) -> list[Any]:
    """Refuse with an AssertionError, as transformers does."""
    if role not in (*ROLES, ADDITIONAL):
        raise AssertionError(f"{role!r} is not one of {', '.join(ROLES)} and {ADDITIONAL}")
    if role == ADDITIONAL and not isinstance(value, list | tuple):
        raise AssertionError(f"{role} must be a list of tokens")
    try:
        return [as_token(token, role) for token in (value if role == ADDITIONAL else [value])]
    except TypeError as error:
        raise AssertionError(str(error)) from None

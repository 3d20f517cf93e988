"""The roles that a token can play. Each can be read and set, by its text or by its id."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

ROLES = ("bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token")
ADDITIONAL = "additional_special_tokens"


@dataclass(frozen=True)
class FlaggedToken:
    """What we keep of transformers' `AddedToken`: whether it swallows whitespace on each side."""

    content: str
    lstrip: bool
    rstrip: bool

    def __str__(self) -> str:
        return self.content


def as_token(value: Any, role: str) -> str | FlaggedToken:
    """Take a str, an `AddedToken`, or the dict that one is saved as."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict) and "content" in value:
        return FlaggedToken(value["content"], bool(value.get("lstrip")), bool(value.get("rstrip")))
    if hasattr(value, "content"):
        return FlaggedToken(value.content, value.lstrip, value.rstrip)
    raise TypeError(f"{role} must be a str or an AddedToken, not {type(value).__name__}")


def as_plain_data(token: str | FlaggedToken) -> str | dict[str, Any]:
    return token if isinstance(token, str) else {"__type": "AddedToken", **vars(token)}


class _Text:
    def __set_name__(self, owner: type, name: str) -> None:
        self.role = name

    def __get__(self, tokens: "SpecialTokens | None", owner: type) -> Any:
        if tokens is None:
            return self
        return str(tokens._roles[self.role]) if self.role in tokens._roles else None

    def __set__(self, tokens: "SpecialTokens", value: Any) -> None:
        if value is None:
            tokens._roles.pop(self.role, None)
        else:
            tokens._roles[self.role] = as_token(value, self.role)


class _Id:
    def __set_name__(self, owner: type, name: str) -> None:
        self.role = name.removesuffix("_id")

    def __get__(self, tokens: "SpecialTokens | None", owner: type) -> Any:
        return self if tokens is None else tokens.convert_tokens_to_ids(getattr(tokens, self.role))

    def __set__(self, tokens: "SpecialTokens", id_: int | None) -> None:
        setattr(tokens, self.role, None if id_ is None else tokens.convert_ids_to_tokens(id_))


class SpecialTokens(ABC):
    bos_token, bos_token_id = _Text(), _Id()
    eos_token, eos_token_id = _Text(), _Id()
    unk_token, unk_token_id = _Text(), _Id()
    sep_token, sep_token_id = _Text(), _Id()
    pad_token, pad_token_id = _Text(), _Id()
    cls_token, cls_token_id = _Text(), _Id()
    mask_token, mask_token_id = _Text(), _Id()
    pad_token_type_id = 0

    _roles: dict[str, str | FlaggedToken]
    _additional: list[str | FlaggedToken]

    @abstractmethod
    def convert_tokens_to_ids(self, tokens: Any) -> Any: ...

    @abstractmethod
    def convert_ids_to_tokens(self, ids: Any) -> Any: ...

    @property
    def additional_special_tokens(self) -> list[str]:
        return [str(token) for token in self._additional]

    @additional_special_tokens.setter
    def additional_special_tokens(self, tokens: Any) -> None:
        self._additional = [as_token(token, ADDITIONAL) for token in tokens or []]

    @property
    def additional_special_tokens_ids(self) -> Any:
        return self.convert_tokens_to_ids(self.additional_special_tokens)

    @additional_special_tokens_ids.setter
    def additional_special_tokens_ids(self, ids: Any) -> None:
        self._additional = self.convert_ids_to_tokens(ids)

    @property
    def special_tokens_map(self) -> dict[str, Any]:
        """The token of each role that has one."""
        values = {role: getattr(self, role) for role in (*ROLES, ADDITIONAL)}
        return {role: value for role, value in values.items() if value}

    @property
    def all_special_tokens(self) -> list[str]:
        in_roles = [str(self._roles[role]) for role in ROLES if self._roles.get(role)]
        return list(dict.fromkeys(in_roles + self.additional_special_tokens))

    @property
    def all_special_ids(self) -> Any:
        return self.convert_tokens_to_ids(self.all_special_tokens)

    @property
    def _pad_token(self) -> Any:
        """transformers 4's collators read this."""
        return self.pad_token

    def _flagged_tokens(self) -> dict[str, FlaggedToken]:
        tokens = [*self._roles.values(), *self._additional]
        return {token.content: token for token in tokens if isinstance(token, FlaggedToken)}

    def _roles_as_plain_data(self) -> dict[str, Any]:
        roles = {role: self._roles.get(role) for role in ROLES}
        plain = {role: token and as_plain_data(token) for role, token in roles.items()}
        return plain | {ADDITIONAL: [as_plain_data(token) for token in self._additional]}

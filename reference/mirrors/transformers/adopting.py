"""Adopting: a tokenizer that transformers has opened becomes a `TokenmirrorTokenizer`.

Ours takes over its attributes, and changes its own class to a new one that has both classes as
bases. So an adopted `BertTokenizer` is still one, with all of that class's methods.
"""

from functools import cache
from typing import Any

from transformers import TokenizersBackend

from ...storage.pickling import stamped
from .accelerate import accelerate_with
from .common import Common
from .loading import CLASS_KEY

THEIRS_FIRST = (
    *("batch_decode", "build_inputs_with_special_tokens", "create_token_type_ids_from_sequences"),
    *("get_special_tokens_mask", "save_vocabulary"),
)
"""Where an adopted class has its own version of one of these methods, that holds."""


class Adopting(Common):
    def _adopt(self, theirs: Any) -> None:
        self.__dict__.update(vars(theirs))
        classes: tuple[type, type] = type(self), type(theirs)
        self.__class__ = adopting_class(*classes)
        # Code that came with a model is not saved, so its nearest base stands for it.
        base = next(c for c in type(theirs).__mro__ if c.__module__.startswith("transformers."))
        self.init_kwargs[CLASS_KEY] = stamped(name=base.__name__)
        self.init_kwargs.pop("auto_map", None)
        self._auto_class = None
        accelerate_with(self._backend_type, self)

    def train_new_from_iterator(self, *arguments: Any, **kwargs: Any) -> Any:
        if self._adopted is None:
            raise ValueError("transformers can train only the components of a tokenizer.json")
        ours, their_class = self._adopted
        theirs = object.__new__(their_class)
        vars(theirs).update(vars(self))
        return ours(Opened(theirs.train_new_from_iterator(*arguments, **kwargs)))


class Opened:
    """A tokenizer of transformers on its way to `__init__`, which a user's subclass may extend."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer


@cache
def adopting_class(ours: type, theirs: type) -> Any:
    """Return the class that has both as bases, ours first."""
    bases = (ours,) if theirs is TokenizersBackend else (ours, theirs)
    members: dict[str, Any] = {"_adopted": (ours, theirs), "__module__": ours.__module__}
    for name in THEIRS_FIRST:
        method = getattr(theirs, name, None)
        is_their_own = method is not getattr(TokenizersBackend, name, None)
        if is_their_own and getattr(ours, name) is getattr(Common, name):
            members[name] = method
    return type(ours.__name__, bases, members)

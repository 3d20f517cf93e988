"""transformers 5 on our engines: change one import, and the results stay the same.

Importing this module patches nothing. It only registers its two classes with `AutoTokenizer`.
"""

from typing import Any

try:
    import transformers
    from transformers import PreTrainedConfig, TokenizersBackend  # noqa: F401  # new in version 5
except ImportError as error:
    raise ImportError(
        "this module needs transformers 5; install tokenmirror's extra `transformers`"
    ) from error

from .mirrors.transformers import wrapper
from .mirrors.transformers.accelerate import AnyTokenizer, accelerate_with
from .mirrors.transformers.accelerated import Accelerated

__all__ = ["AutoTokenizer", "SapnousTokenizer", "TokenmirrorTokenizer", "accelerate"]


class AcceleratedBackend(Accelerated):
    """Stored pickles name this class."""


def accelerate(tokenizer: AnyTokenizer) -> AnyTokenizer:
    """Have our engine encode and decode for a fast tokenizer of transformers, and return it.

    One that we cannot run stays as it is, with a warning that says why.
    """
    return accelerate_with(AcceleratedBackend, tokenizer)


class AutoTokenizer(transformers.AutoTokenizer):  # type: ignore[misc]
    """transformers' own, whose tokenizers come accelerated."""

    _backend_type: type[Accelerated] = AcceleratedBackend

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: Any, *inputs: Any, **kwargs: Any
    ) -> Any:
        tokenizer = super().from_pretrained(pretrained_model_name_or_path, *inputs, **kwargs)
        if isinstance(tokenizer, wrapper.Wrapper):
            return tokenizer
        return accelerate_with(cls._backend_type, tokenizer)


class TokenmirrorTokenizer(wrapper.Wrapper):
    """Wraps what `load` returns. Other keywords are those of transformers' tokenizers."""

    _backend_type = AcceleratedBackend


class SapnousTokenizer(TokenmirrorTokenizer):
    """What `AutoTokenizer` gives for a folder whose `tokenizer_class` has this name."""

    _default_kind = "sapnous"


def register(*classes: type) -> None:
    # AutoTokenizer finds a class by the name in tokenizer_config.json, but files it under a
    # configuration. One of our own keeps a model's real configuration from being replaced.
    for each in classes:
        AutoTokenizer.register(type(f"{each.__name__}Config", (PreTrainedConfig,), {}), each)


register(TokenmirrorTokenizer, SapnousTokenizer)

"""What reading a model's files gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..algorithms.added_tokens import Segment, Token
from ..engines import EngineModel
from ..formats.model_file import ModelFile

Files = Mapping[str, ModelFile]
Cut = Callable[[str], list[Segment]]


@dataclass(frozen=True)
class Model:
    """All that `Tokenizer` needs to know, whatever the kind."""

    core: EngineModel
    vocab_size: int
    special_tokens: Mapping[str, int]
    eos_id: int | None
    cut_special: Cut | None
    """Parts a text before the engine sees it, under `parse_special`, unless the engine does."""
    cut_plain: Cut | None = None
    """The same without `parse_special`, where the engine cannot take the text as it is."""
    prefix: str = ""
    """What both ways of cutting put before each stretch of text."""
    before: tuple[Token, ...] = ()
    """What `add_special` puts before a text."""
    after: tuple[Token, ...] = ()

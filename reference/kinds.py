"""The table from file format to reader. A kind is only that: which files, and how to read them."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from .formats import byte_bpe, cpm, sentencepiece, tokenizer_json
from .formats.model_file import Files, PathLike
from .formats.places import Place, locate
from .formats.sapnous_files import CONFIG, SETTINGS_FILES
from .mirrors.sapnous import reader as sapnous
from .pipeline import Pipeline


@dataclass(frozen=True)
class Kind:
    read: Callable[[Files, bool], Pipeline]
    needs: tuple[str, ...]
    may_have: tuple[str, ...] = ()
    only_on_request: bool = False
    fits: Callable[[Files], bool] = bool
    """Whether files of the right names are of this kind, when the caller has not said."""

    def gather(self, place: Place) -> Files | None:
        """Return this kind's files, if the place has those that it needs."""
        files = {}
        for name in self.needs + self.may_have:
            if file := place.get(name):
                files[name] = file
            elif name in self.needs:
                return None
        return files


KINDS = {
    "hf": Kind(tokenizer_json.read, ("tokenizer.json",), (tokenizer_json.SETTINGS,)),
    "sentencepiece": Kind(sentencepiece.read, ("tokenizer.model",)),
    "byte-bpe": Kind(byte_bpe.read, ("vocab.json", "merges.txt")),
    "cpm": Kind(cpm.read, ("vocab.txt",), fits=cpm.fits),
    "sapnous": Kind(
        sapnous.read, ("vocab.json",), ("merges.txt", *SETTINGS_FILES), only_on_request=True
    ),
}


def find(model: PathLike, kind: str | None, **hub_options: object) -> tuple[str, Files]:
    """Return the kind of a model, and its files."""
    if kind is not None and kind not in KINDS:
        raise ValueError(f"{kind!r} is not a kind; the kinds are {', '.join(KINDS)}")
    place = locate(model, **hub_options)
    for name, candidate in KINDS.items():
        wanted = name == kind if kind else not candidate.only_on_request
        if wanted and (files := candidate.gather(place)) and (kind or candidate.fits(files)):
            if name == "byte-bpe" and not kind:
                _warn_of_sapnous(place)
            return name, files
    choices = "; ".join(
        f"{name} needs {' with '.join(KINDS[name].needs)}" for name in ([kind] if kind else KINDS)
    )
    raise ValueError(f"{os.fspath(model)} holds no model that can be read: {choices}")


def _warn_of_sapnous(place: Place) -> None:
    if (config := place.get(CONFIG)) and b'"SapnousTokenizer"' in config.data:
        message = f"{config.name} names SapnousTokenizer, whose ids differ from byte-bpe's"
        warnings.warn(f"{message}; give the kind that you mean: sapnous or byte-bpe", stacklevel=4)

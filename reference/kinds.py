"""The table from file format to reader. A kind is only that: which files, and how to read them."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from .formats import byte_bpe, cpm, sentencepiece, tekken, tiktoken, tokenizer_json, wordpiece
from .formats.file_names import RANKS, SENTENCEPIECE, TEKKEN, TOKENIZER_JSON, VOCAB_TXT
from .formats.folder import classes
from .formats.folder.settings import gather_settings
from .formats.hub import HubRepository
from .formats.model_file import Files
from .formats.places import Place
from .formats.sapnous_files import CONFIG, SETTINGS_FILES
from .mirrors.sapnous import reader as sapnous
from .pipeline import Pipeline


@dataclass(frozen=True)
class Kind:
    read: Callable[..., Pipeline]
    """It takes the files and `corrected`, and those of `options` that were given."""
    needs: tuple[str, ...]
    """The usual names of the files without which a model is not of this kind."""
    may_have: tuple[str, ...] = ()
    only_on_request: bool = False
    """Whether the caller must name the kind, since its files look like those of another."""
    fits: Callable[[Files], bool] = bool
    """Whether files of the right names are of this kind, when the caller has not said."""
    options: tuple[str, ...] = ()
    """The keywords of `load` that only this kind takes."""
    folder: Literal["added", "to the reader", "among the files"] = "added"
    """What becomes of the settings beside the model, such as tokenizer_config.json.

    Mostly their tokens are added to what `read` gave (see formats/folder/). Or `read` is given them
    and applies them itself. Or they count among the model's own files, and so towards its hash.
    """
    classes: Mapping[str, str] = field(default_factory=dict)
    """The classes of transformers that give other ids for such files, and so earn a warning."""
    is_whole: bool = False
    """Whether the model's file has the last word on its template and its added tokens' flags."""
    in_first_format: bool = False
    """Whether format 1 of pickles knows this kind: see storage/source.py."""

    def gather(self, place: Place) -> Files | None:
        """Return this kind's files, if the place has those that it needs."""
        files = {}
        for name in self.needs + self.may_have:
            if file := place.get(name):
                files[name] = file
            elif name in self.needs:
                return None
        return files

    def gather_folder(self, place: Place) -> Files:
        surroundings = place.surroundings(self.needs[0])
        if surroundings is None or self.folder == "among the files":
            return {}
        return gather_settings(surroundings, needs_class=bool(self.classes))


KINDS = {
    "hf": Kind(
        tokenizer_json.read, (TOKENIZER_JSON,), (CONFIG,), is_whole=True, in_first_format=True
    ),
    "sentencepiece": Kind(
        sentencepiece.read, (SENTENCEPIECE,), classes=classes.SENTENCEPIECE, in_first_format=True
    ),
    "byte-bpe": Kind(
        byte_bpe.read, ("vocab.json", "merges.txt"), classes=classes.BYTE_BPE, in_first_format=True
    ),
    "cpm": Kind(cpm.read, (VOCAB_TXT,), fits=cpm.fits, classes=classes.CPM, in_first_format=True),
    "wordpiece": Kind(
        wordpiece.read, (VOCAB_TXT,), folder="to the reader", classes=classes.WORDPIECE
    ),
    "tekken": Kind(tekken.read, (TEKKEN,)),
    "tiktoken": Kind(
        tiktoken.read, (RANKS,), options=("pattern", "special_tokens"), folder="to the reader"
    ),
    "sapnous": Kind(
        sapnous.read,
        ("vocab.json",),
        ("merges.txt", *SETTINGS_FILES),
        only_on_request=True,
        folder="among the files",
        in_first_format=True,
    ),
}


def check_kind(kind: str | None) -> None:
    if kind is not None and kind not in KINDS:
        raise ValueError(f"{kind!r} is not a kind; the kinds are {', '.join(KINDS)}")


def find_in(place: Place, kind: str | None) -> tuple[str, Files, Files]:
    """Return the kind of a model, its files, and the settings files beside them."""
    if not (found := _first_in(place, kind)):
        raise ValueError(f"{place} holds no model that can be read: {_why_not(place, kind)}")
    name, files = found
    if name == "byte-bpe" and not kind:
        _warn_of_sapnous(place)
    return name, files, KINDS[name].gather_folder(place)


def _first_in(place: Place, kind: str | None) -> tuple[str, Files] | None:
    for name, candidate in KINDS.items():
        wanted = name == kind if kind else not candidate.only_on_request
        if wanted and (files := candidate.gather(place)) and (kind or candidate.fits(files)):
            return name, files
    return None


def _why_not(place: Place, kind: str | None) -> str:
    tried = [kind] if kind else [name for name in KINDS if not KINDS[name].only_on_request]
    needs = "; ".join(f"{name} needs {' with '.join(KINDS[name].needs)}" for name in tried)
    needs = needs.replace(RANKS, f"a rank file, such as {RANKS}")
    if isinstance(place, HubRepository):  # a mirror answers alike for whatever it lacks
        revision = place.options.get("revision") or "main"
        return f"{needs}. The Hub has no such set of files at the revision {revision!r} (HTTP 404)"
    other = kind and _first_in(place, None)
    return f"{needs}, and what is there is of the kind {other[0]}" if other else needs


def _warn_of_sapnous(place: Place) -> None:
    if (config := place.get(CONFIG)) and b'"SapnousTokenizer"' in config.data:
        message = f"{config.name} names SapnousTokenizer, whose ids differ from byte-bpe's"
        warnings.warn(f"{message}; give the kind that you mean: sapnous or byte-bpe", stacklevel=4)

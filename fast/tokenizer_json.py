"""A tokenizer.json whose long lists are read in C: csrc/formats/tokenizer_json.c."""

from array import array
from typing import Any

from ..reference.algorithms.character_map import CharacterMap
from ..reference.formats.model_file import ModelFile
from ..reference.formats.tokenizer_json.models import ScoredPieces
from ..reference.formats.tokenizer_json.scores import read_again
from ..reference.pipeline.models import MergeIds
from .core import c_tables, ffi, lib, native

_ARRAYS = ("pieces", "offsets", "ids", "scores", "read_once", "lefts", "rights", "results")


class _QuickCharacterMap(CharacterMap):
    def _check(self) -> None:
        borrowed: list[object] = []
        tables = c_tables({"units": self.units, "replacements": self.replacements}, borrowed)
        if lib.tm_check_character_map(tables) != lib.TM_OK:
            super()._check()


class QuickTokenizerJson(ModelFile):
    """The reference's reader takes it like any other file, and finds those lists ready."""

    def character_map(self, packed: bytes) -> CharacterMap:
        return _QuickCharacterMap(packed)

    def json_object(self, **options: Any) -> dict[str, Any]:
        lists = ffi.new("tm_model_lists *")
        try:
            status = lib.tm_read_model_lists(self.data, len(self.data), lists)
            if status != lib.TM_REFUSED:
                native.check_status(status)
                if fields := self._with_lists(lists, options):
                    return fields
        except ValueError:
            pass  # the plain way gives the same error, with its true place in the file
        finally:
            for name in _ARRAYS:
                lib.tm_free(getattr(lists, name).items)
        return super().json_object(**options)

    def _with_lists(self, lists: Any, options: dict[str, Any]) -> dict[str, Any] | None:
        parts, done = [], 0
        for extent in (lists.vocab, lists.merges) if lists.merges.end else (lists.vocab,):
            parts.append(self.data[done : extent.start])
            done = extent.end
        fields = ModelFile(self.name, b"[]".join([*parts, self.data[done:]])).json_object(**options)
        model = fields["model"]
        if lists.merges.end:
            if model.get("continuing_subword_prefix"):  # which a merge's result would lose
                return None
            model["merges"] = MergeIds(*map(_numbers, (lists.lefts, lists.rights, lists.results)))
        pieces = native.unpack_strings(_bytes(lists.pieces), _bytes(lists.offsets))
        if lists.ids.count:
            model["vocab"] = dict(zip(pieces, _numbers(lists.ids), strict=True))
        elif model.get("type") == "Unigram" or model.keys() <= {"vocab", "unk_id"}:
            model["vocab"] = ScoredPieces(pieces, _scores(lists))
        else:
            return None
        return fields


def _bytes(items: Any) -> bytes:
    return ffi.buffer(items.items, items.count * ffi.sizeof(ffi.typeof(items.items).item))[:]  # type: ignore[no-any-return]


def _numbers(ids: Any) -> "array[int]":
    return array("I", _bytes(ids))


def _scores(lists: Any) -> "array[float]":
    scores = array("d", _bytes(lists.scores))
    for id_ in _numbers(lists.read_once):
        scores[id_] = read_again(scores[id_])
    return scores

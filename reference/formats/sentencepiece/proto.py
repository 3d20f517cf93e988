"""The fields of a SentencePiece `.model` file that matter for encoding and decoding.

sentencepiece's own generated module insists on the protobuf release that generated it. A schema
that is described at run time works with any.
"""

from enum import IntEnum
from functools import cache
from typing import Any

from ...fork_safety import NO_FORK

PACKAGE = "tokenmirror.sentencepiece"


class PieceType(IntEnum):
    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    """Such as `<s>`. It never comes from text, and prints nothing."""
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


class Algorithm(IntEnum):
    UNIGRAM = 1
    BPE = 2
    WORD = 3
    CHAR = 4


# Each field's name, number and type, and its default if that is not empty, zero or the first.
MESSAGES: dict[str, list[tuple[str, int, str, str | None]]] = {
    "Model": [
        ("pieces", 1, "Piece", None),
        ("trainer_spec", 2, "Trainer", None),
        ("normalizer_spec", 3, "Normalizer", None),
        ("denormalizer_spec", 5, "Normalizer", None),
    ],
    "Piece": [
        ("piece", 1, "string", None),
        ("score", 2, "float", None),
        ("type", 3, "PieceType", None),
    ],
    "Trainer": [
        ("model_type", 3, "Algorithm", None),
        ("vocab_size", 4, "int32", None),
        ("treat_whitespace_as_suffix", 24, "bool", None),
        ("byte_fallback", 35, "bool", None),
        ("unk_surface", 44, "string", " ⁇ "),
        ("unk_piece", 45, "string", None),
        ("bos_piece", 46, "string", None),
        ("eos_piece", 47, "string", None),
    ],
    "Normalizer": [
        ("precompiled_charsmap", 2, "bytes", None),
        ("add_dummy_prefix", 3, "bool", "true"),
        ("remove_extra_whitespaces", 4, "bool", "true"),
        ("escape_whitespaces", 5, "bool", "true"),
    ],
}


def parse(data: bytes) -> Any:
    """Return the file's one message, or None if the data is no such message."""
    with NO_FORK:
        from google.protobuf.message import DecodeError

        model_class = _model_class()
    try:
        return model_class.FromString(data)
    except (DecodeError, UnicodeDecodeError):
        return None


@cache
def _model_class() -> Any:
    from google.protobuf.descriptor_pb2 import FileDescriptorProto
    from google.protobuf.message_factory import GetMessages

    file = FileDescriptorProto(name=f"{PACKAGE}.proto", package=PACKAGE, syntax="proto2")
    for enum in PieceType, Algorithm:
        values = [{"name": member.name, "number": member.value} for member in enum]
        file.enum_type.add(name=enum.__name__, value=values)
    for message, fields in MESSAGES.items():
        file.message_type.add(name=message, field=[_described(*field) for field in fields])
    return GetMessages([file])[f"{PACKAGE}.Model"]


def _described(name: str, number: int, type_: str, default: str | None) -> dict[str, Any]:
    label = "LABEL_REPEATED" if name == "pieces" else "LABEL_OPTIONAL"
    field = {"name": name, "number": number, "label": label, "default_value": default}
    if type_.islower():
        return field | {"type": f"TYPE_{type_.upper()}"}
    kind = "TYPE_MESSAGE" if type_ in MESSAGES else "TYPE_ENUM"
    return field | {"type": kind, "type_name": f".{PACKAGE}.{type_}"}

"""The file's `decoder`."""

from ...pipeline import decoders
from .node import Node
from .normalizers import read_replace
from .pre_tokenizers import read_prepend_scheme


def read_decoders(root: Node) -> tuple[decoders.Decoder, ...]:
    """Take decoders of single pieces, and then ByteFallback, Fuse and Strip, in that order."""
    if root.fields.get("decoder") is None:
        return (decoders.JoinWithSpaces(),)
    stages: list[decoders.Decoder] = []
    seen: list[str] = []
    for node in root.members("decoder", "decoders"):
        with node.all_read("str_rep", "split"):
            if node.type == "Strip" and seen[-1:] != ["Fuse"]:
                raise node.unsupported("Strip other than right after Fuse")
            stages += _decoders(node)
            joined = {"ByteFallback", "Fuse"}.intersection(seen)
            if joined and node.type not in ("Fuse", "Strip"):
                raise node.unsupported(f"{node.type} after {max(joined)}")
            if "Strip" in seen:
                raise node.unsupported(f"{node.type} after Strip")
        seen.append(node.type)
    return tuple(stages)


def _decoders(node: Node) -> list[decoders.Decoder]:
    match node.type:
        case "WordPiece":
            return [decoders.JoinWordPieces(node.get("prefix", str), node.get("cleanup", bool))]
        case "Metaspace":
            drops_from_first = read_prepend_scheme(node) != "never"
            return [decoders.Metaspace(node.character("replacement"), drops_from_first)]
        case "Replace":
            return [decoders.NormalizeEach(read_replace(node))]
        case "ByteFallback":
            return [decoders.ByteFallback(), decoders.Utf8("whole run")]
        case "Fuse":
            return []
        case "Strip":
            node.get("stop", (0,))
            return [decoders.StripStart(node.character("content"), node.get("start", int))]
    raise node.unsupported()

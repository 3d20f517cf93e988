"""The file's `decoder`. Each takes a list of pieces and gives another, and the last is joined."""

from ...pipeline import decoders
from ...pipeline.normalizers import Replace
from .node import Node
from .normalizers import read_replace
from .pre_tokenizers import read_prepend_scheme

FROM_BYTES = decoders.FromByteLevel(), decoders.Utf8("each character")
WITHOUT_EFFECT = "str_rep", "split", "add_prefix_space", "trim_offsets", "use_regex"


def read_decoders(root: Node) -> tuple[decoders.Decoder, ...]:
    """The file's `Fuse` is left out unless a later decoder would then give another text.

    It joins all pieces into one, and so makes a stream hold back everything until the text ends.
    """
    if root.fields.get("decoder") is None:
        return (decoders.JoinWithSpaces(),)
    stages: list[decoders.Decoder] = []
    as_one = False  # whether the file has made one piece of what is still a stream of fragments
    for node in root.members("decoder", "decoders"):
        with node.all_read(*WITHOUT_EFFECT):
            new = _decoders(node, as_one)
        if as_one and not all(stage.ignores_bounds for stage in new):
            stages.append(decoders.Fuse())
            as_one = False
        stages += new
        as_one |= node.type in ("Fuse", "ByteLevel")
    return tuple(stages)


def _decoders(node: Node, as_one: bool) -> list[decoders.Decoder]:
    match node.type:
        case "BPEDecoder":
            return [decoders.EndOfWord(node.get("suffix", str))]
        case "ByteFallback":
            return [decoders.ByteFallback(), decoders.Utf8("whole run")]
        case "ByteLevel":
            return [*FROM_BYTES]
        case "CTC":
            blank, delimiter = node.get("pad_token", str), node.get("word_delimiter_token", str)
            return [decoders.Ctc(blank, delimiter, node.get("cleanup", bool))]
        case "Fuse":
            return []
        case "Metaspace":
            mark, drops = node.character("replacement"), read_prepend_scheme(node) != "never"
            if as_one:  # all the text is the first piece
                return [decoders.NormalizeEach(Replace(mark, "" if drops else " "))]
            return [decoders.Metaspace(mark, drops_from_first=drops)]
        case "Replace":
            return [decoders.NormalizeEach(read_replace(node))]
        case "Strip":
            return _strip(node, as_one)
        case "WordPiece":
            return [decoders.JoinWordPieces(node.get("prefix", str), node.get("cleanup", bool))]
    raise node.unsupported()


def _strip(node: Node, as_one: bool) -> list[decoders.Decoder]:
    character, start, stop = (
        node.character("content"),
        node.get("start", int),
        node.get("stop", int),
    )
    if not as_one:
        return [decoders.StripEach(character, start, stop)]
    at_start = decoders.StripStart(character, start)
    return [at_start, decoders.StripEnd(character, stop)] if stop else [at_start]

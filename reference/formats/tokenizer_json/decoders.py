"""The components that follow the model: the template around a text, and the decoder."""

from ...algorithms.join_pieces import Decoder, Metaspace, Respell, Rewritten, WordPieces, spaced
from .node import Node
from .text_steps import read_prepend_scheme, read_replace

Template = tuple[list[int], list[int]]
"""The ids before a text, and those after it."""


def read_template(root: Node) -> Template:
    found: Template = [], []
    for node in root.members("post_processor", "processors"):
        # These concern offsets and pairs of texts.
        with node.all_read("trim_offsets", "add_prefix_space", "use_regex", "pair"):
            template = _template(node)
        if any(template) and any(found):
            raise node.unsupported("a second template")
        found = template if any(template) else found
    return found


def _template(node: Node) -> Template:
    match node.type:
        case "ByteLevel":
            return [], []
        case "BertProcessing" | "RobertaProcessing":
            return node.get("cls", list)[1:], node.get("sep", list)[1:]
        case "TemplateProcessing":
            named = Node(
                node.file, f"{node.path}.special_tokens", node.get("special_tokens", dict, {})
            )
            parts = [_template_part(part, named) for part in node.children("single")]
            if parts.count(None) != 1:
                raise node.error("must have the text once in its template")
            at = parts.index(None)
            before, after = parts[:at], parts[at + 1 :]
            return [i for p in before for i in p or ()], [i for p in after for i in p or ()]
    raise node.unsupported()


def _template_part(part: Node, named: Node) -> list[int] | None:
    """Return its ids, or None for the text's own place."""
    with part.all_read("type_id"):
        if sequence := part.child("Sequence"):
            sequence.get("id", ("A",))
            return None
        if special := part.child("SpecialToken"):
            if not (entry := named.child(name := special.get("id", str))):
                raise named.error(f"has no {name!r:.40}")
            return list(entry.get("ids", list))
        return None if part.get("seq", ("A",), None) else list(part.get("ids", list))


def read_decoder(root: Node) -> Decoder:
    """Take steps on single pieces, and then ByteFallback, Fuse and Strip, in that order."""
    if root.fields.get("decoder") is None:
        root.child("decoder")
        return Decoder((spaced,))
    steps: list[Respell] = []
    seen: list[str] = []
    strip, strip_count = "", 0
    for node in root.members("decoder", "decoders"):
        with node.all_read("str_rep", "split"):
            if node.type == "Strip" and seen[-1:] == ["Fuse"]:
                strip, strip_count = node.character("content"), node.get("start", int)
                node.get("stop", (0,))
            elif node.type == "Strip":
                raise node.unsupported("Strip other than right after Fuse")
            elif node.type != "Fuse":
                if node.type != "ByteFallback":
                    steps.append(_respell(node))
                if joined := {"ByteFallback", "Fuse"}.intersection(seen):
                    raise node.unsupported(f"{node.type} after {max(joined)}")
            if "Strip" in seen:
                raise node.unsupported(f"{node.type} after Strip")
        seen.append(node.type)
    return Decoder(tuple(steps), "ByteFallback" in seen, strip, strip_count)


def _respell(node: Node) -> Respell:
    match node.type:
        case "WordPiece":
            return WordPieces(node.get("prefix", str), node.get("cleanup", bool))
        case "Metaspace":
            return Metaspace(node.character("replacement"), read_prepend_scheme(node) != "never")
        case "Replace":
            return Rewritten(read_replace(node))
    raise node.unsupported()

"""The file's `post_processor`, of which only the template for one text counts."""

from collections.abc import Mapping

from ...pipeline import Entry, Template
from .node import Node

Around = tuple[list[int], list[int]]
"""The ids before a text, and those after it."""


def read_template(root: Node, vocab: Mapping[str, int], added: Mapping[str, int]) -> Template:
    found: Around = [], []
    for node in root.members("post_processor", "processors"):
        # These concern offsets and pairs of texts.
        with node.all_read("trim_offsets", "add_prefix_space", "use_regex", "pair"):
            template = _template(node)
        if any(template) and any(found):
            raise node.unsupported("a second template")
        found = template if any(template) else found
    if not any(found):
        return Template()
    piece_of = {id_: piece for ids in (vocab, added) for piece, id_ in ids.items()}
    for id_ in found[0] + found[1]:
        if type(id_) is not int or id_ not in piece_of:
            raise root.error(f"has {id_!r:.40} in its template, which is not one of its ids")
    return Template(*(tuple(Entry(piece_of[id_], id_) for id_ in ids) for ids in found))


def _template(node: Node) -> Around:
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

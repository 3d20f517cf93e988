"""The file's `post_processor`: the templates for one text and for two, and trimming of offsets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ...pipeline import Entry, Template
from ...pipeline.template import Slot
from ..vocab_merges import ID_LIMIT
from .node import Node, whole

PLAIN = Template(pair=(Slot("A"), Slot("B", 1)))
"""What a file has if it names no post-processor."""


def read_template(root: Node, vocab: Mapping[str, int], added: Mapping[str, int]) -> Template:
    found = PLAIN
    trimming: dict[str, Any] = {}
    for node in root.members("post_processor", "processors"):
        with node.all_read("use_regex"):
            template = _template(node)
            if node.type in ("ByteLevel", "RobertaProcessing"):
                options = {
                    k: node.option(k, bool, True) for k in ("trim_offsets", "add_prefix_space")
                }
                trimming = options if options["trim_offsets"] else trimming
        if _changes_something(template) and _changes_something(found):
            raise node.unsupported("a second template")
        found = template if _changes_something(template) else found
    return replace(_with_pieces(found, vocab, added), **trimming)


def _changes_something(template: Template) -> bool:
    return template.single != PLAIN.single or template.pair not in (PLAIN.pair, None)


def _template(node: Node) -> Template:
    """Its entries have only their ids as yet."""
    match node.type:
        case "ByteLevel":
            return PLAIN
        case "BertProcessing":
            return Template.of_bert(_entry_at(node, "cls"), _entry_at(node, "sep"))
        case "RobertaProcessing":
            cls, sep = _entry_at(node, "cls"), _entry_at(node, "sep")
            first = Slot(cls), Slot("A"), Slot(sep)
            return Template((cls,), (sep,), pair=(*first, Slot(sep), Slot("B"), Slot(sep)))
        case "TemplateProcessing":
            return _written_out(node)
    raise node.unsupported()


def _written_out(node: Node) -> Template:
    named = Node(node.file, f"{node.path}.special_tokens", node.get("special_tokens", dict, {}))
    single, pair = (
        [slot for part in node.children(key) for slot in _slots(part, named)]
        for key in ("single", "pair")
    )
    if _texts(single) != ["A"]:
        raise node.error("must have the text once in its template")
    at = [slot.content for slot in single].index("A")
    return Template(
        _entries(single[:at]),
        _entries(single[at + 1 :]),
        type_ids=tuple(slot.type_id for slot in single),
        pair=tuple(pair) if sorted(_texts(pair)) == ["A", "B"] else None,
    )


def _slots(part: Node, named: Node) -> list[Slot]:
    """Version 1.0 of the format wraps each part in its kind, and names the tokens."""
    with part.all_read():
        if sequence := part.child("Sequence"):
            return [Slot(sequence.get("id", ("A", "B")), sequence.option("type_id", int, 0))]
        if special := part.child("SpecialToken"):
            if not (token := named.child(name := special.get("id", str))):
                raise named.error(f"has no {name!r:.40}")
            ids, type_id = token.get("ids", list), special.option("type_id", int, 0)
        else:
            type_id = part.option("type_id", int, 0)
            if text := part.get("seq", ("A", "B"), None):
                return [Slot(text, type_id)]
            ids = part.get("ids", list)
    return [Slot(_entry(part, id_), type_id) for id_ in ids]


def _entry_at(node: Node, key: str) -> Entry:
    if len(token := node.get(key, list)) != 2:
        raise node.error(f"must have a piece and an id as its {key}, not {token!r:.40}")
    return _entry(node, token[1])


def _entry(node: Node, id_: Any) -> Entry:
    if type(id_ := whole(id_)) is not int or not 0 <= id_ < ID_LIMIT:
        raise node.error(f"has {id_!r:.40} in its template, which is not an id")
    return Entry("", id_)


def _texts(slots: Iterable[Slot]) -> list[str]:
    return [content for content, _ in slots if isinstance(content, str)]


def _entries(slots: Iterable[Slot]) -> tuple[Entry, ...]:
    return tuple(content for content, _ in slots if isinstance(content, Entry))


def _with_pieces(
    template: Template, vocab: Mapping[str, int], added: Mapping[str, int]
) -> Template:
    wanted = {entry.id for entry in _entries([*template.single, *(template.pair or ())])}
    piece_of: dict[int | None, str] = {id_: piece for piece, id_ in added.items()}
    if rest := wanted - piece_of.keys():  # which is rare, and means a search of the vocabulary
        piece_of |= {id_: piece for piece, id_ in vocab.items() if id_ in rest}

    def named(entry: Any) -> Any:
        return entry if isinstance(entry, str) else Entry(piece_of.get(entry.id, ""), entry.id)

    return replace(
        template,
        before=tuple(map(named, template.before)),
        after=tuple(map(named, template.after)),
        pair=template.pair and tuple(Slot(named(c), type_id) for c, type_id in template.pair),
    )

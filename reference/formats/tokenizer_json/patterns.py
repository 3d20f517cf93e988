"""The `pattern` of a component: a plain string, or a regular expression."""

from ...patterns import Pattern
from ...pipeline.pre_tokenizers.patterns import WELL_KNOWN
from .node import Node


def read_pattern(node: Node) -> str | Pattern:
    field = Node(node.file, f"{node.path}.pattern", node.get("pattern", dict))
    with field.all_read():
        if "String" in field.fields:
            return str(field.get("String", str))
        if isinstance(field.fields.get("Regex"), dict) and (inner := field.child("Regex")):
            with inner.all_read():
                source = inner.get("pattern", str)
                syntax = inner.get("syntax", ("oniguruma", "fancy_regex"))
        else:
            source, syntax = field.get("Regex", str), "oniguruma"
    return WELL_KNOWN.get(source) or checked(Pattern(source, syntax), node)


def checked(pattern: Pattern, node: Node) -> Pattern:
    try:
        pattern.check()
    except ValueError as error:
        raise node.file.error(f"cannot be used: in its {node.path}, {error}") from None
    return pattern

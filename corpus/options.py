"""How a corpus is to be read and encoded."""

import codecs
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """All that decides the output, beside the model and the input."""

    lines: bool
    separator: str | None
    field: str | None
    encoding: str
    eos: bool
    parse_special: bool
    add_special: bool

    def __post_init__(self) -> None:
        if self.lines + (self.separator is not None) + (self.field is not None) > 1:
            raise ValueError("choose only one of lines, separator and field")
        if self.separator == "":
            raise ValueError("the separator is empty")
        try:
            "".encode(self.encoding)  # which also refuses codecs such as `zlib`
        except LookupError:
            raise ValueError(f"{self.encoding!r} is not a known text encoding") from None

    @property
    def by_line(self) -> bool:
        return self.lines or self.field is not None

    @property
    def record_separator(self) -> str | None:
        return "\n" if self.by_line else self.separator

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")

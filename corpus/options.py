"""How a corpus is to be read, and how it is to be encoded."""

import codecs
from dataclasses import dataclass


@dataclass(frozen=True)
class InputOptions:
    """All that decides which documents the inputs hold."""

    lines: bool = False
    separator: str | None = None
    field: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.lines + (self.separator is not None) + (self.field is not None) > 1:
            raise ValueError("choose only one of lines, separator and field")
        for name, value in ("separator", self.separator), ("field", self.field):
            if not isinstance(value, str | None):
                raise TypeError(f"{name} must be a str, not {type(value).__name__}")
        if self.separator == "":
            raise ValueError("the separator is empty")
        try:
            "".encode(self.encoding)  # which also refuses codecs such as `zlib`
        except LookupError:
            raise ValueError(f"{self.encoding!r} is not a known text encoding") from None

    @property
    def record_separator(self) -> str | None:
        """None means that each file is one record."""
        return "\n" if self.lines or self.field is not None else self.separator

    def skips_files(self, on_error: str) -> bool:
        """Whether a file that cannot be read is only a bad record, which is to be skipped."""
        return on_error == "skip" and self.record_separator is None

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")


@dataclass(frozen=True)
class Options(InputOptions):
    """All that decides the ids, beside the model and the input."""

    eos: bool = False
    parse_special: bool = False
    add_special: bool = False

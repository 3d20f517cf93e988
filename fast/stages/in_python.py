"""Running stages that have no twin: C calls back, as csrc/runtime/callback.c describes."""

from collections.abc import Callable, Iterable

from ...reference.pipeline import Segment
from ..core import CStage, Handle, ffi, lib
from .numbering import Numbering

OPENS_TEXT, TOKEN, END_OF_WORD = (
    bytes([marker]) for marker in (lib.TM_OPENS_TEXT, lib.TM_TOKEN, lib.TM_END_OF_WORD)
)


class NoTwinError(ValueError):
    def __str__(self) -> str:
        return f"the stage {type(self.args[0]).__name__} has no twin in C; use the reference"


def in_python(
    apply: Callable[[Segment, bool], Iterable[Segment]],
    cause: object,
    numbering: Numbering | None = None,
) -> CStage:
    """`apply` is given a segment and `parse_special`. If it finds tokens, give the numbering.

    `cause` is the stage that has no twin. Its name goes in the table `cause`, for the warning.
    """

    def answer_for(segment: Segment) -> bytes:
        if segment.token and numbering:
            return TOKEN + numbering.of_entry(segment.token).to_bytes(3, "little")
        opening = OPENS_TEXT if segment.opens_text else b""
        return opening + segment.text.encode("utf-8", "surrogatepass") + END_OF_WORD

    def run(text: bytes, opens_text: int, flags: int) -> bytes:
        segment = Segment(text.decode("utf-8", "surrogatepass"), (), bool(opens_text))
        return b"".join(map(answer_for, apply(segment, bool(flags & lib.TM_PARSE_SPECIAL))))

    fields = ffi.addressof(lib, "py_run_stage"), ffi.cast("void *", id(run))
    callback = Handle(ffi.new("tm_callback *", fields), run)
    return CStage("callback", {"cause": type(cause).__name__}, callback)

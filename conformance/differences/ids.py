"""Differences between two lists of ids: they spell another text, or one text in other pieces."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from ...reference.fork_safety import lazy
from ..classes import class_of
from ..judge import Judge
from .difference import Difference, Hunk, Patch, hunks, neighbours
from .edits import CONTEXT, DROPS, NEAR, edits
from .template import bodies, in_template

OTHER_PIECES = "has other pieces"
MORE_UNKNOWN, FEWER_UNKNOWN, WIDER_UNKNOWN = UNKNOWN_WAYS = (
    "has more unknown pieces",
    "has fewer unknown pieces",
    "has an unknown piece for more of the text",
)
READS_TOKEN, MISSES_TOKEN = TOKEN_WAYS = "reads a token", "misses a token"
NO_SUCH_ID = "makes up an id"
REPEATS = "gives the ids twice"
LOST_UNKNOWN = "changes unknown text"
"""Of several unknown pieces in a row there is no telling which was lost, and so of what class."""
MOST_CUTS = 4


def between_ids(
    text: str, expected: list[int], actual: list[int], judge: Judge
) -> Iterator[Difference]:
    own, their_own = bodies(text, expected, actual, judge)
    yield from in_template(expected, actual, own, their_own)
    sides = _Sides(text, expected[own], actual[their_own], own, judge)
    for hunk in sides.parted():
        new = sides.theirs[hunk.their_start : hunk.their_end]
        patch = Patch(own.start + hunk.start, own.start + hunk.end, new)
        yield from (replace(difference, patch=patch) for difference in sides.described(hunk))


class _Sides:
    """The ids of the text itself, as the reference has them and as the candidate does."""

    def __init__(
        self, text: str, ours: list[int], theirs: list[int], own: slice, judge: Judge
    ) -> None:
        self.ours, self.theirs = ours, theirs
        self._text, self._own, self._judge, self._anatomy = text, own, judge, judge.anatomy
        self._our_parts, self._their_parts = (
            list(map(judge.anatomy.surface, side)) for side in (ours, theirs)
        )

    # ---- Where they part

    def parted(self) -> Iterator[Hunk]:
        whole = Hunk(0, len(self.ours), 0, len(self.theirs))
        for clump in [whole] if self._spells_alike(whole) else self._clumps():
            if self._spells_alike(clump):
                yield from self._between_common_cuts(clump)
            else:
                yield self._to_whole_characters(clump)

    def _clumps(self) -> list[Hunk]:
        """Join hunks that are near: a changed letter also moves the cuts in its word."""
        clumps: list[Hunk] = []
        for hunk in hunks(self.ours, self.theirs):
            joins = bool(clumps) and hunk.start - clumps[-1].end < NEAR
            if joins and (self._spells_alike(hunk) or self._spells_alike(clumps[-1])):
                between = self.ours[clumps[-1].end : hunk.start + 1]
                joins = not any(map(self._anatomy.parts_words, between))
            clumps.append(clumps.pop().up_to(hunk) if joins else hunk)
        return clumps

    def _spells_alike(self, hunk: Hunk) -> bool:
        ours, theirs = self._parts(hunk)
        return b"".join(ours) == b"".join(theirs) and all(ours) and all(theirs)

    def _parts(self, hunk: Hunk) -> tuple[list[bytes], list[bytes]]:
        start, end, their_start, their_end = hunk
        return self._our_parts[start:end], self._their_parts[their_start:their_end]

    def _between_common_cuts(self, hunk: Hunk) -> Iterator[Hunk]:
        our_cuts, their_cuts = (accumulate(map(len, p), initial=0) for p in self._parts(hunk))
        theirs = {cut: at for at, cut in enumerate(their_cuts, hunk.their_start)}
        common = [(at, theirs[cut]) for at, cut in enumerate(our_cuts, hunk.start) if cut in theirs]
        for (start, their_start), (end, their_end) in pairwise(common):
            if self.ours[start:end] != self.theirs[their_start:their_end]:
                yield Hunk(start, end, their_start, their_end)

    def _to_whole_characters(self, hunk: Hunk) -> Hunk:
        def cuts_a_character(ours: int, theirs: int) -> bool:
            next_parts = self._our_parts[ours : ours + 1] + self._their_parts[theirs : theirs + 1]
            return any(map(self._starts_within_character, next_parts))

        start, end, their_start, their_end = hunk
        while min(start, their_start) > max(0, min(hunk.start, hunk.their_start) - 3):
            if not cuts_a_character(start, their_start):
                break
            start, their_start = start - 1, their_start - 1
        while end < min(len(self.ours), hunk.end + 3) and their_end < len(self.theirs):
            if not cuts_a_character(end, their_end):
                break
            end, their_end = end + 1, their_end + 1
        return Hunk(start, end, their_start, their_end)

    def _starts_within_character(self, data: bytes) -> bool:
        return self._anatomy.encoding == "utf-8" and b"\x80" <= data[:1] < b"\xc0"

    # ---- How they part

    def described(self, hunk: Hunk) -> list[Difference]:
        ours = self.ours[hunk.start : hunk.end]
        theirs = self.theirs[hunk.their_start : hunk.their_end]
        before, after = map(self._read, self._context(hunk))
        old, new = (self._read(b"".join(parts)) for parts in self._parts(hunk))
        unknown = self._anatomy.unknown_id

        def whole(way: str, traits: Iterable[Hashable]) -> list[Difference]:
            exact, around = (tuple(ours[:NEAR]), tuple(theirs[:NEAR])), neighbours(before, after)
            return [
                Difference(
                    way=way, traits=frozenset(traits), exact=exact, around=around, subject=old
                )
            ]

        if None in self._judge.pieces(theirs):
            return whole(NO_SUCH_ID, [NO_SUCH_ID])
        if self.theirs == 2 * self.ours:
            return whole(REPEATS, [REPEATS])
        for way, one, other in (READS_TOKEN, theirs, ours), (MISSES_TOKEN, ours, theirs):
            tokens = set(filter(self._is_spelled_token, set(one) - set(other)))
            if way == MISSES_TOKEN and not self._judge.parse_special:
                tokens -= self._judge.tokenizer.special_ids
            if unknown in tokens and not self._swallows_own_name(unknown, way):
                tokens.remove(unknown)
            if tokens:
                # The unknown piece may be there for another reason than its spelling.
                return whole(way, [way, *UNKNOWN_WAYS] if tokens == {unknown} else [way])
        if unknown is not None and theirs.count(unknown) > ours.count(unknown):
            return whole(MORE_UNKNOWN, [MORE_UNKNOWN])
        if unknown in ours and unknown not in theirs:
            old = self._with_unknown_text(hunk)
            if old == new:
                return whole(FEWER_UNKNOWN, [FEWER_UNKNOWN])
        if old == new:
            return whole(OTHER_PIECES, self._classes_at_cuts(hunk) or [OTHER_PIECES])
        found = list(edits(before, old, new, after))
        # Text that is missing beside an unknown piece was dropped, or else is hidden in it.
        near = self.theirs[max(0, hunk.their_start - 1) : hunk.their_end + 1]
        if unknown in near and (unknown in theirs or all(e.way == DROPS for e in found)):
            traits = {trait for edit in found for trait in edit.traits}
            return whole(WIDER_UNKNOWN, [WIDER_UNKNOWN, LOST_UNKNOWN, *traits])
        lost = {LOST_UNKNOWN} if unknown in ours else set()
        return [replace(edit, traits=edit.traits | lost) for edit in found]

    def _context(self, hunk: Hunk) -> tuple[bytes, bytes]:
        before = self._our_parts[max(0, hunk.start - CONTEXT) : hunk.start]
        return b"".join(before), b"".join(self._our_parts[hunk.end : hunk.end + CONTEXT])

    def _read(self, data: bytes) -> str:
        return data.decode(self._anatomy.encoding, "replace")

    def _is_spelled_token(self, id_: int) -> bool:
        spelling = self._anatomy.added_tokens.get(id_)
        return spelling is not None and spelling.casefold() in self._text.casefold()

    def _swallows_own_name(self, unknown: int, way: str) -> bool:
        """Whether the side that has the piece read `<unk>` whole, and not just `<` as unknown."""
        name = "".join(filter(str.isalnum, self._anatomy.added_tokens[unknown])).casefold()

        def times_spelled(ids: list[int], parts: list[bytes]) -> int:
            known = (part for id_, part in zip(ids, parts, strict=True) if id_ != unknown)
            return self._read(b"".join(known)).casefold().count(name)

        ours = times_spelled(self.ours, self._our_parts)
        theirs = times_spelled(self.theirs, self._their_parts)
        return theirs < ours if way == READS_TOKEN else ours < theirs

    def _with_unknown_text(self, hunk: Hunk) -> str:
        """Return what our ids spell, with the text that each unknown piece hides."""
        parts = self._our_parts[hunk.start : hunk.end]
        for at in range(hunk.start, hunk.end):
            if self.ours[at] == self._anatomy.unknown_id:
                parts[at - hunk.start] = self._anatomy.plain(self._text[slice(*self._spans[at])])
        return self._read(b"".join(parts))

    @lazy
    def _spans(self) -> list[tuple[int, int]]:
        return self._judge.spans(self._text)[self._own]

    def _classes_at_cuts(self, hunk: Hunk) -> list[Hashable]:
        """Return the class on each side of the cuts that only one side has."""
        (before, after), (ours, theirs) = self._context(hunk), self._parts(hunk)
        data = b"".join([before, *ours, after])
        our_cuts, their_cuts = (
            set(accumulate(map(len, parts), initial=len(before))) for parts in (ours, theirs)
        )
        classes: list[Hashable] = []
        for cut in sorted(our_cuts ^ their_cuts)[:MOST_CUTS]:
            if self._starts_within_character(data[cut : cut + 1]):
                classes.append("within a character")
            else:
                classes.append(("after", class_of(self._read(data[max(0, cut - 4) : cut])[-1])))
                classes.append(("before", class_of(self._read(data[cut : cut + 4])[0])))
        return classes

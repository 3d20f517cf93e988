"""Differences between two texts: characters that are dropped, added or changed.

>>> [(d.way, d.subject, d.inside) for d in between_texts(" a ☃ b, Zoo", "a  b, zoo")]
[('drops', ' ', False), ('drops', '☃', True), ('changes', 'Z', True)]
"""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from itertools import pairwise
from operator import ne

from ..classes import class_of
from .difference import Difference, Hunk, Patch, common_ends, hunks, neighbours, only_gaps

DROPS, ADDS, CHANGES = EDITS = "drops", "adds", "changes"
MORE_BROKEN, FEWER_BROKEN = "has more U+FFFD", "has fewer U+FFFD"
ADDED_TOKENS = "added tokens"
NEAR = 3
"""Hunks with less than this between them are one: so little can agree by chance."""
CONTEXT = 16
LONGEST_SUBJECT = 200
LONGEST_TO_ALIGN = 400


def between_texts(ours: str, theirs: str, tokens: Collection[str] = ()) -> Iterator[Difference]:
    """`tokens` are the spellings of the added tokens."""
    clumps: list[Hunk] = []
    for hunk in _respaced(ours, theirs) or hunks(ours, theirs):
        joins = clumps and hunk.start - clumps[-1].end < NEAR
        clumps.append(clumps.pop().up_to(hunk) if joins else hunk)
    in_all = theirs.count("\ufffd") - ours.count("\ufffd")
    for start, end, their_start, their_end in clumps:
        old, new = ours[start:end], theirs[their_start:their_end]
        before, after = ours[max(0, start - CONTEXT) : start], ours[end : end + CONTEXT]
        for edit in edits(before, old, new, after):
            at, to, put = edit.patch
            edit = replace(edit, patch=Patch(start + at, start + to, put))
            if more := put.count("\ufffd") - old[at:to].count("\ufffd"):
                way = _broken(more)
                edit = replace(edit, way=way, traits=frozenset([way]), exact=None, inside=False)
            elif in_all and "\ufffd" in before[-1:] + old + new + after[:1]:
                edit = replace(edit, traits=edit.traits | {_broken(in_all)})
            elif len(edit.subject) > 2 and any(token in edit.subject for token in tokens):
                edit = replace(edit, traits=edit.traits | {(edit.way, ADDED_TOKENS)})
            yield edit


def _broken(more: int) -> str:
    return MORE_BROKEN if more > 0 else FEWER_BROKEN


def edits(before: str, old: str, new: str, after: str) -> Iterator[Difference]:
    """Say how `old` becomes `new`. The patches are for `old`."""
    for patch in _patches(old, new):
        start, end, put = patch.start, patch.end, str(patch.new)
        left = (before + old[max(0, start - CONTEXT) : start])[-CONTEXT:]
        right = (old[end : end + CONTEXT] + after)[:CONTEXT]
        way = CHANGES if start < end and put else DROPS if start < end else ADDS
        subject = (old[start:end] or put)[:LONGEST_SUBJECT]
        at_an_end = not (left.strip() and right.strip())
        if way != CHANGES:  # of `aab`, either `a` may be the one that was dropped
            at_an_end |= any(side + subject == subject + side for side in (left, right))
        traits: set[Hashable] = {(way, name) for name in map(class_of, set(subject))}
        if at_an_end and subject.isspace():
            traits.add((way, "whitespace at an end"))
        yield Difference(
            way=way,
            traits=frozenset(traits),
            exact=(old[start:end][:CONTEXT], put[:CONTEXT]),
            around=neighbours(left, right),
            inside=not at_an_end,
            subject=subject,
            patch=patch,
        )


def _patches(old: str, new: str, offset: int = 0) -> list[Patch]:
    """Take a change apart, since two faults that meet would else look like a third."""
    start, end = common_ends(old, new)
    old, new, at = old[start : len(old) - end], new[start : len(new) - end], offset + start
    parts = only_gaps(old, new) or _respaced(old, new)
    if parts is None and len(old) + len(new) <= LONGEST_TO_ALIGN:
        parts = _aligned(old, new)
    if parts is not None:
        return [Patch(at + p.start, at + p.end, new[p.their_start : p.their_end]) for p in parts]
    if len(old) == len(new):
        pairs = enumerate(zip(old, new, strict=True), at)
        return [
            Patch(place, place + 1, theirs) for place, (ours, theirs) in pairs if ours != theirs
        ]
    dropped, added = int(old[0] == " "), int(new[0] == " ")
    if dropped != added and old[dropped:] and new[added:]:  # such as a prefix space
        rest = _patches(old[dropped:], new[added:], at + dropped)
        return [Patch(at, at + dropped, new[:added]), *rest]
    return [Patch(at, at + len(old), new)]


def _respaced(old: str, new: str) -> list[Hunk] | None:
    """If two texts differ only in their spaces, as decoded ones often do, return where."""
    if old.replace(" ", "") != new.replace(" ", ""):
        return None
    ours, theirs = ([-1, *(at for at, c in enumerate(t) if c != " "), len(t)] for t in (old, new))
    found = []
    for (before, end), (their_before, their_end) in zip(
        pairwise(ours), pairwise(theirs), strict=True
    ):
        common = min(end - before, their_end - their_before)
        if end - before != their_end - their_before:
            found.append(Hunk(before + common, end, their_before + common, their_end))
    return found


def _aligned(old: str, new: str) -> list[Hunk] | None:
    """Return the stretches to drop and to add, if that takes no more steps than changing does."""
    found = hunks(old, new)
    sizes = [(hunk.end - hunk.start, hunk.their_end - hunk.their_start) for hunk in found]
    by_changing = sum(map(ne, old, new)) if len(old) == len(new) else len(old) + len(new)
    return None if any(map(all, sizes)) or sum(map(sum, sizes)) > by_changing else found

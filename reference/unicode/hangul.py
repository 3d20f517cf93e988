r"""Korean syllables, which Unicode takes apart and puts together by arithmetic (section 3.12).

A syllable is a leading consonant, a vowel, and perhaps a trailing consonant. These are its jamo.

>>> print(ascii(decompose("한")), composite("\u1112", "\u1161"), composite("하", "\u11ab"))
'\u1112\u1161\u11ab' 하 한
"""

import re

SYLLABLE = re.compile("[가-힣]")
FIRST_SYLLABLE = ord("가")
LEADS, VOWELS, TRAILS = range(0x1100, 0x1113), range(0x1161, 0x1176), range(0x11A8, 0x11C3)
ENDINGS = 1 + len(TRAILS)  # the first is to have no trailing consonant
OPEN_SYLLABLES = range(FIRST_SYLLABLE, ord("힣"), ENDINGS)


def decompose(text: str) -> str:
    return SYLLABLE.sub(_jamo, text)


def composite(first: str, second: str) -> str | None:
    a, b = ord(first), ord(second)
    if b in VOWELS and a in LEADS:
        return chr(OPEN_SYLLABLES[LEADS.index(a) * len(VOWELS) + VOWELS.index(b)])
    if b in TRAILS and a in OPEN_SYLLABLES:
        return chr(a + 1 + TRAILS.index(b))
    return None


def _jamo(syllable: re.Match[str]) -> str:
    opening, ending = divmod(ord(syllable[0]) - FIRST_SYLLABLE, ENDINGS)
    lead, vowel = divmod(opening, len(VOWELS))
    return chr(LEADS[lead]) + chr(VOWELS[vowel]) + (chr(TRAILS[ending - 1]) if ending else "")

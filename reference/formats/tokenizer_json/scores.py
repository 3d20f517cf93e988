"""Reading a score to the same 64 bits as `tokenizers`. The last bit decides between close paths.

Its JSON reader takes the digits as an integer and divides by a power of ten, which rounds twice. It
then writes that number out and reads it again, and so can be off once more.

>>> read_score("-3.8403830528259277") == -3.8403830528259277
False
>>> read_score("-2.5"), read_score("1e-3")
(-2.5, 0.001)
"""

import math

LARGEST_INTEGER = 2**64 - 1
POWERS_OF_TEN = [float(10**exponent) for exponent in range(309)]


def read_score(written: str) -> float:
    return read_again(_rounded_twice(written))


def read_again(score: float) -> float:
    return _rounded_twice(repr(score))


def to_be_read_as(score: float) -> float:
    """Return the number to write for a score: itself, or a neighbour if only that is read as it.

    >>> read_score(repr(to_be_read_as(score := read_score("-3.8403830528259277")))) == score
    True
    """
    nearby = (score + steps * math.ulp(score) for steps in (0, -1, 1, -2, 2, -3, 3, -4, 4))
    return next((near for near in nearby if read_score(repr(near)) == score), score)


def _rounded_twice(written: str) -> float:
    whole, _, fraction = written.partition(".")
    if len(written) <= 20 and fraction.isdigit():  # the usual case, in a third of the time
        return int(whole + fraction) / POWERS_OF_TEN[len(fraction)]
    number, _, power = written.lower().partition("e")
    whole, _, fraction = number.partition(".")
    if whole.endswith("inf"):
        return float(written)
    digits, exponent = abs(int(whole + fraction)), int(power or 0) - len(fraction)
    while digits > LARGEST_INTEGER:
        digits, exponent = digits // 10, exponent + 1
    if abs(exponent) >= len(POWERS_OF_TEN):
        return float(written)  # zero or infinite, as far as any sum of scores can tell
    scale = POWERS_OF_TEN[abs(exponent)]
    size = digits * scale if exponent >= 0 else digits / scale
    return -size if whole[0] == "-" else size

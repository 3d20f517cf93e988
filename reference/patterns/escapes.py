r"""What follows a backslash and stands for one character: `\n`, `\x{41}`, `\s`, `\p{L}`."""

from ..unicode.ranges import CODE_POINTS, Ranges, complement
from .char_sets import named_set, posix_set, word_set
from .cursor import Cursor

_CONTROLS = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}
_PLAIN_IN_CLASS = "ABGKRkz"  # the oracle reads these anchors as letters there


def read_escape(cursor: Cursor, *, in_class: bool) -> str | Ranges:
    """Return a character, or a set to which the flag `i` has been applied."""
    letter = cursor.take_any()
    if letter in _CONTROLS:
        return _CONTROLS[letter]
    if letter in _HEX_DIGITS:
        return _read_code_point(cursor, _HEX_DIGITS[letter])
    if letter in "dDhHpPsSwW":
        ranges = cursor.counted(_read_set(cursor, letter.lower(), in_class))
        return complement(ranges) if letter.isupper() else ranges
    if letter.isascii() and letter.isalnum() and not (in_class and letter in _PLAIN_IN_CLASS):
        raise cursor.error(f"has the escape \\{letter}, which is not supported")
    return letter


def _read_code_point(cursor: Cursor, length: int) -> str:
    digits = cursor.take_form(rf"[0-9A-Fa-f]{{{length}}}|\{{[0-9A-Fa-f]{{1,8}}\}}")
    if not digits:
        raise cursor.error("has a hexadecimal escape with the wrong number of digits")
    code = int(digits[0].strip("{}"), 16)
    if code >= CODE_POINTS or 0xD800 <= code < 0xE000:
        raise cursor.error(f"names U+{code:X}, which is not a character")
    return chr(code)


def _read_set(cursor: Cursor, letter: str, in_class: bool) -> Ranges:
    match letter:
        case "d":
            return named_set("Nd")
        case "h":
            return posix_set("xdigit")
        case "s":
            return named_set("White_Space")
        case "w":
            return word_set(oniguruma=cursor.oniguruma, in_class=in_class)
    return _read_property(cursor)


def _read_property(cursor: Cursor) -> Ranges:
    braced = cursor.take_form(r"\{([^}]*)\}")
    name = braced[1] if braced else cursor.take_any()
    try:
        ranges = cursor.cased(named_set(name.removeprefix("^").replace("!=", "=")))
    except KeyError:
        raise cursor.error(f"names the unknown property {name[:40]!r}") from None
    return complement(ranges) if name.startswith("^") != ("!=" in name) else ranges

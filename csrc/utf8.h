// Checking UTF-8, and the characters that SentencePiece treats specially.
#ifndef TM_UTF8_H
#define TM_UTF8_H

#include "bits.h"

#define SPACE_MARK "\xE2\x96\x81"
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"
enum { MARK_WIDTH = 3, REPLACEMENT_WIDTH = 3 };

ALWAYS_INLINE bool starts_with_mark(const uint8_t *at, size_t room) {
    return room >= MARK_WIDTH && !memcmp(at, SPACE_MARK, MARK_WIDTH);
}

// The width of the character that starts here, or 0 if none does.
ALWAYS_INLINE uint32_t valid_width(const uint8_t *at, size_t room) {
    uint8_t lead = at[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xC2 || room < 2 || !continues_character(at[1]))
        return 0;
    if (lead < 0xE0)
        return 2;
    // Too long a form, a surrogate, or beyond U+10FFFF: the first two bytes tell.
    uint32_t two = lead << 8 | at[1];
    if (room < 3 || !continues_character(at[2]) || two < 0xE0A0 || two - 0xEDA0 < 0x20)
        return 0;
    if (lead < 0xF0)
        return 3;
    return room >= 4 && continues_character(at[3]) && two >= 0xF090 && two < 0xF490 ? 4 : 0;
}

static inline bool is_utf8(const uint8_t *text, size_t length) {
    for (size_t at = 0, width; at < length; at += width)
        if (!(width = valid_width(text + at, length - at)))
            return false;
    return true;
}

// Whether a byte, after these three, breaks UTF-8 or ends a SPACE_MARK. It has no branch, so that
// the compiler can check many bytes at once.
ALWAYS_INLINE uint8_t is_irregular(uint8_t third, uint8_t second, uint8_t last, uint8_t byte) {
    uint8_t must_continue = (last >= 0xC0) | (second >= 0xE0) | (third >= 0xF0);
    return (must_continue ^ ((int8_t)byte < -0x40)) | ((byte & 0xFE) == 0xC0) | (byte > 0xF4) |
           ((last == 0xE0) & (byte < 0xA0)) | ((last == 0xED) & (byte >= 0xA0)) |
           ((last == 0xF0) & (byte < 0x90)) | ((last == 0xF4) & (byte >= 0x90)) |
           ((second == 0xE2) & (last == 0x96) & (byte == 0x81));
}

// Whether a text is UTF-8 without a SPACE_MARK.
static inline bool is_regular(const uint8_t *text, size_t length) {
    uint8_t all = 0, irregular = 0;
    for (size_t at = 0; at < length; at++)
        all |= text[at];
    if (all < 0x80)
        return true;
    if (length < 3)
        return is_utf8(text, length);
    for (size_t at = 3; at < length; at++)
        irregular |= is_irregular(text[at - 3], text[at - 2], text[at - 1], text[at]);
    const uint8_t *end = text + length;
    return !(irregular | is_irregular(0, 0, 0, text[0]) | is_irregular(0, 0, text[0], text[1]) |
             is_irregular(0, text[0], text[1], text[2]) |
             is_irregular(end[-3], end[-2], end[-1], 0));
}

#endif

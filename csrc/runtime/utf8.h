// Reading and checking UTF-8, and the characters that SentencePiece treats specially.
#ifndef TM_UTF8_H
#define TM_UTF8_H

#include "runtime/bits.h"

#define SPACE_MARK "\xE2\x96\x81"
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"
enum { MARK_WIDTH = 3, REPLACEMENT_WIDTH = 3, WIDEST_CHARACTER = 4, CODE_POINTS = 0x110000 };

typedef struct {
    uint32_t code, width;
} character;

// Texts are valid UTF-8. If one is not, the result is still a code point and within `room`.
ALWAYS_INLINE character read_character(const uint8_t *at, size_t room) {
    uint32_t lead = at[0];
    if (lead < 0xC0)
        return (character){lead, 1};
    if (lead < 0xE0 && room >= 2)
        return (character){(lead & 0x1F) << 6 | (at[1] & 0x3F), 2};
    if (lead < 0xF0 && room >= 3)
        return (character){(lead & 0x0F) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F), 3};
    if (room < 4)
        return (character){lead, 1};
    uint32_t code = (lead & 7) << 18 | (at[1] & 0x3F) << 12 | (at[2] & 0x3F) << 6 | (at[3] & 0x3F);
    return (character){smaller(code, CODE_POINTS - 1), 4};
}

// Returns its width.
ALWAYS_INLINE uint32_t write_character(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    uint32_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (uint32_t at = more; at; at--, code >>= 6)
        out[at] = 0x80 | (code & 0x3F);
    out[0] = leads[more] | code;
    return more + 1;
}

ALWAYS_INLINE bool continues_character(uint8_t byte) {
    return (byte & 0xC0) == 0x80;
}

// Where the character that ends at `end` starts.
ALWAYS_INLINE size_t previous_character(const uint8_t *text, size_t end) {
    while (--end && continues_character(text[end])) {
    }
    return end;
}

static inline size_t count_characters(const uint8_t *text, size_t length) {
    size_t count = 0;
    for (size_t at = 0; at < length; count++)
        at += read_character(text + at, length - at).width;
    return count;
}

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

// Whether a text is UTF-8 without a SPACE_MARK. On a long text it is far quicker than is_utf8.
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

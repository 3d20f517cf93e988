// As much of JSON as tokenizer_json.c and corpus/json_line.c need. Whatever is unusual gives
// TM_REFUSED.
#ifndef TM_JSON_CURSOR_H
#define TM_JSON_CURSOR_H

#include "runtime/text.h"

typedef struct {
    const uint8_t *at, *end;
} cursor;

// The next byte after any whitespace, or 0 at the end.
ALWAYS_INLINE uint8_t peek(cursor *json) {
    const uint8_t *at = json->at;
    while (at < json->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    json->at = at;
    return at < json->end ? *at : 0;
}

ALWAYS_INLINE bool take(cursor *json, uint8_t sign) {
    bool is_there = peek(json) == sign;
    json->at += is_there;
    return is_there;
}

ALWAYS_INLINE tm_status expect(cursor *json, uint8_t sign) {
    return take(json, sign) ? TM_OK : TM_REFUSED;
}

enum { UNIT_ESCAPE = sizeof "\\u0000" - 1, SURROGATES = 0xD800, SURROGATES_A_HALF = 0x400 };

// The value of the \u escape here. It is over 0xFFFF if there is none.
ALWAYS_INLINE uint32_t unit_at(const uint8_t *at, const uint8_t *end) {
    // One more than each digit's value, so that any other byte gives all ones.
    static const uint8_t digits[256] = {['0'] = 1,  2,  3,          4,  5,  6,  7,  8,
                                        9,          10, ['A'] = 11, 12, 13, 14, 15, 16,
                                        ['a'] = 11, 12, 13,         14, 15, 16};
    if (end - at < UNIT_ESCAPE || memcmp(at, "\\u", 2))
        return UINT32_MAX;
    return (digits[at[2]] - 1u) << 12 | (digits[at[3]] - 1u) << 8 | (digits[at[4]] - 1u) << 4 |
           (digits[at[5]] - 1u);
}

// The byte that a two-byte escape here stands for, or 0 if there is none.
ALWAYS_INLINE uint8_t short_escape_at(const uint8_t *at, const uint8_t *end) {
    static const uint8_t meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                          ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    return end - at >= 2 && *at == '\\' ? meanings[at[1]] : 0;
}

// `*code` is the value of the \u escape at `*at`. Moves past it, and joins a surrogate to its pair.
ALWAYS_INLINE bool take_units(const uint8_t **at, const uint8_t *end, uint32_t *code) {
    *at += UNIT_ESCAPE;
    uint32_t high = *code - SURROGATES;
    if (UNLIKELY(high < 2 * SURROGATES_A_HALF)) {
        uint32_t low = unit_at(*at, end) - SURROGATES - SURROGATES_A_HALF;
        if (high >= SURROGATES_A_HALF || low >= SURROGATES_A_HALF)
            return false;
        *code = 0x10000 + high * SURROGATES_A_HALF + low;
        *at += UNIT_ESCAPE;
    }
    return true;
}

// Appends the string's UTF-8, with its escapes undone. Its other bytes are not checked.
tm_status read_string(cursor *json, tm_bytes *out);

// A number without an exponent is `digits` divided by ten to the power `decimals`.
typedef struct {
    uint64_t digits;
    unsigned decimals;
    bool is_negative;
} decimal;

tm_status read_decimal(cursor *json, decimal *number);

// Moves to the comma or the bracket after a value, which it does not check.
tm_status skip_value(cursor *json);

#endif

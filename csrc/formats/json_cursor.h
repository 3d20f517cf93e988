// As much of JSON as tokenizer_json.c needs. Whatever is unusual gives TM_REFUSED.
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

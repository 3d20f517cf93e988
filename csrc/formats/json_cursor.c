#include "formats/json_cursor.h"

// Reads the four hexadecimal digits of a `\u`.
static tm_status read_unit(cursor *json, uint32_t *unit) {
    if (json->end - json->at < 6 || memcmp(json->at, "\\u", 2))
        return TM_REFUSED;
    *unit = 0;
    for (int i = 2; i < 6; i++) {
        uint32_t digit = json->at[i] - '0', letter = (json->at[i] | 0x20) - 'a';
        if (digit > 9 && letter > 5)
            return TM_REFUSED;
        *unit = *unit << 4 | (digit > 9 ? 10 + letter : digit);
    }
    json->at += 6;
    return TM_OK;
}

static tm_status read_escape(cursor *json, uint32_t *code) {
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *name =
        json->end - json->at > 1 ? memchr(names, json->at[1], sizeof names - 1) : NULL;
    if (name) {
        *code = meanings[name - names];
        json->at += 2;
        return TM_OK;
    }
    TRY(read_unit(json, code));
    if (*code - 0xD800 >= 0x800)
        return TM_OK;
    uint32_t high = *code - 0xD800, low;
    TRY(read_unit(json, &low));
    *code = 0x10000 + (high << 10) + (low -= 0xDC00);
    return high < 0x400 && low < 0x400 ? TM_OK : TM_REFUSED;
}

tm_status read_string(cursor *json, tm_bytes *out) {
    TRY(expect(json, '"'));
    for (;;) {
        const uint8_t *start = json->at, *at = start;
        while (at < json->end && *at != '"' && *at != '\\' && *at >= ' ')
            at++;
        TRY(append_text(out, (substring){start, at - start}));
        json->at = at;
        if (at == json->end || *at < ' ')
            return TM_REFUSED;
        if (*at == '"')
            return expect(json, '"');
        uint32_t code;
        TRY(read_escape(json, &code));
        TRY(reserve_bytes(out, WIDEST_CHARACTER));
        out->count += write_character(out->items + out->count, code);
    }
}

static unsigned read_digits(cursor *json, uint64_t *digits) {
    unsigned count = 0;
    for (; json->at < json->end && *json->at >= '0' && *json->at <= '9' && count < 20; count++)
        *digits = 10 * *digits + (*json->at++ - '0');
    return count;
}

tm_status read_decimal(cursor *json, decimal *number) {
    enum { MOST_DIGITS = 19 }; // which surely fit in 64 bits
    *number = (decimal){.is_negative = take(json, '-')};
    const uint8_t *first = json->at;
    unsigned whole = read_digits(json, &number->digits);
    if (!whole || (whole > 1 && *first == '0'))
        return TM_REFUSED;
    if (json->at < json->end && *json->at == '.') {
        json->at++;
        if (!(number->decimals = read_digits(json, &number->digits)))
            return TM_REFUSED;
    }
    return whole + number->decimals <= MOST_DIGITS ? TM_OK : TM_REFUSED;
}

tm_status skip_value(cursor *json) {
    size_t depth = 0;
    for (const uint8_t *at = json->at, *end = json->end; at < end; at++) {
        if (*at == '"') {
            while (++at < end && *at != '"')
                at += *at == '\\' && at + 1 < end;
            if (at == end)
                break;
        } else if (*at == '[' || *at == '{') {
            depth++;
        } else if (*at == ']' || *at == '}' || *at == ',') {
            if (!depth) {
                json->at = at;
                return TM_OK;
            }
            depth -= *at != ',';
        }
    }
    return TM_REFUSED;
}

#include "formats/json_cursor.h"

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
        uint32_t code = short_escape_at(at, json->end);
        if (code)
            at += 2;
        else if ((code = unit_at(at, json->end)) > 0xFFFF || !take_units(&at, json->end, &code))
            return TM_REFUSED;
        json->at = at;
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

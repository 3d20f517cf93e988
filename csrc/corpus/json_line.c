#include "corpus/json_line.h"

#include "formats/json_cursor.h"
#include "platform/vector.h"

// Python limits nesting and the digits of an int. A line that might pass either is left to it.
enum { DEEPEST = 32, LONGEST_NUMBER = 600 };

// ---- Strings

_Static_assert(COPIED_AT_ONCE == sizeof(vector), "a run is copied a vector at a time");

ALWAYS_INLINE bool ends_run(uint8_t byte) {
    return (byte == '"') | (byte == '\\') | (byte < ' ');
}

// Copies up to the next quote, backslash or control character, and returns how far that is.
ALWAYS_INLINE size_t copy_run(const uint8_t *from, size_t room, uint8_t *to) {
    size_t length = 0;
    for (; room - length >= COPIED_AT_ONCE; length += COPIED_AT_ONCE) {
        vector bytes;
        memcpy(&bytes, from + length, sizeof bytes);
        memcpy(to + length, &bytes, sizeof bytes);
        vector ends = vector_or(bytes_equal_to(bytes, '"'), bytes_equal_to(bytes, '\\'));
        ends = vector_or(ends, bytes_at_most(bytes, ' ' - 1));
        uint64_t first = HALF(ends, 0), second = HALF(ends, 1);
        if (first | second) {
            size_t in_second = !first;
            return length + 8 * in_second + trailing_zeros64(in_second ? second : first) / 8;
        }
    }
    for (; length < room && !ends_run(from[length]); length++)
        to[length] = from[length];
    return length;
}

// Copies the string here with its escapes undone, and returns the copy's end or NULL.
static uint8_t *copy_string(cursor *json, uint8_t *out) {
    if (!take(json, '"'))
        return NULL;
    for (const uint8_t *at = json->at, *end = json->end;;) {
        size_t length = copy_run(at, end - at, out);
        at += length, out += length;
        if (at < end && *at == '"') {
            json->at = at + 1;
            return out;
        }
        uint32_t code = short_escape_at(at, end);
        if (code) {
            *out++ = code;
            at += 2;
            continue;
        }
        // Where a writer escapes all that is not ASCII, whole sentences consist of \u escapes.
        if ((code = unit_at(at, end)) > 0xFFFF)
            return NULL;
        do {
            if (!take_units(&at, end, &code))
                return NULL;
            out += write_character(out, code);
        } while ((code = unit_at(at, end)) <= 0xFFFF);
    }
}

// ---- The other values, which are only checked. Their strings are copied to `spare`.

static bool take_word(cursor *json, const char *word) {
    substring sought = {(const uint8_t *)word, strlen(word)};
    bool is_there = starts_with(json->at, json->end - json->at, sought);
    json->at += is_there ? sought.length : 0;
    return is_there;
}

static bool take_digits(cursor *json) {
    const uint8_t *first = json->at;
    while (json->at < json->end && *json->at >= '0' && *json->at <= '9')
        json->at++;
    return json->at > first;
}

static bool take_number(cursor *json) {
    const uint8_t *first = json->at;
    take_word(json, "-");
    if (!take_word(json, "0") && !take_digits(json))
        return take_word(json, "Infinity");
    if (take_word(json, ".") && !take_digits(json))
        return false;
    if (take_word(json, "e") || take_word(json, "E")) {
        if (!take_word(json, "+"))
            take_word(json, "-");
        if (!take_digits(json))
            return false;
    }
    return json->at - first <= LONGEST_NUMBER;
}

static bool take_value(cursor *json, uint8_t *spare, unsigned depth) {
    uint8_t first = peek(json);
    if (first == '"')
        return copy_string(json, spare);
    if (first != '{' && first != '[')
        return take_word(json, "null") || take_word(json, "true") || take_word(json, "false") ||
               take_word(json, "NaN") || take_number(json);
    uint8_t closer = first == '{' ? '}' : ']';
    json->at++;
    if (take(json, closer))
        return true;
    do {
        if (first == '{' && !(copy_string(json, spare) && take(json, ':')))
            return false;
        if (depth == DEEPEST || !take_value(json, spare, depth + 1))
            return false;
    } while (take(json, ','));
    return take(json, closer);
}

uint8_t *copy_field(substring line, substring field, uint8_t *out) {
    cursor json = {line.bytes, line.bytes + line.length};
    uint8_t *text_end = NULL;
    if (!take(&json, '{'))
        return NULL;
    do {
        uint8_t *spare = text_end ? text_end : out, *name_end = copy_string(&json, spare);
        if (!name_end || !take(&json, ':'))
            return NULL;
        bool is_field =
            (size_t)(name_end - spare) == field.length && starts_with(spare, field.length, field);
        // Of two fields with one name, the last counts.
        if (is_field ? !(text_end = copy_string(&json, out)) : !take_value(&json, spare, 1))
            return NULL;
    } while (take(&json, ','));
    if (!take(&json, '}'))
        return NULL;
    peek(&json);
    return json.at == json.end ? text_end : NULL;
}

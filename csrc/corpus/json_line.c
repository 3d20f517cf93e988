#include "corpus/json_line.h"

#include "formats/json_cursor.h"

// Python has limits on both, which a program can lower, though not as far as these.
enum { DEEPEST = 32, LONGEST_NUMBER = 600 };
enum { UNIT_ESCAPE = sizeof "\\u0000" - 1, SURROGATES = 0xD800, SURROGATES_A_HALF = 0x400 };

// ---- Strings

typedef uint8_t byte_vector __attribute__((vector_size(COPIED_AT_ONCE)));
typedef uint64_t word_vector __attribute__((vector_size(COPIED_AT_ONCE)));

#define ENDS_RUN(byte) (((byte) == '"') | ((byte) == '\\') | ((byte) < ' '))

// Copies up to the next quote, backslash or control character, and returns how far that is.
ALWAYS_INLINE size_t copy_run(const uint8_t *from, size_t room, uint8_t *to) {
    size_t length = 0;
    for (; room - length >= COPIED_AT_ONCE; length += COPIED_AT_ONCE) {
        byte_vector bytes;
        memcpy(&bytes, from + length, sizeof bytes);
        memcpy(to + length, &bytes, sizeof bytes);
        word_vector ends = (word_vector)ENDS_RUN(bytes);
        if (ends[0] | ends[1]) {
            size_t in_second = !ends[0];
            return length + 8 * in_second + __builtin_ctzll(in_second ? ends[1] : ends[0]) / 8;
        }
    }
    for (; length < room && !ENDS_RUN(from[length]); length++)
        to[length] = from[length];
    return length;
}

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

// Copies the string here with its escapes undone, and returns the copy's end or NULL.
static uint8_t *copy_string(cursor *json, uint8_t *out) {
    static const uint8_t meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                          ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    if (!take(json, '"'))
        return NULL;
    for (const uint8_t *at = json->at, *end = json->end;;) {
        size_t length = copy_run(at, end - at, out);
        at += length, out += length;
        if (at < end && *at == '"') {
            json->at = at + 1;
            return out;
        }
        if (end - at < 2 || *at != '\\')
            return NULL;
        if (meanings[at[1]]) {
            *out++ = meanings[at[1]];
            at += 2;
            continue;
        }
        // Where a writer escapes all that is not ASCII, whole sentences consist of these.
        uint32_t code = unit_at(at, end);
        if (code > 0xFFFF)
            return NULL;
        do {
            at += UNIT_ESCAPE;
            if (UNLIKELY(code - SURROGATES < 2 * SURROGATES_A_HALF)) {
                uint32_t high = code - SURROGATES;
                uint32_t low = unit_at(at, end) - SURROGATES - SURROGATES_A_HALF;
                if (high >= SURROGATES_A_HALF || low >= SURROGATES_A_HALF)
                    return NULL;
                code = 0x10000 + high * SURROGATES_A_HALF + low;
                at += UNIT_ESCAPE;
            }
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

// Texts, lists of them, and whitespace.
#ifndef TM_TEXT_H
#define TM_TEXT_H

#include "runtime/utf8.h"

typedef struct {
    const uint8_t *bytes;
    size_t length;
} substring;

// Strings end to end: string i is bytes[offsets[i] .. offsets[i + 1]].
typedef struct {
    const uint8_t *bytes;
    const uint32_t *offsets;
    uint32_t count;
} strings;

ALWAYS_INLINE substring string_at(strings list, uint32_t index) {
    const uint32_t *offset = list.offsets + index;
    return (substring){list.bytes + offset[0], offset[1] - offset[0]};
}

ALWAYS_INLINE bool starts_with(const uint8_t *text, size_t room, substring prefix) {
    return room >= prefix.length && !memcmp(text, prefix.bytes, prefix.length);
}

static inline tm_status append_text(tm_bytes *out, substring text) {
    TRY(reserve_bytes(out, text.length));
    if (text.length)
        memcpy(out->items + out->count, text.bytes, text.length);
    out->count += text.length;
    return TM_OK;
}

// Unicode's White_Space.
ALWAYS_INLINE bool is_whitespace(uint32_t code) {
    if (code < 0x1680)
        return code == ' ' || code - '\t' < 5 || code == 0x85 || code == 0xA0;
    return code == 0x1680 || code - 0x2000 < 11 || code - 0x2028 < 2 || code == 0x202F ||
           code == 0x205F || code == 0x3000;
}

typedef bool character_test(uint32_t code);

// Where the run of such characters that starts at `at` ends.
ALWAYS_INLINE size_t skip_run(character_test *test, const uint8_t *text, size_t at, size_t end) {
    for (character c; at < end && test((c = read_character(text + at, end - at)).code);)
        at += c.width;
    return at;
}

// Where the run that ends at `at` starts, or `start` if that is later.
ALWAYS_INLINE size_t skip_run_back(character_test *test, const uint8_t *text, size_t start,
                                   size_t at) {
    for (size_t before; at > start; at = before) {
        before = previous_character(text, at);
        if (before < start || !test(read_character(text + before, at - before).code))
            break;
    }
    return at;
}

#endif

// Applying edits to a text from left to right. Nothing is copied unless there is one.
#ifndef TM_EDITOR_H
#define TM_EDITOR_H

#include "bits.h"
#include "hf.h"

typedef struct {
    const uint8_t *text;
    size_t length, done; // the first `done` bytes have gone into `out`
    tm_bytes *out;
    bool edited;
} editor;

ALWAYS_INLINE tm_text string_at(tm_strings strings, uint32_t index) {
    const uint32_t *offset = strings.offsets + index;
    return (tm_text){strings.bytes + offset[0], offset[1] - offset[0]};
}

ALWAYS_INLINE bool starts_with(const uint8_t *text, size_t room, tm_text prefix) {
    return room >= prefix.length && !memcmp(text, prefix.bytes, prefix.length);
}

static inline tm_status append_text(tm_bytes *out, tm_text text) {
    TRY(reserve_bytes(out, text.length));
    if (text.length)
        memcpy(out->items + out->count, text.bytes, text.length);
    out->count += text.length;
    return TM_OK;
}

static inline tm_status edit(editor *editor, size_t start, size_t end, tm_text new_text) {
    TRY(append_text(editor->out, (tm_text){editor->text + editor->done, start - editor->done}));
    editor->done = end;
    editor->edited = true;
    return append_text(editor->out, new_text);
}

// Where the character that ends at `end` starts.
ALWAYS_INLINE size_t previous_character(const uint8_t *text, size_t end) {
    while (--end && continues_character(text[end])) {
    }
    return end;
}

// Unicode's White_Space.
ALWAYS_INLINE bool is_whitespace(uint32_t code) {
    if (code < 0x1680)
        return code == ' ' || code - '\t' < 5 || code == 0x85 || code == 0xA0;
    return code == 0x1680 || code - 0x2000 < 11 || code - 0x2028 < 2 || code == 0x202F ||
           code == 0x205F || code == 0x3000;
}

static inline size_t skip_whitespace(const uint8_t *text, size_t at, size_t end) {
    for (character c; at < end && is_whitespace((c = read_character(text + at, end - at)).code);)
        at += c.width;
    return at;
}

static inline size_t skip_whitespace_back(const uint8_t *text, size_t start, size_t at) {
    for (size_t before; at > start; at = before) {
        before = previous_character(text, at);
        if (!is_whitespace(read_character(text + before, at - before).code))
            break;
    }
    return at;
}

#endif

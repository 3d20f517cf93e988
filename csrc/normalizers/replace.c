// The twins of reference/pipeline/normalizers/replace.py, for a string and for runs of spaces.
//
// Tables: old, which `replace_spaces` does without, and new.
#include "normalizers/normalizer.h"

typedef struct {
    stage base;
    substring old, new_text;
} replace;

static tm_status build(stage *base, tables *tables) {
    *(replace *)base = (replace){*base, read_text(tables, "old"), read_text(tables, "new")};
    return tables_checked(tables);
}

// A space becomes a mark every few bytes, so each byte is written with no branch and no call.
static tm_status replace_byte(editor *editor, uint8_t old, substring new_text) {
    const uint8_t *text = editor->text;
    size_t length = editor->length, count = 0;
    for (size_t at = 0; at < length; at++)
        count += text[at] == old;
    TRY(reserve_bytes(editor->out, length + (count + 1) * WIDEST_CHARACTER));
    uint32_t mark = 0;
    memcpy(&mark, new_text.bytes, new_text.length);
    uint8_t *out = editor->out->items;
    for (size_t at = 0; at < length; at++) {
        uint32_t is_old = -(uint32_t)(text[at] == old), bytes = text[at] ^ ((old ^ mark) & is_old);
        memcpy(out, &bytes, sizeof bytes);
        out += 1 + ((new_text.length - 1) & is_old);
    }
    return wrote_all(editor, out);
}

static tm_status replace_string(const stage *base, editor *editor) {
    substring old = ((const replace *)base)->old, new_text = ((const replace *)base)->new_text;
    if (old.length == 1 && new_text.length && new_text.length <= WIDEST_CHARACTER && !editor->log)
        return replace_byte(editor, old.bytes[0], new_text);
    const uint8_t *text = editor->text, *end = text + editor->length;
    for (const uint8_t *at = text; old.length && (at = memchr(at, old.bytes[0], end - at));) {
        bool found = starts_with(at, end - at, old);
        if (found)
            TRY(edit(editor, at - text, at - text + old.length, new_text));
        at += found ? old.length : 1;
    }
    return TM_OK;
}

static tm_status replace_spaces(const stage *base, editor *editor) {
    const uint8_t *text = editor->text;
    for (size_t at = 0; at + 1 < editor->length; at++) {
        if (UNLIKELY(!memcmp(text + at, "  ", 2))) {
            size_t start = at;
            while (++at < editor->length && text[at] == ' ') {
            }
            TRY(edit(editor, start, at, ((const replace *)base)->new_text));
        }
    }
    return TM_OK;
}

static bool leaves_byte(const stage *base, uint8_t byte) {
    substring old = ((const replace *)base)->old;
    return !old.length || byte != old.bytes[0];
}

STAGE(replace, sizeof(replace), build, .run = run_normalizers, .leaves_byte = leaves_byte,
      .edit = replace_string);
STAGE(replace_spaces, sizeof(replace), build, .run = run_normalizers, .edit = replace_spaces);

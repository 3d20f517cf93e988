// The twins of reference/pipeline/normalizers/whitespace.py.
//
// Tables: left and right for `strip`, and mark for `mark_whitespace`.
#include "normalizers/normalizer.h"

typedef struct {
    stage base;
    bool left, right;
} strip;

static tm_status build_strip(stage *base, tables *tables) {
    *(strip *)base = (strip){*base, read_flag(tables, "left"), read_flag(tables, "right")};
    return tables_checked(tables);
}

static tm_status strip_ends(const stage *base, editor *editor) {
    const strip *self = (const strip *)base;
    size_t start = self->left ? skip_run(is_whitespace, editor->text, 0, editor->length) : 0;
    if (self->right)
        editor->length = skip_run_back(is_whitespace, editor->text, start, editor->length);
    editor->text += start;
    editor->length -= start;
    return TM_OK;
}

STAGE(strip, sizeof(strip), build_strip, .run = run_normalizers, .edit = strip_ends);

typedef struct {
    stage base;
    substring mark;
} marker;

static tm_status build_marker(stage *base, tables *tables) {
    substring mark = ((marker *)base)->mark = read_text(tables, "mark");
    require(tables, mark.length && mark.length <= WIDEST_CHARACTER);
    return tables_checked(tables);
}

// Whether two bytes are enough to show that the first is no whitespace, or is a space that stands
// alone before no mark. All whitespace beyond ASCII starts with 0xC2 or with 0xE1 to 0xE3.
ALWAYS_INLINE bool is_plain(uint8_t byte, uint8_t next, uint8_t first_of_mark) {
    bool lone_space = (byte == ' ') & (next > ' ') & (next != 0xC2) & ((uint8_t)(next - 0xE1) > 2) &
                      (next != first_of_mark);
    return lone_space | ((byte > ' ') & (byte != 0xC2) & ((uint8_t)(byte - 0xE1) > 2));
}

static tm_status mark_whitespace(const stage *base, editor *editor) {
    substring mark = ((const marker *)base)->mark;
    const uint8_t *text = editor->text;
    size_t length = editor->length;
    // Each mark but the last is followed by a byte that is kept.
    TRY(reserve_bytes(editor->out, length + (length / 2 + 2) * WIDEST_CHARACTER));
    uint32_t marked = 0;
    memcpy(&marked, mark.bytes, mark.length);
    uint8_t *out = editor->out->items, first_of_mark = marked;
    for (size_t at = 0; at < length;) {
        for (; at + 1 < length && LIKELY(is_plain(text[at], text[at + 1], first_of_mark)); at++) {
            uint32_t space = -(uint32_t)(text[at] == ' '),
                     bytes = text[at] ^ ((' ' ^ marked) & space);
            memcpy(out, &bytes, sizeof bytes);
            out += 1 + ((mark.length - 1) & space);
        }
        size_t end = continues_character(text[at]) ? at : skip_run(is_whitespace, text, at, length);
        if (end == at) {
            *out++ = text[end++];
            for (; end < length && continues_character(text[end]); end++)
                *out++ = text[end];
        } else if (!starts_with(text + end, length - end, mark)) {
            memcpy(out, &marked, sizeof marked);
            out += mark.length;
        }
        at = end;
    }
    return wrote_all(editor, out);
}

STAGE(mark_whitespace, sizeof(marker), build_marker, .run = run_normalizers,
      .edit = mark_whitespace);

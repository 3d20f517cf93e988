// The twins of reference/pipeline/normalizers/whitespace.py.
//
// Tables: left and right for `strip`, and for `mark_whitespace`, mark, and written, which is
// the mark or else the space that stands for it.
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
    substring mark, written;
} marker;

static tm_status build_marker(stage *base, tables *tables) {
    *(marker *)base = (marker){*base, read_text(tables, "mark"), read_text(tables, "written")};
    require(tables, ((marker *)base)->mark.length && ((marker *)base)->written.length);
    return tables_checked(tables);
}

// The next place where whitespace may start, other than a lone space before visible ASCII, if
// those stay. All whitespace beyond ASCII starts with 0xC2 or with 0xE1 to 0xE3.
static size_t next_suspect(const uint8_t *text, size_t at, size_t length, bool spaces_stay) {
    const uint64_t ones = 0x0101010101010101, tops = 0x80 * ones;
    for (; length - at > 8; at += 8) {
        uint64_t bytes = load64(text + at), next = load64(text + at + 1);
        uint64_t visible = (bytes & ~tops) + (0x80 - '!') * ones;
        uint64_t from_space = (bytes & ~tops) + (0x80 - ' ') * ones;
        uint64_t next_visible = ((next & ~tops) + (0x80 - '!') * ones) & ~next;
        uint64_t stays = visible | (spaces_stay ? from_space & next_visible : 0);
        // Of the bytes beyond ASCII, these are 0xC0 to 0xC3 and 0xE0 to 0xE3.
        uint64_t leads = ~(((bytes ^ 0xC0 * ones) & 0x5C * ones) + 0x7F * ones);
        uint64_t suspects = ((~bytes & ~stays) | (bytes & leads)) & tops;
        if (suspects)
            return at + trailing_zeros64(suspects) / 8;
    }
    return at;
}

static tm_status mark_whitespace(const stage *base, editor *editor) {
    substring mark = ((const marker *)base)->mark, written = ((const marker *)base)->written;
    bool spaces_stay = written.length == 1 && written.bytes[0] == ' ' && mark.bytes[0] >= 0x80;
    const uint8_t *text = editor->text;
    size_t length = editor->length;
    for (size_t at = 0; (at = next_suspect(text, at, length, spaces_stay)) < length;) {
        size_t end = continues_character(text[at]) ? at : skip_run(is_whitespace, text, at, length);
        if (end == at) {
            at++;
            continue;
        }
        if (starts_with(text + end, length - end, mark))
            TRY(edit(editor, at, end, (substring){0}));
        else if (!(spaces_stay && end == at + 1 && text[at] == ' '))
            TRY(edit(editor, at, end, written));
        at = end;
    }
    return TM_OK;
}

STAGE(mark_whitespace, sizeof(marker), build_marker, .run = run_normalizers,
      .edit = mark_whitespace);

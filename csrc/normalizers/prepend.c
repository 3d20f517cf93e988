// The twin of reference/pipeline/normalizers/prepend.py.
//
// Tables: prefix, unless_there, and only_first, for only the segment that opens the text.
#include "normalizers/normalizer.h"

typedef struct {
    stage base;
    substring prefix;
    bool unless_there, only_first;
} prepend;

static tm_status build(stage *base, tables *tables) {
    prepend *self = (prepend *)base;
    self->prefix = read_text(tables, "prefix");
    self->unless_there = read_flag(tables, "unless_there");
    self->only_first = read_flag(tables, "only_first");
    return tables_checked(tables);
}

static tm_status add_prefix(const stage *base, editor *editor) {
    const prepend *self = (const prepend *)base;
    if (self->only_first && !editor->opens_text)
        return TM_OK;
    if (self->unless_there && starts_with(editor->text, editor->length, self->prefix))
        return TM_OK;
    return edit(editor, 0, 0, self->prefix);
}

STAGE(prepend, sizeof(prepend), build, .run = run_normalizers, .edit = add_prefix);

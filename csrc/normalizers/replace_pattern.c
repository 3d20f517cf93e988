// The twin of ReplacePattern.
//
// Tables: those of patterns/pattern.h, and new.
#include "normalizers/normalizer.h"
#include "patterns/pattern.h"

typedef struct {
    stage base;
    pattern pattern;
    substring new_text;
} replace_pattern;

static tm_status build(stage *base, tables *tables) {
    replace_pattern *self = (replace_pattern *)base;
    self->new_text = read_text(tables, "new");
    return read_pattern(&self->pattern, tables);
}

static void free_replace_pattern(stage *base) {
    pattern_free(&((replace_pattern *)base)->pattern);
}

static tm_status replace_found(search *search, editor *editor, substring new_text) {
    uint32_t bounds[PART_BOUNDS];
    uint8_t marks[PART_BOUNDS];
    for (size_t count; !search->is_done;) {
        TRY(next_parts(search, bounds, marks, &count));
        for (size_t i = 0; i < count; i++) {
            if (marks[i] & EMPTY_MATCH)
                TRY(edit(editor, bounds[i], bounds[i], new_text));
            // Where `\s+` becomes a space, most matches are one already.
            size_t size = bounds[i + 1] - bounds[i];
            if (marks[i] & IN_MATCH &&
                !(size == 1 && new_text.length == 1 && editor->text[bounds[i]] == *new_text.bytes))
                TRY(edit(editor, bounds[i], bounds[i + 1], new_text));
        }
    }
    size_t end = editor->length;
    return search->mark & EMPTY_MATCH ? edit(editor, end, end, new_text) : TM_OK;
}

static tm_status replace_matches(const stage *base, editor *editor) {
    const replace_pattern *self = (const replace_pattern *)base;
    search search;
    tm_status status = search_start(&search, &self->pattern,
                                    (substring){editor->text, editor->length}, editor->work);
    if (status == TM_OK)
        status = replace_found(&search, editor, self->new_text);
    search_end(&search);
    return status;
}

STAGE(replace_pattern, sizeof(replace_pattern), build, free_replace_pattern, .run = run_normalizers,
      .takes_empty_text = true, .edit = replace_matches);

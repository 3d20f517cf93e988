// The twin of reference/pipeline/template.py. Tables: before and after.
//
// Like each post-processor in C, it stands before the stages whose ids it works on, and calls them.
#include "runtime/stage.h"

typedef struct {
    stage base;
    const uint32_t *before, *after;
    uint32_t before_count, after_count;
} template_stage;

static tm_status build(stage *base, tables *tables) {
    template_stage *self = (template_stage *)base;
    self->before = read_pieces(tables, "before", &self->before_count);
    self->after = read_pieces(tables, "after", &self->after_count);
    return tables_checked(tables);
}

static tm_status run(const stage *base, call *call, segment text) {
    const template_stage *self = (const template_stage *)base;
    if (!(call->flags & TM_ADD_SPECIAL))
        return pass_on(base, call, text);
    TRY(append_ids(call->out, self->before, self->before_count));
    TRY(pass_on(base, call, text));
    return append_ids(call->out, self->after, self->after_count);
}

STAGE(template, sizeof(template_stage), build, .run = run, .takes_empty_text = true);

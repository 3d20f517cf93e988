// The twin of reference/algorithms/rewrite.py.
#ifndef TM_REWRITE_H
#define TM_REWRITE_H

#include "character_map.h"
#include "editor.h"

typedef struct {
    const tm_step *given;
    character_map rules;
    bool has_no_rule[128]; // for TM_PRECOMPILED: ASCII that stays, unless a wider character follows
} step;

typedef struct {
    step *steps;
    uint32_t count;
} rewriter;

// Free it whatever the status.
tm_status rewriter_build(rewriter *rewriter, tm_steps steps);
void rewriter_free(rewriter *rewriter);

// Leaves `text` pointing into itself, or into one of the two buffers, which must not hold it.
tm_status rewrite(const rewriter *rewriter, tm_text *text, tm_bytes buffers[2], tm_bytes *scratch);

// The longer steps have files of their own.
tm_status edit_to_form(const tm_step *form, editor *editor, tm_bytes *scratch);
tm_status precompiled_build(step *step);
tm_status edit_by_rules(const step *step, editor *editor);

#endif

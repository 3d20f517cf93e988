// Running a normalizer in a traced engine. The twin of Segment.edited.
#include "normalizers/normalizer.h"
#include "tracing/trace.h"

// Where an edge of the edited text lies in the text before. `last` is the last edit that starts at
// or before it, if there is one.
ALWAYS_INLINE edge edge_before(edge it, const logged_edit *last, bool as_tokenizers) {
    if (!last)
        return it;
    if (byte_of(it) >= last->new_end)
        return it + 2 * (last->end - last->new_end);
    if (as_tokenizers) // new text stands for the last character replaced, or else for a neighbour
        return start_of(last->end ? last->end - 1 : 0) + is_end(it);
    if (last->start < last->end)
        return is_end(it) ? end_of(last->end - 1) : start_of(last->start);
    return last->start ? end_of(last->start - 1) : start_of(0);
}

// Edges come in order, or nearly so. `passed` counts the edits up to the one that was found last.
ALWAYS_INLINE const logged_edit *find_edit(const logged_edit *log, size_t count, size_t *passed,
                                           edge it) {
    while (*passed < count && log[*passed].new_start <= byte_of(it))
        ++*passed;
    while (*passed && log[*passed - 1].new_start > byte_of(it))
        --*passed;
    return *passed ? &log[*passed - 1] : NULL;
}

static void move_back(const editor *editor, const call *call, size_t first) {
    const logged_edit *log = logged_edits(editor->log);
    size_t count = count_edits(editor->log), passed = 0;
    edge offset = start_of(editor->text - call->frame);
    traced_token *it = token_at(call->out, first), *last = end_of_tokens(call->out);
    for (bool rule = editor->as_tokenizers; it < last; it++) {
        it->start =
            offset + edge_before(it->start, find_edit(log, count, &passed, it->start), rule);
        it->end = offset + edge_before(it->end, find_edit(log, count, &passed, it->end), rule);
    }
}

// The next normalizer may make something even of an empty text.
static tm_status pass_edited(const stage *normalizer, call *call, segment text) {
    const stage *next = normalizer->next;
    return next->type->edit ? trace_normalizer(next, call, text) : pass_on(normalizer, call, text);
}

tm_status trace_normalizer(const stage *normalizer, call *call, segment text) {
    scratch *scratch = scratch_of(normalizer, call);
    editor editor = {text.bytes,
                     text.length,
                     .out = &scratch->texts[0],
                     .work = &scratch->work,
                     .opens_text = text.opens_text,
                     .log = &scratch->ids,
                     .as_tokenizers = call->flags & TM_AS_TOKENIZERS};
    editor.out->count = editor.log->count = 0;
    if (text.length || normalizer->type->takes_empty_text)
        TRY(normalizer->type->edit(normalizer, &editor));
    if (editor.edited)
        TRY(copy_up_to(&editor, editor.length));

    size_t length = editor.edited ? editor.out->count : editor.length;
    if (length > LONGEST_TRACED)
        return TM_TOO_LONG;
    if (!length || !editor.edited) {
        segment same_frame = {length ? editor.text : text.bytes, length, text.opens_text};
        return pass_edited(normalizer, call, same_frame);
    }
    const uint8_t *frame = call->frame;
    size_t first = call->out->count;
    call->frame = editor.out->items;
    TRY(pass_edited(normalizer, call, (segment){call->frame, length, text.opens_text}));
    call->frame = frame;
    move_back(&editor, call, first);
    return TM_OK;
}

// What a normalizer is: a stage whose `edit` changes a text from left to right, through an editor.
#ifndef TM_NORMALIZER_H
#define TM_NORMALIZER_H

#include "runtime/stage.h"

// Nothing is copied unless there is an edit. To drop an end of the text, just narrow it.
typedef struct editor {
    const uint8_t *text;
    size_t length; // not 0, unless the stage takes_empty_text
    size_t done;   // so many bytes have gone into `out`
    tm_bytes *out, *work;
    bool opens_text, edited;
    tm_ids *log;        // of the edits; NULL unless tokens are traced
    bool as_tokenizers; // whether they are traced as tokenizers 0.2x does it
} editor;

// The bytes from `start` to `end` of the text became these of the new text.
typedef struct {
    uint32_t start, end, new_start, new_end;
} logged_edit;

enum { EDIT_SIZE = sizeof(logged_edit) / sizeof(uint32_t) };

ALWAYS_INLINE logged_edit *logged_edits(const tm_ids *log) {
    return (logged_edit *)log->items;
}

ALWAYS_INLINE size_t count_edits(const tm_ids *log) {
    return log->count / EDIT_SIZE;
}

static inline tm_status log_edit(tm_ids *log, logged_edit edit) {
    TRY(reserve_ids(log, EDIT_SIZE));
    logged_edits(log)[count_edits(log)] = edit;
    log->count += EDIT_SIZE;
    return TM_OK;
}

static inline tm_status copy_up_to(editor *editor, size_t end) {
    substring unchanged = {editor->text + editor->done, end - editor->done};
    editor->done = end;
    return append_text(editor->out, unchanged);
}

// The bytes from `start` to `end`, which lie after those of the last edit, become `new_text`.
static inline tm_status edit(editor *editor, size_t start, size_t end, substring new_text) {
    TRY(copy_up_to(editor, start));
    editor->done = end;
    editor->edited = true;
    size_t new_start = editor->out->count;
    if (UNLIKELY(editor->log) && !(end - start == 1 && new_text.length == 1)) // which moves nothing
        TRY(log_edit(editor->log,
                     (logged_edit){start, end, new_start, new_start + new_text.length}));
    return append_text(editor->out, new_text);
}

// For a normalizer that has itself written the whole new text to `out`, as far as `end`.
// If there is a log, it must have written that too.
static inline tm_status wrote_all(editor *editor, const uint8_t *end) {
    editor->out->count = end - editor->out->items;
    editor->done = editor->length;
    editor->edited = true;
    return TM_OK;
}

// For such a normalizer that spells each byte by itself.
ALWAYS_INLINE tm_status log_spelling(editor *editor, size_t at, const uint8_t *out, size_t width) {
    if (LIKELY(!editor->log) || width == 1)
        return TM_OK;
    size_t new_start = out - editor->out->items;
    return log_edit(editor->log, (logged_edit){at, at + 1, new_start, new_start + width});
}

// The `run` of every normalizer.
tm_status run_normalizers(const stage *first, call *call, segment text);

// What that does if tokens are traced. It is in tracing/edits.c.
tm_status trace_normalizer(const stage *normalizer, call *call, segment text);

#endif

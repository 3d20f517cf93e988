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
} editor;

// The bytes from `start` to `end`, which lie after those of the last edit, become `new_text`.
static inline tm_status edit(editor *editor, size_t start, size_t end, substring new_text) {
    TRY(append_text(editor->out, (substring){editor->text + editor->done, start - editor->done}));
    editor->done = end;
    editor->edited = true;
    return append_text(editor->out, new_text);
}

// For a normalizer that has itself written the whole new text to `out`, as far as `end`.
static inline tm_status wrote_all(editor *editor, const uint8_t *end) {
    editor->out->count = end - editor->out->items;
    editor->done = editor->length;
    editor->edited = true;
    return TM_OK;
}

// The `run` of every normalizer.
tm_status run_normalizers(const stage *first, call *call, segment text);

#endif

#include "normalizers/normalizer.h"

// The first of several normalizers in a row runs them all, so that they share two buffers.
tm_status run_normalizers(const stage *first, call *call, segment text) {
    if (UNLIKELY(call->frame))
        return trace_normalizer(first, call, text);
    scratch *scratch = scratch_of(first, call);
    bool unused = 0;
    for (const stage *each = first;; each = each->next) {
        editor editor = {text.bytes, text.length, .out = &scratch->texts[unused],
                         .work = &scratch->work, .opens_text = text.opens_text};
        editor.out->count = 0;
        if (text.length || each->type->takes_empty_text)
            TRY(each->type->edit(each, &editor));
        if (editor.edited) {
            TRY(copy_up_to(&editor, editor.length));
            editor.text = editor.out->items, editor.length = editor.out->count;
            unused = !unused;
        }
        if (editor.length > UINT32_MAX)
            return TM_TOO_LONG;
        text.bytes = editor.text, text.length = editor.length;
        if (!each->next->type->edit)
            return pass_on(each, call, text);
    }
}

#include "rewrite.h"

enum { WIDEST_CHARACTER = 4 };

// A space becomes a mark every few bytes, so each byte is written with no branch and no call.
static tm_status replace_byte(editor *editor, uint8_t old, tm_text new_text) {
    const uint8_t *text = editor->text;
    size_t length = editor->length, count = 0;
    for (size_t at = 0; at < length; at++)
        count += text[at] == old;
    TRY(reserve_bytes(editor->out, length + (count + 1) * WIDEST_CHARACTER));
    uint32_t mark = 0;
    memcpy(&mark, new_text.bytes, new_text.length);
    uint8_t *out = editor->out->items;
    for (size_t at = 0; at < length; at++) {
        uint32_t is_old = -(uint32_t)(text[at] == old), bytes = text[at] ^ ((old ^ mark) & is_old);
        memcpy(out, &bytes, sizeof bytes);
        out += 1 + ((new_text.length - 1) & is_old);
    }
    editor->out->count = out - editor->out->items;
    editor->done = length;
    editor->edited = true;
    return TM_OK;
}

static tm_status replace(editor *editor, tm_text old, tm_text new_text) {
    if (old.length == 1 && new_text.length && new_text.length <= WIDEST_CHARACTER)
        return replace_byte(editor, old.bytes[0], new_text);
    const uint8_t *text = editor->text, *end = text + editor->length;
    for (const uint8_t *at = text; old.length && (at = memchr(at, old.bytes[0], end - at));) {
        bool found = starts_with(at, end - at, old);
        if (found)
            TRY(edit(editor, at - text, at - text + old.length, new_text));
        at += found ? old.length : 1;
    }
    return TM_OK;
}

static tm_status replace_spaces(editor *editor, tm_text new_text) {
    const uint8_t *text = editor->text;
    for (size_t at = 0; at + 1 < editor->length; at++) {
        if (UNLIKELY(!memcmp(text + at, "  ", 2))) {
            size_t start = at;
            while (++at < editor->length && text[at] == ' ') {
            }
            TRY(edit(editor, start, at, new_text));
        }
    }
    return TM_OK;
}

// Whether two bytes show that the first is no whitespace, or a space with no more and no mark next.
ALWAYS_INLINE bool is_plain(uint8_t byte, uint8_t next, uint8_t first_of_mark) {
    bool lone_space = (byte == ' ') & (next > ' ') & (next != 0xC2) & ((uint8_t)(next - 0xE1) > 2) &
                      (next != first_of_mark);
    return lone_space | ((byte > ' ') & (byte != 0xC2) & ((uint8_t)(byte - 0xE1) > 2));
}

static tm_status mark_whitespace(editor *editor, tm_text mark) {
    const uint8_t *text = editor->text;
    size_t length = editor->length;
    if (mark.length - 1 >= WIDEST_CHARACTER)
        return TM_BAD_MODEL;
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
        size_t end = continues_character(text[at]) ? at : skip_whitespace(text, at, length);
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
    editor->out->count = out - editor->out->items;
    editor->done = length;
    editor->edited = true;
    return TM_OK;
}

static tm_status map_characters(const tm_step *map, editor *editor) {
    static const tm_text space = {(const uint8_t *)" ", 1};
    const uint8_t *text = editor->text;
    const uint16_t *fates = map->fates;
    for (size_t at = 0, length = editor->length; at < length;) {
        character c = read_character(text + at, length - at);
        size_t end = at + c.width;
        if (UNLIKELY(fates[c.code] >= TM_FIRST_REPLACEMENT)) {
            TRY(edit(editor, at, end,
                     string_at(map->replacements, fates[c.code] - TM_FIRST_REPLACEMENT)));
        } else if (UNLIKELY(fates[c.code] == TM_SET_APART)) {
            TRY(edit(editor, at, at, space));
            TRY(edit(editor, end, end, space));
        }
        at = end;
    }
    return TM_OK;
}

static tm_status run_step(const step *step, editor *editor, tm_bytes *scratch) {
    const tm_step *given = step->given;
    switch (given->kind) {
    case TM_REPLACE:
        return replace(editor, given->old_text, given->new_text);
    case TM_REPLACE_SPACES:
        return replace_spaces(editor, given->new_text);
    case TM_MARK_WHITESPACE:
        return mark_whitespace(editor, given->new_text);
    case TM_PREPEND_UNLESS_THERE:
        if (starts_with(editor->text, editor->length, given->new_text))
            return TM_OK;
        return edit(editor, 0, 0, given->new_text);
    case TM_PREPEND:
        return edit(editor, 0, 0, given->new_text);
    case TM_STRIP_LEFT: {
        size_t start = skip_whitespace(editor->text, 0, editor->length);
        editor->text += start;
        editor->length -= start;
        return TM_OK;
    }
    case TM_STRIP_RIGHT:
        editor->length = skip_whitespace_back(editor->text, 0, editor->length);
        return TM_OK;
    case TM_MAP:
        return map_characters(given, editor);
    case TM_UNICODE_FORM:
        return edit_to_form(given, editor, scratch);
    case TM_PRECOMPILED:
        return edit_by_rules(step, editor);
    }
    return TM_BAD_MODEL;
}

tm_status rewrite(const rewriter *rewriter, tm_text *text, tm_bytes buffers[2], tm_bytes *scratch) {
    for (uint32_t i = 0, unused = 0; i < rewriter->count && text->length; i++) {
        editor editor = {text->bytes, text->length, .out = &buffers[unused]};
        editor.out->count = 0;
        TRY(run_step(&rewriter->steps[i], &editor, scratch));
        *text = (tm_text){editor.text, editor.length};
        if (editor.edited) {
            TRY(edit(&editor, editor.length, editor.length, (tm_text){0}));
            *text = (tm_text){editor.out->items, editor.out->count};
            unused = !unused;
        }
    }
    return text->length > UINT32_MAX ? TM_TOO_LONG : TM_OK;
}

tm_status rewriter_build(rewriter *rewriter, tm_steps steps) {
    if (!(rewriter->steps = allocate_zeroed(steps.count, sizeof *rewriter->steps)))
        return TM_NO_MEMORY;
    rewriter->count = steps.count;
    for (uint32_t i = 0; i < steps.count; i++) {
        rewriter->steps[i].given = &steps.items[i];
        if (steps.items[i].kind == TM_PRECOMPILED)
            TRY(precompiled_build(&rewriter->steps[i]));
    }
    return TM_OK;
}

void rewriter_free(rewriter *rewriter) {
    for (uint32_t i = 0; i < rewriter->count; i++)
        character_map_free(&rewriter->steps[i].rules);
    tm_free(rewriter->steps);
}

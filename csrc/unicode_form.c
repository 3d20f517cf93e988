// Unicode's normalization forms: decompose, put the marks in order, and for NFC and NFKC compose.
//
// Most characters are stable: the form leaves them alone. Only each run of the others is worked on,
// with the character before it.
#include <stdlib.h>

#include "rewrite.h"

// A decomposed character is its combining class, its place and its code, so that sorting is stable.
enum { CODE_WIDTH = 21, CLASS_SHIFT = 56, CODE_MASK = (1 << CODE_WIDTH) - 1 };

static tm_status decompose(const tm_step *form, tm_text text, tm_bytes *scratch) {
    scratch->count = 0;
    for (size_t at = 0; at < text.length;) {
        character c = read_character(text.bytes + at, text.length - at);
        uint16_t fate = form->fates[c.code];
        tm_text parts = fate ? string_at(form->replacements, fate - TM_FIRST_REPLACEMENT)
                             : (tm_text){text.bytes + at, c.width};
        at += c.width;
        TRY(reserve_bytes(scratch, parts.length * sizeof(uint64_t)));
        for (size_t done = 0; done < parts.length; done += c.width) {
            c = read_character(parts.bytes + done, parts.length - done);
            uint64_t class = form->classes[c.code] % TM_UNSTABLE_STARTER;
            size_t place = scratch->count / sizeof(uint64_t);
            ((uint64_t *)scratch->items)[place] =
                class << CLASS_SHIFT | place << CODE_WIDTH | c.code;
            scratch->count += sizeof(uint64_t);
        }
    }
    return TM_OK;
}

static int compare(const void *a, const void *b) {
    return (load64(a) > load64(b)) - (load64(a) < load64(b));
}

static void order_marks(uint64_t *items, size_t count) {
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && items[end] >> CLASS_SHIFT;)
            end++;
        if (end - start > 1)
            qsort(items + start, end - start, sizeof *items, compare);
    }
}

// 0 if the two make none.
static uint32_t composite(const tm_step *form, uint64_t first, uint64_t second) {
    uint64_t pair = (first & CODE_MASK) << CODE_WIDTH | (second & CODE_MASK);
    const uint64_t *low = form->compositions;
    for (size_t size = form->composition_count; size > 1; size -= size / 2)
        low += low[size / 2] >> CODE_WIDTH <= pair ? size / 2 : 0;
    return *low >> CODE_WIDTH == pair ? *low & CODE_MASK : 0;
}

// A character joins the last starter, unless one of its own class or a higher one lies between.
static size_t compose(const tm_step *form, uint64_t *items, size_t count) {
    uint64_t *starter = NULL, *end = items;
    for (size_t i = 0; i < count; i++) {
        uint64_t item = items[i];
        bool reaches =
            starter && (starter + 1 == end || end[-1] >> CLASS_SHIFT < item >> CLASS_SHIFT);
        uint32_t joined = reaches ? composite(form, *starter, item) : 0;
        if (joined) {
            *starter = joined;
        } else {
            starter = item >> CLASS_SHIFT ? starter : end;
            *end++ = item;
        }
    }
    return end - items;
}

static uint32_t write_character(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    uint32_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (uint32_t at = more; at; at--, code >>= 6)
        out[at] = 0x80 | (code & 0x3F);
    out[0] = leads[more] | code;
    return more + 1;
}

static tm_status edit_run(const tm_step *form, editor *editor, size_t start, size_t end,
                          tm_bytes *scratch) {
    TRY(decompose(form, (tm_text){editor->text + start, end - start}, scratch));
    uint64_t *items = (uint64_t *)scratch->items;
    size_t count = scratch->count / sizeof *items, length = 0;
    order_marks(items, count);
    if (form->composition_count)
        count = compose(form, items, count);
    for (size_t i = 0; i < count; i++) // in place, as an item is wider than any character
        length += write_character(scratch->items + length, items[i] & CODE_MASK);
    return edit(editor, start, end, (tm_text){scratch->items, length});
}

tm_status edit_to_form(const tm_step *form, editor *editor, tm_bytes *scratch) {
    const uint8_t *text = editor->text, *classes = form->classes;
    size_t length = editor->length;
    for (size_t at = 0; at < length;) {
        if (length - at >= 8 && !(load64(text + at) & 0x8080808080808080)) {
            at += 8;
            continue;
        }
        size_t start = at;
        character c;
        while (at < length && classes[(c = read_character(text + at, length - at)).code])
            at += c.width;
        if (at == start)
            at += c.width;
        else
            TRY(edit_run(form, editor, start ? previous_character(text, start) : 0, at, scratch));
    }
    return TM_OK;
}

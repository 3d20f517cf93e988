// Unicode's normalization forms: decompose, put the marks in order, and for NFC and NFKC compose.
//
// Most characters are stable: the form leaves them alone. Only each run of the others is worked on,
// with the character before it.
//
// Tables: a mapping, of the decompositions; classes, with each code point's combining class, which
// is 0 only if it is stable; and compositions, sorted, each as first << 42 | second << 21 | result.
#include <stdlib.h>

#include "normalizers/characters.h"

typedef struct {
    stage base;
    mapping decompositions;
    const uint8_t *classes;
    const uint64_t *compositions;
    uint32_t composition_count;
} unicode_form;

static tm_status build(stage *base, tables *tables) {
    unicode_form *form = (unicode_form *)base;
    form->decompositions = read_mapping(tables);
    form->classes = read_classes(tables, "classes", UINT8_MAX);
    form->compositions =
        read_array(tables, "compositions", sizeof(uint64_t), &form->composition_count);
    return tables_checked(tables);
}

// A decomposed character is its combining class, its place and its code, so that sorting is stable.
enum { CODE_WIDTH = 21, CLASS_SHIFT = 56, CODE_MASK = (1 << CODE_WIDTH) - 1 };

static tm_status decompose(const unicode_form *form, substring text, tm_bytes *work) {
    work->count = 0;
    for (size_t at = 0; at < text.length;) {
        character c = read_character(text.bytes + at, text.length - at);
        substring parts = form->decompositions.entries[c.code] >= TM_FIRST_REPLACEMENT
                              ? replacement_for(&form->decompositions, c.code)
                              : (substring){text.bytes + at, c.width};
        at += c.width;
        TRY(reserve_bytes(work, parts.length * sizeof(uint64_t)));
        for (size_t done = 0; done < parts.length; done += c.width) {
            c = read_character(parts.bytes + done, parts.length - done);
            uint64_t class = form->classes[c.code] % TM_UNSTABLE_STARTER;
            size_t place = work->count / sizeof(uint64_t);
            ((uint64_t *)work->items)[place] = class << CLASS_SHIFT | place << CODE_WIDTH | c.code;
            work->count += sizeof(uint64_t);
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
static uint32_t composite(const unicode_form *form, uint64_t first, uint64_t second) {
    uint64_t pair = (first & CODE_MASK) << CODE_WIDTH | (second & CODE_MASK);
    const uint64_t *low = form->compositions;
    for (size_t size = form->composition_count; size > 1; size -= size / 2)
        low += low[size / 2] >> CODE_WIDTH <= pair ? size / 2 : 0;
    return *low >> CODE_WIDTH == pair ? *low & CODE_MASK : 0;
}

// A character joins the last starter, unless one of its own class or a higher one lies between.
static size_t compose(const unicode_form *form, uint64_t *items, size_t count) {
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

static tm_status edit_run(const unicode_form *form, editor *editor, size_t start, size_t end) {
    tm_bytes *work = editor->work;
    TRY(decompose(form, (substring){editor->text + start, end - start}, work));
    uint64_t *items = (uint64_t *)work->items;
    size_t count = work->count / sizeof *items, length = 0;
    order_marks(items, count);
    if (form->composition_count)
        count = compose(form, items, count);
    for (size_t i = 0; i < count; i++) // in place, as an item is wider than any character
        length += write_character(work->items + length, items[i] & CODE_MASK);
    return edit(editor, start, end, (substring){work->items, length});
}

static tm_status edit_to_form(const stage *base, editor *editor) {
    const unicode_form *form = (const unicode_form *)base;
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
        if (at == start) {
            at += c.width;
        } else {
            size_t before = start ? previous_character(text, start) : 0;
            TRY(edit_run(form, editor, before > editor->done ? before : editor->done, at));
        }
    }
    return TM_OK;
}

STAGE(unicode_form, sizeof(unicode_form), build, .run = run_normalizers, .edit = edit_to_form);

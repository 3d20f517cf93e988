// The twin of reference/algorithms/unicode_forms.py.
//
// Most characters are stable: the form leaves them alone. So it does marks that are already in
// order. Only a run that has anything else is worked on, with the character before it.
//
// Tables: a mapping, of the decompositions; classes, a code table of combining classes and
// TM_UNSTABLE; and compositions, sorted, each as first << 42 | second << 21 | result.
#include <stdlib.h>

#include "normalizers/characters.h"
#include "normalizers/hangul.h"
#include "normalizers/scan.h"

typedef struct {
    stage base;
    mapping decompositions;
    code_table classes;
    quiet_bytes quiet;
    const uint64_t *compositions;
    uint32_t composition_count;
} unicode_form;

static tm_status build(stage *base, tables *tables) {
    unicode_form *form = (unicode_form *)base;
    form->compositions =
        read_array(tables, "compositions", sizeof(uint64_t), &form->composition_count);
    TRY(read_mapping(&form->decompositions, tables));
    TRY(read_code_table(&form->classes, tables, "classes", TM_UNSTABLE | UINT8_MAX));
    find_quiet_bytes(&form->quiet, &form->classes);
    return TM_OK;
}

static void free_stage(stage *base) {
    free_code_table(&((unicode_form *)base)->decompositions.entries);
    free_code_table(&((unicode_form *)base)->classes);
}

// A decomposed character is its combining class, its place and its code, so that sorting is stable.
// Above the code it counts the characters of the text that start in it, as tokenizers does.
enum { CODE_WIDTH = 21, PLACE_SHIFT = 24, CLASS_SHIFT = 56, CODE_MASK = (1 << CODE_WIDTH) - 1 };
enum { ONE_START = 1 << CODE_WIDTH, STARTS_MASK = (1 << PLACE_SHIFT) - ONE_START };

static tm_status append_item(const unicode_form *form, uint32_t code, tm_bytes *work) {
    TRY(reserve_bytes(work, sizeof(uint64_t)));
    uint64_t class = entry_for(&form->classes, code) % TM_UNSTABLE;
    size_t place = work->count / sizeof(uint64_t);
    ((uint64_t *)work->items)[place] = class << CLASS_SHIFT | place << PLACE_SHIFT | code;
    work->count += sizeof(uint64_t);
    return TM_OK;
}

static tm_status decompose(const unicode_form *form, uint32_t code, tm_bytes *work) {
    if (is_syllable(code)) {
        uint32_t jamo[MOST_JAMO];
        for (size_t i = 0, count = decompose_syllable(code, jamo); i < count; i++)
            TRY(append_item(form, jamo[i], work));
        return TM_OK;
    }
    uint16_t entry = entry_for(&form->decompositions.entries, code);
    if (entry < TM_FIRST_REPLACEMENT)
        return append_item(form, code, work);
    substring parts = replacement_for(&form->decompositions, entry);
    for (size_t at = 0; at < parts.length;) {
        character part = read_character(parts.bytes + at, parts.length - at);
        TRY(append_item(form, part.code, work));
        at += part.width;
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
    uint32_t syllable = composite_syllable(first & CODE_MASK, second & CODE_MASK);
    if (syllable)
        return syllable;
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
            *starter = joined + (*starter & STARTS_MASK) + (item & STARTS_MASK);
        } else {
            starter = item >> CLASS_SHIFT ? starter : end;
            *end++ = item;
        }
    }
    return end - items;
}

// Leaves the items of the normalized run in editor->work.
static tm_status normalize_run(const unicode_form *form, editor *editor, size_t start, size_t end,
                               size_t *count) {
    tm_bytes *work = editor->work;
    work->count = 0;
    for (size_t at = start; at < end;) {
        character c = read_character(editor->text + at, end - at);
        size_t first = work->count;
        TRY(decompose(form, c.code, work));
        if (work->count > first)
            *(uint64_t *)(work->items + first) |= ONE_START;
        at += c.width;
    }
    uint64_t *items = (uint64_t *)work->items;
    *count = work->count / sizeof *items;
    order_marks(items, *count);
    if (form->composition_count && *count)
        *count = compose(form, items, *count);
    return TM_OK;
}

static tm_status edit_run(const unicode_form *form, editor *editor, size_t start, size_t end) {
    size_t count, length = 0;
    TRY(normalize_run(form, editor, start, end, &count));
    tm_bytes *work = editor->work;
    const uint64_t *items = (uint64_t *)work->items;
    for (size_t i = 0; i < count; i++) // in place, as an item is wider than any character
        length += write_character(work->items + length, items[i] & CODE_MASK);
    bool is_same = length == end - start && !memcmp(work->items, editor->text + start, length);
    return is_same ? TM_OK : edit(editor, start, end, (substring){work->items, length});
}

// For spans, each edit must be as short as can be. A part ends before a character that is no mark
// and does not join it.
static tm_status edit_parts(const unicode_form *form, editor *editor, size_t start, size_t end) {
    for (size_t at = start, width, count; at < end; at += width) {
        character c = read_character(editor->text + at, end - at);
        width = c.width;
        editor->work->count = 0;
        TRY(decompose(form, c.code, editor->work));
        uint64_t next = editor->work->count ? load64(editor->work->items) : 0;
        if (at == start || next >> CLASS_SHIFT)
            continue;
        if (form->composition_count) {
            TRY(normalize_run(form, editor, start, at, &count));
            if (count && composite(form, ((uint64_t *)editor->work->items)[count - 1], next))
                continue;
        }
        TRY(edit_run(form, editor, start, at));
        start = at;
    }
    return edit_run(form, editor, start, end);
}

// Each new character takes the place of as many old ones as start in it, and stands for the first.
static tm_status edit_as_tokenizers(const unicode_form *form, editor *editor, size_t at,
                                    size_t end) {
    size_t count;
    TRY(normalize_run(form, editor, at, end, &count));
    for (size_t i = 0; i < count; i++) {
        uint64_t item = ((uint64_t *)editor->work->items)[i];
        uint8_t bytes[WIDEST_CHARACTER];
        substring new_text = {bytes, write_character(bytes, item & CODE_MASK)};
        size_t starts = (item & STARTS_MASK) / ONE_START;
        if (!starts)
            TRY(edit(editor, at, at, new_text));
        for (; starts && at < end; starts--, new_text.length = 0) {
            size_t old = at;
            at += read_character(editor->text + at, end - at).width;
            TRY(edit(editor, old, at, new_text));
        }
    }
    return TM_OK;
}

static tm_status edit_to_form(const stage *base, editor *editor) {
    const unicode_form *form = (const unicode_form *)base;
    scan scan = start_scan(&form->classes, &form->quiet, editor->text, editor->length);
    for (listed c = next_listed(&scan); c.entry;) {
        size_t start = c.start, end = c.end;
        bool may_change = false;
        for (uint16_t last = 0; c.entry && c.start <= end; c = next_listed(&scan)) {
            may_change |= c.entry >= TM_UNSTABLE || c.entry < last;
            last = c.entry;
            end = c.end > end ? c.end : end;
        }
        if (may_change) {
            size_t before = start ? previous_character(editor->text, start) : 0;
            start = before > editor->done ? before : editor->done;
            if (LIKELY(!editor->log))
                TRY(edit_run(form, editor, start, end));
            else
                TRY((editor->as_tokenizers ? edit_as_tokenizers : edit_parts)(form, editor, start,
                                                                              end));
        }
    }
    return TM_OK;
}

STAGE(unicode_form, sizeof(unicode_form), build, free_stage, .run = run_normalizers,
      .edit = edit_to_form);

#include "normalizers/sentencepiece.h"

#include "normalizers/normalizer.h"

typedef sentencepiece_normalizer normalizer;

enum { SLACK = 1 }; // for the added space
enum { SHORTCUTS = 0x10000 };

ALWAYS_INLINE rule_match next_part(const normalizer *normalizer, const uint8_t *text, size_t room) {
    uint32_t length = trie_longest(&normalizer->symbols, text, room).length;
    if (length)
        return (rule_match){text, length, length};
    rule_match rule = longest_rule(&normalizer->rules, text, room);
    if (rule.used)
        return rule;
    length = valid_width(text, room);
    return length ? (rule_match){text, length, length}
                  : (rule_match){(const uint8_t *)REPLACEMENT_CHARACTER, REPLACEMENT_WIDTH, 1};
}

static shortcut find_shortcut(normalizer *normalizer, uint32_t code) {
    uint32_t width = 1 + (code >= 0x80) + (code >= 0x800);
    uint8_t text[4] = {width == 1 ? code : 0xFF00 >> width | code >> 6 * (width - 1)};
    for (uint32_t at = 1; at < width; at++)
        text[at] = 0x80 | (code >> 6 * (width - 1 - at) & 0x3F);
    rule_match part = next_part(normalizer, text, width);
    if (has_bit(normalizer->symbols.first_bytes, text[0]) || part.used != width ||
        part.length > width || starts_with_mark(part.bytes, part.length) ||
        (part.length > 1 && memchr(part.bytes, ' ', part.length)))
        return (shortcut){0};
    shortcut it = {.length = part.length};
    it.may_go_on = has_longer_rule(&normalizer->rules, text, width, normalizer->goes_on);
    memcpy(it.bytes, part.bytes, part.length);
    return it;
}

tm_status sentencepiece_build(normalizer *normalizer, tables *tables) {
    normalizer->add_space = read_flag(tables, "add_space");
    normalizer->add_at_end = read_flag(tables, "add_at_end");
    normalizer->collapse_spaces = read_flag(tables, "collapse_spaces");
    normalizer->mark_spaces = read_flag(tables, "mark_spaces");
    normalizer->short_marks = read_flag(tables, "short_marks");
    normalizer->rules = read_character_map(tables);
    strings symbols = read_strings(tables, "symbols");
    TRY(tables_checked(tables));
    TRY(trie_of_strings(&normalizer->symbols, symbols));
    if (!normalizer->rules.unit_count && !normalizer->collapse_spaces)
        return TM_OK;
    if (!(normalizer->shortcuts = allocate_zeroed(SHORTCUTS, sizeof(shortcut))))
        return TM_NO_MEMORY;
    for (uint32_t code = 0; code < SHORTCUTS; code++)
        normalizer->shortcuts[code] = find_shortcut(normalizer, code);
    return TM_OK;
}

void sentencepiece_free(normalizer *normalizer) {
    trie_free(&normalizer->symbols);
    tm_free(normalizer->shortcuts);
}

// Copies UTF-8, with a space for each SPACE_MARK. Returns the copy's length.
static size_t copy_unmarked(uint8_t *out, const uint8_t *text, size_t length) {
    size_t count = 0;
    for (size_t at = 0; at < length; count++) {
        bool is_mark = starts_with_mark(text + at, length - at);
        out[count] = is_mark ? ' ' : text[at];
        at += is_mark ? MARK_WIDTH : 1;
    }
    return count;
}

// Turns each space from `from` on into a SPACE_MARK.
static tm_status spell_out_marks(tm_bytes *text, size_t from) {
    size_t growth = 0;
    for (size_t at = from; at < text->count; at++)
        growth += text->items[at] == ' ' ? MARK_WIDTH - 1 : 0;
    TRY(reserve_bytes(text, growth));
    uint8_t *read = text->items + text->count, *write = read + growth;
    while (write > read) {
        if (*--read == ' ')
            memcpy(write -= MARK_WIDTH, SPACE_MARK, MARK_WIDTH);
        else
            *--write = *read;
    }
    text->count += growth;
    return TM_OK;
}

// Reads three bytes. The width is 0 if they start no character of that many at most. A surrogate
// passes, since it has no shortcut.
ALWAYS_INLINE character short_character(const uint8_t *at) {
    if (at[0] < 0x80)
        return (character){at[0], 1};
    uint32_t two = (at[0] & 0x1F) << 6 | (at[1] & 0x3F), three = two << 6 | (at[2] & 0x3F);
    if (UNLIKELY(!continues_character(at[1])))
        return (character){0};
    if (at[0] >> 4 == 0xE && continues_character(at[2]) && three >= 0x800)
        return (character){three, 3};
    return at[0] >> 5 == 6 && two >= 0x80 ? (character){two, 2} : (character){0};
}

// `out` always has room for the rest of the text as it is.
static tm_status map_text(const normalizer *shared, const uint8_t *text, const uint8_t *end,
                          tm_bytes *out) {
    const normalizer normalizer = *shared; // a copy, which the writes below cannot alias
    const bool collapse = normalizer.collapse_spaces;
    bool drop_space = collapse;
    uint8_t *write = out->items + out->count;
    while (text < end) {
        while (normalizer.shortcuts && end - text >= (ptrdiff_t)sizeof(shortcut)) {
            character c = short_character(text);
            if (UNLIKELY(!c.width))
                break;
            shortcut it = normalizer.shortcuts[c.code];
            if (UNLIKELY(!it.length || (it.may_go_on & normalizer.goes_on[text[c.width]])))
                break;
            bool collapsible = collapse & (it.bytes[0] == ' ');
            memcpy(write, &it, sizeof it);
            write += it.length - (collapsible & drop_space);
            drop_space = collapsible;
            text += c.width;
        }
        rule_match part = next_part(&normalizer, text, end - text);
        text += part.used;
        while (drop_space && part.length && part.bytes[0] == ' ')
            part.bytes++, part.length--;
        if (!part.length)
            continue;
        drop_space = collapse && part.bytes[part.length - 1] == ' ';
        if (part.length > part.used) {
            out->count = write - out->items;
            TRY(reserve_bytes(out, part.length + (end - text) + SLACK));
            write = out->items + out->count;
        }
        if (normalizer.mark_spaces)
            write += copy_unmarked(write, part.bytes, part.length);
        else
            write = (uint8_t *)memcpy(write, part.bytes, part.length) + part.length;
    }
    out->count = write - out->items;
    return TM_OK;
}

tm_status sentencepiece_normalize(const normalizer *normalizer, const uint8_t *text, size_t length,
                                  tm_bytes *out) {
    while (length && normalizer->collapse_spaces) {
        rule_match part = next_part(normalizer, text, length);
        if (part.length != 1 || part.bytes[0] != ' ')
            break;
        text += part.used, length -= part.used;
    }
    if (!length)
        return TM_OK;

    size_t start = out->count;
    TRY(reserve_bytes(out, length + SLACK));
    if (normalizer->add_space && !normalizer->add_at_end)
        out->items[out->count++] = ' ';
    if (!normalizer->shortcuts && is_regular(text, length)) {
        memcpy(out->items + out->count, text, length);
        out->count += length;
    } else {
        TRY(map_text(normalizer, text, text + length, out));
    }
    while (normalizer->collapse_spaces && out->count > start && out->items[out->count - 1] == ' ')
        out->count--;
    if (normalizer->add_space && normalizer->add_at_end)
        out->items[out->count++] = ' ';
    return normalizer->mark_spaces && !normalizer->short_marks ? spell_out_marks(out, start)
                                                               : TM_OK;
}

// ---- The same steps part by part, with a log of the edits

// The size of a space in the new text.
static size_t space_width(const normalizer *normalizer) {
    return normalizer->mark_spaces ? MARK_WIDTH : 1;
}

// Appends what the bytes from `start` to `end` become, and logs it unless they stay the same.
static tm_status write_part(const normalizer *normalizer, editor *editor, size_t start, size_t end,
                            substring part, logged_edit *written) {
    tm_bytes *out = editor->out;
    TRY(reserve_bytes(out, part.length * MARK_WIDTH));
    *written = (logged_edit){start, end, out->count, 0};
    bool is_same = part.length == end - start;
    for (size_t at = 0; at < part.length; at++) {
        if (part.bytes[at] == ' ' && normalizer->mark_spaces) {
            memcpy(out->items + out->count, SPACE_MARK, MARK_WIDTH);
            out->count += MARK_WIDTH;
            is_same = false;
        } else {
            is_same = is_same && part.bytes[at] == editor->text[start + at];
            out->items[out->count++] = part.bytes[at];
        }
    }
    written->new_end = out->count;
    return is_same ? TM_OK : log_edit(editor->log, *written);
}

// Where the new text ends without its last spaces, or `start` if that is later.
static size_t end_of_visible(const normalizer *normalizer, const tm_bytes *out, size_t start) {
    size_t width = space_width(normalizer), end = out->count;
    const char *space = normalizer->mark_spaces ? SPACE_MARK : " ";
    while (end - start >= width && !memcmp(out->items + end - width, space, width))
        end -= width;
    return end;
}

// Drops the spaces at the end. `last` is the last part that has anything else.
static tm_status trim_traced(const normalizer *normalizer, editor *editor, logged_edit last) {
    editor->out->count = end_of_visible(normalizer, editor->out, 0);
    tm_ids *log = editor->log;
    while (log->count && logged_edits(log)[count_edits(log) - 1].new_start >= editor->out->count)
        log->count -= EDIT_SIZE;
    return last.new_end > editor->out->count ? log_edit(log, last) : TM_OK;
}

static tm_status normalize_traced(const normalizer *normalizer, editor *editor) {
    const substring space = {(const uint8_t *)" ", 1}, nothing = {space.bytes, 0};
    const bool collapse = normalizer->collapse_spaces;
    const uint8_t *text = editor->text;
    size_t at = 0, length = editor->length;
    for (rule_match part; collapse && at < length; at += part.used)
        if ((part = next_part(normalizer, text + at, length - at)).length != 1 ||
            *part.bytes != ' ')
            break;
    if (at == length)
        return TM_OK;

    logged_edit written, last_visible = {0};
    TRY(write_part(normalizer, editor, 0, at, nothing, &written));
    if (normalizer->add_space && !normalizer->add_at_end)
        TRY(write_part(normalizer, editor, at, at, space, &written));
    for (bool drop_space = collapse; at < length; at = written.end) {
        rule_match part = next_part(normalizer, text + at, length - at);
        while (drop_space && part.length && part.bytes[0] == ' ')
            part.bytes++, part.length--;
        if (part.length)
            drop_space = collapse && part.bytes[part.length - 1] == ' ';
        substring kept = {part.bytes, part.length};
        TRY(write_part(normalizer, editor, at, at + part.used, kept, &written));
        if (collapse &&
            end_of_visible(normalizer, editor->out, written.new_start) > written.new_start)
            last_visible = written;
    }
    if (collapse)
        TRY(trim_traced(normalizer, editor, last_visible));
    if (normalizer->add_space && normalizer->add_at_end)
        TRY(write_part(normalizer, editor, length, length, space, &written));
    return TM_OK;
}

// ---- As a stage

typedef struct {
    stage base;
    normalizer normalizer;
} sentencepiece;

static tm_status build(stage *base, tables *tables) {
    return sentencepiece_build(&((sentencepiece *)base)->normalizer, tables);
}

static void free_stage(stage *base) {
    sentencepiece_free(&((sentencepiece *)base)->normalizer);
}

static tm_status normalize(const stage *base, editor *editor) {
    tm_bytes *out = editor->out;
    TRY(reserve_bytes(out, 0));
    const normalizer *normalizer = &((const sentencepiece *)base)->normalizer;
    TRY(editor->log ? normalize_traced(normalizer, editor)
                    : sentencepiece_normalize(normalizer, editor->text, editor->length, out));
    return wrote_all(editor, out->items + out->count);
}

STAGE(sentencepiece, sizeof(sentencepiece), build, free_stage, .run = run_normalizers,
      .edit = normalize);

// The twin of reference/pipeline/normalizers/precompiled.py, with Unicode's grapheme clusters.
//
// Tables: a character map, and classes, a code table of grapheme cluster breaks.
#include "normalizers/character_map.h"
#include "normalizers/code_table.h"
#include "normalizers/normalizer.h"

// What a character is by itself. Two that are not CLUSTERS stand in different clusters.
enum { CLUSTERS, HAS_RULE, STAYS, SHORT_CODES = 0x10000 };

typedef struct {
    stage base;
    character_map rules;
    code_table classes;
    uint8_t alone[SHORT_CODES]; // by code point
} precompiled;

enum { LONGEST_WHOLE = 5, BREAK_BITS = 15 };

static bool continues_syllable(uint8_t before, uint8_t next) {
    if (before == TM_JAMO_L)
        return next >= TM_JAMO_L && next != TM_JAMO_T;
    if (before == TM_JAMO_V || before == TM_HANGUL_LV)
        return next == TM_JAMO_V || next == TM_JAMO_T;
    return before >= TM_JAMO_T && next == TM_JAMO_T;
}

static size_t end_of_cluster(const code_table *classes, const uint8_t *text, size_t at,
                             size_t length) {
    character c = read_character(text + at, length - at);
    uint8_t class = entry_for(classes, c.code);
    at += c.width;
    if (class == TM_BREAKS_ALWAYS)
        return at + (c.code == '\r' && at < length && text[at] == '\n');
    // What the cluster ends with, marks aside: a picture, half a flag, a consonant, and its linker.
    bool picture = false, half_flag = false, consonant = false, linked = false;
    for (; at < length; at += c.width) {
        uint8_t before = class & BREAK_BITS;
        bool joins_picture = picture && before == TM_ZWJ;
        picture = before == TM_PICTOGRAPH || (picture && before == TM_EXTEND);
        half_flag = before == TM_REGIONAL && !half_flag;
        consonant = class & TM_CONSONANT || (consonant && class & (TM_LINKER | TM_CONJUNCT_EXTEND));
        linked = consonant && !(class & TM_CONSONANT) && (linked || class & TM_LINKER);

        c = read_character(text + at, length - at);
        class = entry_for(classes, c.code);
        uint8_t next = class & BREAK_BITS;
        bool joins = (next >= TM_EXTEND && next <= TM_SPACING_MARK) ||
                     (before == TM_PREPENDED && next != TM_BREAKS_ALWAYS) ||
                     continues_syllable(before, next) || (linked && class & TM_CONSONANT) ||
                     (joins_picture && next == TM_PICTOGRAPH) || (half_flag && next == TM_REGIONAL);
        if (!joins)
            break;
    }
    return at;
}

static rule_match shortest_rule(const character_map *rules, const uint8_t *text, size_t room) {
    rule_match rule = longest_rule(rules, text, room);
    for (rule_match shorter;
         rule.used && (shorter = longest_rule(rules, text, rule.used - 1)).used;)
        rule = shorter;
    return rule;
}

static tm_status build(stage *base, tables *tables) {
    precompiled *self = (precompiled *)base;
    self->rules = read_character_map(tables);
    TRY(read_code_table(&self->classes, tables, "classes", UINT8_MAX));
    for (uint32_t code = 0; code < SHORT_CODES; code++) {
        uint8_t bytes[WIDEST_CHARACTER], class = entry_for(&self->classes, code);
        if (code != '\r' && (class == TM_ANY || class == TM_BREAKS_ALWAYS))
            self->alone[code] = longest_rule(&self->rules, bytes, write_character(bytes, code)).used
                                    ? HAS_RULE
                                    : STAYS;
    }
    return TM_OK;
}

static void free_stage(stage *base) {
    free_code_table(&((precompiled *)base)->classes);
}

ALWAYS_INLINE uint8_t alone_at(const precompiled *self, character c) {
    return c.code < SHORT_CODES ? self->alone[c.code] : CLUSTERS;
}

// Moves *start over the characters that are clusters by themselves, which are nearly all.
static tm_status edit_lone_characters(const precompiled *self, editor *editor, size_t *start) {
    const uint8_t *text = editor->text;
    size_t length = editor->length, at = *start;
    character c = read_character(text + at, length - at);
    for (uint8_t is = alone_at(self, c); is != CLUSTERS && at + c.width < length;) {
        size_t end = at + c.width;
        c = read_character(text + end, length - end);
        uint8_t next_is = alone_at(self, c);
        if (UNLIKELY(next_is == CLUSTERS))
            break;
        if (UNLIKELY(is == HAS_RULE)) {
            rule_match rule = shortest_rule(&self->rules, text + at, end - at);
            TRY(edit(editor, at, end, (substring){rule.bytes, rule.length}));
        }
        at = end, is = next_is;
    }
    *start = at;
    return TM_OK;
}

static tm_status edit_by_rules(const stage *base, editor *editor) {
    const precompiled *self = (const precompiled *)base;
    const uint8_t *text = editor->text;
    size_t length = editor->length;
    for (size_t at = 0, end; at < length; at = end) {
        while (at + 1 < length && (text[at] | text[at + 1]) < 0x80 &&
               self->alone[text[at]] == STAYS)
            at++;
        if (text[at] >= 0x80)
            TRY(edit_lone_characters(self, editor, &at));
        end = end_of_cluster(&self->classes, text, at, length);
        size_t width = read_character(text + at, length - at).width;
        if (end - at > width && end - at <= LONGEST_WHOLE) {
            rule_match rule = shortest_rule(&self->rules, text + at, end - at);
            if (rule.used) {
                TRY(edit(editor, at, end, (substring){rule.bytes, rule.length}));
                continue;
            }
        }
        for (; at < end; at += width) {
            width = read_character(text + at, length - at).width;
            rule_match rule = shortest_rule(&self->rules, text + at, width);
            if (rule.used)
                TRY(edit(editor, at, at + width, (substring){rule.bytes, rule.length}));
        }
    }
    return TM_OK;
}

// ---- The twin of _by_map in reference/pipeline/offsets.py

typedef struct {
    editor *editor;
    size_t taken;  // bytes of the old text
    bool inserted; // whether the last new character took no old one
} pairing;

static void take_characters(pairing *it, size_t count) {
    const editor *editor = it->editor;
    for (; count && it->taken < editor->length; count--)
        it->taken += read_character(editor->text + it->taken, editor->length - it->taken).width;
}

// Logs each new character of a part as coming from the next old one, while the part has any.
static tm_status pair_up(pairing *it, logged_edit part) {
    tm_ids *log = it->editor->log;
    const uint8_t *new_text = it->editor->out->items;
    size_t old = count_characters(it->editor->text + part.start, part.end - part.start);
    for (size_t at = part.new_start, end; at < part.new_end; at = end) {
        end = at + read_character(new_text + at, part.new_end - at).width;
        if (!(it->inserted = !old))
            take_characters(it, 1), old--;
        TRY(log_edit(log, (logged_edit){it->taken, it->taken, at, end}));
    }
    if (old && it->inserted) {
        take_characters(it, 1), old--;
        logged_edits(log)[count_edits(log) - 1].end = it->taken;
        it->inserted = false;
    }
    take_characters(it, log->count ? old : 0);
    return TM_OK;
}

static tm_status log_as_tokenizers(editor *editor) {
    TRY(edit(editor, editor->length, editor->length, (substring){0}));
    size_t count = count_edits(editor->log);
    editor->work->count = 0;
    TRY(append_text(editor->work,
                    (substring){(uint8_t *)editor->log->items, count * sizeof(logged_edit)}));
    editor->log->count = 0;
    pairing it = {.editor = editor};
    logged_edit last = {0};
    for (const logged_edit *next = (logged_edit *)editor->work->items; count--; last = *next++) {
        TRY(pair_up(&it, (logged_edit){last.end, next->start, last.new_end, next->new_start}));
        TRY(pair_up(&it, *next));
    }
    return TM_OK;
}

static tm_status normalize(const stage *base, editor *editor) {
    TRY(edit_by_rules(base, editor));
    return editor->as_tokenizers && editor->edited ? log_as_tokenizers(editor) : TM_OK;
}

STAGE(precompiled, sizeof(precompiled), build, free_stage, .run = run_normalizers,
      .edit = normalize);

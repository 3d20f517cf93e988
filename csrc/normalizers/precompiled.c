// The twin of reference/pipeline/normalizers/precompiled.py, with Unicode's grapheme clusters.
//
// Tables: a character map, and classes, a code table of grapheme cluster breaks.
#include "normalizers/character_map.h"
#include "normalizers/normalizer.h"
#include "normalizers/scan.h"

typedef struct {
    stage base;
    character_map rules;
    code_table classes;
    bool has_no_rule[128]; // ASCII that stays, unless a wider character follows
    bool is_plain[256];    // first bytes of wide characters that are in no class and start no rule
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
    for (uint8_t byte = 0; byte < 128; byte++)
        self->has_no_rule[byte] = byte != '\r' && !longest_rule(&self->rules, &byte, 1).used;
    quiet_bytes classless;
    find_quiet_bytes(&classless, &self->classes);
    for (uint8_t byte = 0xC2; byte < 0xF8; byte++) {
        bool next[256];
        self->is_plain[byte] = classless.has[byte] && !longest_rule(&self->rules, &byte, 1).used &&
                               !has_longer_rule(&self->rules, &byte, 1, next);
    }
    return TM_OK;
}

static void free_stage(stage *base) {
    free_code_table(&((precompiled *)base)->classes);
}

static tm_status edit_by_rules(const stage *base, editor *editor) {
    const precompiled *self = (const precompiled *)base;
    const uint8_t *text = editor->text;
    size_t length = editor->length;
    for (size_t at = 0, end; at < length; at = end) {
        while (at + 1 < length && (text[at] | text[at + 1]) < 0x80 && self->has_no_rule[text[at]])
            at++;
        // A plain character before another is a cluster by itself. That is most of Chinese.
        while (self->is_plain[text[at]]) {
            size_t next = at + read_character(text + at, length - at).width;
            if (next == length || !self->is_plain[text[next]])
                break;
            at = next;
        }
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

STAGE(precompiled, sizeof(precompiled), build, free_stage, .run = run_normalizers,
      .edit = edit_by_rules);

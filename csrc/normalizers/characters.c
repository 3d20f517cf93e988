// The twin of reference/pipeline/normalizers/characters.py. Its tables are those of a mapping,
// and spares_han, for a chain whose splitter makes a word of each Chinese character by itself.
#include "normalizers/characters.h"
#include "normalizers/scan.h"

typedef struct {
    stage base;
    mapping mapping;
    quiet_bytes quiet;
    bool spares_han;
} characters;

tm_status read_mapping(mapping *mapping, tables *tables) {
    mapping->replacements = read_utf8_strings(tables, "replacements");
    size_t last = TM_FIRST_REPLACEMENT + (size_t)mapping->replacements.count - 1;
    return read_code_table(&mapping->entries, tables, "mapping", last);
}

static tm_status build(stage *base, tables *tables) {
    characters *self = (characters *)base;
    self->spares_han = read_flag(tables, "spares_han");
    TRY(read_mapping(&self->mapping, tables));
    find_quiet_bytes(&self->quiet, &self->mapping.entries);
    return TM_OK;
}

static void free_stage(stage *base) {
    free_code_table(&((characters *)base)->mapping.entries);
}

// U+4000 to U+9FFF, which no later normalizer changes, and which join nothing before them.
ALWAYS_INLINE bool starts_han(uint8_t byte) {
    return byte >= 0xE4 && byte <= 0xE9;
}

// Spaces matter to such a character only if a mark may follow, which they keep out of its span.
ALWAYS_INLINE bool needs_no_spaces(const editor *editor, listed c) {
    uint8_t next = c.end < editor->length ? editor->text[c.end] : 0;
    return starts_han(editor->text[c.start]) && (next < 0x80 || starts_han(next));
}

static tm_status map_characters(const stage *base, editor *editor) {
    static const substring space = {(const uint8_t *)" ", 1};
    const characters *self = (const characters *)base;
    scan scan = start_scan(&self->mapping.entries, &self->quiet, editor->text, editor->length);
    for (listed c; (c = next_listed(&scan)).entry;) {
        if (UNLIKELY(c.start < editor->done)) // inside the last, so the text is not UTF-8
            continue;
        if (self->spares_han && needs_no_spaces(editor, c))
            continue;
        if (c.entry == TM_SET_APART && editor->log) { // the spaces come from the character
            uint8_t apart[WIDEST_CHARACTER + 2];
            size_t width = c.end - c.start;
            memset(apart, ' ', sizeof apart);
            memcpy(apart + 1, editor->text + c.start, width);
            TRY(edit(editor, c.start, c.end, (substring){apart, width + 2}));
        } else if (c.entry == TM_SET_APART) {
            TRY(edit(editor, c.start, c.start, space));
            TRY(edit(editor, c.end, c.end, space));
        } else {
            TRY(edit(editor, c.start, c.end, replacement_for(&self->mapping, c.entry)));
        }
    }
    return TM_OK;
}

STAGE(characters, sizeof(characters), build, free_stage, .run = run_normalizers,
      .edit = map_characters);

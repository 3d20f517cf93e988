// The twin of reference/pipeline/normalizers/characters.py. Its tables are those of a mapping.
#include "normalizers/characters.h"

typedef struct {
    stage base;
    mapping mapping;
} characters;

mapping read_mapping(tables *tables) {
    mapping read = {read_sized(tables, "mapping", sizeof(uint16_t), CODE_POINTS),
                    read_utf8_strings(tables, "replacements")};
    uint16_t highest = 0;
    for (size_t code = 0, end = tables->bad ? 0 : CODE_POINTS; code < end; code++)
        highest = read.entries[code] > highest ? read.entries[code] : highest;
    require(tables, highest < TM_FIRST_REPLACEMENT + (size_t)read.replacements.count);
    return read;
}

static tm_status build(stage *base, tables *tables) {
    ((characters *)base)->mapping = read_mapping(tables);
    return tables_checked(tables);
}

static tm_status map_characters(const stage *base, editor *editor) {
    static const substring space = {(const uint8_t *)" ", 1};
    const mapping *mapping = &((const characters *)base)->mapping;
    const uint16_t *entries = mapping->entries;
    const uint8_t *text = editor->text;
    for (size_t at = 0, length = editor->length; at < length;) {
        character c = read_character(text + at, length - at);
        size_t end = at + c.width;
        if (UNLIKELY(entries[c.code] >= TM_FIRST_REPLACEMENT)) {
            TRY(edit(editor, at, end, replacement_for(mapping, c.code)));
        } else if (UNLIKELY(entries[c.code] == TM_SET_APART)) {
            TRY(edit(editor, at, at, space));
            TRY(edit(editor, end, end, space));
        }
        at = end;
    }
    return TM_OK;
}

STAGE(characters, sizeof(characters), build, .run = run_normalizers, .edit = map_characters);

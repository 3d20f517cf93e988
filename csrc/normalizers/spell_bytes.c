// The twin of reference/pipeline/normalizers/spell_bytes.py.
//
// Tables: alphabet, with the character for each byte.
#include "normalizers/normalizer.h"

enum { WIDEST_SPELLING = 2 };

typedef struct {
    stage base;
    uint8_t spellings[256][WIDEST_SPELLING], widths[256];
} spell_bytes;

static tm_status build(stage *base, tables *tables) {
    spell_bytes *self = (spell_bytes *)base;
    strings alphabet = read_utf8_strings(tables, "alphabet");
    require(tables, alphabet.count == 256);
    TRY(tables_checked(tables));
    for (int byte = 0; byte < 256; byte++) {
        substring spelling = string_at(alphabet, byte);
        if (spelling.length > WIDEST_SPELLING)
            return TM_BAD_MODEL;
        memcpy(self->spellings[byte], spelling.bytes, spelling.length);
        self->widths[byte] = spelling.length;
    }
    return TM_OK;
}

static tm_status spell(const stage *base, editor *editor) {
    const spell_bytes *self = (const spell_bytes *)base;
    TRY(reserve_bytes(editor->out, editor->length * WIDEST_SPELLING));
    uint8_t *out = editor->out->items;
    for (const uint8_t *at = editor->text, *end = at + editor->length; at < end; at++) {
        uint8_t byte = *at;
        memcpy(out, self->spellings[byte], WIDEST_SPELLING);
        TRY(log_spelling(editor, at - editor->text, out, self->widths[byte]));
        out += self->widths[byte];
    }
    return wrote_all(editor, out);
}

STAGE(spell_bytes, sizeof(spell_bytes), build, .run = run_normalizers, .edit = spell);

// The twin of ByteLevel, for the few models that cannot take the bytes themselves. No tables.
#include "normalizers/normalizer.h"

typedef struct {
    stage base;
    uint16_t code_of[256];
} byte_level;

static tm_status build(stage *base, tables *tables) {
    (void)tables;
    for (int byte = 0, borrowed = 0x100; byte < 256; byte++) {
        bool is_visible = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        ((byte_level *)base)->code_of[byte] = is_visible ? byte : borrowed++;
    }
    return TM_OK;
}

static tm_status spell(const stage *base, editor *editor) {
    TRY(reserve_bytes(editor->out, 2 * editor->length));
    uint8_t *out = editor->out->items;
    for (size_t at = 0; at < editor->length; at++) {
        uint16_t code = ((const byte_level *)base)->code_of[editor->text[at]];
        TRY(log_spelling(editor, at, out, 1 + (code >= 0x80)));
        if (code >= 0x80)
            *out++ = 0xC0 | code >> 6;
        *out++ = code >= 0x80 ? 0x80 | (code & 0x3F) : code;
    }
    return wrote_all(editor, out);
}

STAGE(byte_level, sizeof(byte_level), build, .run = run_normalizers, .edit = spell);

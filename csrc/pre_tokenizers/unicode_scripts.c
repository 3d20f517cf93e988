// The twin of UnicodeScripts. Table: scripts, with a number for each code point's, or 0 for none.
#include "runtime/stage.h"

typedef struct {
    stage base;
    const uint8_t *scripts;
} unicode_scripts;

static tm_status build(stage *base, tables *tables) {
    ((unicode_scripts *)base)->scripts = read_classes(tables, "scripts", UINT8_MAX);
    return tables_checked(tables);
}

static tm_status run(const stage *base, call *call, segment text) {
    const uint8_t *scripts = ((const unicode_scripts *)base)->scripts;
    uint8_t last = 0;
    size_t start = 0;
    for (size_t at = 0; at < text.length;) {
        character c = read_character(text.bytes + at, text.length - at);
        if (scripts[c.code] && scripts[c.code] != last) {
            if (last)
                TRY(pass_on(base, call, slice(text, start, at)));
            start = at;
            last = scripts[c.code];
        }
        at += c.width;
    }
    return last ? pass_on(base, call, slice(text, start, text.length)) : TM_OK;
}

STAGE(unicode_scripts, sizeof(unicode_scripts), build, .run = run);

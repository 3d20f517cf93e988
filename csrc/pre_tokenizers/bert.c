// The twin of BERT's two splits: whitespace is dropped, and each punctuation mark is a word.
//
// Table: classes, in which TM_LETTER is all that is neither, and any other is a word by itself.
#include "runtime/stage.h"

typedef struct {
    stage base;
    const uint8_t *classes;
} bert;

static tm_status build(stage *base, tables *tables) {
    ((bert *)base)->classes = read_classes(tables, "classes", TM_OTHER);
    return tables_checked(tables);
}

static tm_status run(const stage *base, call *call, segment text) {
    const uint8_t *classes = ((const bert *)base)->classes;
    for (size_t start = 0, end; start < text.length; start = end) {
        character c = read_character(text.bytes + start, text.length - start);
        tm_class class = classes[c.code];
        for (end = start + c.width; class == TM_LETTER && end < text.length; end += c.width) {
            c = read_character(text.bytes + end, text.length - end);
            if (classes[c.code] != TM_LETTER)
                break;
        }
        if (class != TM_WHITESPACE)
            TRY(pass_on(base, call, slice(text, start, end)));
    }
    return TM_OK;
}

STAGE(bert, sizeof(bert), build, .run = run);

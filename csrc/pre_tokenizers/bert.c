// The twin of BERT's two splits: whitespace is dropped, and each punctuation mark is a word.
//
// Table: classes, in which TM_LETTER is all that is neither, and any other is a word by itself.
#include "tracing/trace.h"

typedef struct {
    stage base;
    const uint8_t *classes;
} bert;

static tm_status build(stage *base, tables *tables) {
    ((bert *)base)->classes = read_classes(tables, "classes", TM_OTHER);
    return tables_checked(tables);
}

// A traced engine gives this stage whole texts, so it gathers their words, with few branches.
static tm_status run_traced(const stage *base, call *call, segment text) {
    const uint8_t *classes = ((const bert *)base)->classes;
    extent words[MOST_EXTENTS];
    tm_class last = TM_WHITESPACE;
    size_t count = 0;
    uint32_t start = 0;
    for (uint32_t at = 0; at < text.length;) {
        character c = read_character(text.bytes + at, text.length - at);
        tm_class class = classes[c.code];
        bool parts = (class != TM_LETTER) | (last != TM_LETTER);
        words[count] = (extent){start, at};
        count += parts & (last != TM_WHITESPACE);
        start += (at - start) & -(uint32_t)parts;
        last = class;
        at += c.width;
        if (UNLIKELY(count == MOST_EXTENTS)) {
            TRY(pass_extents_on(base, call, text, words, count));
            count = 0;
        }
    }
    words[count] = (extent){start, text.length};
    return pass_extents_on(base, call, text, words, count + (last != TM_WHITESPACE));
}

static tm_status run(const stage *base, call *call, segment text) {
    if (call->frame)
        return run_traced(base, call, text);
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

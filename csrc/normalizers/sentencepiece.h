// The twin of reference/algorithms/normalize.py, which does all its steps in one pass.
//
// Tables: a character map; symbols; the flags add_space, add_at_end, collapse_spaces and
// mark_spaces; and short_marks. With that, a SPACE_MARK is written as a plain space, for a model
// whose pieces are spelled likewise. A text with marks has no plain spaces, so nothing is lost, and
// most words then fit the word cache's short keys.
#ifndef TM_SENTENCEPIECE_H
#define TM_SENTENCEPIECE_H

#include "normalizers/character_map.h"
#include "runtime/trie.h"

// What a character becomes, if that is at most three bytes and holds no space but a lone one.
typedef struct {
    uint8_t bytes[3];
    uint8_t length : 2;    // 0 if the character takes a closer look
    uint8_t may_go_on : 1; // as the start of a longer rule
} shortcut;

typedef struct {
    character_map rules;
    trie symbols;
    bool add_space, add_at_end, collapse_spaces, mark_spaces, short_marks;
    // For each character of up to three bytes. NULL without rules or collapsing, where nearly every
    // text stays as it is.
    shortcut *shortcuts;
    bool goes_on[256]; // whether a byte can be the next in a rule, after its first character
} sentencepiece_normalizer;

// On zeroed memory. Free the normalizer whatever the status.
tm_status sentencepiece_build(sentencepiece_normalizer *normalizer, tables *tables);
void sentencepiece_free(sentencepiece_normalizer *normalizer);

// Appends UTF-8, whatever bytes the text has.
tm_status sentencepiece_normalize(const sentencepiece_normalizer *normalizer, const uint8_t *text,
                                  size_t length, tm_bytes *out);

#endif

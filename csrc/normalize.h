// The twin of reference/algorithms/normalize.py.
//
// Where the reference writes a SPACE_MARK, this writes a plain space: a text with marks has no
// plain spaces, so nothing is lost, and most words then fit the word cache's short keys.
#ifndef TM_NORMALIZE_H
#define TM_NORMALIZE_H

#include "character_map.h"
#include "trie.h"

// What a character becomes, if that is at most three bytes and holds no space but a lone one.
typedef struct {
    uint8_t bytes[3];
    uint8_t length : 2;    // 0 if the character takes a closer look
    uint8_t may_go_on : 1; // as the start of a longer rule
} shortcut;

typedef struct {
    character_map rules;
    trie symbols;
    bool add_space, add_at_end, collapse_spaces, mark_spaces;
    // For each character of up to three bytes. NULL without rules or collapsing, where nearly every
    // text stays as it is.
    shortcut *shortcuts;
    bool goes_on[256]; // whether a byte can be the next in a rule, after its first character
} normalizer;

// The symbols must be in place first. Free the normalizer whatever the status.
tm_status normalizer_build(normalizer *normalizer, const tm_normalizer *spec);
void normalizer_free(normalizer *normalizer);

// Appends UTF-8, whatever bytes the text has.
tm_status normalize(const normalizer *normalizer, const uint8_t *text, size_t length,
                    tm_bytes *out);

// Turns each space from `from` on into a SPACE_MARK.
tm_status spell_out_marks(tm_bytes *text, size_t from);

// Copies UTF-8, with a space for each SPACE_MARK. Returns the copy's length.
size_t copy_unmarked(uint8_t *out, const uint8_t *text, size_t length);

#endif

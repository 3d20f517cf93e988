// The twin of reference/algorithms/normalize.py.
//
// Where the reference writes a SPACE_MARK, this writes a plain space: a text with marks has no
// plain spaces, so nothing is lost, and most words then fit the word cache's short keys.
#ifndef TM_NORMALIZE_H
#define TM_NORMALIZE_H

#include "character_map.h"
#include "trie.h"

typedef struct {
    character_map rules;
    trie symbols;
    bool add_space, add_at_end, collapse_spaces, mark_spaces;
    // What an ASCII byte becomes when ASCII follows it, or 0 if that takes a closer look.
    uint8_t before_ascii[256];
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

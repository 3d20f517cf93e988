// The twin of reference/algorithms/wordpiece.py, in time proportional to the word.
//
// The reference goes back after each piece and reads characters again. Here each is read once, by
// walking down a trie of the pieces. When the next character leads nowhere, the node already knows
// the outcome: which pieces the reference would take from the characters walked so far (its pops),
// and the node at which the characters that are left over stand. This is the LinMaxMatch of Song
// and others, "Fast WordPiece Tokenization" (2021).
#ifndef TM_WORDPIECE_H
#define TM_WORDPIECE_H

#include "char_trie.h"
#include "cpm.h"

// A node's pops begin with its parent's, so they are a list that is linked backwards and shared.
typedef struct {
    uint32_t piece, before, count; // `count` includes this one
} pop;

typedef struct wordpiece {
    char_trie trie;
    pop *pops;
    uint32_t pop_count, unknown;
    int64_t longest_word;
} wordpiece;

// Free it whatever the status.
tm_status wordpiece_build(wordpiece *wordpiece, const tm_wordpiece_model *model);
void wordpiece_free(wordpiece *wordpiece);

// Asks for the nodes that covering the word is likely to need, so that many words wait together.
void wordpiece_prefetch(const wordpiece *wordpiece, const uint8_t *word, uint32_t length);

// Writes the word's pieces and returns how many: at most one a character, or one for an empty word.
uint32_t wordpiece_cover(const wordpiece *wordpiece, const uint8_t *word, uint32_t length,
                         uint32_t *pieces);

#endif

// What BPE does with each character of two or three bytes, worked out at load. It saves merges in
// most scripts, and lets runs of Chinese be split into parts that recur.
//
// On bytes, a character's own merges usually come first. But a vocabulary also has pieces such as a
// space with half a character, whose merge may take a byte away before that. A character is
// *intact* between two bytes if no merge with those neighbours ranks early enough to do so. Then:
//
// - If it becomes one piece, merging may start from that piece.
// - If the next character is intact too, only a merge that has the two whole at its seam can join
//   them. Where there is none, the word may be split.
#ifndef TM_MERGING_CHARACTERS_H
#define TM_MERGING_CHARACTERS_H

#include "models/merging/merge.h"
#include "runtime/stage.h"

typedef struct {
    // The bytes before it, and after it, that could take a part of it: a bit for each group.
    uint16_t taken_by_previous, taken_by_next;
    uint32_t piece : 24, has_piece : 1; // to start from
    uint32_t is_pinned : 1;             // no split may be made beside it
} character_facts;

typedef struct {
    character_facts *facts;   // by code point; NULL if the model does not take these shortcuts
    uint64_t *seams;          // a bit for the hash of each two characters that some merge joins
    uint32_t seam_mask;       // the part of that hash which counts
    uint16_t group_bits[256]; // for each byte, its bit in a character's facts
    bool has_pins;
    const kernels *kernels;
    const byte_pairs *joined;
    const uint32_t *byte_pieces; // NULL for a model on characters, which are always intact
} wide_characters;

// Call this when the last three members are set. Free them whatever the status.
tm_status wide_characters_finish(wide_characters *self, const merges *merges, merge_list list,
                                 strings pieces);
void wide_characters_free(wide_characters *self);

// For a word that has an id which merging would not give it. No split then makes or breaks it.
void pin_characters(wide_characters *self, substring word);

// For a model on bytes: sets the word's ids to the pieces that merging may start from.
void write_intact_symbols(const wide_characters *self, new_word *word);

// Splits words further within Chinese, Japanese and Korean.
tm_status split_characters(const wide_characters *self, segment text, window *words, scratch *room);

#endif

// The general path for reference/pipeline/decoders/, for decoders in any order. Each step makes a
// new list of pieces from the one before.
//
// Tables of a step: step, a tm_step; which, a tm_which_pieces for those that change a piece by
// itself; and as follows.
//   NORMALIZE      those of the step's stage, which must be a normalizer
//   SPACE_OUT      puts a space at each end and between all characters
//   START_WORDS    drops text from a piece that starts with it, and puts a space before any other
//   STRIP          drops text up to most_at_start and most_at_end times
//   UNSPELL        alphabet: the code point for each byte. The pieces may then not be UTF-8
//   BYTE_FALLBACK  reads each run of pieces such as <0xC3>; a broken one gives U+FFFD for each
//   REPAIR_UTF8    gives U+FFFD for each broken character
//   FUSE, DROP_REPEATS, DROP_EMPTY
#ifndef TM_STEPS_H
#define TM_STEPS_H

#include "runtime/stage.h"

// Pieces end to end. Start from all zeros.
typedef struct {
    tm_bytes text;
    tm_ids ends;
} piece_list;

tm_status add_piece(piece_list *list, substring piece);
void piece_list_free(piece_list *list);

typedef struct step step;

// Adds to the end of a chain, which is NULL at first. Free the chain whatever the status.
tm_status add_step(step **chain, tm_stage description);
void steps_free(step *chain);

tm_status run_steps(const step *chain, piece_list *pieces);

#endif

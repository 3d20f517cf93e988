// The general path for reference/pipeline/decoders/, for decoders in any order. Each step makes a
// new list of pieces from the one before. The list is a whole text's, or a stream's next part.
//
// Tables of a step: step, a tm_step; which, a tm_which_pieces for those that change a piece by
// itself; and as follows. In a stream, ALL_BUT_LAST holds back only a piece that has `text` in it.
//   NORMALIZE      those of the step's stage, which must be a normalizer
//   SPACE_OUT      puts a space at each end and between all characters
//   START_WORDS    drops text from a piece that starts with it, and puts a space before any other
//   STRIP          drops text up to most_at_start and most_at_end times: from each piece, or with
//                  ignores_bounds from the whole text
//   UNSPELL        alphabet: the code point for each byte. The pieces may then not be UTF-8
//   BYTE_FALLBACK  reads each run of pieces such as <0xC3>; a broken one gives U+FFFD for each
//   REPAIR_UTF8    joins the pieces, and gives U+FFFD for each broken character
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

typedef struct step step;

// Adds to the end of a chain, which is NULL at first. Free the chain whatever the status.
tm_status add_step(step **chain, tm_stage description);
void steps_free(step *chain);

size_t count_steps(const step *chain);

// What a step remembers of a stream's earlier parts. Start from all zeros, and free `held`.
typedef struct {
    tm_bytes held;
    bool holds, has_begun;
    uint32_t dropped, waiting; // by STRIP, at the start and at the end
} step_state;

// A text that breaks off ends without a last character of which only some bytes have come.
typedef enum { GOES_ON, ENDS, BREAKS_OFF } ending;

// Start from all zeros.
typedef struct {
    piece_list pieces, spare;
    tm_bytes bytes[2];
} step_work;

void step_work_free(step_work *work);

// Replaces work->pieces. `states` has one for each step, or is NULL if the pieces are a whole text.
tm_status run_steps(const step *chain, step_state *states, ending ending, step_work *work);

#endif

// The twin of reference/formats/tokenizer_json/scores.py.
#ifndef TM_SCORES_H
#define TM_SCORES_H

#include "formats/json_cursor.h"

// False if it has only had its first reading, which leaves the second to the reference.
bool read_score(decimal number, double *score);

#endif

// The twin of reference/algorithms/jieba_route.py, for many blocks at once.
#ifndef TM_JIEBA_ROUTE_H
#define TM_JIEBA_ROUTE_H

#include "pre_tokenizers/jieba/dictionary.h"

// The code of every character that is in no block.
enum { OUTSIDE = 0 };

// Sets steps[i] to the length of the first word on the best route from character i to the end of
// its block, and to 1 outside the blocks. codes[count] must be OUTSIDE. `scores` is scratch, with
// room for count + 2.
void best_steps(const dictionary *dictionary, const uint16_t *codes, size_t count, double *scores,
                uint32_t *steps);

#endif

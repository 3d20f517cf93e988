// The AVX2 kernels that the AVX-512 set uses too. They mostly wait for memory, so wider vectors
// would not make them quicker.
#ifndef TM_AVX2_H
#define TM_AVX2_H

#include "simd/kernels.h"

void avx2_run_lanes(const struct merges *merges, struct lane *lanes, size_t count);
uint32_t avx2_hash(word_key key);
void avx2_copy_known(const struct word_cache *cache, struct lookup *lookup);

#endif

// The AVX2 kernels that the AVX-512 set uses too. They wait for memory, whatever the vectors'
// width.
#ifndef TM_CPU_AVX2_H
#define TM_CPU_AVX2_H

#include "cpu.h"

void avx2_run_lanes(const struct merges *merges, struct lane *lanes, size_t count);
uint32_t avx2_hash(word_key key);
void avx2_copy_known(const struct word_cache *cache, struct lookup *lookup);

#endif

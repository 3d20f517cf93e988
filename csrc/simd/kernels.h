// The few loops that have a version for each instruction set. One set is chosen for an engine.
#ifndef TM_KERNELS_H
#define TM_KERNELS_H

#include "platform/vector.h"
#include "runtime/text.h"

typedef vector word_key;

struct by_class;
struct cl100k;
struct window_bits;
struct merges;
struct lane;
struct word_cache;
struct lookup;

typedef struct {
    // See pre_tokenizers/by_class.h. Each handles `blocks` blocks of 64 bytes. `classify` may give
    // any mark to the bytes of a wide character, which the caller marks again.
    void (*classify)(const struct by_class *, const uint8_t *text, size_t blocks, uint8_t *marks,
                     uint64_t *leads);
    void (*find_starts)(const uint8_t *marks, size_t blocks, uint64_t *starts);
    size_t (*list_bits)(const uint64_t *bits, size_t blocks, uint32_t base, uint32_t *positions);
    // See pre_tokenizers/cl100k/starts.h.
    void (*find_cl100k_starts)(const struct cl100k *, substring text, size_t size,
                               struct window_bits *);
    // See models/merging/lanes.h.
    void (*run_lanes)(const struct merges *, struct lane *lanes, size_t count);
    // See runtime/word_lookup.h.
    uint32_t (*hash)(word_key);
    void (*copy_known)(const struct word_cache *, struct lookup *);
} kernels;

extern const kernels portable_kernels, avx2_kernels, avx512_kernels, neon_kernels;

// NULL if this processor lacks the instructions.
const kernels *kernels_for(tm_cpu cpu);

#endif

// Remembers the ids of words. Most words of a text have been seen before, so this is where the time
// goes: a short word and its ids lie in one half of a cache line.
//
// A word's hash names its home, a line with two slots. A third word pushes the oldest on to another
// line of the same group of four, or out if they are all full. No search goes beyond a group, so
// words with equal hashes cost no more than new words do.
#ifndef TM_WORD_CACHE_H
#define TM_WORD_CACHE_H

#include <stdatomic.h>

#include "runtime/bits.h"
#include "simd/kernels.h"

// A word that the cache does not know. `ids` has room for one id a byte.
typedef struct {
    const uint8_t *bytes;
    uint32_t *ids;
    uint32_t length, count;
} new_word;

enum { MOST_NEW_WORDS = 128 };

// Sets the ids and the count of each word. The result must depend on the word's bytes alone.
typedef struct {
    tm_status (*encode)(const void *context, new_word *words, size_t count);
    const void *context;
} word_encoder;

// See word_lookup.h.
typedef struct {
    word_key keys[2], values[2];
} cache_line;

typedef struct word_cache {
    const kernels *kernels;
    cache_line *lines;
    uint64_t *crowded; // a bit for each line that has pushed a word on, so most searches stay home
    size_t line_count, pushed_out; // the second counts words since the last growth
    uint32_t line_mask;            // turns a hash into the offset of a line
    bool narrow;                   // every id so far has 16 bits, so more fit in an entry
    tm_ids spill;                  // what does not fit in an entry
    size_t spill_limit;
    atomic_size_t *budget; // bytes that the caches of one engine may still grow by
    size_t spent;
} word_cache;

// It takes no memory until it is first used.
void word_cache_init(word_cache *cache, const kernels *kernels, atomic_size_t *budget);
void word_cache_free(word_cache *cache);

// Appends the ids of the words text[bounds[i] .. bounds[i + 1]], none of which is empty.
tm_status encode_words(word_cache *cache, word_encoder encoder, const uint8_t *text, size_t length,
                       const uint32_t *bounds, size_t count, tm_ids *out);

#endif

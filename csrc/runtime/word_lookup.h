// The word cache's inner loop, which is compiled once for each instruction set.
#ifndef TM_WORD_LOOKUP_H
#define TM_WORD_LOOKUP_H

#include "runtime/word_cache.h"

// A key holds a short word, and in its top byte the length. A value holds the ids, and in its top
// byte their count. Where they do not fit, the key has SPILLED set and the value holds their place
// in the spill. The key of a long word holds a hash, and its bytes follow its ids in the spill.
enum { LONGEST_SHORT = 15, LONG_WORD = 16, NARROW_IDS = 7, WIDE_IDS = 4 };
#define SPILLED ((word_key){0, (uint64_t)1 << 63})
#define ALL_BUT_SPILLED ((word_key){UINT64_MAX, UINT64_MAX >> 1})
#define WITHOUT_TOP_BYTE (UINT64_MAX >> 8)

// What to keep of 16 bytes of text, and what to add, for each length.
extern const struct key_shape {
    word_key kept, added;
} key_shapes[LONG_WORD + 1];

// Reads 16 bytes. Every long word gets the same key, which no entry has.
ALWAYS_INLINE word_key short_key(const uint8_t *bytes, uint32_t length) {
    const struct key_shape *shape = &key_shapes[length < LONG_WORD ? length : LONG_WORD];
    word_key key;
    memcpy(&key, bytes, sizeof key);
    return vector_or(vector_and(key, shape->kept), shape->added);
}

ALWAYS_INLINE bool same_key(word_key a, word_key b) {
    return !((HALF(a, 0) ^ HALF(b, 0)) | (HALF(a, 1) ^ HALF(b, 1)));
}

ALWAYS_INLINE cache_line *line_for(const word_cache *cache, uint32_t hash) {
    return (cache_line *)((char *)cache->lines + (hash & cache->line_mask));
}

ALWAYS_INLINE size_t id_count(const word_key *value) {
    return ((const uint8_t *)value)[15];
}

// Words are looked up in a pipeline: each asks for its cache line AHEAD words before it needs it.
enum { AHEAD = 32 };

typedef struct lookup {
    const uint8_t *text;
    const uint32_t *bounds;
    size_t asked, next, end; // words; 16 bytes can be read from the start of each
    uint32_t *out;
    struct coming {
        word_key key;
        uint32_t hash;
    } coming[AHEAD]; // each word at its number modulo AHEAD
} lookup;

typedef struct {
    uint32_t (*hash)(word_key);
    const word_key *(*value_in)(const cache_line *, const word_key *key); // or NULL
    void (*widen)(const word_key *value, uint32_t *out);                  // 8 ids of 16 bits
} key_operations;

ALWAYS_INLINE uint32_t portable_hash(word_key key) {
    return mix(HALF(key, 0), HALF(key, 1));
}

ALWAYS_INLINE const word_key *value_in(const cache_line *line, const word_key *key) {
    size_t way = same_key(line->keys[1], *key);
    return same_key(line->keys[way], *key) ? &line->values[way] : NULL;
}

ALWAYS_INLINE void ask_ahead(key_operations with, const word_cache *cache, struct coming *coming,
                             const uint8_t *text, const uint32_t *bounds) {
    coming->key = short_key(text + bounds[0], bounds[1] - bounds[0]);
    PREFETCH(line_for(cache, coming->hash = with.hash(coming->key)));
}

// Returns the first word that is not known, or `end`.
ALWAYS_INLINE size_t copy_run(key_operations with, bool narrow, bool asks, const word_cache *cache,
                              lookup *lookup, size_t word, size_t end) {
    const uint8_t *text = lookup->text;
    const uint32_t *bounds = lookup->bounds;
    uint32_t *out = lookup->out;
    for (; word < end; word++) {
        struct coming *coming = &lookup->coming[word % AHEAD];
        const word_key *value = with.value_in(line_for(cache, coming->hash), &coming->key);
        if (UNLIKELY(!value))
            break;
        size_t count = id_count(value);
        word_key wide = vector_and(*value, (word_key){UINT64_MAX, WITHOUT_TOP_BYTE});
        if (narrow)
            with.widen(value, out);
        else
            memcpy(out, &wide, sizeof wide);
        out += count;
        if (asks)
            ask_ahead(with, cache, coming, text, bounds + word + AHEAD);
    }
    lookup->out = out;
    return word;
}

ALWAYS_INLINE void copy_known_as(key_operations with, bool narrow, const word_cache *shared,
                                 lookup *lookup) {
    const word_cache cache = *shared; // a copy, which the writes below cannot alias
    size_t word = lookup->next, end = lookup->end, asked = lookup->asked;
    for (; asked < smaller(word + AHEAD, end); asked++)
        ask_ahead(with, &cache, &lookup->coming[asked % AHEAD], lookup->text,
                  lookup->bounds + asked);
    if (asked < end)
        asked = AHEAD + (word = copy_run(with, narrow, true, &cache, lookup, word, end - AHEAD));
    if (asked >= end)
        word = copy_run(with, narrow, false, &cache, lookup, word, end);
    lookup->asked = asked, lookup->next = word;
}

// Copies ids for as long as each word is known, and has them in its line.
ALWAYS_INLINE void copy_known_with(key_operations with, const word_cache *cache, lookup *lookup) {
    if (cache->narrow)
        copy_known_as(with, true, cache, lookup);
    else
        copy_known_as(with, false, cache, lookup);
}

#endif

#include "word_cache.h"

// A key holds a short word and its length. For a long word it holds a hash and LONG_WORD, and the
// bytes lie in the spill. A value holds up to four ids, or a place in the spill; its top byte holds
// their count.
enum { LONGEST_SHORT = 15, LONGEST_CACHED = 255, LONG_WORD = 16, INLINE_IDS = 4 };
enum {
    FIRST_ENTRIES = 1 << 11,
    MOST_ENTRIES = 1 << 19,
    FIRST_SPILL = 1 << 13,
    MOST_SPILL = 1 << 22
};
enum { GROUP = 128, SLACK = 16 };
#define WITHOUT_TOP_BYTE (UINT64_MAX >> 8)

tm_status word_cache_init(word_cache *cache, atomic_size_t *budget) {
    *cache =
        (word_cache){.entry_count = FIRST_ENTRIES, .spill_limit = FIRST_SPILL, .budget = budget};
    cache->entries = allocate_table(FIRST_ENTRIES * sizeof(cache_entry));
    return cache->entries ? TM_OK : TM_NO_MEMORY;
}

void word_cache_free(word_cache *cache) {
    atomic_fetch_add(cache->budget, cache->spent);
    tm_free(cache->entries);
    tm_free(cache->spill.items);
}

// ---- Keys

#define LOW_BYTES(n) ((n) >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * ((n) & 7)) - 1)
#define MASK(n) {LOW_BYTES(n), (n) > 8 ? LOW_BYTES((n) - 8) : 0}
static const word_key masks[LONG_WORD + 1] = {
    MASK(0), MASK(1),  MASK(2),  MASK(3),  MASK(4),  MASK(5),  MASK(6),  MASK(7), MASK(8),
    MASK(9), MASK(10), MASK(11), MASK(12), MASK(13), MASK(14), MASK(15), MASK(0),
};

// Reads 16 bytes. Every long word gets the same key, which no entry has.
ALWAYS_INLINE word_key short_key(const uint8_t *bytes, uint32_t length) {
    uint64_t kept = length < LONG_WORD ? length : LONG_WORD;
    return (word_key){load64(bytes) & masks[kept].low,
                      (load64(bytes + 8) & masks[kept].high) | kept << 56};
}

static word_key long_key(const uint8_t *bytes, uint32_t length) {
    uint64_t hash = mix(load64(bytes + length - 16), load64(bytes + length - 8));
    for (uint32_t at = 0; at + 16 < length; at += 16)
        hash = mix(load64(bytes + at) ^ hash, load64(bytes + at + 8));
    return (word_key){hash, (uint64_t)LONG_WORD << 56 | length};
}

// For the last words of a text, where 16 bytes would be too many to read.
static word_key last_key(const uint8_t *bytes, uint32_t length) {
    uint8_t padded[16] = {0};
    memcpy(padded, bytes, smaller(length, sizeof padded));
    return short_key(padded, length);
}

ALWAYS_INLINE cache_entry *slots_for(cache_entry *entries, size_t entry_count, word_key key) {
    return entries + (mix(key.low, key.high) & (entry_count - 2));
}

ALWAYS_INLINE bool holds(const cache_entry *entry, word_key key) {
    return !((entry->key.low ^ key.low) | (entry->key.high ^ key.high));
}

// ---- Remembering

static bool spend(word_cache *cache, size_t bytes) {
    size_t left = atomic_load(cache->budget);
    do {
        if (left < bytes)
            return false;
    } while (!atomic_compare_exchange_weak(cache->budget, &left, left - bytes));
    cache->spent += bytes;
    return true;
}

ALWAYS_INLINE void put(word_cache *cache, cache_entry entry) {
    cache_entry *slots = slots_for(cache->entries, cache->entry_count, entry.key);
    if (!holds(slots, entry.key))
        slots[1] = slots[0];
    slots[0] = entry;
}

static tm_status grow_table(word_cache *cache) {
    cache_entry *old = cache->entries;
    size_t old_count = cache->entry_count, new_count = 4 * old_count;
    cache->added = 0;
    if (new_count > MOST_ENTRIES || !spend(cache, (new_count - old_count) * sizeof *old))
        return TM_OK;
    cache_entry *entries = allocate_table(new_count * sizeof *old);
    if (!entries)
        return TM_NO_MEMORY;
    cache->entries = entries;
    cache->entry_count = new_count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].key.high)
            put(cache, old[i]);
    tm_free(old);
    return TM_OK;
}

// When the spill can grow no more, it is emptied, and the entries that point into it go.
static tm_status make_spill_room(word_cache *cache, size_t room) {
    size_t limit = cache->spill_limit;
    if (cache->spill.count + room >= limit) {
        if (2 * limit <= MOST_SPILL && spend(cache, limit * sizeof(uint32_t))) {
            cache->spill_limit *= 2;
        } else {
            cache->spill.count = 0;
            for (cache_entry *e = cache->entries; e < cache->entries + cache->entry_count; e++)
                if (e->key.high >> 56 == LONG_WORD || e->value[1] >> 56 > INLINE_IDS)
                    *e = (cache_entry){0};
        }
    }
    return reserve_ids(&cache->spill, cache->spill_limit - 1 - cache->spill.count);
}

static tm_status remember(word_cache *cache, word_key key, const new_word *word) {
    cache_entry entry = {.key = key};
    bool is_long = word->length > LONGEST_SHORT;
    if (!is_long && word->count <= INLINE_IDS) {
        memcpy(entry.value, word->ids, sizeof entry.value);
        entry.value[1] &= WITHOUT_TOP_BYTE;
    } else {
        size_t size = word->count + (is_long ? (word->length + 3) / 4 : 0);
        TRY(make_spill_room(cache, size + SLACK));
        uint32_t *spilled = cache->spill.items + cache->spill.count;
        memcpy(spilled, word->ids, word->count * sizeof *spilled);
        if (is_long)
            memcpy(spilled + word->count, word->bytes, word->length);
        entry.value[0] = cache->spill.count;
        cache->spill.count += size;
    }
    entry.value[1] |= (uint64_t)word->count << 56;
    put(cache, entry);
    return ++cache->added > cache->entry_count / 2 ? grow_table(cache) : TM_OK;
}

// ---- Looking up

// New words wait, each with a gap in the output, until there are enough to encode side by side.
typedef struct {
    new_word words[MOST_NEW_WORDS];
    word_key keys[MOST_NEW_WORDS];
    size_t count;
} waiting;

// Encodes the waiting words, closes up their gaps, and moves the output's end back to match.
static tm_status settle(word_cache *cache, word_encoder encoder, waiting *waiting, uint32_t **end) {
    new_word *words = waiting->words;
    size_t count = waiting->count;
    TRY(encoder.encode(encoder.model, words, count));
    uint32_t *out = words[0].ids;
    for (size_t i = 0; i < count; i++) {
        if (words[i].length <= LONGEST_CACHED)
            TRY(remember(cache, waiting->keys[i], &words[i]));
        uint32_t *gap_end = words[i].ids + words[i].length;
        size_t following = (i + 1 < count ? words[i + 1].ids : *end) - gap_end;
        memmove(out, words[i].ids, words[i].count * sizeof *out);
        memmove(out += words[i].count, gap_end, following * sizeof *out);
        out += following;
    }
    waiting->count = 0;
    *end = out;
    return TM_OK;
}

ALWAYS_INLINE uint32_t *copy_spilled(const word_cache *cache, const cache_entry *entry,
                                     uint32_t *out) {
    const uint32_t *ids = cache->spill.items + entry->value[0];
    size_t count = entry->value[1] >> 56, done = 0;
    do
        memcpy(out + done, ids + done, SLACK * sizeof *out);
    while ((done += SLACK) < count);
    return out + count;
}

// For all but a known short word with few ids. Returns the output's new end.
static uint32_t *look_up_slowly(const word_cache *cache, waiting *waiting, word_key key,
                                const uint8_t *bytes, uint32_t length, uint32_t *out) {
    if (length <= LONGEST_CACHED) {
        bool is_long = length > LONGEST_SHORT;
        if (is_long)
            key = long_key(bytes, length);
        const cache_entry *entry = slots_for(cache->entries, cache->entry_count, key);
        entry += !holds(entry, key);
        if (holds(entry, key)) {
            const uint32_t *kept = cache->spill.items + entry->value[0] + (entry->value[1] >> 56);
            if (!is_long || !memcmp(kept, bytes, length))
                return copy_spilled(cache, entry, out);
        }
    }
    waiting->keys[waiting->count] = key;
    waiting->words[waiting->count++] = (new_word){bytes, out, length, 0};
    return out + length;
}

// The first loop only asks for each word's cache line, so that all have arrived for the second.
static uint32_t *look_up_group(const word_cache *cache, waiting *waiting, const uint8_t *text,
                               size_t length, const uint32_t *bounds, size_t count, uint32_t *out) {
    word_key keys[GROUP];
    const cache_entry *slots[GROUP];
    cache_entry *entries = cache->entries;
    size_t entry_count = cache->entry_count;
    for (size_t i = 0; i < count; i++) {
        uint32_t start = bounds[i], size = bounds[i + 1] - start;
        keys[i] = LIKELY(length - start >= 16) ? short_key(text + start, size)
                                               : last_key(text + start, size);
        __builtin_prefetch(slots[i] = slots_for(entries, entry_count, keys[i]));
    }
    for (size_t i = 0; i < count; i++) {
        const cache_entry *entry = slots[i] + !holds(slots[i], keys[i]);
        uint64_t first = entry->value[0], second = entry->value[1], id_count = second >> 56;
        if (LIKELY(holds(entry, keys[i]) & (id_count <= INLINE_IDS))) {
            second &= WITHOUT_TOP_BYTE;
            memcpy(out, &first, sizeof first);
            memcpy(out + 2, &second, sizeof second);
            out += id_count;
        } else {
            uint32_t size = bounds[i + 1] - bounds[i];
            out = look_up_slowly(cache, waiting, keys[i], text + bounds[i], size, out);
        }
    }
    return out;
}

tm_status encode_words(word_cache *cache, word_encoder encoder, const uint8_t *text, size_t length,
                       const uint32_t *bounds, size_t count, tm_ids *out) {
    TRY(reserve_ids(out, (size_t)bounds[count] - bounds[0] + SLACK));
    uint32_t *end = out->items + out->count;
    waiting waiting;
    waiting.count = 0;
    for (size_t done = 0; done < count;) {
        size_t group = smaller(smaller(count - done, GROUP), MOST_NEW_WORDS - waiting.count);
        end = look_up_group(cache, &waiting, text, length, bounds + done, group, end);
        done += group;
        if (waiting.count >= (done < count ? MOST_NEW_WORDS / 2 : 1))
            TRY(settle(cache, encoder, &waiting, &end));
    }
    out->count = end - out->items;
    return TM_OK;
}

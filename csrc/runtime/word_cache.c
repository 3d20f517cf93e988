#include "runtime/word_lookup.h"

enum { LONGEST_CACHED = 255, SHORT_TEXT = 256, SLACK = 16, GROUP = 4 };
enum { FIRST_LINES = 1 << 10, LINES_IN_HUGE_PAGE = 1 << 15, MOST_LINES = 1 << 18 };
enum { FIRST_SPILL = 1 << 13, MOST_SPILL = 1 << 22 };

static void use_lines(word_cache *cache, cache_line *lines, size_t line_count) {
    cache->lines = lines;
    cache->line_count = line_count;
    cache->line_mask = (line_count - 1) * sizeof *lines;
}

void word_cache_init(word_cache *cache, const kernels *kernels, atomic_size_t *budget) {
    *cache = (word_cache){kernels, .narrow = true, .spill_limit = FIRST_SPILL, .budget = budget};
}

void word_cache_free(word_cache *cache) {
    atomic_fetch_add(cache->budget, cache->spent);
    tm_free(cache->lines);
    tm_free(cache->crowded);
    tm_free(cache->spill.items);
}

// ---- Keys

#define LOW_BYTES(n) ((n) >= 8 ? UINT64_MAX : ((uint64_t)1 << 8 * ((n) & 7)) - 1)
#define SHAPE(n, length) {{LOW_BYTES(n), (n) > 8 ? LOW_BYTES((n) - 8) : 0}, {0, length##ULL << 56}}
#define SHORT(n) SHAPE(n, n)
const struct key_shape key_shapes[LONG_WORD + 1] = {
    SHORT(0),  SHORT(1),  SHORT(2),  SHORT(3),  SHORT(4),     SHORT(5),
    SHORT(6),  SHORT(7),  SHORT(8),  SHORT(9),  SHORT(10),    SHORT(11),
    SHORT(12), SHORT(13), SHORT(14), SHORT(15), SHAPE(0, 16),
};

static word_key long_key(const uint8_t *bytes, uint32_t length) {
    uint64_t hash = mix(load64(bytes + length - 16), load64(bytes + length - 8));
    for (uint32_t at = 0; at + 16 < length; at += 16)
        hash = mix(load64(bytes + at) ^ hash, load64(bytes + at + 8));
    return (word_key){hash, (uint64_t)LONG_WORD << 56 | length};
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

static void refund(word_cache *cache, size_t bytes) {
    atomic_fetch_add(cache->budget, bytes);
    cache->spent -= bytes;
}

// A word with spilled ids has the same home as it would have without.
ALWAYS_INLINE uint32_t hash_of(const word_cache *cache, word_key key) {
    return cache->kernels->hash(vector_and(key, ALL_BUT_SPILLED));
}

// Step 0 is the home itself.
ALWAYS_INLINE cache_line *line_in_group(const word_cache *cache, uint32_t hash, uint32_t step) {
    return line_for(cache, hash ^ step * sizeof(cache_line));
}

typedef struct {
    word_key key, value;
} entry;

// Returns the entry that had to make room. Its key is 0 if none had to.
ALWAYS_INLINE entry push(cache_line *line, entry newest) {
    entry oldest = {line->keys[1], line->values[1]};
    *line = (cache_line){{newest.key, line->keys[0]}, {newest.value, line->values[0]}};
    return oldest;
}

// Returns false if some word was lost, since the group is full.
ALWAYS_INLINE bool put(const word_cache *cache, uint32_t hash, entry newest) {
    cache_line *home = line_for(cache, hash);
    entry oldest = push(home, newest);
    if (LIKELY(!HALF(oldest.key, 1)))
        return true;
    set_bit(cache->crowded, home - cache->lines);
    for (uint32_t step = 1; step < GROUP; step++) {
        cache_line *line = line_in_group(cache, hash, step);
        if (!HALF(line->keys[1], 1))
            return push(line, oldest), true;
    }
    return false;
}

// Moves a word from elsewhere in its group to its home. Returns false if it is not there.
static bool bring_home(const word_cache *cache, struct coming word) {
    cache_line *home = line_for(cache, word.hash);
    if (!has_bit(cache->crowded, home - cache->lines)) {
        PREFETCH(line_in_group(cache, word.hash, HALF(home->keys[1], 1) != 0)); // for `put`
        return false;
    }
    for (uint32_t step = 1; step < GROUP; step++) {
        cache_line *line = line_in_group(cache, word.hash, step);
        for (int way = 0; way < 2; way++) {
            if (same_key(vector_and(line->keys[way], ALL_BUT_SPILLED), word.key)) {
                entry oldest = push(home, (entry){line->keys[way], line->values[way]});
                line->keys[way] = oldest.key, line->values[way] = oldest.value;
                return true;
            }
        }
    }
    return false;
}

static void put_again(const word_cache *cache, const cache_line *lines, size_t count) {
    for (const cache_line *line = lines; line < lines + count; line++)
        for (int way = 1; way >= 0; way--)
            if (HALF(line->keys[way], 1))
                put(cache, hash_of(cache, line->keys[way]),
                    (entry){line->keys[way], line->values[way]});
}

// The first table is small, for those who encode a few lines. The second has addresses reserved for
// all later growth. If it cannot be had, the first goes on serving.
static void leave_first_table(word_cache *cache, size_t count) {
    cache_line *old = cache->lines, *lines = allocate_aligned(MOST_LINES * sizeof *old);
    if (!lines) {
        refund(cache, (count - FIRST_LINES) * sizeof *lines);
        return;
    }
    prefer_huge_pages(lines, count * sizeof *lines);
    use_lines(cache, memset(lines, 0, count * sizeof *lines), count);
    memset(cache->crowded, 0, FIRST_LINES / 8);
    put_again(cache, old, FIRST_LINES);
    tm_free(old);
}

// Works where the table lies, since fresh memory is dear. A word stays in its group, or moves to
// the same group of the new half.
static void double_table(word_cache *cache) {
    cache_line *lines = cache->lines;
    size_t half = cache->line_count;
    prefer_huge_pages(lines + half, half * sizeof *lines);
    use_lines(cache, lines, 2 * half);
    memset(cache->crowded, 0, half / 8);
    for (size_t first = 0; first < half; first += GROUP) {
        cache_line group[GROUP];
        memcpy(group, lines + first, sizeof group);
        memset(lines + first, 0, sizeof group);
        memset(lines + half + first, 0, sizeof group);
        put_again(cache, group, GROUP);
    }
}

// One fault for a huge page costs far less than five hundred for small ones. So the second table
// fills a huge page at once, as long as that leaves plenty for the caches of other threads.
static size_t next_line_count(const word_cache *cache) {
    enum { PLENTY = 16 * LINES_IN_HUGE_PAGE * sizeof(cache_line) };
    bool leaps = cache->line_count == FIRST_LINES && atomic_load(cache->budget) >= PLENTY;
    return leaps ? LINES_IN_HUGE_PAGE : 2 * cache->line_count;
}

static void grow_table(word_cache *cache) {
    size_t count = next_line_count(cache);
    cache->pushed_out = 0;
    if (count > MOST_LINES || !spend(cache, (count - cache->line_count) * sizeof(cache_line)))
        return;
    if (cache->line_count == FIRST_LINES)
        leave_first_table(cache, count);
    else
        double_table(cache);
}

// When the spill can grow no more, it is emptied, and the entries that point into it go.
static tm_status make_spill_room(word_cache *cache, size_t room) {
    size_t limit = cache->spill_limit;
    if (cache->spill.count + room >= limit) {
        if (2 * limit <= MOST_SPILL && spend(cache, limit * sizeof(uint32_t))) {
            cache->spill_limit *= 2;
        } else {
            cache->spill.count = 0;
            for (cache_line *line = cache->lines; line < cache->lines + cache->line_count; line++)
                for (int way = 0; way < 2; way++)
                    if (HALF(vector_and(line->keys[way], SPILLED), 1))
                        line->keys[way] = (word_key){0};
        }
    }
    return reserve_ids(&cache->spill, cache->spill_limit - 1 - cache->spill.count);
}

// Reads eight ids, however many the word has. Returns false if one of its own needs more bits.
ALWAYS_INLINE bool narrowed(const new_word *word, word_key *value) {
    word_key tops;
    split_numbers(word->ids, value, &tops);
    return same_key(vector_and(tops, key_shapes[2 * word->count].kept), (word_key){0});
}

static tm_status spill(word_cache *cache, const new_word *word, word_key *value) {
    size_t kept_bytes = word->length > LONGEST_SHORT ? word->length : 0;
    size_t size = word->count + (kept_bytes + 3) / 4;
    TRY(make_spill_room(cache, size + SLACK));
    uint32_t *spilled = cache->spill.items + cache->spill.count;
    memcpy(spilled, word->ids, word->count * sizeof *spilled);
    memcpy(spilled + word->count, word->bytes, kept_bytes);
    *value = (word_key){cache->spill.count};
    cache->spill.count += size;
    return TM_OK;
}

static tm_status remember(word_cache *cache, struct coming found_by, const new_word *word) {
    word_key value = {0};
    bool is_short = word->length <= LONGEST_SHORT;
    if (cache->narrow && is_short && word->count <= NARROW_IDS && !narrowed(word, &value)) {
        cache->narrow = false;
        memset(cache->lines, 0, cache->line_count * sizeof *cache->lines);
    }
    if (!is_short || word->count > (cache->narrow ? NARROW_IDS : WIDE_IDS)) {
        TRY(spill(cache, word, &value));
        found_by.key = vector_or(found_by.key, SPILLED);
    } else if (!cache->narrow) {
        memcpy(&value, word->ids, sizeof value);
    }
    HALF(value, 1) = (HALF(value, 1) & WITHOUT_TOP_BYTE) | (uint64_t)word->count << 56;
    cache_line *home = line_for(cache, found_by.hash);
    if (same_key(home->keys[0], found_by.key)) // a long word may wait more than once
        home->values[0] = value;
    else
        cache->pushed_out += !put(cache, found_by.hash, (entry){found_by.key, value});
    if (cache->pushed_out > cache->line_count / 32)
        grow_table(cache);
    return TM_OK;
}

// ---- Looking up

// New words wait, each with a gap in the output, until there are enough to encode side by side.
// A new word often comes again at once, and is then encoded only once.
typedef struct {
    word_encoder encoder;
    size_t word_count, gap_count;
    new_word words[MOST_NEW_WORDS];
    struct coming found_by[MOST_NEW_WORDS];
    uint8_t by_hash[256]; // where in `words` to look
    struct {
        uint32_t *start;
        new_word *word;
    } gaps[MOST_NEW_WORDS + 1];
} waiting;

// Moves ids towards the start of the output. Most moves are short, and memmove's choice between its
// ways for each size is often mispredicted. So where `room` allows, a fixed number is moved.
ALWAYS_INLINE void move_back(uint32_t *to, const uint32_t *from, size_t count, size_t room) {
    uint32_t block[SLACK];
    if (LIKELY(count <= SLACK && room >= SLACK))
        memcpy(to, memcpy(block, from, sizeof block), sizeof block);
    else
        memmove(to, from, count * sizeof *to);
}

// Encodes the waiting words, closes up their gaps, and moves the output's end back to match.
static tm_status settle(word_cache *cache, waiting *waiting, uint32_t **end) {
    TRY(waiting->encoder.encode(waiting->encoder.context, waiting->words, waiting->word_count));
    for (size_t i = 0; i < waiting->word_count; i++)
        if (waiting->words[i].length <= LONGEST_CACHED)
            TRY(remember(cache, waiting->found_by[i], &waiting->words[i]));
    waiting->gaps[waiting->gap_count].start = *end;
    uint32_t *out = waiting->gaps[0].start;
    for (size_t i = 0; i < waiting->gap_count; i++) {
        new_word *word = waiting->gaps[i].word;
        uint32_t *gap_end = waiting->gaps[i].start + word->length;
        size_t following = waiting->gaps[i + 1].start - gap_end;
        move_back(out, word->ids, word->count, gap_end - out);
        word->ids = out;
        out += word->count;
        move_back(out, gap_end, following, gap_end - out);
        out += following;
    }
    waiting->word_count = waiting->gap_count = 0;
    *end = out;
    return TM_OK;
}

static void leave_gap(waiting *waiting, struct coming found_by, new_word word) {
    uint8_t *index = &waiting->by_hash[found_by.hash >> 24];
    if (*index >= waiting->word_count || word.length > LONGEST_SHORT ||
        !same_key(waiting->found_by[*index].key, found_by.key)) {
        *index = waiting->word_count++;
        waiting->words[*index] = word;
        waiting->found_by[*index] = found_by;
    }
    waiting->gaps[waiting->gap_count].start = word.ids;
    waiting->gaps[waiting->gap_count++].word = &waiting->words[*index];
}

// Copies the word's ids if its home says where in the spill they are.
ALWAYS_INLINE bool copy_spilled(const word_cache *cache, struct coming found_by, new_word *word) {
    const cache_line *home = line_for(cache, found_by.hash);
    word_key key = vector_or(found_by.key, SPILLED);
    bool has_spilled = HALF(vector_and(vector_or(home->keys[0], home->keys[1]), SPILLED), 1);
    const word_key *value = has_spilled ? value_in(home, &key) : NULL;
    if (!value)
        return false;
    const uint32_t *ids = cache->spill.items + HALF(*value, 0);
    word->count = id_count(value);
    if (word->length > LONGEST_SHORT && memcmp(ids + word->count, word->bytes, word->length))
        return false;
    for (size_t done = 0; done < word->count; done += SLACK)
        memcpy(word->ids + done, ids + done, SLACK * sizeof *ids);
    return true;
}

// For a word that is new, is away from its home, or has its ids in the spill.
static tm_status look_up_slowly(word_cache *cache, waiting *waiting, lookup *lookup) {
    const uint32_t *bounds = lookup->bounds + lookup->next;
    new_word word = {lookup->text + bounds[0], lookup->out, bounds[1] - bounds[0], 0};
    struct coming found_by = lookup->coming[lookup->next % AHEAD];
    bool is_known = false;
    if (word.length <= LONGEST_CACHED) {
        bool is_long = word.length > LONGEST_SHORT;
        if (is_long)
            found_by.hash = cache->kernels->hash(found_by.key = long_key(word.bytes, word.length));
        is_known = copy_spilled(cache, found_by, &word);
        if (!is_known && bring_home(cache, found_by)) {
            if (!is_long)
                return TM_OK; // the next try will find it
            is_known = copy_spilled(cache, found_by, &word);
        }
    }
    lookup->next++;
    lookup->out += is_known ? word.count : word.length;
    if (!is_known)
        leave_gap(waiting, found_by, word);
    return waiting->gap_count == MOST_NEW_WORDS ? settle(cache, waiting, &lookup->out) : TM_OK;
}

static tm_status look_up_all(word_cache *cache, waiting *waiting, lookup *lookup) {
    while (cache->kernels->copy_known(cache, lookup), lookup->next < lookup->end)
        TRY(look_up_slowly(cache, waiting, lookup));
    return TM_OK;
}

// For the last words of a text, where 16 bytes would be too many to read.
static void ask_for_last(const word_cache *cache, lookup *lookup, size_t count) {
    const uint32_t *bounds = lookup->bounds;
    uint32_t from = bounds[lookup->end];
    uint8_t padded[32] = {0};
    memcpy(padded, lookup->text + from, bounds[count] - from);
    for (size_t word = lookup->end; word < count; word++) {
        word_key key = short_key(padded + (bounds[word] - from), bounds[word + 1] - bounds[word]);
        lookup->coming[word % AHEAD] = (struct coming){key, cache->kernels->hash(key)};
    }
    lookup->asked = lookup->end = count;
}

tm_status encode_words(word_cache *cache, word_encoder encoder, const uint8_t *text, size_t length,
                       const uint32_t *bounds, size_t count, tm_ids *out) {
    if (UNLIKELY(!cache->lines)) {
        if (!cache->crowded)
            cache->crowded = allocate_zeroed(MOST_LINES / 64, sizeof *cache->crowded);
        cache_line *lines = cache->crowded ? allocate_table(FIRST_LINES * sizeof *lines) : NULL;
        if (!lines)
            return TM_NO_MEMORY;
        use_lines(cache, lines, FIRST_LINES);
    }
    TRY(reserve_ids(out, (size_t)bounds[count] - bounds[0] + SLACK));
    // A key is read 16 bytes at a time, which the last words of a text have no room for. A short
    // text is mostly such words, so it is copied to where there is room.
    uint8_t padded[SHORT_TEXT + 16];
    if (length <= SHORT_TEXT) {
        memset(padded + length, 0, 16);
        text = memcpy(padded, text, length);
        length += 16;
    }
    waiting waiting;
    waiting.encoder = encoder, waiting.word_count = waiting.gap_count = 0;
    memset(waiting.by_hash, 0, sizeof waiting.by_hash);
    lookup lookup;
    lookup.text = text, lookup.bounds = bounds, lookup.out = out->items + out->count;
    lookup.asked = lookup.next = 0;
    for (lookup.end = count; lookup.end && length - bounds[lookup.end - 1] < 16;)
        lookup.end--;

    TRY(look_up_all(cache, &waiting, &lookup));
    if (lookup.end < count) {
        ask_for_last(cache, &lookup, count);
        TRY(look_up_all(cache, &waiting, &lookup));
    }
    if (waiting.gap_count)
        TRY(settle(cache, &waiting, &lookup.out));
    out->count = lookup.out - out->items;
    return TM_OK;
}

#include "runtime/word_lookup.h"

enum { LONGEST_CACHED = 255, SHORT_TEXT = 256, SLACK = 16 };
enum { FIRST_LINES = 1 << 10, MOST_LINES = 1 << 18, FIRST_SPILL = 1 << 13, MOST_SPILL = 1 << 22 };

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

// A word with spilled ids goes to the line where it is looked for first.
ALWAYS_INLINE cache_line *line_of(const word_cache *cache, word_key key) {
    return line_for(cache, cache->kernels->hash(key & ~SPILLED));
}

ALWAYS_INLINE void put(cache_line *line, word_key key, word_key value) {
    if (LIKELY(!same_key(line->keys[0], key)))
        line->keys[1] = line->keys[0], line->values[1] = line->values[0];
    line->keys[0] = key, line->values[0] = value;
}

// Doubles the table where it lies, since fresh memory is dear. The first growth reserves room for
// all the others, which costs nothing until it is touched.
static tm_status grow_table(word_cache *cache) {
    cache_line *old = cache->lines, *lines = old;
    size_t half = cache->line_count;
    cache->pushed_out = 0;
    if (half == MOST_LINES || !spend(cache, half * sizeof *old))
        return TM_OK;
    if (half == FIRST_LINES && !(lines = allocate_aligned(MOST_LINES * sizeof *old)))
        return TM_NO_MEMORY;
    prefer_huge_pages(lines + half, half * sizeof *old);
    use_lines(cache, lines, 2 * half);
    for (size_t i = 0; i < half; i++) {
        cache_line line = old[i];
        lines[i] = lines[half + i] = (cache_line){0};
        for (int way = 1; way >= 0; way--)
            if (line.keys[way][1])
                put(line_of(cache, line.keys[way]), line.keys[way], line.values[way]);
    }
    if (old != lines)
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
            for (cache_line *line = cache->lines; line < cache->lines + cache->line_count; line++)
                for (int way = 0; way < 2; way++)
                    if ((line->keys[way] & SPILLED)[1])
                        line->keys[way] = (word_key){0};
        }
    }
    return reserve_ids(&cache->spill, cache->spill_limit - 1 - cache->spill.count);
}

typedef uint32_t eight_ids __attribute__((vector_size(32)));
typedef uint16_t narrow_ids __attribute__((vector_size(16)));

// Reads eight ids, however many the word has. Returns false if one of its own needs more bits.
ALWAYS_INLINE bool narrowed(const new_word *word, word_key *value) {
    eight_ids ids;
    memcpy(&ids, word->ids, sizeof ids);
    *value = (word_key) __builtin_convertvector(ids, narrow_ids);
    ids >>= 16;
    word_key tops = (word_key) __builtin_convertvector(ids, narrow_ids);
    return same_key(tops & key_shapes[2 * word->count].kept, (word_key){0});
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
        found_by.key |= SPILLED;
    } else if (!cache->narrow) {
        memcpy(&value, word->ids, sizeof value);
    }
    value[1] = (value[1] & WITHOUT_TOP_BYTE) | (uint64_t)word->count << 56;
    cache_line *line = line_for(cache, found_by.hash);
    cache->pushed_out += !!line->keys[1][1];
    put(line, found_by.key, value);
    return cache->pushed_out > cache->line_count / 8 ? grow_table(cache) : TM_OK;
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
        word->ids = memmove(out, word->ids, word->count * sizeof *out);
        memmove(out += word->count, gap_end, following * sizeof *out);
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

// For a word that is new, or has its ids in the spill.
static tm_status look_up_slowly(word_cache *cache, waiting *waiting, lookup *lookup) {
    const uint32_t *bounds = lookup->bounds + lookup->next;
    const uint8_t *bytes = lookup->text + bounds[0];
    uint32_t length = bounds[1] - bounds[0], *out = lookup->out;
    struct coming word = lookup->coming[lookup->next % AHEAD];
    if (length <= LONGEST_CACHED) {
        bool is_long = length > LONGEST_SHORT;
        if (is_long)
            word.hash = cache->kernels->hash(word.key = long_key(bytes, length));
        word_key key = word.key | SPILLED;
        const word_key *value = value_in(line_for(cache, word.hash), &key);
        if (value) {
            const uint32_t *ids = cache->spill.items + (*value)[0];
            size_t count = id_count(value), done = 0;
            if (!is_long || !memcmp(ids + count, bytes, length)) {
                do
                    memcpy(out + done, ids + done, SLACK * sizeof *out);
                while ((done += SLACK) < count);
                lookup->out += count;
                return TM_OK;
            }
        }
    }
    leave_gap(waiting, word, (new_word){bytes, out, length, 0});
    lookup->out += length;
    return waiting->gap_count == MOST_NEW_WORDS ? settle(cache, waiting, &lookup->out) : TM_OK;
}

static tm_status look_up_all(word_cache *cache, waiting *waiting, lookup *lookup) {
    for (; cache->kernels->copy_known(cache, lookup), lookup->next < lookup->end; lookup->next++)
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
        cache_line *lines = allocate_table(FIRST_LINES * sizeof *lines);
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

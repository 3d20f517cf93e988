#include "jieba_cut.h"

#include "jieba_hmm.h"
#include "jieba_route.h"

struct tm_jieba {
    dictionary dictionary;
    tm_hmm_model hmm;
};

// ---- Reading a chunk

enum { USUAL_CHUNK = 1024, CHUNK_SLACK = 8 };

// Each array has room for an item a character. They share one allocation, which `scores` starts.
typedef struct {
    double *scores;
    uint32_t *offsets, *steps, *runs;
    uint16_t *codes;
    uint8_t *ends_word;
    size_t capacity, count;
} chunk;

static tm_status resize_chunk(chunk *chunk, size_t capacity) {
    size_t room = capacity + CHUNK_SLACK;
    tm_free(chunk->scores);
    size_t each = sizeof(double) + 3 * sizeof(uint32_t) + sizeof(uint16_t) + 1;
    if (!(chunk->scores = allocate(room, each)))
        return TM_NO_MEMORY;
    prefer_huge_pages(chunk->scores, room * each);
    chunk->offsets = (uint32_t *)(chunk->scores + room);
    chunk->steps = chunk->offsets + room;
    chunk->runs = chunk->steps + room;
    chunk->codes = (uint16_t *)(chunk->runs + room);
    chunk->ends_word = (uint8_t *)(chunk->codes + room);
    chunk->capacity = capacity;
    return TM_OK;
}

ALWAYS_INLINE bool is_digit(uint32_t code) {
    return code - '0' < 10;
}

ALWAYS_INLINE bool is_alphanumeric(uint32_t code) {
    return is_digit(code) | ((code | 0x20) - 'a' < 26);
}

ALWAYS_INLINE bool is_block_sign(uint32_t code) {
    return code == '+' || code == '#' || code == '&' || code == '.' || code == '_' || code == '%' ||
           code == '-';
}

ALWAYS_INLINE bool is_in_block(uint32_t code) {
    return is_han(code) || is_alphanumeric(code) || is_block_sign(code);
}

// In characters, for the block that starts the text.
static size_t block_length(const uint8_t *text, size_t length) {
    size_t count = 0;
    for (size_t at = 0; at < length; count++) {
        character next = read_character(text + at, length - at);
        if (!is_in_block(next.code))
            break;
        at += next.width;
    }
    return count;
}

// Reads as many whole blocks as fit, with the characters between them. That may be none.
static void read_chunk(chunk *chunk, const uint8_t *text, uint32_t at, uint32_t length) {
    uint16_t *codes = chunk->codes;
    uint32_t *offsets = chunk->offsets;
    size_t count = 0;
    for (size_t capacity = chunk->capacity; count < capacity && at < length; count++) {
        offsets[count] = at;
        character next = read_character(text + at, length - at);
        at += next.width;
        if (next.width > 1) {
            codes[count] = is_han(next.code) ? next.code : OUTSIDE;
        } else {
            codes[count] =
                is_alphanumeric(next.code) | is_block_sign(next.code) ? next.code : OUTSIDE;
            at += next.code == '\r' && at < length && text[at] == '\n'; // counts as one character
        }
    }
    offsets[count] = at;
    while (at < length && count && codes[count - 1] != OUTSIDE)
        count--;
    codes[count] = OUTSIDE;
    chunk->count = count;
}

// ---- Runs of single characters

// The length of what `[a-zA-Z0-9]+(\.[0-9]+)?%?|[+#&._%-]+` matches.
static size_t ascii_word_length(const uint16_t *codes, size_t count) {
    size_t end = 0;
    while (end < count && is_block_sign(codes[end]))
        end++;
    if (end)
        return end;
    while (end < count && is_alphanumeric(codes[end]))
        end++;
    if (end + 1 < count && codes[end] == '.' && is_digit(codes[end + 1]))
        for (end++; end < count && is_digit(codes[end]);)
            end++;
    return end + (end < count && codes[end] == '%');
}

static void split_deleted_words(const dictionary *dictionary, const uint16_t *codes, size_t count,
                                uint8_t *ends_word) {
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (!ends_word[end - 1])
            continue;
        if (is_deleted(dictionary, codes + start, end - start))
            memset(ends_word + start, true, end - start);
        start = end;
    }
}

// For a run of two characters or more, each of which ends a word so far.
static void cut_run(const tm_jieba *jieba, const uint16_t *codes, size_t count,
                    uint8_t *ends_word) {
    if (is_word(&jieba->dictionary, codes, count))
        return;
    for (size_t start = 0, end; start < count; start = end) {
        if (!is_han(codes[start])) {
            end = start + ascii_word_length(codes + start, count - start);
            memset(ends_word + start, false, end - start - 1);
            continue;
        }
        for (end = start + 1; end < count && is_han(codes[end]);)
            end++;
        guess_words(&jieba->hmm, codes + start, end - start, ends_word + start);
        if (jieba->dictionary.deleted.used)
            split_deleted_words(&jieba->dictionary, codes + start, end - start, ends_word + start);
    }
}

// ---- Cutting

// Follows the best routes, and marks the words' ends. Lists the start and the end of each run of
// single characters, and returns how many runs there are.
static size_t follow_routes(const chunk *chunk) {
    const uint16_t *codes = chunk->codes;
    uint32_t *steps = chunk->steps, *runs = chunk->runs;
    uint8_t *ends_word = chunk->ends_word;
    size_t count = chunk->count, run_count = 0, run_start = 0;
    memset(ends_word, false, count);
    steps[count] = 1;
    for (size_t at = 0, next; at <= count; at = next) {
        next = at + steps[at];
        ends_word[next - 1] = true;
        bool ends_run = (next > at + 1) | (codes[at] == OUTSIDE);
        runs[2 * run_count] = run_start;
        runs[2 * run_count + 1] = at;
        run_count += ends_run & (at - run_start > 1);
        run_start += (next - run_start) & -(size_t)ends_run;
    }
    return run_count;
}

// Leaves the words' bounds in the offsets, and returns how many words there are.
static size_t cut_chunk(const tm_jieba *jieba, const chunk *chunk) {
    best_steps(&jieba->dictionary, chunk->codes, chunk->count, chunk->scores, chunk->steps);
    const uint32_t *run = chunk->runs;
    for (size_t left = follow_routes(chunk); left; left--, run += 2)
        cut_run(jieba, chunk->codes + run[0], run[1] - run[0], chunk->ends_word + run[0]);

    uint32_t *ends = chunk->offsets + 1;
    const uint8_t *ends_word = chunk->ends_word;
    size_t words = 0;
    for (size_t i = 0, count = chunk->count; i < count; i++) {
        ends[words] = ends[i];
        words += ends_word[i];
    }
    return words;
}

static tm_status cut_chunks(const tm_jieba *jieba, chunk *chunk, const uint8_t *text,
                            uint32_t length, word_sink sink) {
    TRY(resize_chunk(chunk, smaller(length, USUAL_CHUNK)));
    for (uint32_t from = 0; from < length;) {
        read_chunk(chunk, text, from, length);
        if (!chunk->count) {
            TRY(resize_chunk(chunk, block_length(text + from, length - from) + 1));
            continue;
        }
        size_t words = cut_chunk(jieba, chunk);
        TRY(sink.take(sink.context, chunk->offsets, words));
        from = chunk->offsets[words];
    }
    return TM_OK;
}

tm_status jieba_cut(const tm_jieba *jieba, const uint8_t *text, uint32_t length, word_sink sink) {
    chunk chunk = {0};
    tm_status status = cut_chunks(jieba, &chunk, text, length, sink);
    tm_free(chunk.scores);
    return status;
}

static tm_status append_ends(void *context, const uint32_t *bounds, size_t count) {
    tm_ids *ends = context;
    TRY(reserve_ids(ends, count));
    memcpy(ends->items + ends->count, bounds + 1, count * sizeof *bounds);
    ends->count += count;
    return TM_OK;
}

tm_status tm_jieba_cut(const tm_jieba *jieba, const uint8_t *text, size_t length, tm_ids *ends) {
    if (length > UINT32_MAX)
        return TM_TOO_LONG;
    return jieba_cut(jieba, text, length, (word_sink){append_ends, ends});
}

// ---- Building

static tm_status build(tm_jieba *jieba, const tm_jieba_model *model, tm_jieba_size *size) {
    jieba->hmm = model->hmm;
    jieba->hmm.emissions = duplicate(model->hmm.emissions, HAN_COUNT, sizeof model->hmm.start);
    return jieba->hmm.emissions ? dictionary_build(&jieba->dictionary, model, size) : TM_NO_MEMORY;
}

tm_status tm_jieba_new(const tm_jieba_model *model, tm_jieba **jieba, tm_jieba_size *size) {
    if (!(*jieba = allocate_zeroed(1, sizeof **jieba)))
        return TM_NO_MEMORY;
    tm_status status = build(*jieba, model, size);
    if (status != TM_OK) {
        tm_jieba_free(*jieba);
        *jieba = NULL;
    }
    return status;
}

void tm_jieba_free(tm_jieba *jieba) {
    if (!jieba)
        return;
    dictionary_free(&jieba->dictionary);
    tm_free((void *)jieba->hmm.emissions);
    tm_free(jieba);
}

// The twin of reference/algorithms/jieba_cut.py. As a stage, its partner is a tm_jieba.
//
// A text is read a chunk at a time. A chunk holds whole blocks, so only a block that is longer than
// a chunk needs more memory.
//
// Tables of a tm_jieba: dictionary, total and deleted_words, as dictionary.h has them, and start,
// transitions and emissions, as hmm.h does.
#include "pre_tokenizers/jieba/hmm.h"
#include "pre_tokenizers/jieba/route.h"
#include "pre_tokenizers/splitter.h"

struct tm_jieba {
    dictionary dictionary;
    hmm hmm;
};

// ---- Reading a chunk

enum { USUAL_CHUNK = 1024, CHUNK_SLACK = 8 };

// Each array has room for an item a character. They lie end to end in one buffer.
typedef struct {
    double *scores;
    uint32_t *offsets, *steps, *runs;
    uint16_t *codes;
    uint8_t *ends_word;
    size_t capacity, count;
} chunk;

static tm_status lay_out_chunk(chunk *chunk, tm_bytes *memory, size_t capacity) {
    size_t room = capacity + CHUNK_SLACK;
    size_t each = sizeof(double) + 3 * sizeof(uint32_t) + sizeof(uint16_t) + 1;
    TRY(reserve_bytes(memory, room * each));
    chunk->scores = (double *)memory->items;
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
            bool is_letter = is_alphanumeric(next.code), is_sign = is_block_sign(next.code);
            codes[count] = (is_letter | is_sign) ? next.code : OUTSIDE;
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

// Finds the words of the chunk that starts at `from`.
static tm_status next_words(const tm_jieba *jieba, tm_bytes *memory, segment text, uint32_t from,
                            window *words) {
    chunk chunk;
    size_t room = text.length - from;
    TRY(lay_out_chunk(&chunk, memory, smaller(room, USUAL_CHUNK)));
    read_chunk(&chunk, text.bytes, from, text.length);
    if (!chunk.count) {
        TRY(lay_out_chunk(&chunk, memory, block_length(text.bytes + from, room) + 1));
        read_chunk(&chunk, text.bytes, from, text.length);
    }
    *words = (window){chunk.offsets, cut_chunk(jieba, &chunk)};
    return TM_OK;
}

tm_status tm_jieba_cut(const tm_jieba *jieba, const uint8_t *text, size_t length, tm_ids *ends) {
    tm_status status = length > UINT32_MAX ? TM_TOO_LONG : TM_OK;
    tm_bytes memory = {0};
    window words;
    for (uint32_t from = 0; status == TM_OK && from < length;) {
        status = next_words(jieba, &memory, (segment){text, length, true}, from, &words);
        if (status == TM_OK) {
            status = append_ids(ends, words.bounds + 1, words.count);
            from = words.bounds[words.count];
        }
    }
    tm_free(memory.items);
    return status;
}

// ---- Building

static tm_status build_jieba(tm_jieba *jieba, tables *tables) {
    jieba->hmm = (hmm){read_sized(tables, "start", sizeof(double), TAGS),
                       read_sized(tables, "transitions", sizeof(double), TAGS * TAGS),
                       read_sized(tables, "emissions", sizeof(double), HAN_COUNT * TAGS)};
    uint32_t size;
    const uint8_t *lines = read_array(tables, "dictionary", 1, &size);
    uint64_t total = read_number(tables, "total", 0, INT64_MAX);
    strings deleted_words = read_strings(tables, "deleted_words");
    TRY(tables_checked(tables));
    return dictionary_build(&jieba->dictionary, (substring){lines, size}, total, deleted_words);
}

tm_status tm_jieba_new(tm_tables given, tm_jieba **jieba) {
    if (!(*jieba = allocate_zeroed(1, sizeof **jieba)))
        return TM_NO_MEMORY;
    tm_status status = build_jieba(*jieba, &(tables){.given = given});
    if (status != TM_OK) {
        tm_jieba_free(*jieba);
        *jieba = NULL;
    }
    return status;
}

void tm_jieba_free(tm_jieba *jieba) {
    if (jieba)
        dictionary_free(&jieba->dictionary);
    tm_free(jieba);
}

tm_jieba_size tm_jieba_measure(const tm_jieba *jieba) {
    return jieba->dictionary.size;
}

// ---- As a stage

typedef struct {
    stage base;
    const tm_jieba *jieba;
} jieba_stage;

static tm_status build(stage *base, tables *tables) {
    ((jieba_stage *)base)->jieba = tables->partner;
    return tables->partner ? TM_OK : TM_BAD_MODEL;
}

static tm_status find_words(const stage *base, scratch *scratch, segment text, uint32_t from,
                            window *words) {
    return next_words(((const jieba_stage *)base)->jieba, &scratch->work, text, from, words);
}

STAGE(jieba, sizeof(jieba_stage), build, .run = run_splitter, .find_words = find_words);

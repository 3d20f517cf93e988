// What a stage is. An engine is a chain of them, and each passes text on to the next.
//
// A stage never changes once it is built. All that does change is in its scratch, of which each
// thread has its own.
#ifndef TM_STAGE_H
#define TM_STAGE_H

#include "runtime/tables.h"
#include "runtime/word_cache.h"

// The twin of reference/pipeline/segment.py.
typedef struct {
    const uint8_t *bytes;
    uint32_t length;
    bool opens_text;
} segment;

ALWAYS_INLINE segment slice(segment text, size_t start, size_t end) {
    return (segment){text.bytes + start, end - start, text.opens_text && !start};
}

// Some words of a segment, none of them empty. Word i lies from bounds[i] to bounds[i + 1].
typedef struct {
    const uint32_t *bounds;
    size_t count;
} window;

// A set of pairs of bytes.
typedef struct {
    uint64_t bits[256 * 256 / 64];
} byte_pairs;

ALWAYS_INLINE size_t byte_pair(uint8_t first, uint8_t second) {
    return second << 8 | first;
}

// Memory for one stage on one thread. Only the cache holds anything from one text to the next.
typedef struct {
    tm_bytes texts[2], work;
    tm_ids ids;
    word_cache cache;
    double score; // of a unigram model whose sum runs on from one window to the next
} scratch;

// One text on its way through an engine.
typedef struct {
    scratch *scratches; // by stage
    tm_ids *out;
    unsigned flags;
    const tm_source *source; // NULL outside a batch
    size_t unchecked;        // bytes since the source was last asked whether to go on
    const uint8_t *frame;    // NULL unless tokens are traced. See tracing/trace.h.
    uint32_t word;           // the number of the next word, if they are
    tm_words *counted;       // NULL unless words are counted. See training/count_words.c.
} call;

// The first member of each stage's own struct.
typedef struct stage {
    const tm_stage_type *type;
    const struct stage *next; // which is built first; NULL after the model
    const kernels *kernels;
    uint32_t index;
    // If not NULL, a word that reaches this stage may be split before any character whose first
    // byte makes none of these pairs with the byte before it. Its ids stay the same.
    const byte_pairs *joined;
} stage;

struct editor;

struct tm_stage_type {
    size_t size;
    tm_status (*build)(stage *, tables *); // on zeroed memory
    void (*free)(stage *);                 // optional; it also follows a failed build
    tm_status (*run)(const stage *, call *, segment);
    // Optional: takes many words in one call, where that is quicker than `run` on each.
    tm_status (*run_words)(const stage *, call *, segment, window);
    // Optional: whether a word made only of such bytes goes through unchanged.
    bool (*leaves_byte)(const stage *, uint8_t byte);
    // Optional, for a model: splits words further where that changes no id, so that more of them
    // recur. The new bounds go into `room`.
    tm_status (*split_words)(const stage *, segment, window *words, scratch *room);
    bool takes_empty_text;

    // A stage of one of these three kinds supplies only its own step, and shares its kind's `run`.
    // See normalizers/normalizer.h, pre_tokenizers/splitter.h and models/model.h.
    tm_status (*edit)(const stage *, struct editor *);
    tm_status (*find_words)(const stage *, scratch *, segment, uint32_t from, window *);
    tm_status (*tokenize)(const stage *, scratch *, new_word *words, size_t count);
};

// Defines tm_stage_name. The build finds these lines, and declares each to Python.
#define STAGE(name, ...)                                                                           \
    static const tm_stage_type type_of_##name = {__VA_ARGS__};                                     \
    const tm_stage_type *const tm_stage_##name = &type_of_##name

ALWAYS_INLINE scratch *scratch_of(const stage *stage, const call *call) {
    return &call->scratches[stage->index];
}

// Gives text to the stage after this one.
ALWAYS_INLINE tm_status pass_on(const stage *stage, call *call, segment text) {
    return text.length ? stage->next->type->run(stage->next, call, text) : TM_OK;
}

static inline tm_status pass_words_on(const stage *stage, call *call, segment text, window words) {
    if (stage->next->type->run_words)
        return stage->next->type->run_words(stage->next, call, text, words);
    for (size_t i = 0; i < words.count; i++)
        TRY(pass_on(stage, call, slice(text, words.bounds[i], words.bounds[i + 1])));
    return TM_OK;
}

// Appends the words' ids, through the stage's own word cache.
tm_status encode_cached(const stage *stage, call *call, word_encoder encoder, segment text,
                        window words, tm_ids *out);

#endif

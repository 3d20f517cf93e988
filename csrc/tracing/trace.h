// Tracing: finding, for each id, the characters that it came from and the number of its word.
//
// A traced engine is a chain of the usual stages, with `trace` first and `place_tokens` after the
// last pre-tokenizer. Its output is a traced_token for each id, in the room of four ids.
//
// A token's place is first found in the text that the model saw. Each normalizer logs its edits,
// and when the later stages return, it moves their tokens back into the text that it was given.
// A splitter has nothing to do, since its words lie in the same buffer as its text: the frame.
#ifndef TM_TRACE_H
#define TM_TRACE_H

#include "runtime/stage.h"

// The start or the end of one byte of the frame. A mere position would not do: where a normalizer
// has dropped text, the end of one byte and the start of the next come from different places.
typedef uint32_t edge;

enum { LONGEST_TRACED = INT32_MAX }; // bytes, so that an edge has 32 bits

ALWAYS_INLINE edge start_of(size_t byte) {
    return 2 * byte;
}

ALWAYS_INLINE edge end_of(size_t byte) {
    return 2 * byte + 1;
}

ALWAYS_INLINE size_t byte_of(edge edge) {
    return edge / 2;
}

ALWAYS_INLINE bool is_end(edge edge) {
    return edge % 2;
}

typedef struct {
    uint32_t piece;
    edge start, end; // which `trace` finally turns into numbers of characters
    uint32_t word;
} traced_token;

enum { TOKEN_SIZE = sizeof(traced_token) / sizeof(uint32_t) };

// The token that starts at out->items[at].
ALWAYS_INLINE traced_token *token_at(const tm_ids *out, size_t at) {
    return (traced_token *)(out->items + at);
}

ALWAYS_INLINE traced_token *end_of_tokens(const tm_ids *out) {
    return token_at(out, out->count);
}

ALWAYS_INLINE void keep_tokens_before(tm_ids *out, const traced_token *end) {
    out->count = (const uint32_t *)end - out->items;
}

// A token for some bytes of a text in the frame.
ALWAYS_INLINE traced_token token_for(const call *call, uint32_t piece, segment text, size_t start,
                                     size_t end) {
    size_t offset = text.bytes - call->frame;
    return (traced_token){piece, start_of(offset + start), end_of(offset + end - 1), call->word};
}

static inline tm_status append_token(tm_ids *out, traced_token token) {
    TRY(reserve_ids(out, TOKEN_SIZE));
    *end_of_tokens(out) = token;
    out->count += TOKEN_SIZE;
    return TM_OK;
}

// Where a word lies in its text.
typedef struct {
    uint32_t start, end;
} extent;

enum { MOST_EXTENTS = 256 };

// Like pass_words_on, for words with gaps between them. It is in place_tokens.c.
tm_status pass_extents_on(const stage *stage, call *call, segment text, const extent *words,
                          size_t count);

#endif

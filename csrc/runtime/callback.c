// A stage that the caller runs, for what has no twin in C. Its partner is a tm_callback.
//
// The callback appends what the text has become. Each word is followed by TM_END_OF_WORD. An added
// token is TM_TOKEN and then its piece, in three bytes from the lowest. TM_OPENS_TEXT comes first
// if the first word still opens the text.
#include "pre_tokenizers/splitter.h"

typedef struct {
    stage base;
    tm_callback partner;
    uint32_t piece_count;
} callback;

static tm_status build(stage *base, tables *tables) {
    if (!tables->partner)
        return TM_BAD_MODEL;
    *(callback *)base =
        (callback){*base, *(const tm_callback *)tables->partner, tables->piece_count};
    return TM_OK;
}

// Passes on up to a window of words from *at, and moves past them. The next stage takes words end
// to end, so they are closed up where they lie.
static tm_status pass_window(const stage *base, call *call, tm_bytes answer, size_t *at,
                             bool opens_text) {
    uint32_t *bounds = scratch_of(base, call)->ids.items;
    uint8_t *words = answer.items + *at, *next = words, *end = answer.items + answer.count;
    size_t count = 0, size = bounds[0] = 0;
    for (; next < end && *next != TM_TOKEN && count < WINDOW; next++) {
        bool ends_word = (words[size] = *next) == TM_END_OF_WORD;
        bounds[count + 1] = size += !ends_word;
        count += ends_word && size > bounds[count];
    }
    *at = next - answer.items;
    segment text = {words, size, opens_text};
    return count ? pass_words_on(base, call, text, (window){bounds, count}) : TM_OK;
}

static tm_status run(const stage *base, call *call, segment text) {
    const callback *self = (const callback *)base;
    scratch *scratch = scratch_of(base, call);
    scratch->work.count = 0;
    TRY(reserve_ids(&scratch->ids, MOST_BOUNDS));
    TRY(self->partner.run(self->partner.context, text.bytes, text.length, text.opens_text,
                          call->flags, &scratch->work));
    tm_bytes answer = scratch->work;
    if (answer.count > UINT32_MAX)
        return TM_TOO_LONG;
    bool opens_text = answer.count && answer.items[0] == TM_OPENS_TEXT;
    for (size_t at = opens_text; at < answer.count; opens_text = false) {
        const uint8_t *next = answer.items + at;
        if (*next != TM_TOKEN) {
            TRY(pass_window(base, call, answer, &at, opens_text));
            continue;
        }
        if ((at += 4) > answer.count)
            return TM_BAD_MODEL;
        uint32_t piece = next[1] | next[2] << 8 | next[3] << 16;
        TRY(piece < self->piece_count ? append_ids(call->out, &piece, 1) : TM_BAD_MODEL);
    }
    return TM_OK;
}

STAGE(callback, sizeof(callback), build, .run = run);

// Splits wherever the model shows that no piece can reach across. It has no twin and no tables.
//
// SentencePiece has no words, so a cache would have nothing to remember. These cuts change no id,
// and the text between them recurs as words do.
#include "pre_tokenizers/splitter.h"

typedef struct {
    stage base;
    bool splits[256 * 256]; // by byte_pair; a byte is quicker to look up than a bit
} unjoined;

static tm_status build(stage *base, tables *tables) {
    (void)tables;
    const byte_pairs *joined = base->next->joined;
    for (size_t pair = 0; joined && pair < 256 * 256; pair++)
        ((unjoined *)base)->splits[pair] =
            !has_bit(joined->bits, pair) && !continues_character(pair >> 8);
    return TM_OK;
}

ALWAYS_INLINE bool is_unjoined(const void *rule, const uint8_t *at, size_t room) {
    (void)room;
    uint16_t pair; // as byte_pair gives it, in one load
    memcpy(&pair, at - 1, sizeof pair);
    return ((const bool *)rule)[pair];
}

static tm_status find_words(const stage *base, scratch *scratch, segment text, uint32_t from,
                            window *words) {
    const unjoined *self = (const unjoined *)base;
    *words = split_where(is_unjoined, self->splits, scratch->ids.items, text, from);
    return TM_OK;
}

STAGE(unjoined, sizeof(unjoined), build, .run = run_splitter, .find_words = find_words);

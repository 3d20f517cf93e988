#include "delimit.h"

void delimiter_init(delimiter *delimiter, const tm_split *given, const kernels *kernels,
                    const byte_pairs *joined) {
    *delimiter = (struct delimiter){.given = given, .joined = joined};
    for (size_t i = 0; i < smaller(given->mark.length, sizeof delimiter->mark); i++) {
        delimiter->mark |= (uint32_t)given->mark.bytes[i] << 8 * i;
        delimiter->mark_mask |= 0xFFu << 8 * i;
    }
    bool is_bert = given->kind == TM_SPLIT_AS_BERT;
    if (is_bert || given->kind == TM_SPLIT_AS_GPT2) {
        splitter_init(&delimiter->by_class, kernels, given->classes, false, joined);
        delimiter->by_class.ignores_contractions = is_bert;
        delimiter->by_class.numbers = is_bert || given->digits == 1 ? EACH_NUMBER_APART
                                      : given->digits               ? NUMBERS_APART
                                                                    : NUMBERS_AS_WORDS;
    }
}

// Every place is written, and only a cut is kept: a branch would be mispredicted each word.
ALWAYS_INLINE size_t cut_where(bool cuts(const delimiter *, const uint8_t *, size_t room),
                               const delimiter *delimiter, uint32_t *restrict bounds,
                               const uint8_t *text, uint32_t from, uint32_t length) {
    size_t count = 0, at = (size_t)from + 1;
    bounds[0] = from;
    while (!count && at < length) {
        for (size_t stop = smaller(at + WINDOW, length); at < stop; at++) {
            bounds[count + 1] = at;
            count += cuts(delimiter, text + at, length - at);
        }
    }
    if (at == length)
        bounds[++count] = length;
    return count;
}

ALWAYS_INLINE bool is_mark(const delimiter *delimiter, const uint8_t *at, size_t room) {
    if (UNLIKELY(room < sizeof(uint32_t)))
        return starts_with(at, room, delimiter->given->mark);
    uint32_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return (bytes & delimiter->mark_mask) == delimiter->mark;
}

ALWAYS_INLINE bool is_unjoined(const delimiter *delimiter, const uint8_t *at, size_t room) {
    (void)room;
    return !has_bit(delimiter->joined->bits, byte_pair(at[-1], at[0])) & !continues_character(*at);
}

size_t delimit_window(const delimiter *delimiter, split_scratch *scratch, const uint8_t *text,
                      uint32_t from, uint32_t length) {
    uint32_t *bounds = scratch->bounds;
    switch (delimiter->given->kind) {
    case TM_SPLIT_AS_GPT2:
    case TM_SPLIT_AS_BERT:
        return split_window(&delimiter->by_class, scratch, text, from, length);
    case TM_SPLIT_AS_CL100K:
    case TM_SPLIT_AS_O200K:
        return match_window(delimiter, bounds, text, from, length);
    case TM_SPLIT_BEFORE_MARK:
        return cut_where(is_mark, delimiter, bounds, text, from, length);
    default:
        if (delimiter->joined)
            return cut_where(is_unjoined, delimiter, bounds, text, from, length);
        bounds[0] = from;
        bounds[1] = length;
        return 1;
    }
}

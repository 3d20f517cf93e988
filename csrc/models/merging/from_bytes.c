#include "models/merging/from_bytes.h"

#include "models/merging/lanes.h"

tm_status byte_merges_finish(byte_merges *merges) {
    if (!(merges->first_merges = allocate(256 * 256, sizeof *merges->first_merges)))
        return TM_NO_MEMORY;
    for (int second = 0; second < 256; second++) {
        for (int first = 0; first < 256; first++) {
            const uint32_t *pieces = merges->pieces;
            merge_rule rule = find_merge(&merges->merges->table, pieces[first], pieces[second]);
            merges->first_merges[byte_pair(first, second)].rank = rule.rank;
            merges->first_merges[byte_pair(first, second)].result = rule.result;
        }
    }
    return TM_OK;
}

void byte_merges_free(byte_merges *merges) {
    tm_free(merges->first_merges);
}

static void enter_lane(const byte_merges *merges, lane *lane, new_word *word) {
    const uint8_t *bytes = word->bytes;
    size_t length = word->length;
    open_lane(lane, length, word->ids, &word->count);
    lane->pieces[1] = merges->pieces[bytes[0]];
    for (size_t place = 1; place < length; place++) {
        size_t pair = byte_pair(bytes[place - 1], bytes[place]);
        note_pair(lane, place, merges->first_merges[pair].rank, merges->first_merges[pair].result);
        lane->pieces[place + 1] = merges->pieces[bytes[place]];
    }
}

static tm_status merge_whole(const byte_merges *merges, new_word *word) {
    for (uint32_t at = 0; at < word->length; at++)
        word->ids[at] = merges->pieces[word->bytes[at]];
    word->count = word->length;
    return merge_with_heap(merges->merges, word);
}

typedef tm_status long_word_merger(const byte_merges *, new_word *);

static tm_status merge_short_or(long_word_merger *merge_long, const byte_merges *merges,
                                new_word *words, size_t count) {
    lane lanes[LANES];
    uint32_t longest = merges->merges->needs_rounds ? 1 : LONGEST_IN_LANE;
    for (new_word *word = words, *end = words + count; word < end;) {
        size_t used = 0;
        for (; word < end && used < LANES; word++) {
            if (LIKELY(word->length <= longest))
                enter_lane(merges, &lanes[used++], word);
            else
                TRY(merge_long(merges, word));
        }
        merges->merges->kernels->run_lanes(merges->merges, lanes, used);
    }
    return TM_OK;
}

// A long word falls apart wherever no merge joins two neighbouring bytes. Most parts fit a lane.
static tm_status merge_in_parts(const byte_merges *merges, new_word *word) {
    new_word parts[LANES];
    uint32_t *out = word->ids;
    for (uint32_t start = 0, end = 0; end < word->length;) {
        size_t count = 0;
        for (; count < LANES && end < word->length; start = end) {
            while (
                ++end < word->length &&
                has_bit(merges->joined->bits, byte_pair(word->bytes[end - 1], word->bytes[end]))) {
            }
            parts[count++] = (new_word){word->bytes + start, word->ids + start, end - start, 0};
        }
        TRY(merge_short_or(merge_whole, merges, parts, count));
        for (size_t i = 0; i < count; out += parts[i++].count)
            memmove(out, parts[i].ids, parts[i].count * sizeof *out);
    }
    word->count = out - word->ids;
    return TM_OK;
}

tm_status merge_bytes(const byte_merges *merges, new_word *words, size_t count) {
    return merge_short_or(merge_in_parts, merges, words, count);
}

#include "space_filter.h"

size_t drop_spaces(const space_filter *filter, uint32_t *pieces, size_t count) {
    const uint8_t *spacing = filter->spacing;
    uint32_t space = filter->space, before = pieces[0];
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        uint32_t piece = pieces[i];
        pieces[kept] = piece;
        kept += !(piece == space && i + 1 < count &&
                  spacing[before] & spacing[pieces[i + 1]] & TM_SPACED_AFTER);
        before = piece;
    }
    return kept;
}

tm_status restore_spaces(const space_filter *shared, const uint32_t *pieces, size_t count,
                         tm_ids *out) {
    const space_filter filter = *shared; // a copy, which the writes below cannot alias
    TRY(reserve_ids(out, 2 * count));
    uint32_t *end = out->items + out->count;
    uint8_t before = 0;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i] >= filter.piece_count)
            return TM_UNKNOWN_ID;
        uint8_t spacing = filter.spacing[pieces[i]];
        *end = filter.space;
        end += !!(before & TM_SPACED_AFTER) & !!(spacing & TM_SPACED_BEFORE);
        *end++ = pieces[i];
        before = spacing;
    }
    out->count = end - out->items;
    return TM_OK;
}

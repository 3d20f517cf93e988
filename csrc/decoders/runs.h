// Runs of bytes that arrive in parts, as in reference/algorithms/utf8_stream.py.
#ifndef TM_RUNS_H
#define TM_RUNS_H

#include "runtime/text.h"

// How many bytes at the end could still become a character.
static inline size_t unfinished_width(tm_bytes run) {
    for (size_t width = 1; width < WIDEST_CHARACTER && width <= run.count; width++) {
        const uint8_t *start = run.items + run.count - width;
        if (continues_character(*start))
            continue;
        if (width == 1)
            return *start >= 0xC2 && *start <= 0xF4;
        uint8_t completed[WIDEST_CHARACTER] = {0x80, 0x80, 0x80, 0x80};
        memcpy(completed, start, width);
        return valid_width(completed, WIDEST_CHARACTER) > width ? width : 0;
    }
    return 0;
}

static inline void keep_last(tm_bytes *run, size_t kept) {
    if (kept)
        memmove(run->items, run->items + run->count - kept, kept);
    run->count = kept;
}

#endif

// What a splitter is: a stage whose `find_words` finds the words of one window of a segment.
//
// It is given a place before the end at which a word starts, and finds at least that word. Windows
// are small enough that the words are still in the processor's cache when the next stage gets them.
#ifndef TM_SPLITTER_H
#define TM_SPLITTER_H

#include "runtime/stage.h"

// In bytes, and so also the most words. Vector code writes a few bounds too many.
enum { WINDOW = 4096, MOST_BOUNDS = WINDOW + 32 };

// The `run` of every splitter. It gives scratch->ids room for MOST_BOUNDS.
tm_status run_splitter(const stage *splitter, call *call, segment text);

// For a splitter that can judge each place by itself. `starts_word` may look one byte back.
ALWAYS_INLINE window split_where(bool starts_word(const void *, const uint8_t *at, size_t room),
                                 const void *rule, uint32_t *bounds, segment text, uint32_t from) {
    enum { IN_A_ROW = 8 };
    size_t count = 0, at = (size_t)from + 1, length = text.length;
    bounds[0] = from;
    while (!count && at < length) {
        size_t stop = smaller(at + WINDOW, length);
        // Every place is written and only a start is kept, since a branch would often be
        // mispredicted. It is quicker still to judge several places before writing any.
        for (; at + IN_A_ROW <= stop; at += IN_A_ROW) {
            size_t starts[IN_A_ROW];
            for (size_t i = 0; i < IN_A_ROW; i++)
                starts[i] = starts_word(rule, text.bytes + at + i, length - at - i);
            for (size_t i = 0; i < IN_A_ROW; i++)
                bounds[count + 1] = at + i, count += starts[i];
        }
        for (; at < stop; at++)
            bounds[count + 1] = at, count += starts_word(rule, text.bytes + at, length - at);
    }
    if (at == length)
        bounds[++count] = length;
    return (window){bounds, count};
}

#endif

// Lets a batch stop in the middle of a long text.
#ifndef TM_WATCH_H
#define TM_WATCH_H

#include "allocate.h"

typedef struct {
    const tm_source *source; // NULL outside a batch
    size_t unchecked;        // bytes since the source last had a say
} watch;

// Counts bytes that are about to be encoded, and now and then asks the source whether to go on.
ALWAYS_INLINE tm_status watch_over(watch *watch, size_t bytes) {
    enum { BETWEEN_CHECKS = 1 << 20 };
    if (LIKELY((watch->unchecked += bytes) < BETWEEN_CHECKS))
        return TM_OK;
    watch->unchecked = 0;
    return watch->source ? watch->source->check(watch->source->context) : TM_OK;
}

#endif

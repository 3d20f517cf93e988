// All allocation, and the growable arrays.
#ifndef TM_ALLOCATE_H
#define TM_ALLOCATE_H

#include <string.h>

#include "platform/compiler.h"
#include "platform/memory.h"
#include "tokenmirror.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        tm_status tried = (call);                                                                  \
        if (tried != TM_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// These return NULL on failure, and memory for tm_free otherwise.
void *allocate(size_t count, size_t size);
void *allocate_zeroed(size_t count, size_t size);
void *allocate_aligned(size_t bytes); // to a cache line at least
void *allocate_table(size_t bytes);   // aligned and zeroed

tm_status grow_ids(tm_ids *ids, size_t room);
tm_status grow_bytes(tm_bytes *bytes, size_t room);
void trim_ids(tm_ids *ids);

// Make room for that many more items.
static inline tm_status reserve_ids(tm_ids *ids, size_t room) {
    return LIKELY(ids->capacity - ids->count > room) ? TM_OK : grow_ids(ids, room);
}

static inline tm_status reserve_bytes(tm_bytes *bytes, size_t room) {
    return LIKELY(bytes->capacity - bytes->count > room) ? TM_OK : grow_bytes(bytes, room);
}

static inline tm_status append_ids(tm_ids *ids, const uint32_t *items, size_t count) {
    TRY(reserve_ids(ids, count));
    if (count)
        memcpy(ids->items + ids->count, items, count * sizeof *items);
    ids->count += count;
    return TM_OK;
}

#endif

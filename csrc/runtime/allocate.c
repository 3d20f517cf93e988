#include "runtime/allocate.h"

void *allocate(size_t count, size_t size) {
    void *memory = count > PTRDIFF_MAX / size ? NULL : system_allocate(count ? count * size : 1);
    if (memory)
        prefer_huge_pages(memory, count * size);
    return memory;
}

void *allocate_zeroed(size_t count, size_t size) {
    return system_allocate_zeroed(count ? count : 1, size);
}

void *allocate_aligned(size_t bytes) {
    return system_allocate_aligned(bytes);
}

void *allocate_table(size_t bytes) {
    void *table = allocate_aligned(bytes);
    if (!table)
        return NULL;
    prefer_huge_pages(table, bytes);
    return memset(table, 0, bytes);
}

void tm_free(void *memory) {
    system_free(memory);
}

static void *grown(void *items, size_t needed, size_t *capacity, size_t size) {
    if (needed >= PTRDIFF_MAX / size / 2)
        return NULL;
    size_t wanted = needed < 2 * *capacity ? 2 * *capacity : needed + 1;
    if ((items = system_reallocate(items, wanted * size))) {
        prefer_huge_pages(items, wanted * size);
        *capacity = wanted;
    }
    return items;
}

tm_status grow_ids(tm_ids *ids, size_t room) {
    uint32_t *items = grown(ids->items, ids->count + room, &ids->capacity, sizeof *items);
    if (!items)
        return TM_NO_MEMORY;
    ids->items = items;
    return TM_OK;
}

tm_status grow_bytes(tm_bytes *bytes, size_t room) {
    uint8_t *items = grown(bytes->items, bytes->count + room, &bytes->capacity, sizeof *items);
    if (!items)
        return TM_NO_MEMORY;
    bytes->items = items;
    return TM_OK;
}

void trim_ids(tm_ids *ids) {
    uint32_t *items = system_reallocate(ids->items, (ids->count + 1) * sizeof *items);
    if (items)
        *ids = (tm_ids){items, ids->count, ids->count + 1};
}

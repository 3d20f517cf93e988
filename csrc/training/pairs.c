#include "training/pairs.h"

// ---- The table

// Dropped pairs are left behind, so it may not have to be any larger.
tm_status grow_pairs(pair_counts *pairs, size_t room) {
    pair_counts grown = {.slot_count = 64, .heap = pairs->heap};
    for (size_t i = 0; i < pairs->slot_count; i++)
        grown.used += pairs->slots[i].count > 0;
    while (grown.slot_count < 2 * (grown.used + room))
        grown.slot_count *= 2;
    if (!(grown.slots = allocate_table(grown.slot_count * sizeof *grown.slots)))
        return TM_NO_MEMORY;
    for (size_t i = 0; i < pairs->slot_count; i++)
        if (pairs->slots[i].count)
            *slot_of_pair(&grown, pairs->slots[i].key) = pairs->slots[i];
    tm_free(pairs->slots);
    *pairs = grown;
    return TM_OK;
}

void drop_pair(counted_pair *pair) {
    tm_free(pair->places);
    *pair = (counted_pair){.key = pair->key};
}

void clear_pairs(pair_counts *pairs) {
    for (size_t i = 0; i < pairs->slot_count; i++)
        tm_free(pairs->slots[i].places);
    tm_free(pairs->slots);
    tm_free(pairs->heap.items);
    *pairs = (pair_counts){0};
}

// ---- The heap. An entry keeps the count that it had, and is put right when it comes to the top.

typedef struct {
    uint64_t count, key;
} heap_entry;

static bool beats(heap_entry a, heap_entry b) {
    return a.count != b.count ? a.count > b.count : a.key < b.key;
}

tm_status enter_pair(pair_counts *pairs, counted_pair *pair, size_t places) {
    pair->place_count = 0;
    if (!(pair->places = allocate(places, sizeof *pair->places)))
        return TM_NO_MEMORY;
    TRY(reserve_bytes(&pairs->heap, sizeof(heap_entry)));
    heap_entry *heap = (heap_entry *)pairs->heap.items, entry = {pair->count, pair->key};
    size_t at = pairs->heap.count / sizeof entry;
    pairs->heap.count += sizeof entry;
    for (; at && beats(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
    return TM_OK;
}

static void replace_top(heap_entry *heap, size_t size, heap_entry entry) {
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && beats(heap[child + 1], heap[child]);
        if (!beats(heap[child], entry))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

counted_pair *take_best_pair(pair_counts *pairs) {
    heap_entry *heap = (heap_entry *)pairs->heap.items;
    for (size_t size; (size = pairs->heap.count / sizeof *heap);) {
        counted_pair *pair = slot_of_pair(pairs, heap->key);
        if (pair->count && pair->count < heap->count) {
            replace_top(heap, size, (heap_entry){pair->count, pair->key});
            continue;
        }
        replace_top(heap, size - 1, heap[size - 1]);
        pairs->heap.count -= sizeof *heap;
        if (pair->count)
            return pair;
    }
    return NULL;
}

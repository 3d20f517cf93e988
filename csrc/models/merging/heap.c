// Merging a word of any length under any list of merges, in time n log n.
//
// The word is a linked list, and a heap holds its pairs by rank and then by place. Pairs that a
// merge destroys stay in the heap, and are passed over when they come up.
//
// In a run such as `aaaa`, pairs of one rank are offered from left to right, already in order. They
// wait in one queue, and only its first is in the heap. So a run takes linear time.
#include "models/merging/merge.h"

typedef struct {
    uint32_t before, after; // places; the word's length stands for none
    uint32_t rank, result;  // of the pair that starts here
} link;

typedef struct {
    uint32_t place, next; // `next` is 0 at the end of a queue; `place` is TAKEN after its turn
} offer;

typedef struct {
    uint64_t key; // rank << 32 | place, of the first offer
    uint32_t first;
} queue;

#define TAKEN UINT32_MAX
enum { OPEN_QUEUES = 32 };

typedef struct {
    const pair_table *table;
    uint32_t *pieces, length;
    link *links;
    uint32_t *joined; // the places that this round has merged at
    offer *offers;    // from 1
    uint32_t offer_count;
    queue *heap;
    size_t heap_size;
    struct open_queue {
        uint32_t rank, last;
    } open[OPEN_QUEUES]; // by rank, modulo their number
} word;

static void push(word *word, uint32_t rank, uint32_t place) {
    uint32_t added = ++word->offer_count;
    word->offers[added] = (offer){place, 0};
    struct open_queue *open = &word->open[rank % OPEN_QUEUES], was = *open;
    *open = (struct open_queue){rank, added};
    if (was.rank == rank && word->offers[was.last].place < place) {
        word->offers[was.last].next = added;
        return;
    }
    queue entry = {(uint64_t)rank << 32 | place, added};
    size_t at = word->heap_size++;
    for (; at && word->heap[(at - 1) / 2].key > entry.key; at = (at - 1) / 2)
        word->heap[at] = word->heap[(at - 1) / 2];
    word->heap[at] = entry;
}

static uint32_t best_rank(const word *word) {
    return word->heap[0].key >> 32;
}

static uint32_t pop_place(word *word) {
    queue *heap = word->heap, entry;
    offer top = word->offers[heap[0].first];
    word->offers[heap[0].first].place = TAKEN;
    if (top.next)
        entry = (queue){(uint64_t)best_rank(word) << 32 | word->offers[top.next].place, top.next};
    else
        entry = heap[--word->heap_size];
    heap[word->heap_size].key = UINT64_MAX; // so that a right child can always be read
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < word->heap_size; at = child) {
        child += heap[child + 1].key < heap[child].key;
        if (heap[child].key >= entry.key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
    return top.place;
}

static void offer_pair(word *word, uint32_t place) {
    if (place == word->length || word->links[place].after == word->length)
        return;
    link *link = &word->links[place];
    merge_rule rule = find_merge(word->table, word->pieces[place], word->pieces[link->after]);
    link->rank = rule.rank;
    link->result = rule.result;
    if (rule.rank != NO_RANK)
        push(word, rule.rank, place);
}

static void join(word *word, uint32_t place) {
    link *left = &word->links[place], *right = &word->links[left->after];
    word->pieces[place] = left->result;
    left->after = right->after;
    word->links[left->after].before = place;
    word->links[left->before].rank = left->rank = right->rank = NO_RANK;
}

// Joins every occurrence of the best pair, and only then offers the new pairs.
static void run_round(word *word) {
    uint32_t rank = best_rank(word), count = 0;
    do {
        uint32_t place = pop_place(word);
        if (word->links[place].rank == rank)
            join(word, word->joined[count++] = place);
    } while (word->heap_size && best_rank(word) == rank);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = word->joined[i], before = word->links[place].before;
        if (i == 0 || word->joined[i - 1] != before)
            offer_pair(word, before);
        offer_pair(word, place);
    }
}

static void run_singly(word *word, uint32_t fewest) {
    for (uint32_t count = word->length; word->heap_size && count > fewest;) {
        uint32_t rank = best_rank(word), place = pop_place(word);
        if (word->links[place].rank == rank) {
            join(word, place);
            offer_pair(word, word->links[place].before);
            offer_pair(word, place);
            count--;
        }
    }
}

static tm_status merge_down_to(uint32_t fewest, const merges *merges, new_word *job) {
    // Each merge takes one offer and makes at most two. The offers must have 32-bit numbers.
    size_t length = job->count, slots = length + 1;
    size_t each = 2 * sizeof(queue) + 3 * sizeof(offer) + sizeof(link) + sizeof(uint32_t);
    queue *memory = slots <= UINT32_MAX / 3 ? allocate(slots, each) : NULL;
    if (!memory)
        return TM_NO_MEMORY;
    offer *offers = (offer *)(memory + 2 * slots);
    link *links = (link *)(offers + 3 * slots);
    word word = {&merges->table, job->ids,      length, links, (uint32_t *)(links + slots),
                 offers,         .heap = memory};
    offers[0].place = TAKEN;

    for (uint32_t place = 0; place < length; place++) {
        links[place] = (link){place ? place - 1 : length, place + 1, NO_RANK, NO_PIECE};
        offer_pair(&word, place);
    }
    if (merges->singly)
        run_singly(&word, fewest);
    else
        while (word.heap_size)
            run_round(&word);
    job->count = 0;
    for (uint32_t place = 0; place < length; place = links[place].after)
        job->ids[job->count++] = job->ids[place];
    tm_free(memory);
    return TM_OK;
}

tm_status merge_with_heap(const merges *merges, new_word *job) {
    return merge_down_to(1, merges, job);
}

tm_status merge_to_halves(const merges *merges, new_word *job) {
    return merge_down_to(2, merges, job);
}

// Merging a word of any length under any list of merges, in time n log n.
//
// The word is a linked list, and a heap holds its pairs by rank and then by place. Pairs that a
// merge destroys stay in the heap, and are passed over when they come up.
#include "merge.h"

typedef struct {
    uint32_t before, after; // places; the word's length stands for none
    uint32_t rank, result;  // of the pair that starts here
} link;

typedef struct {
    const pair_table *table;
    uint32_t *pieces, length;
    link *links;
    uint64_t *heap; // rank << 32 | place
    size_t heap_size;
    uint32_t *joined; // the places that this round has merged at
} word;

static void push(word *word, uint64_t entry) {
    size_t at = word->heap_size++;
    for (; at && word->heap[(at - 1) / 2] > entry; at = (at - 1) / 2)
        word->heap[at] = word->heap[(at - 1) / 2];
    word->heap[at] = entry;
}

static uint32_t pop_place(word *word) {
    uint64_t *heap = word->heap, top = heap[0], last = heap[--word->heap_size];
    size_t at = 0;
    // The last entry is still in its slot, so a right child can always be read.
    for (size_t child; (child = 2 * at + 1) < word->heap_size; at = child) {
        child += heap[child + 1] < heap[child];
        if (heap[child] >= last)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return (uint32_t)top;
}

static void offer_pair(word *word, uint32_t place) {
    if (place == word->length || word->links[place].after == word->length)
        return;
    link *link = &word->links[place];
    merge_rule rule = find_merge(word->table, word->pieces[place], word->pieces[link->after]);
    link->rank = rule.rank;
    link->result = rule.result;
    if (rule.rank != NO_RANK)
        push(word, (uint64_t)rule.rank << 32 | place);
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
    uint32_t rank = word->heap[0] >> 32, count = 0;
    do {
        uint32_t place = pop_place(word);
        if (word->links[place].rank == rank)
            join(word, word->joined[count++] = place);
    } while (word->heap_size && word->heap[0] >> 32 == rank);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = word->joined[i], before = word->links[place].before;
        if (i == 0 || word->joined[i - 1] != before)
            offer_pair(word, before);
        offer_pair(word, place);
    }
}

static void run_singly(word *word, uint32_t fewest) {
    for (uint32_t count = word->length; word->heap_size && count > fewest;) {
        uint32_t rank = word->heap[0] >> 32, place = pop_place(word);
        if (word->links[place].rank == rank) {
            join(word, place);
            offer_pair(word, word->links[place].before);
            offer_pair(word, place);
            count--;
        }
    }
}

static tm_status merge_down_to(uint32_t fewest, const merges *merges, merge_job *job) {
    // Each merge takes one entry off the heap and puts at most two on.
    size_t length = job->count, slots = length + 1;
    uint64_t *memory = allocate(slots, 2 * sizeof(uint64_t) + sizeof(link) + sizeof(uint32_t));
    if (!memory)
        return TM_NO_MEMORY;
    link *links = (link *)(memory + 2 * slots);
    word word = {
        &merges->table, job->pieces, length, links, memory, 0, (uint32_t *)(links + slots)};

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
        job->pieces[job->count++] = job->pieces[place];
    tm_free(memory);
    return TM_OK;
}

tm_status merge_with_heap(const merges *merges, merge_job *job) {
    return merge_down_to(1, merges, job);
}

tm_status merge_to_halves(const merges *merges, merge_job *job) {
    return merge_down_to(2, merges, job);
}

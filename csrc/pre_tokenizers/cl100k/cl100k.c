#include "pre_tokenizers/cl100k/cl100k.h"

static tm_status build(stage *base, tables *tables) {
    cl100k *self = (cl100k *)base;
    self->classes = read_classes(tables, "classes", UINT8_MAX);
    self->digits = read_number(tables, "digits", 1, UINT32_MAX);
    self->by_case = read_flag(tables, "by_case");
    self->by_script = read_flag(tables, "by_script");
    self->contractions = read_flag(tables, "contractions");
    self->whole_at_end = read_flag(tables, "whole_at_end");
    return tables_checked(tables);
}

// A window, with places counted from its beginning.
typedef struct {
    const cl100k *splitter;
    segment text; // all the rest
    size_t size;
    size_t settled; // a true start, before which all starts are right
    window_bits bits;
} search;

static size_t start_before(const uint64_t *starts, size_t at) {
    size_t block = --at / 64;
    uint64_t earlier = starts[block] & UINT64_MAX >> (63 - at % 64);
    while (!earlier)
        earlier = starts[--block];
    return 64 * block + 63 - leading_zeros64(earlier);
}

// The last start before `at` that no later text can undo. A later newline can undo an indent's.
static size_t sure_start_before(const search *it, size_t at) {
    const uint8_t *text = it->text.bytes;
    while (at > it->settled) {
        at = start_before(it->bits.starts, at);
        if (!at || !is_newline(text[at - 1]) || text[at] - (unsigned)'!' < 0x80 - '!')
            break;
    }
    return at;
}

static void clear_between(uint64_t *bits, size_t start, size_t end) {
    for (size_t at = start; at < end; at = (at | 63) + 1) {
        size_t count = smaller(end - at, 64 - at % 64);
        bits[at / 64] &= ~(UINT64_MAX >> (64 - count) << at % 64);
    }
}

// Matches word by word until, past the doubt, a word ends where the bits have a start.
static void settle(search *it, size_t doubt) {
    uint64_t *starts = it->bits.starts;
    size_t at = sure_start_before(it, doubt);
    do {
        size_t end = match_word(it->splitter, it->text, at);
        set_bit(starts, at);
        clear_between(starts, at + 1, smaller(end, it->size));
        at = end;
    } while (at < it->size && (at <= doubt || !has_bit(starts, at)));
    it->settled = at;
}

static void settle_doubts(search *it) {
    for (size_t block = 0; 64 * block < it->size; block++) {
        for (uint64_t left = it->bits.doubts[block]; UNLIKELY(left); left &= left - 1) {
            size_t at = 64 * block + trailing_zeros64(left);
            bool is_open = at >= it->settled && at < it->size;
            if (is_open && (it->text.bytes[at] != '\'' || starts_contraction(it->text, at)))
                settle(it, at);
        }
    }
}

// Where the window's last whole word ends.
static size_t settle_end(search *it) {
    bool is_last = it->size == it->text.length;
    bool needs_look =
        !is_last || (it->splitter->whole_at_end && it->text.bytes[it->size - 1] <= ' ');
    if (needs_look && it->settled < it->size)
        settle(it, it->size - 1);
    return it->settled > it->size ? it->settled : it->size;
}

static tm_status find_words(const stage *base, scratch *scratch, segment text, uint32_t from,
                            window *words) {
    search it;
    it.splitter = (const cl100k *)base, it.text = slice(text, from, text.length);
    it.size = smaller(it.text.length, WINDOW), it.settled = 0;
    base->kernels->find_cl100k_starts(it.splitter, (substring){it.text.bytes, it.text.length},
                                      it.size, &it.bits);
    it.bits.starts[0] |= 1;
    size_t blocks = (it.size + 63) / 64;
    clear_between(it.bits.starts, it.size, 64 * blocks);
    settle_doubts(&it);
    size_t end = settle_end(&it);

    uint32_t *bounds = scratch->ids.items;
    size_t count = base->kernels->list_bits(it.bits.starts, blocks, from, bounds);
    bounds[count] = from + end;
    *words = (window){bounds, count};
    return TM_OK;
}

STAGE(cl100k, sizeof(cl100k), build, .run = run_splitter, .find_words = find_words);

// sentencepiece's unigram model, whose 32-bit sum runs on through the whole segment.
//
// The splitter `unjoined` comes before it, but its words do not stand alone: through rounding, a
// word's best path can depend on the score so far. The rounding is bounded, though, so a path that
// wins by more than that bound wins everywhere, and may be cached. For any other word the cache
// says only that it is a close call, and it is searched each time. The score so far is kept exact
// by adding up the cached paths in order.
//
// With the table `precise`, it is the model of a tokenizer.json instead: its sums have 64 bits, and
// start again at each space, which is where its Metaspace would have started a word.
#include <math.h>

#include "models/unigram.h"

enum { LONGEST_CACHED = 64 };
// In place of a cached word's edges. Its length follows.
#define CLOSE_CALL UINT32_MAX

static tm_status build(stage *base, tables *tables) {
    unigram *self = (unigram *)base;
    TRY(unigram_build(base, tables));
    float largest = 0;
    for (uint32_t edge = 0; edge < self->first_unknown + WIDEST_CHARACTER; edge++)
        if (self->edges[edge].length && fabs(self->edges[edge].score) > largest)
            largest = fabs(self->edges[edge].score);
    self->reach = (LONGEST_CACHED + 1) * largest; // how far the score can move within a cached word
    self->rounds = !read_flag(tables, "precise");
    require(tables, self->rounds || !self->fuse_unknown);
    for (int byte = 0; !self->rounds && byte < 256; byte++)
        clear_bit(self->joined.bits, byte_pair(byte, ' '));
    base->joined = self->fuse_unknown ? NULL : &self->joined;
    return tables_checked(tables);
}

// Lists the word's edges, unless rounding could change them.
static bool find_sure_path(const unigram *self, new_word *word) {
    lattice_node nodes[LONGEST_CACHED + 1];
    search_lattice(self, true, (substring){word->bytes, word->length}, 0, nodes);
    // A sum below 2^17 is off by at most 2^-8, and one of this search's by reach * 2^-24. Each of
    // two rival paths has at most one sum for each character. A precise sum is off by far less than
    // this search's, even after 4 GiB.
    size_t sums = 2 * count_characters(word->bytes, word->length) + 1;
    float doubt = sums * (self->rounds ? 0x1p-8f + self->reach * 0x1p-24f : self->reach * 0x1p-22f);

    uint32_t *end = word->ids + word->length, *start = end;
    for (uint32_t place = word->length; place; place -= self->edges[*start].length) {
        // One byte has no rival path, and no room to be marked as a close call.
        if (word->length > 1 && !(nodes[place].score - nodes[place].runner_up > doubt))
            return false;
        *--start = nodes[place].edge;
    }
    word->count = end - start;
    memmove(word->ids, start, word->count * sizeof *start);
    return true;
}

static tm_status find_paths(const void *self, new_word *words, size_t count) {
    const new_word *ready = words, *end = words + count;
    for (new_word *word = words; word < end; word++) {
        if (word >= ready && word->length <= LONGEST_CACHED)
            ready = prefetch_lattices(self, word, end);
        if (word->length > LONGEST_CACHED || !find_sure_path(self, word)) {
            word->ids[0] = CLOSE_CALL;
            word->ids[1] = word->length;
            word->count = 2;
        }
    }
    return TM_OK;
}

// Turns the cached paths in scratch->ids into the ids of `all`, and moves the score on. They do not
// hold where the score may start again from zero, so near there this gives TM_REFUSED.
ALWAYS_INLINE tm_status follow_paths(bool rounds, const unigram *self, scratch *scratch,
                                     new_word *all) {
    const lattice_edge *edges = self->edges;
    const uint32_t *step = scratch->ids.items, *last = step + scratch->ids.count;
    const uint32_t first_unknown = self->first_unknown;
    const float safe = LARGEST_SCORE - self->reach;
    const uint8_t *text = all->bytes;
    uint32_t *out = all->ids;
    float score = scratch->score;
    double precise = scratch->score;
    for (; step < last; step++) {
        if (rounds && UNLIKELY(!(fabsf(score) < safe)))
            return TM_REFUSED;
        if (!rounds)
            precise *= *text != ' ';
        if (UNLIKELY(*step == CLOSE_CALL)) {
            // A copy, so that the score itself can stay in a register.
            double moved = rounds ? score : precise;
            new_word word = {text, out, *++step, 0};
            prefetch_lattices(self, &word, &word + 1);
            TRY(take_best_path(self, &scratch->work, &word, &moved));
            score = precise = moved, out += word.count, text += word.length;
            continue;
        }
        lattice_edge edge = edges[*step];
        if (*step < first_unknown)
            *out++ = *step;
        else
            out += write_fallback(&self->fallback, text, edge.length, out);
        score += (float)edge.score, precise += edge.score;
        text += edge.length;
    }
    scratch->score = rounds ? score : precise;
    all->count = out - all->ids;
    return TM_OK;
}

static tm_status run_words(const stage *base, call *call, segment text, window words) {
    const unigram *self = (const unigram *)base;
    scratch *scratch = scratch_of(base, call);
    uint32_t from = words.bounds[0], size = words.bounds[words.count] - from;
    if (!from)
        scratch->score = 0;
    TRY(reserve_ids(call->out, size));
    new_word all = {text.bytes + from, call->out->items + call->out->count, size, 0};
    scratch->ids.count = 0;
    TRY(encode_cached(base, call, (word_encoder){find_paths, self}, text, words, &scratch->ids));
    bool paths_hold = self->reach < LARGEST_SCORE / 2 && !self->fuse_unknown;
    tm_status status = !self->rounds ? follow_paths(false, self, scratch, &all)
                       : paths_hold  ? follow_paths(true, self, scratch, &all)
                                     : TM_REFUSED;
    if (status == TM_REFUSED)
        status = take_best_path(self, &scratch->work, &all, &scratch->score);
    call->out->count += all.count;
    return status;
}

STAGE(running_unigram, sizeof(unigram), build, unigram_free, .run = run_model,
      .run_words = run_words, .tokenize = unigram_tokenize);

// The twin of reference/pipeline/models/scored_bpe.py.
//
// At load, each way to spell a piece as two others becomes a merge, ranked by that piece's score.
// From there on the work is merging/'s.
//
// Tables: pieces; scores, a float for each, which is NaN for one that takes no part in merges;
// symbols and their symbol_pieces; and a fallback. After the engine's own, `pieces` goes on with
// the *transient* ones, which may be merged but may not be left at the end: the unused pieces, and
// the characters that the vocabulary has only within longer pieces.
#include <math.h>
#include <stdlib.h>

#include "models/merging/merge.h"
#include "models/model.h"
#include "runtime/trie.h"

enum { LONGEST_UNUSED = 100 }; // in characters; it bounds the recursion in take_apart

typedef struct {
    stage base;
    strings pieces;
    const float *scores;
    trie trie, symbols;
    const uint32_t *symbol_pieces;
    fallback fallback;
    uint32_t first_transient;
    uint32_t (*halves)[2];      // of each transient piece, or NO_PIECE
    uint32_t ascii_pieces[128]; // NO_PIECE where a closer look is needed
    merges merges;
    byte_pairs joined;
} scored_bpe;

// ---- Encoding

// Sets the word's ids to its user-defined symbols and other characters.
static void write_symbols(const scored_bpe *self, new_word *word) {
    const uint8_t *text = word->bytes;
    uint32_t *out = word->ids;
    for (uint32_t at = 0, length = word->length; at < length;) {
        if (text[at] < 0x80 && (*out = self->ascii_pieces[text[at]]) != NO_PIECE) {
            at++, out++;
            continue;
        }
        trie_match symbol = trie_longest(&self->symbols, text + at, length - at);
        uint32_t width =
            symbol.length ? symbol.length : read_character(text + at, length - at).width;
        *out = symbol.length ? self->symbol_pieces[symbol.string]
                             : trie_find(&self->trie, text + at, width);
        out += *out != NO_STRING ? 1 : write_fallback(&self->fallback, text + at, width, out);
        at += width;
    }
    word->count = out - word->ids;
}

// Writes the ids that a piece stands for so that they end at `end`, and returns their start.
static uint32_t *take_apart(const scored_bpe *self, uint32_t piece, uint32_t *end) {
    if (piece < self->first_transient) {
        *--end = piece;
        return end;
    }
    const uint32_t *halves = self->halves[piece - self->first_transient];
    if (halves[0] != NO_PIECE)
        return take_apart(self, halves[0], take_apart(self, halves[1], end));
    substring text = string_at(self->pieces, piece);
    return write_fallback_before(&self->fallback, text.bytes, text.length, end);
}

// From the back, where nothing that is yet to be read gets overwritten.
static void take_all_apart(const scored_bpe *self, new_word *word) {
    uint32_t *end = word->ids + word->length, *start = end;
    while (word->count)
        start = take_apart(self, word->ids[--word->count], start);
    word->count = end - start;
    memmove(word->ids, start, word->count * sizeof *start);
}

static tm_status tokenize(const stage *base, scratch *scratch, new_word *words, size_t count) {
    (void)scratch;
    const scored_bpe *self = (const scored_bpe *)base;
    for (size_t i = 0; i < count; i++)
        write_symbols(self, &words[i]);
    TRY(merge_all(&self->merges, words, count));
    for (size_t i = 0; self->pieces.count > self->first_transient && i < count; i++)
        take_all_apart(self, &words[i]);
    return TM_OK;
}

// ---- Building

static bool is_merged(const scored_bpe *self, uint32_t piece) {
    return piece != NO_PIECE && !isnan(self->scores[piece]);
}

static int compare_keys(const void *a, const void *b) {
    return (load64(a) > load64(b)) - (load64(a) < load64(b));
}

// Each key has a piece in its low half. Its high half is the score's bits, turned so that a higher
// score sorts first, and 0.0 before -0.0.
static uint64_t *sort_by_score(const float *scores, uint32_t count) {
    uint64_t *keys = allocate(count, sizeof *keys);
    for (uint32_t piece = 0, bits; keys && piece < count; piece++) {
        memcpy(&bits, &scores[piece], sizeof bits);
        keys[piece] = pair_of(bits >> 31 ? bits : INT32_MAX - bits, piece);
    }
    if (keys)
        qsort(keys, count, sizeof *keys, compare_keys);
    return keys;
}

// Lists each way to make the piece from two that may be merged.
static tm_status list_rules(const scored_bpe *self, uint32_t piece, uint32_t rank,
                            tm_bytes *rules) {
    substring text = string_at(self->pieces, piece);
    for (size_t at = 0, node = 0; at < text.length;) {
        character c = read_character(text.bytes + at, text.length - at);
        const trie_node *left = &self->trie.nodes[node = trie_child(&self->trie, node, c.code)];
        if ((at += c.width) == text.length || !left->ends_string || !is_merged(self, left->string))
            continue;
        uint32_t right = trie_find(&self->trie, text.bytes + at, text.length - at);
        merge_rule rule = {pair_of(left->string, right), rank, piece};
        if (is_merged(self, right))
            TRY(append_text(rules, (substring){(const uint8_t *)&rule, sizeof rule}));
    }
    return TM_OK;
}

static tm_status build_merges(scored_bpe *self) {
    uint64_t *keys = sort_by_score(self->scores, self->pieces.count);
    tm_bytes rules = {0};
    tm_status status = keys ? TM_OK : TM_NO_MEMORY;
    for (uint32_t i = 0, rank = 0; i < self->pieces.count && status == TM_OK; i++) {
        rank += i && keys[i] >> 32 != keys[i - 1] >> 32;
        if (is_merged(self, (uint32_t)keys[i]))
            status = list_rules(self, (uint32_t)keys[i], rank, &rules);
    }
    if (status == TM_OK)
        status = merges_build_singly(&self->merges, self->base.kernels, (merge_rule *)rules.items,
                                     smaller(rules.count / sizeof(merge_rule), NO_RANK));
    tm_free(keys);
    tm_free(rules.items);
    return status;
}

// Wherever a piece comes about, the merges within it are those that its own characters make. So its
// halves are known at load. If these merges do not end in two halves, it never comes about.
static tm_status find_halves(const scored_bpe *self, uint32_t piece, uint32_t halves[2]) {
    substring text = string_at(self->pieces, piece);
    uint32_t symbols[LONGEST_UNUSED];
    new_word word = {.ids = symbols};
    for (size_t at = 0, width; at < text.length; at += width) {
        width = read_character(text.bytes + at, text.length - at).width;
        uint32_t symbol = trie_find(&self->trie, text.bytes + at, width);
        if (word.count == LONGEST_UNUSED || symbol == NO_STRING)
            return TM_BAD_MODEL;
        symbols[word.count++] = symbol;
    }
    TRY(merge_to_halves(&self->merges, &word));
    halves[0] = word.count == 2 ? symbols[0] : NO_PIECE;
    halves[1] = word.count == 2 ? symbols[1] : NO_PIECE;
    return TM_OK;
}

// Symbols and fallback pieces need not be spelled like the text that they stand for. If they were
// merged and taken apart again, a word could get more ids than it has room for.
static bool stand_ins_are_frozen(const scored_bpe *self, uint32_t symbol_count) {
    bool any_merged = is_merged(self, self->fallback.unknown);
    for (int byte = 0; self->fallback.byte_pieces && byte < 256; byte++)
        any_merged |= is_merged(self, self->fallback.byte_pieces[byte]);
    for (uint32_t i = 0; i < symbol_count; i++)
        any_merged |= is_merged(self, self->symbol_pieces[i]);
    return !any_merged;
}

static tm_status build(stage *base, tables *tables) {
    scored_bpe *self = (scored_bpe *)base;
    uint32_t symbol_count;
    strings symbols = read_utf8_strings(tables, "symbols");
    self->symbol_pieces = read_pieces(tables, "symbol_pieces", &symbol_count);
    self->pieces = read_utf8_strings(tables, "pieces");
    self->scores = read_sized(tables, "scores", sizeof(float), self->pieces.count);
    self->fallback = read_fallback(tables);
    self->first_transient = tables->piece_count;
    require(tables, symbols.count == symbol_count);
    require(tables, self->first_transient <= self->pieces.count && self->pieces.count < NO_RANK);
    TRY(tables_checked(tables));
    if (!stand_ins_are_frozen(self, symbol_count))
        return TM_BAD_MODEL;
    TRY(trie_of_strings(&self->trie, self->pieces));
    TRY(trie_of_strings(&self->symbols, symbols));
    TRY(build_merges(self));

    uint32_t transients = self->pieces.count - self->first_transient;
    if (!(self->halves = allocate(transients, sizeof *self->halves)))
        return TM_NO_MEMORY;
    for (uint32_t i = 0; i < transients; i++)
        TRY(find_halves(self, self->first_transient + i, self->halves[i]));
    for (uint8_t byte = 0; byte < 0x80; byte++)
        self->ascii_pieces[byte] =
            has_bit(self->symbols.first_bytes, byte) ? NO_PIECE : trie_find(&self->trie, &byte, 1);
    add_pairs_within(&self->joined, self->pieces);
    base->joined = &self->joined;
    return TM_OK;
}

static void free_stage(stage *base) {
    scored_bpe *self = (scored_bpe *)base;
    trie_free(&self->trie);
    trie_free(&self->symbols);
    merges_free(&self->merges);
    tm_free(self->halves);
}

STAGE(scored_bpe, sizeof(scored_bpe), build, free_stage, .run = run_model, .tokenize = tokenize);

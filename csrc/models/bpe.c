// The twin of reference/pipeline/models/bpe.py. Merging itself is in merging/.
//
// Tables: those of first_symbols.h, and
//   lefts, rights, results  the merges, the best first and no pair twice; in_rounds
//   whole_words, whole_word_pieces
//   pieces                  the text of each piece, or none where no text can become it. A model
//                           whose pieces do not spell their text, as with an affix, leaves this
//                           table out, and so gets none of the shortcuts that rest on it
#include "models/first_symbols.h"
#include "models/merging/from_bytes.h"

typedef struct {
    stage base;
    merges merges;
    word_table whole_words;
    first_symbols symbols;
    byte_merges from_bytes; // its pieces are NULL for a model that does not take this shortcut
    bool lacks_bytes;       // whether some byte has no piece
    byte_pairs joined;
} bpe;

// ---- Encoding

static tm_status merge_symbols(const bpe *self, new_word *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(write_symbols(&self->symbols, &words[i]));
    return merge_all(&self->merges, words, count);
}

static tm_status merge_usual(const bpe *self, new_word *words, size_t count) {
    return self->from_bytes.pieces ? merge_bytes(&self->from_bytes, words, count)
                                   : merge_symbols(self, words, count);
}

static bool lacks_a_byte(const bpe *self, const new_word *word) {
    bool lacks = false;
    for (uint32_t at = 0; self->lacks_bytes && at < word->length; at++)
        lacks |= self->from_bytes.pieces[word->bytes[at]] == NO_PIECE;
    return lacks;
}

static tm_status encode_all(const bpe *self, new_word *words, size_t count) {
    bool has_whole_words = self->whole_words.words.count;
    if (!has_whole_words && !self->lacks_bytes)
        return merge_usual(self, words, count);
    // The usual words are gathered, so that they can still be merged side by side.
    new_word usual[MOST_NEW_WORDS], *owners[MOST_NEW_WORDS];
    size_t gathered = 0;
    for (new_word *word = words; word < words + count; word++) {
        if (has_whole_words &&
            (word->ids[0] = find_word(&self->whole_words, word->bytes, word->length)) != NO_PIECE) {
            word->count = 1;
        } else if (UNLIKELY(lacks_a_byte(self, word))) {
            TRY(merge_symbols(self, word, 1));
        } else {
            owners[gathered] = word;
            usual[gathered++] = *word;
        }
    }
    TRY(merge_usual(self, usual, gathered));
    for (size_t i = 0; i < gathered; i++)
        owners[i]->count = usual[i].count;
    return TM_OK;
}

// The cache has room for one id a byte.
static tm_status tokenize(const stage *base, scratch *scratch, new_word *words, size_t count) {
    (void)scratch;
    const bpe *self = (const bpe *)base;
    return most_extra_symbols(&self->symbols) ? TM_BAD_MODEL : encode_all(self, words, count);
}

static tm_status run(const stage *base, call *call, segment word) {
    const bpe *self = (const bpe *)base;
    uint64_t room = (uint64_t)word.length * (1 + most_extra_symbols(&self->symbols));
    if (room > UINT32_MAX)
        return TM_TOO_LONG;
    TRY(reserve_ids(call->out, room));
    new_word only = {word.bytes, call->out->items + call->out->count, word.length, 0};
    TRY(encode_all(self, &only, 1));
    call->out->count += only.count;
    return TM_OK;
}

// ---- Building

typedef struct {
    const uint32_t *lefts, *rights, *results;
    uint32_t count;
} merge_list;

static tm_status build_merges(bpe *self, merge_list list, strings pieces, bool in_rounds) {
    merge_rule *rules = allocate(list.count, sizeof *rules);
    if (!rules)
        return TM_NO_MEMORY;
    for (uint32_t rank = 0; rank < list.count; rank++) {
        rules[rank] =
            (merge_rule){pair_of(list.lefts[rank], list.rights[rank]), rank, list.results[rank]};
        if (!pieces.count)
            continue;
        substring left = string_at(pieces, list.lefts[rank]);
        substring right = string_at(pieces, list.rights[rank]);
        if (left.length && right.length)
            set_bit(self->joined.bits, byte_pair(left.bytes[left.length - 1], right.bytes[0]));
    }
    const kernels *kernels = self->base.kernels;
    tm_status status = in_rounds
                           ? merges_build(&self->merges, kernels, rules, list.count, pieces.count)
                           : merges_build_singly(&self->merges, kernels, rules, list.count);
    tm_free(rules);
    return status;
}

static tm_status build_on_bytes(bpe *self) {
    const uint32_t *byte_pieces = self->symbols.of_byte[0];
    self->from_bytes = (byte_merges){&self->merges, byte_pieces, &self->joined, NULL};
    for (int byte = 0; byte < 256; byte++) {
        if (byte_pieces[byte] != NO_PIECE)
            continue;
        // The byte may be dropped or fused, so its neighbours can affect each other across it.
        self->lacks_bytes = true;
        for (int other = 0; other < 256; other++) {
            set_bit(self->joined.bits, byte_pair(byte, other));
            set_bit(self->joined.bits, byte_pair(other, byte));
        }
    }
    self->base.joined = &self->joined;
    return byte_merges_finish(&self->from_bytes);
}

// The joined pairs show where a word falls apart only if no character is dropped or fused, and no
// merge takes a byte piece, which is not spelled like the text that it stands for.
static tm_status build_on_characters(bpe *self, merge_list list, uint32_t piece_count) {
    uint64_t *is_merged = allocate_zeroed(piece_count / 64 + 1, sizeof *is_merged);
    if (!is_merged)
        return TM_NO_MEMORY;
    for (uint32_t rank = 0; rank < list.count; rank++)
        set_bit(is_merged, list.lefts[rank]), set_bit(is_merged, list.rights[rank]);
    const uint32_t *byte_pieces = self->symbols.fallback.byte_pieces;
    bool falls_apart = byte_pieces;
    for (int byte = 0; falls_apart && byte < 256; byte++)
        falls_apart = (byte < 128 && self->symbols.of_byte[0][byte] != NO_PIECE) ||
                      (byte_pieces[byte] != NO_PIECE && !has_bit(is_merged, byte_pieces[byte]));
    self->base.joined = falls_apart || self->symbols.refuses_unknown ? &self->joined : NULL;
    tm_free(is_merged);
    return TM_OK;
}

static tm_status build(stage *base, tables *tables) {
    bpe *self = (bpe *)base;
    merge_list list;
    uint32_t rights, results;
    list.lefts = read_pieces(tables, "lefts", &list.count);
    list.rights = read_pieces(tables, "rights", &rights);
    list.results = read_pieces(tables, "results", &results);
    strings pieces = read_strings(tables, "pieces");
    require(tables, rights == list.count && results == list.count);
    bool in_rounds = read_flag(tables, "in_rounds");
    TRY(first_symbols_build(&self->symbols, tables));
    require(tables, pieces.count ? pieces.count == tables->piece_count && !self->symbols.affixes
                                 : !(in_rounds && list.count));
    TRY(word_table_build(&self->whole_words, tables, "whole_words", "whole_word_pieces"));
    TRY(build_merges(self, list, pieces, in_rounds));
    if (pieces.count)
        TRY(self->symbols.on_bytes ? build_on_bytes(self)
                                   : build_on_characters(self, list, pieces.count));
    if (self->whole_words.words.count)
        base->joined = NULL; // a part of a word must not be taken for a whole one
    return TM_OK;
}

static void free_stage(stage *base) {
    bpe *self = (bpe *)base;
    merges_free(&self->merges);
    byte_merges_free(&self->from_bytes);
    word_table_free(&self->whole_words);
    first_symbols_free(&self->symbols);
}

STAGE(bpe, sizeof(bpe), build, free_stage, .run = run, .tokenize = tokenize);

// The twin of reference/pipeline/models/bpe.py. Merging itself is in merging/.
//
// Tables: those of first_symbols.h, and
//   lefts, rights, results  the merges, the best first; in_rounds
//   whole_words, whole_word_pieces
//   pieces                  the text of each piece, or none where no text can become it. A model
//                           whose pieces do not spell their text, as with an affix, leaves this
//                           table out, and so gets none of the shortcuts that rest on it
//   pieces_are_whole        whether each of those is a whole word too
#include "models/first_symbols.h"
#include "models/merging/characters.h"
#include "models/merging/from_bytes.h"
#include "models/merging/lanes.h"

enum { SMALL_MODEL = 1 << 16 }; // pieces

typedef struct {
    stage base;
    merges merges;
    word_table whole_words;
    word_table one_piece; // the pieces that a word of the same text is sure to become
    first_symbols symbols;
    byte_merges from_bytes; // its pieces are NULL for a model that does not take this shortcut
    wide_characters wide;
    bool lacks_bytes; // whether some byte that a text can hold has no piece
    byte_pairs joined;
} bpe;

// ---- Encoding

static bool lacks_a_byte(const bpe *self, const new_word *word) {
    bool lacks = false;
    for (uint32_t at = 0; self->lacks_bytes && at < word->length; at++)
        lacks |= self->from_bytes.pieces[word->bytes[at]] == NO_PIECE;
    return lacks;
}

// Most words need no loop here, whose end the processor would mispredict.
static bool is_ascii(const new_word *word) {
    const uint8_t *bytes = word->bytes;
    size_t length = word->length;
    if (length < 4)
        return (bytes[0] | bytes[length / 2] | bytes[length - 1]) < 0x80;
    uint32_t all = 0;
    for (size_t at = 0; at < 16 || at < length; at += 4)
        all |= load32(bytes + smaller(at, length - 4));
    return !(all & 0x80808080);
}

// Sets the word's first symbols, unless merging will start from its bytes.
static tm_status prepare(const bpe *self, new_word *word, bool *from_bytes) {
    *from_bytes = self->from_bytes.pieces && !lacks_a_byte(self, word);
    if (!*from_bytes)
        return write_symbols(&self->symbols, word);
    if (self->wide.facts && !is_ascii(word)) {
        write_intact_symbols(&self->wide, word);
        // Only bytes show where a word that is too long for a lane falls apart.
        *from_bytes = word->count > LONGEST_IN_LANE && word->count > word->length / 2;
    }
    return TM_OK;
}

// Words that start alike are gathered, so that they can be merged side by side.
static tm_status merge_words(const bpe *self, new_word *const *words, size_t count) {
    new_word groups[2][MOST_NEW_WORDS], *owners[2][MOST_NEW_WORDS];
    size_t sizes[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        bool from_bytes;
        TRY(prepare(self, words[i], &from_bytes));
        owners[from_bytes][sizes[from_bytes]] = words[i];
        groups[from_bytes][sizes[from_bytes]++] = *words[i];
    }
    if (sizes[false])
        TRY(merge_all(&self->merges, groups[false], sizes[false]));
    if (sizes[true])
        TRY(merge_bytes(&self->from_bytes, groups[true], sizes[true]));
    for (int group = 0; group < 2; group++)
        for (size_t i = 0; i < sizes[group]; i++)
            owners[group][i]->count = groups[group][i].count;
    return TM_OK;
}

// Settles the words that are one piece, lists the others, and returns how many those are.
static size_t look_up_words(const bpe *self, new_word *words, size_t count, new_word **others) {
    uint64_t hashes[MOST_NEW_WORDS];
    for (size_t i = 0; i < count; i++)
        hashes[i] = hash_word(words[i].bytes, words[i].length);
    prefetch_words(&self->one_piece, hashes, count);
    size_t other_count = 0;
    for (size_t i = 0; i < count; i++) {
        substring text = {words[i].bytes, words[i].length};
        uint32_t piece = self->whole_words.words.count
                             ? find_hashed_word(&self->whole_words, text, hashes[i])
                             : NO_PIECE;
        piece = piece == NO_PIECE ? find_hashed_word(&self->one_piece, text, hashes[i]) : piece;
        words[i].ids[0] = piece, words[i].count = 1;
        others[other_count] = &words[i];
        other_count += piece == NO_PIECE;
    }
    return other_count;
}

static tm_status encode_all(const bpe *self, new_word *words, size_t count) {
    new_word *to_merge[MOST_NEW_WORDS];
    for (size_t i = 0; i < count; i++)
        to_merge[i] = &words[i];
    if (count && (self->one_piece.words.count || self->whole_words.words.count))
        count = look_up_words(self, words, count, to_merge);
    return count ? merge_words(self, to_merge, count) : TM_OK;
}

static tm_status split_words(const stage *base, segment text, window *words, scratch *room) {
    return split_characters(&((const bpe *)base)->wide, text, words, room);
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
        self->lacks_bytes |= byte < 0xC0 || (byte >= 0xC2 && byte < 0xF5);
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

// For a word whose piece merging would not give. A part of a longer word must not be taken for it.
static void keep_whole(bpe *self, substring word) {
    self->base.joined = NULL;
    pin_characters(&self->wide, word);
}

// A word that spells a piece need not merge into it, so each piece's text is tried.
static tm_status try_pieces(bpe *self, uint32_t first, uint32_t end, bool are_whole, tm_ids *room) {
    strings pieces = self->one_piece.words;
    TRY(reserve_ids(room, pieces.offsets[end] - pieces.offsets[first]));
    new_word words[MOST_NEW_WORDS], *texts[MOST_NEW_WORDS];
    size_t count = 0;
    for (uint32_t piece = first; piece < end; piece++) {
        substring text = string_at(pieces, piece);
        uint32_t *ids = room->items + (pieces.offsets[piece] - pieces.offsets[first]);
        words[piece - first] = (new_word){text.bytes, ids, text.length, 0};
        PREFETCH(home_of_word(&self->one_piece, hash_word(text.bytes, text.length)));
        if (text.length && is_utf8(text.bytes, text.length))
            texts[count++] = &words[piece - first];
    }
    TRY(count ? merge_words(self, texts, count) : TM_OK);
    for (uint32_t piece = first; piece < end; piece++) {
        const new_word *word = &words[piece - first];
        bool merges_into_it = word->count == 1 && word->ids[0] == piece;
        if (merges_into_it || (are_whole && word->length))
            add_word(&self->one_piece, piece);
        if (are_whole && word->count && !merges_into_it)
            keep_whole(self, string_at(pieces, piece));
    }
    return TM_OK;
}

static tm_status build_shortcuts(bpe *self, merge_list list, strings pieces, bool are_whole) {
    TRY(self->symbols.on_bytes ? build_on_bytes(self)
                               : build_on_characters(self, list, pieces.count));
    if (self->symbols.refuses_unknown)
        return are_whole ? TM_BAD_MODEL : TM_OK;
    self->wide = (wide_characters){.kernels = self->base.kernels,
                                   .joined = &self->joined,
                                   .byte_pieces = self->from_bytes.pieces};
    if (self->base.joined && !self->lacks_bytes)
        TRY(wide_characters_finish(&self->wide, &self->merges, list, pieces));
    tm_ids room = {0};
    tm_status status = TM_OK;
    uint32_t count = self->one_piece.words.count;
    for (uint32_t first = 0; first < count && status == TM_OK; first += MOST_NEW_WORDS)
        status = try_pieces(self, first, smaller(first + MOST_NEW_WORDS, count), are_whole, &room);
    tm_free(room.items);
    return status;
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
    bool are_whole = read_flag(tables, "pieces_are_whole");
    TRY(first_symbols_build(&self->symbols, tables));
    require(tables, pieces.count ? pieces.count == tables->piece_count && !self->symbols.affixes
                                 : !(in_rounds && list.count));
    TRY(word_table_build(&self->whole_words, tables, "whole_words", "whole_word_pieces"));
    TRY(build_merges(self, list, pieces, in_rounds));
    // A small model's merges stay in the processor's cache, and then cost no more than a look-up.
    bool looks_up = are_whole || pieces.count > SMALL_MODEL;
    TRY(word_table_init(&self->one_piece, looks_up ? pieces : (strings){0}, NULL));
    if (pieces.count)
        TRY(build_shortcuts(self, list, pieces, are_whole));
    for (uint32_t i = 0; i < self->whole_words.words.count; i++)
        keep_whole(self, string_at(self->whole_words.words, i));
    return TM_OK;
}

static void free_stage(stage *base) {
    bpe *self = (bpe *)base;
    merges_free(&self->merges);
    byte_merges_free(&self->from_bytes);
    wide_characters_free(&self->wide);
    word_table_free(&self->whole_words);
    word_table_free(&self->one_piece);
    first_symbols_free(&self->symbols);
}

STAGE(bpe, sizeof(bpe), build, free_stage, .run = run, .split_words = split_words,
      .tokenize = tokenize);

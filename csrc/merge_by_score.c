#include "merge_by_score.h"

#include <stdlib.h>

enum { LONGEST_UNUSED = 100 }; // in characters; it bounds the recursion in take_apart

// ---- Encoding

// Writes a number for each user-defined symbol and each other character, and returns how many.
static uint32_t write_symbols(const score_merger *merger, const uint8_t *text, uint32_t length,
                              uint32_t *out) {
    const vocabulary *vocabulary = merger->vocabulary;
    uint32_t count = 0;
    for (uint32_t at = 0; at < length;) {
        if (text[at] < 0x80 && (out[count] = merger->ascii_pieces[text[at]]) != NO_PIECE) {
            at++, count++;
            continue;
        }
        trie_match match = trie_longest(&merger->symbols, text + at, length - at);
        if (!match.length) {
            character c = read_character(text + at, length - at);
            match = (trie_match){trie_next(&vocabulary->trie, TRIE_ROOT, c.code)->piece, c.width};
        }
        if (match.piece == NO_PIECE)
            count += write_unknown(vocabulary, text + at, match.length, out + count);
        else
            out[count++] = match.piece;
        at += match.length;
    }
    return count;
}

// Writes the ids that a number stands for so that they end at `end`, and returns their start.
static uint32_t *take_apart(const score_merger *merger, uint32_t number, uint32_t *end) {
    const transient *it = &merger->transients[number];
    if (!it->is_transient) {
        *--end = number;
    } else if (!it->width) {
        end = take_apart(merger, it->halves[0], take_apart(merger, it->halves[1], end));
    } else {
        end -= merger->vocabulary->byte_fallback ? it->width : 1;
        write_unknown(merger->vocabulary, it->character, it->width, end);
    }
    return end;
}

// From the back, where nothing that is yet to be read gets overwritten.
static void take_all_apart(const score_merger *merger, new_word *word) {
    uint32_t *end = word->ids + word->length, *start = end;
    while (word->count)
        start = take_apart(merger, word->ids[--word->count], start);
    word->count = end - start;
    memmove(word->ids, start, word->count * sizeof *start);
}

tm_status merge_by_score(const void *model, new_word *words, size_t count) {
    const score_merger *merger = model;
    merge_job jobs[MOST_NEW_WORDS];
    for (size_t i = 0; i < count; i++) {
        new_word *word = &words[i];
        jobs[i] =
            (merge_job){word->ids, write_symbols(merger, word->bytes, word->length, word->ids)};
    }
    TRY(merge_all(&merger->merges, jobs, count));
    for (size_t i = 0; i < count; i++) {
        words[i].count = jobs[i].count;
        if (merger->transients)
            take_all_apart(merger, &words[i]);
    }
    return TM_OK;
}

// ---- Building

static bool is_merged(const tm_sentencepiece_model *model, uint32_t piece) {
    return model->algorithm == TM_BPE && model->types[piece] != TM_USER_DEFINED;
}

static transient as_character(const uint8_t *bytes, uint32_t width) {
    transient it = {.is_transient = true, .width = width};
    memcpy(it.character, bytes, width);
    return it;
}

// Numbers the characters that are no piece themselves, and lists them in `added`.
static tm_status add_characters(vocabulary *vocabulary, const tm_sentencepiece_model *model,
                                tm_bytes *added) {
    const piece_table *spellings = &vocabulary->spellings;
    uint32_t number = spellings->count;
    for (uint32_t piece = 0; piece < spellings->count; piece++) {
        const uint8_t *at = piece_bytes(spellings, piece);
        const uint8_t *end = is_merged(model, piece) ? at + piece_length(spellings, piece) : at;
        for (character c; at < end; at += c.width) {
            c = read_character(at, end - at);
            if (trie_next(&vocabulary->trie, TRIE_ROOT, c.code)->piece != NO_PIECE)
                continue;
            TRY(trie_add(&vocabulary->trie, at, c.width, number++));
            transient it = as_character(at, c.width);
            TRY(reserve_bytes(added, sizeof it));
            memcpy(added->items + added->count, &it, sizeof it);
            added->count += sizeof it;
        }
    }
    return TM_OK;
}

static int compare_keys(const void *a, const void *b) {
    return (load64(a) > load64(b)) - (load64(a) < load64(b));
}

// Each key is a piece, under a number that is lower for a higher score. It puts 0.0 before -0.0.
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

// A user-defined symbol is frozen, and so is the side of no merge.
static bool may_join(const tm_sentencepiece_model *model, uint32_t number) {
    return number != NO_PIECE && (number >= model->pieces.count || is_merged(model, number));
}

static tm_status list_rules(const vocabulary *vocabulary, const tm_sentencepiece_model *model,
                            uint32_t piece, uint32_t rank, tm_bytes *rules) {
    const uint8_t *bytes = piece_bytes(&vocabulary->spellings, piece);
    uint32_t length = piece_length(&vocabulary->spellings, piece);
    for (uint32_t at = 0, node = TRIE_ROOT; at < length;) {
        character c = read_character(bytes + at, length - at);
        const trie_step *step = trie_next(&vocabulary->trie, node, c.code);
        node = step->to;
        if ((at += c.width) == length || !may_join(model, step->piece))
            continue;
        uint32_t right = trie_find(&vocabulary->trie, bytes + at, length - at);
        if (may_join(model, right)) {
            merge_rule rule = {pair_of(step->piece, right), rank, piece};
            TRY(reserve_bytes(rules, sizeof rule));
            memcpy(rules->items + rules->count, &rule, sizeof rule);
            rules->count += sizeof rule;
        }
    }
    return TM_OK;
}

static tm_status build_merges(score_merger *merger, const kernels *kernels,
                              const tm_sentencepiece_model *model) {
    uint64_t *keys = sort_by_score(model->scores, model->pieces.count);
    tm_bytes rules = {0};
    tm_status status = keys ? TM_OK : TM_NO_MEMORY;
    for (uint32_t i = 0, rank = 0; i < model->pieces.count && status == TM_OK; i++) {
        rank += i && keys[i] >> 32 != keys[i - 1] >> 32;
        if (is_merged(model, (uint32_t)keys[i]))
            status = list_rules(merger->vocabulary, model, (uint32_t)keys[i], rank, &rules);
    }
    if (status == TM_OK)
        status = merges_build_singly(&merger->merges, kernels, (merge_rule *)rules.items,
                                     smaller(rules.count / sizeof(merge_rule), NO_RANK));
    tm_free(keys);
    tm_free(rules.items);
    return status;
}

// Wherever a piece comes about, the merges within it are those that its own characters make. So its
// halves are known at load. If these merges do not end in two halves, it never comes about.
static tm_status find_halves(score_merger *merger, uint32_t piece) {
    const vocabulary *vocabulary = merger->vocabulary;
    const uint8_t *bytes = piece_bytes(&vocabulary->spellings, piece);
    uint32_t length = piece_length(&vocabulary->spellings, piece), numbers[LONGEST_UNUSED];
    merge_job job = {numbers, 0};
    for (uint32_t at = 0; at < length;) {
        if (job.count == LONGEST_UNUSED)
            return TM_BAD_MODEL;
        character c = read_character(bytes + at, length - at);
        numbers[job.count++] = trie_next(&vocabulary->trie, TRIE_ROOT, c.code)->piece;
        at += c.width;
    }
    if (job.count == 1)
        merger->transients[piece] = as_character(bytes, length);
    TRY(merge_to_halves(&merger->merges, &job));
    if (job.count == 2)
        merger->transients[piece] = (transient){{numbers[0], numbers[1]}, .is_transient = true};
    return TM_OK;
}

static tm_status build_transients(score_merger *merger, const tm_sentencepiece_model *model,
                                  tm_bytes added) {
    uint32_t count = model->pieces.count;
    if (!added.count && !memchr(model->types, TM_UNUSED, count))
        return TM_OK;
    merger->transients = allocate_zeroed(count * sizeof(transient) + added.count, 1);
    if (!merger->transients)
        return TM_NO_MEMORY;
    if (added.count)
        memcpy(merger->transients + count, added.items, added.count);
    for (uint32_t piece = 0; piece < count; piece++)
        if (model->types[piece] == TM_UNUSED && piece_length(&merger->vocabulary->spellings, piece))
            TRY(find_halves(merger, piece));
    return TM_OK;
}

tm_status score_merger_build(score_merger *merger, vocabulary *vocabulary, const kernels *kernels,
                             const tm_sentencepiece_model *model) {
    const piece_table *spellings = &vocabulary->spellings;
    merger->vocabulary = vocabulary;
    for (const uint32_t *it = model->symbols; it < model->symbols + model->symbol_count; it++)
        if (piece_length(spellings, *it))
            TRY(trie_add(&merger->symbols, piece_bytes(spellings, *it),
                         piece_length(spellings, *it), *it));

    tm_bytes added = {0};
    tm_status status = add_characters(vocabulary, model, &added);
    if (status == TM_OK && (status = build_merges(merger, kernels, model)) == TM_OK)
        status = build_transients(merger, model, added);
    tm_free(added.items);
    for (uint32_t byte = 0; byte < 0x80; byte++)
        merger->ascii_pieces[byte] = has_bit(merger->symbols.first_bytes, byte)
                                         ? NO_PIECE
                                         : trie_next(&vocabulary->trie, TRIE_ROOT, byte)->piece;
    return status;
}

void score_merger_free(score_merger *merger) {
    trie_free(&merger->symbols);
    merges_free(&merger->merges);
    tm_free(merger->transients);
}

#include "models/merging/characters.h"

enum { FIRST_WIDE = 0x80, END_OF_THREE = 0x10000, SEAM_BITS = 20 };

// Reads three bytes.
ALWAYS_INLINE uint32_t code_of_three(const uint8_t *at) {
    return (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F);
}

ALWAYS_INLINE uint32_t seam_of(uint32_t left, uint32_t right) {
    return (left << 16 | right) * 0x9E3779B1 >> (32 - SEAM_BITS);
}

// From U+3000 on. Scripts before that have few letters, nearly all pairs of which are joined.
ALWAYS_INLINE bool leads_east_asian(uint8_t byte) {
    return byte >= 0xE3 && byte <= 0xEF;
}

// ---- Encoding

ALWAYS_INLINE bool is_intact(const character_facts *facts, substring text, size_t start,
                             size_t end) {
    uint64_t by_previous = start ? facts->taken_by_previous >> text.bytes[start - 1] % 64 : 0;
    uint64_t by_next = end < text.length ? facts->taken_by_next >> text.bytes[end] % 64 : 0;
    return !((by_previous | by_next) & 1);
}

void write_intact_symbols(const wide_characters *self, new_word *word) {
    const substring text = {word->bytes, word->length};
    uint32_t *out = word->ids;
    for (size_t at = 0; at < text.length;) {
        character c = read_character(text.bytes + at, text.length - at);
        size_t end = at + c.width;
        const character_facts *facts = &self->facts[c.code < END_OF_THREE ? c.code : 0];
        if (c.width > 1 && facts->piece != NO_PIECE && is_intact(facts, text, at, end)) {
            *out++ = facts->piece;
            at = end;
        }
        while (at < end)
            *out++ = self->byte_pieces[text.bytes[at++]];
    }
    word->count = out - word->ids;
}

// Writes a bound for each place to split in the run at *at, and moves to the run's end.
ALWAYS_INLINE uint32_t *split_run(const wide_characters *self, substring word, size_t *start,
                                  uint32_t offset, uint32_t *restrict out) {
    const uint8_t *bytes = word.bytes;
    uint32_t previous = 0;
    bool was_intact = false, was_free = false;
    size_t at = *start;
    for (; at + 3 <= word.length && leads_east_asian(bytes[at]); at += 3) {
        uint32_t code = code_of_three(bytes + at);
        const character_facts *facts = &self->facts[code];
        bool intact = is_intact(facts, word, at, at + 3), is_free = !facts->is_pinned;
        bool apart = was_intact & intact & !has_bit(self->seams, seam_of(previous, code));
        apart |= !has_bit(self->joined->bits, byte_pair(0x80 | previous % 64, bytes[at]));
        *out = offset + at;
        out += apart & was_free & is_free;
        previous = code, was_intact = intact, was_free = is_free;
    }
    *start = at;
    return out;
}

static bool has_east_asian(const uint8_t *bytes, size_t length) {
    uint8_t highest = 0;
    for (size_t at = 0; at < length; at++)
        highest = bytes[at] > highest ? bytes[at] : highest;
    return highest >= 0xE3;
}

tm_status split_characters(const wide_characters *shared, segment text, window *words,
                           tm_ids *bounds) {
    enum { SHORTEST_SPLIT = 7 };          // two characters recur often enough as they are
    const wide_characters self = *shared; // a copy, which the writes below cannot alias
    const uint32_t *given = words->bounds, *last = given + words->count;
    size_t size = *last - *given;
    if (!self.facts || !has_east_asian(text.bytes + *given, size))
        return TM_OK;
    TRY(reserve_ids(bounds, words->count + size / 3 + 1));
    uint32_t *out = bounds->items;
    for (; given < last; given++) {
        substring word = {text.bytes + given[0], given[1] - given[0]};
        *out++ = given[0];
        // A run that is worth splitting ends its word, or starts it after at most one character.
        if (word.length < SHORTEST_SPLIT || (word.bytes[3] | word.bytes[word.length - 1]) < 0x80)
            continue;
        for (size_t at = 0; at < word.length; at++)
            if (leads_east_asian(word.bytes[at]))
                out = split_run(&self, word, &at, given[0], out);
    }
    *out = *last;
    *words = (window){bounds->items, out - bounds->items};
    return TM_OK;
}

// ---- Building

// The merges that take a part of a character from outside it. They are listed by that part, which
// is its first one or two bytes, or its last, and then by the byte outside, modulo 64.
typedef struct {
    uint32_t *row_of; // by part_key: where its 64 best ranks lie, or 0
    tm_ids best_ranks;
    uint32_t *first_use; // by piece: the best rank of a merge that takes it
} thefts;

static size_t part_key(const uint8_t *part, size_t length) {
    return byte_pair(part[0], length > 1 ? part[1] : 0);
}

static tm_status add_theft(thefts *thefts, substring part, uint8_t outside, uint32_t rank) {
    uint32_t *row = &thefts->row_of[part_key(part.bytes, part.length)];
    tm_ids *ranks = &thefts->best_ranks;
    if (!*row) {
        TRY(reserve_ids(ranks, 1 + 64));
        *row = ++ranks->count;
        memset(ranks->items + *row, 0xFF, 64 * sizeof *ranks->items);
        ranks->count += 64;
    }
    ranks->items[*row + outside % 64] = smaller(ranks->items[*row + outside % 64], rank);
    return TM_OK;
}

static uint64_t thieves_of(const thefts *thefts, const uint8_t *part, size_t length,
                           uint32_t until) {
    uint32_t row = thefts->row_of[part_key(part, length)];
    uint64_t thieves = 0;
    for (size_t outside = 0; row && outside < 64; outside++)
        thieves |= (uint64_t)(thefts->best_ranks.items[row + outside] <= until) << outside;
    return thieves;
}

static tm_status note_merge(wide_characters *self, thefts *thefts, substring left, substring right,
                            uint32_t rank) {
    if (!left.length || !right.length || continues_character(right.bytes[0]))
        return TM_OK;
    const uint8_t *left_end = left.bytes + left.length;
    if (left.length >= 3 && right.length >= 3 && left_end[-3] >= 0xE0 && right.bytes[0] >= 0xE0)
        set_bit(self->seams, seam_of(code_of_three(left_end - 3), code_of_three(right.bytes)));
    if (right.bytes[0] >= 0xC0 && right.length < (right.bytes[0] >= 0xE0 ? 3u : 2u))
        TRY(add_theft(thefts, right, left_end[-1], rank));
    if (left.length <= 2 && continues_character(left.bytes[0]) && continues_character(left_end[-1]))
        TRY(add_theft(thefts, left, right.bytes[0], rank));
    return TM_OK;
}

// Merges the character alone. Until each merge's turn, the parts at its two ends can be taken.
static character_facts facts_of(uint32_t code, const uint32_t *byte_pieces, const pair_table *table,
                                const thefts *thefts) {
    uint8_t bytes[WIDEST_CHARACTER];
    size_t width = write_character(bytes, code), first = 1, last = 1;
    uint32_t parts[3] = {byte_pieces[bytes[0]], byte_pieces[bytes[1]],
                         byte_pieces[bytes[width - 1]]};
    character_facts facts = {.piece = NO_PIECE};
    uint32_t latest = 0;
    for (size_t count = width; count > 1; count--) {
        merge_rule rule = find_merge(table, parts[0], parts[1]);
        merge_rule other = count == 3 ? find_merge(table, parts[1], parts[2]) : rule;
        uint32_t rank = smaller(rule.rank, other.rank);
        facts.taken_by_previous |= thieves_of(thefts, bytes, first, rank);
        facts.taken_by_next |= thieves_of(thefts, bytes + width - last, last, rank);
        if (rank == NO_RANK)
            return facts;
        if (rule.rank == rank)
            parts[0] = rule.result, parts[1] = parts[2], first++;
        else
            parts[1] = other.result, last++;
        latest = rank > latest ? rank : latest;
    }
    // To have the piece early changes nothing only if no merge could use it early.
    facts.piece = thefts->first_use[parts[0]] > latest ? parts[0] : NO_PIECE;
    return facts;
}

static tm_status find_facts(wide_characters *self, const merges *merges, merge_list list,
                            strings pieces, thefts *thefts) {
    memset(thefts->first_use, 0xFF, pieces.count * sizeof *thefts->first_use);
    for (uint32_t rank = list.count; rank--;) {
        uint32_t left = list.lefts[rank], right = list.rights[rank];
        thefts->first_use[left] = thefts->first_use[right] = rank;
        TRY(note_merge(self, thefts, string_at(pieces, left), string_at(pieces, right), rank));
    }
    for (uint32_t code = 0; code < END_OF_THREE; code++)
        self->facts[code] = self->byte_pieces && code >= FIRST_WIDE
                                ? facts_of(code, self->byte_pieces, &merges->table, thefts)
                                : (character_facts){.piece = NO_PIECE};
    return TM_OK;
}

tm_status wide_characters_finish(wide_characters *self, const merges *merges, merge_list list,
                                 strings pieces) {
    self->facts = allocate(END_OF_THREE, sizeof *self->facts);
    self->seams = allocate_zeroed((1 << SEAM_BITS) / 64, sizeof *self->seams);
    thefts thefts = {.row_of = allocate_zeroed(256 * 256, sizeof *thefts.row_of),
                     .first_use = allocate(pieces.count, sizeof *thefts.first_use)};
    bool has_memory = self->facts && self->seams && thefts.row_of && thefts.first_use;
    tm_status status = has_memory ? find_facts(self, merges, list, pieces, &thefts) : TM_NO_MEMORY;
    tm_free(thefts.row_of);
    tm_free(thefts.best_ranks.items);
    tm_free(thefts.first_use);
    return status;
}

void pin_characters(wide_characters *self, substring word) {
    for (size_t at = 0; self->facts && at + 3 <= word.length; at++)
        if (leads_east_asian(word.bytes[at]))
            self->facts[code_of_three(word.bytes + at)].is_pinned = true;
}

void wide_characters_free(wide_characters *self) {
    tm_free(self->facts);
    tm_free(self->seams);
}

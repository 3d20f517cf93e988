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

// At an end of a word any byte may be given, since a neighbour can only make it less intact.
ALWAYS_INLINE bool is_intact(const wide_characters *self, character_facts facts, uint8_t previous,
                             uint8_t next) {
    return !((facts.taken_by_previous & self->group_bits[previous]) |
             (facts.taken_by_next & self->group_bits[next]));
}

void write_intact_symbols(const wide_characters *self, new_word *word) {
    const uint8_t *bytes = word->bytes;
    uint32_t *out = word->ids;
    for (size_t at = 0, length = word->length; at < length;) {
        character c = read_character(bytes + at, length - at);
        size_t end = at + c.width;
        character_facts facts = self->facts[c.width > 1 && c.code < END_OF_THREE ? c.code : 0];
        if (facts.has_piece &&
            is_intact(self, facts, bytes[at - (at > 0)], bytes[end - (end == length)])) {
            *out++ = facts.piece;
            at = end;
        }
        while (at < end)
            *out++ = self->byte_pieces[bytes[at++]];
    }
    word->count = out - word->ids;
}

// Sets a bit for each place to split in the run that starts at `at`, and returns the run's end.
static size_t split_run(const wide_characters *self, substring text, size_t at,
                        uint64_t *restrict starts) {
    const uint8_t *bytes = text.bytes;
    uint32_t previous = 0;
    uint8_t last_byte = bytes[at - (at > 0)];
    bool was_intact = false, was_free = false, has_facts = self->byte_pieces || self->has_pins;
    for (; at + 3 < text.length && leads_east_asian(bytes[at]); at += 3) {
        uint32_t code = code_of_three(bytes + at);
        character_facts facts = has_facts ? self->facts[code] : (character_facts){0};
        bool intact = is_intact(self, facts, last_byte, bytes[at + 3]), is_free = !facts.is_pinned;
        bool is_joined = LIKELY(was_intact & intact)
                             ? has_bit(self->seams, seam_of(previous, code) & self->seam_mask)
                             : has_bit(self->joined->bits, byte_pair(last_byte, bytes[at]));
        starts[at / 64] |= (uint64_t)(!is_joined & was_free & is_free) << at % 64;
        previous = code, last_byte = bytes[at + 2], was_intact = intact, was_free = is_free;
    }
    return at;
}

// Where the first byte from 0xE3 on may be, to within a block.
static size_t skip_western(substring text, size_t at) {
    enum { BLOCK = 32 };
    for (; at + BLOCK <= text.length; at += BLOCK) {
        uint8_t found = 0;
        for (int i = 0; i < BLOCK; i++)
            found |= text.bytes[at + i] >= 0xE3;
        if (found)
            break;
    }
    while (at < text.length && text.bytes[at] < 0xE3)
        at++;
    return at;
}

tm_status split_characters(const wide_characters *self, segment whole, window *words,
                           scratch *room) {
    uint32_t first = words->bounds[0], end = words->bounds[words->count];
    substring text = {whole.bytes + first, end - first};
    size_t at = self->facts ? skip_western(text, 0) : text.length, blocks = (text.length + 63) / 64;
    if (at == text.length)
        return TM_OK;
    TRY(reserve_bytes(&room->work, blocks * sizeof(uint64_t)));
    TRY(reserve_ids(&room->ids, words->count + text.length / 3 + 64));
    uint64_t *starts = memset(room->work.items, 0, blocks * sizeof *starts);
    for (size_t i = 0; i < words->count; i++)
        set_bit(starts, words->bounds[i] - first);
    while (at < text.length)
        at = skip_western(text, smaller(split_run(self, text, at, starts) + 1, text.length));
    size_t count = self->kernels->list_bits(starts, blocks, first, room->ids.items);
    room->ids.items[count] = end;
    *words = (window){room->ids.items, count};
    return TM_OK;
}

// ---- Building

// A neighbouring byte is known only by its group, one of 16. ASCII has a group of its own, since a
// space can take the start of many a character that no other neighbour can.
static unsigned group_of(uint8_t byte) {
    return byte < 0x80 ? 0 : 1 + byte % 15;
}

// The merges that take a part of a character from outside it. They are listed by that part, which
// is its first one or two bytes, or its last, and then by the group of the byte outside.
typedef struct {
    uint32_t *row_of; // by part_key: where its 16 best ranks lie, or 0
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
        TRY(reserve_ids(ranks, 1 + 16));
        *row = ++ranks->count;
        memset(ranks->items + *row, 0xFF, 16 * sizeof *ranks->items);
        ranks->count += 16;
    }
    ranks->items[*row + group_of(outside)] = smaller(ranks->items[*row + group_of(outside)], rank);
    return TM_OK;
}

static uint16_t thieves_of(const thefts *thefts, const uint8_t *part, size_t length,
                           uint32_t until) {
    uint32_t row = thefts->row_of[part_key(part, length)];
    uint16_t thieves = 0;
    for (size_t outside = 0; row && outside < 16; outside++)
        thieves |= (thefts->best_ranks.items[row + outside] <= until) << outside;
    return thieves;
}

static tm_status note_merge(wide_characters *self, thefts *thefts, substring left, substring right,
                            uint32_t rank) {
    if (!left.length || !right.length || continues_character(right.bytes[0]))
        return TM_OK;
    const uint8_t *left_end = left.bytes + left.length;
    if (left.length >= 3 && right.length >= 3 && leads_east_asian(left_end[-3]) &&
        leads_east_asian(right.bytes[0]))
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
    character_facts facts = {0};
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
    facts.has_piece = thefts->first_use[parts[0]] > latest;
    facts.piece = parts[0];
    return facts;
}

// Most models have few seams, and a smaller set stays in the processor's cache. So its upper half
// is laid over its lower, for as long as few bits are then set.
static void fold_seams(wide_characters *self) {
    enum { BITS_PER_SEAM = 32 };
    size_t words = (1 << SEAM_BITS) / 64, count = 0;
    for (size_t word = 0; word < words; word++)
        for (uint64_t left = self->seams[word]; left; left &= left - 1)
            count++;
    for (; words > 1 && count * BITS_PER_SEAM <= words / 2 * 64; words /= 2)
        for (size_t word = 0; word < words / 2; word++)
            self->seams[word] |= self->seams[words / 2 + word];
    self->seam_mask = words * 64 - 1;
}

static tm_status find_facts(wide_characters *self, const merges *merges, merge_list list,
                            strings pieces, thefts *thefts) {
    memset(thefts->first_use, 0xFF, pieces.count * sizeof *thefts->first_use);
    for (uint32_t rank = list.count; rank--;) {
        uint32_t left = list.lefts[rank], right = list.rights[rank];
        thefts->first_use[left] = thefts->first_use[right] = rank;
        TRY(note_merge(self, thefts, string_at(pieces, left), string_at(pieces, right), rank));
    }
    fold_seams(self);
    for (uint32_t code = 0; code < END_OF_THREE; code++)
        self->facts[code] = self->byte_pieces && code >= FIRST_WIDE
                                ? facts_of(code, self->byte_pieces, &merges->table, thefts)
                                : (character_facts){0};
    return TM_OK;
}

tm_status wide_characters_finish(wide_characters *self, const merges *merges, merge_list list,
                                 strings pieces) {
    for (int byte = 0; byte < 256; byte++)
        self->group_bits[byte] = 1 << group_of(byte);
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
        if (leads_east_asian(word.bytes[at])) {
            self->facts[code_of_three(word.bytes + at)].is_pinned = true;
            self->has_pins = true;
        }
}

void wide_characters_free(wide_characters *self) {
    tm_free(self->facts);
    tm_free(self->seams);
}

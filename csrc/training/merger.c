// The twin of learn_merges in reference/algorithms/train_bpe.py.
//
// A merge visits only the places where its pair has stood. It changes only the pairs beside those,
// and every pair that it makes holds the new piece. So no count ever rises later, and a pair that
// is rarer than some `floor` can be forgotten until all others are that rare too. Most pairs are,
// and they would take most of the memory and the time.
//
// Tables: piece_count; opening and continuing, which give for each piece the character that starts
// as it, in a word's first place and in the others, or a number beyond Unicode; and as_bytes, if
// the characters are bytes.
#include "training/cells.h"
#include "training/pairs.h"

enum {
    MOST_PAIRS_ABOVE_FLOOR = 1 << 22, // at first, however large the corpus
    FLOOR_STEP = 8,
    PLACES_AHEAD = 12,
};

// What one merge does beside one piece, on one side. Its number is twice the piece, plus the side.
enum { BEFORE, AFTER };

typedef struct {
    uint64_t lost, gained; // by its pair with a half of the new piece, and by that with the whole
    counted_pair *pair;    // the second of those, if it is kept
    uint32_t places;
} neighbour;

struct tm_merger {
    cells cells;
    pair_counts pairs;
    uint64_t floor;
    counted_pair taken;
    tm_ids lengths;      // of each piece, in cells; 0 if no word has had it
    tm_bytes neighbours; // all zeros between merges
    tm_ids met;          // the numbers of those that this merge has met
    tm_ids sightings;    // for each new pair, its neighbour's number and its place
};

static tm_status know_pieces(tm_merger *self, size_t count) {
    while (self->lengths.count < count) {
        static const neighbour sides[2];
        TRY(append_text(&self->neighbours, (substring){(const uint8_t *)sides, sizeof sides}));
        TRY(append_ids(&self->lengths, &(uint32_t){0}, 1));
    }
    return TM_OK;
}

// ---- Counting all pairs

// Finds the next pair from *at on, and returns its key, or 0 at the end.
ALWAYS_INLINE uint64_t next_pair(const tm_merger *self, size_t *at, size_t *place) {
    const uint32_t *cells = self->cells.items;
    while (*at < self->cells.count) {
        uint32_t left = piece_in(cells[ *place = *at]);
        uint32_t right = piece_in(cells[ *at += self->lengths.items[left]]);
        if (right != GAP)
            return key_of(left, right);
        ++*at;
    }
    return 0;
}

static tm_status count_pairs(tm_merger *self) {
    pair_counts *pairs = &self->pairs;
    clear_pairs(pairs);
    uint64_t key;
    for (size_t at = 1, place; (key = next_pair(self, &at, &place));) {
        TRY(reserve_pairs(pairs, 1));
        add_to_pair(pairs, key, count_at(&self->cells, place))->place_count++;
    }
    for (counted_pair *pair = pairs->slots; pair && pair < pairs->slots + pairs->slot_count; pair++)
        if (pair->count >= self->floor)
            TRY(enter_pair(pairs, pair, pair->place_count));
        else
            drop_pair(pair);
    for (size_t at = 1, place; (key = next_pair(self, &at, &place));) {
        counted_pair *pair = slot_of_pair(pairs, key);
        if (pair->count)
            pair->places[pair->place_count++] = place;
    }
    return TM_OK;
}

tm_status tm_take_pair(tm_merger *self, tm_pair *pair) {
    drop_pair(&self->taken);
    *pair = (tm_pair){0};
    counted_pair *best;
    while (!(best = take_best_pair(&self->pairs))) {
        if (self->floor == 1)
            return TM_OK;
        self->floor = (self->floor + FLOOR_STEP - 1) / FLOOR_STEP;
        TRY(count_pairs(self));
    }
    *pair = halves_of(best);
    self->taken = *best;
    *best = (counted_pair){.key = best->key};
    return TM_OK;
}

// ---- Joining

// Notes a new pair. There is room for that in `met` and `sightings`.
ALWAYS_INLINE neighbour *sight(tm_merger *self, uint32_t number, uint32_t place, uint64_t count) {
    neighbour *it = (neighbour *)self->neighbours.items + number;
    self->met.items[self->met.count] = number;
    self->met.count += !(it->lost | it->gained);
    it->gained += count;
    it->places++;
    self->sightings.items[self->sightings.count++] = number;
    self->sightings.items[self->sightings.count++] = place;
    return it;
}

// Returns how often the word occurs.
ALWAYS_INLINE uint64_t join_at(tm_merger *self, uint32_t at, tm_pair pair, uint32_t piece) {
    uint32_t *cells = self->cells.items, *lengths = self->lengths.items, end = at + lengths[piece];
    uint32_t before = piece_in(cells[at - 1]), after = piece_in(cells[end]);
    uint64_t count = count_at(&self->cells, at);
    cells[at + lengths[pair.left]] &= ~STARTS_PIECE;
    cells[end - 1] = piece << PIECE_SHIFT | (cells[at] & COUNT_BITS);
    cells[at] = cells[end - 1] | STARTS_PIECE;

    if (before == piece) {
        // As in `a b a b`. The last join noted `ab a`, which is now `ab ab`, and the loss of `b a`.
        neighbour *undone = (neighbour *)self->neighbours.items + 2 * pair.left + AFTER;
        undone->gained -= count;
        undone->places--;
        self->sightings.count -= 2;
        sight(self, 2 * piece + BEFORE, at - lengths[piece], count);
    } else if (before != GAP) {
        sight(self, 2 * before + BEFORE, at - lengths[before], count)->lost += count;
    }
    if (after != GAP)
        sight(self, 2 * after + AFTER, at, count)->lost += count;
    return count;
}

static uint64_t join_everywhere(tm_merger *self, uint32_t piece) {
    const uint32_t *cells = self->cells.items, *places = self->taken.places;
    tm_pair pair = halves_of(&self->taken);
    uint32_t opening = pair.left << PIECE_SHIFT | STARTS_PIECE;
    uint32_t left_length = self->lengths.items[pair.left];
    uint64_t times = 0;
    for (size_t i = 0, count = self->taken.place_count; i < count; i++) {
        PREFETCH(&cells[places[smaller(i + PLACES_AHEAD, count - 1)]]);
        uint32_t at = places[i];
        if ((cells[at] & ~COUNT_BITS) == opening && piece_in(cells[at + left_length]) == pair.right)
            times += join_at(self, at, pair, piece);
    }
    return times;
}

// The key of a neighbour's pair with `left` if it stands before, and with `right` if after.
ALWAYS_INLINE uint64_t key_beside(uint32_t number, uint32_t left, uint32_t right) {
    return number % 2 == BEFORE ? key_of(number / 2, left) : key_of(right, number / 2);
}

static tm_status update_pairs(tm_merger *self, uint32_t piece) {
    pair_counts *pairs = &self->pairs;
    neighbour *neighbours = (neighbour *)self->neighbours.items;
    const uint32_t *met = self->met.items, *end = met + self->met.count;
    tm_pair joined = halves_of(&self->taken);
    TRY(reserve_pairs(pairs, self->met.count));
    for (const uint32_t *number = met; number < end; number++)
        PREFETCH(home_of_pair(pairs, key_beside(*number, joined.left, joined.right)));
    for (const uint32_t *number = met; number < end; number++) {
        neighbour *it = &neighbours[*number];
        counted_pair *old = slot_of_pair(pairs, key_beside(*number, joined.left, joined.right));
        if (old->count && (old->count -= it->lost) < self->floor)
            drop_pair(old);
        if (it->gained >= self->floor) {
            it->pair = add_to_pair(pairs, key_beside(*number, piece, piece), it->gained);
            TRY(enter_pair(pairs, it->pair, it->places));
        }
    }
    for (size_t i = 0; i < self->sightings.count; i += 2) {
        counted_pair *pair = neighbours[self->sightings.items[i]].pair;
        if (pair)
            pair->places[pair->place_count++] = self->sightings.items[i + 1];
    }
    for (const uint32_t *number = met; number < end; number++)
        neighbours[*number] = (neighbour){0};
    return TM_OK;
}

tm_status tm_join_pair(tm_merger *self, uint32_t piece, uint64_t *times) {
    if (!self->taken.count || piece >= GAP)
        return TM_BAD_MODEL;
    TRY(know_pieces(self, piece + 1));
    uint32_t *lengths = self->lengths.items;
    if (lengths[piece])
        return TM_BAD_MODEL;
    tm_pair pair = halves_of(&self->taken);
    lengths[piece] = lengths[pair.left] + lengths[pair.right];
    self->met.count = self->sightings.count = 0;
    TRY(reserve_ids(&self->met, 2 * self->lengths.count));
    TRY(reserve_ids(&self->sightings, 4 * (size_t)self->taken.place_count));
    *times = join_everywhere(self, piece);
    TRY(update_pairs(self, piece));
    drop_pair(&self->taken);
    return TM_OK;
}

// ---- Building

static tm_status build(tm_merger *self, const tm_words *words, tables *tables) {
    TRY(lay_out_cells(&self->cells, words, tables));
    TRY(know_pieces(self, self->cells.piece_count));
    for (size_t at = 0; at < self->cells.count; at++)
        if (piece_in(self->cells.items[at]) != GAP)
            self->lengths.items[piece_in(self->cells.items[at])] = 1;
    self->floor = 2 + self->cells.corpus_size / MOST_PAIRS_ABOVE_FLOOR;
    return count_pairs(self);
}

tm_status tm_merger_new(const tm_words *words, tm_tables given, tm_merger **merger) {
    if (!(*merger = allocate_zeroed(1, sizeof **merger)))
        return TM_NO_MEMORY;
    tm_status status = build(*merger, words, &(tables){.given = given});
    if (status != TM_OK) {
        tm_merger_free(*merger);
        *merger = NULL;
    }
    return status;
}

void tm_merger_free(tm_merger *self) {
    if (!self)
        return;
    free_cells(&self->cells);
    clear_pairs(&self->pairs);
    drop_pair(&self->taken);
    tm_free(self->lengths.items);
    tm_free(self->neighbours.items);
    tm_free(self->met.items);
    tm_free(self->sightings.items);
    tm_free(self);
}

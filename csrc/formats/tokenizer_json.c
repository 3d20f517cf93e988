// Reads the two long lists of a tokenizer.json, the model's `vocab` and `merges`, into arrays. As
// Python objects they would take most of the time and the memory of loading.
//
// It reads only what is usual. For anything else it gives TM_REFUSED, and the reference's reader
// takes the whole file, and names what is wrong.
#include "formats/scores.h"
#include "models/word_table.h"

enum { MERGES_TOGETHER = 32 };

typedef struct {
    cursor json;
    const uint8_t *file;
    tm_model_lists *out;
    tm_bytes text;
    word_table vocab;
    size_t waiting, middles[MERGES_TOGETHER], ends[MERGES_TOGETHER]; // merges that lie in `text`
} reader;

typedef tm_status item_reader(reader *);

static tm_status read_items(reader *self, uint8_t opening, uint8_t closing,
                            item_reader *read_item) {
    TRY(expect(&self->json, opening));
    do
        TRY(read_item(self));
    while (take(&self->json, ','));
    return expect(&self->json, closing);
}

// ---- The vocabulary

static tm_status read_piece_text(reader *self) {
    TRY(read_string(&self->json, &self->out->pieces));
    uint32_t end = self->out->pieces.count;
    return append_ids(&self->out->offsets, &end, 1);
}

// "piece": id
static tm_status read_entry(reader *self) {
    decimal number;
    TRY(read_piece_text(self));
    TRY(expect(&self->json, ':'));
    TRY(read_decimal(&self->json, &number));
    uint32_t id = number.digits;
    bool is_id = id == number.digits && !number.decimals && !number.is_negative;
    return is_id ? append_ids(&self->out->ids, &id, 1) : TM_REFUSED;
}

// ["piece", score]
static tm_status read_scored_entry(reader *self) {
    decimal number;
    TRY(expect(&self->json, '['));
    TRY(read_piece_text(self));
    TRY(expect(&self->json, ','));
    TRY(read_decimal(&self->json, &number));
    double score;
    uint32_t id = self->out->scores.count / sizeof score;
    if (!read_score(number, &score))
        TRY(number.decimals ? append_ids(&self->out->read_once, &id, 1) : TM_REFUSED);
    TRY(append_text(&self->out->scores, (substring){(const uint8_t *)&score, sizeof score}));
    return expect(&self->json, ']');
}

static tm_status read_vocab(reader *self) {
    TRY(append_ids(&self->out->offsets, &(uint32_t){0}, 1));
    return peek(&self->json) == '[' ? read_items(self, '[', ']', read_scored_entry)
                                    : read_items(self, '{', '}', read_entry);
}

// ---- The merges

// Each piece is a wait for memory, so those of several merges are looked up together.
static tm_status look_up_merges(reader *self) {
    substring pieces[3 * MERGES_TOGETHER];
    uint64_t hashes[3 * MERGES_TOGETHER] = {0};
    size_t count = 0;
    for (size_t merge = 0, start = 0; merge < self->waiting; start = self->ends[merge++]) {
        const uint8_t *text = self->text.items;
        size_t middle = self->middles[merge], end = self->ends[merge];
        pieces[count++] = (substring){text + start, middle - start};
        pieces[count++] = (substring){text + middle, end - middle};
        pieces[count++] = (substring){text + start, end - start};
    }
    for (size_t i = 0; i < count; i++)
        hashes[i] = hash_word(pieces[i].bytes, pieces[i].length);
    prefetch_words(&self->vocab, hashes, count);
    tm_ids *lists[] = {&self->out->lefts, &self->out->rights, &self->out->results};
    for (size_t i = 0; i < count; i++) {
        uint32_t id = find_hashed_word(&self->vocab, pieces[i], hashes[i]);
        TRY(id == NO_PIECE ? TM_REFUSED : append_ids(lists[i % 3], &id, 1));
    }
    self->waiting = self->text.count = 0;
    return TM_OK;
}

// Appends the two pieces to `text`. A merge is written "a b" or ["a", "b"].
static tm_status read_sides(reader *self, size_t *middle) {
    tm_bytes *text = &self->text;
    bool is_list = take(&self->json, '[');
    size_t start = text->count;
    TRY(read_string(&self->json, text));
    if (is_list) {
        *middle = text->count;
        TRY(expect(&self->json, ','));
        TRY(read_string(&self->json, text));
        return expect(&self->json, ']');
    }
    uint8_t *both = text->items + start, *space = memchr(both, ' ', text->count - start);
    if (!space ||
        starts_with(both, text->count - start, (substring){(const uint8_t *)"#version", 8}))
        return TM_REFUSED;
    *middle = space - text->items;
    size_t rest = --text->count - *middle;
    return memchr(memmove(space, space + 1, rest), ' ', rest) ? TM_REFUSED : TM_OK;
}

static tm_status read_merge(reader *self) {
    TRY(read_sides(self, &self->middles[self->waiting]));
    self->ends[self->waiting++] = self->text.count;
    return self->waiting == MERGES_TOGETHER ? look_up_merges(self) : TM_OK;
}

static tm_status read_merges(reader *self) {
    const tm_model_lists *out = self->out;
    if (!out->ids.count) // as when the merges come first
        return TM_REFUSED;
    strings pieces = {out->pieces.items, out->offsets.items, out->ids.count};
    TRY(word_table_init(&self->vocab, pieces, out->ids.items));
    add_words(&self->vocab);
    self->text.count = 0;
    TRY(read_items(self, '[', ']', read_merge));
    return look_up_merges(self);
}

// ---- Finding them

static tm_status read_key(reader *self) {
    self->text.count = 0;
    TRY(read_string(&self->json, &self->text));
    return expect(&self->json, ':');
}

static bool key_is(const reader *self, const char *name) {
    return self->text.count == strlen(name) && !memcmp(self->text.items, name, self->text.count);
}

// Notes where the value lies. A key that comes twice is refused.
static tm_status read_value(reader *self, item_reader *read, tm_extent *extent) {
    if (extent->end)
        return TM_REFUSED;
    extent->start = self->json.at - self->file;
    TRY(read(self));
    extent->end = self->json.at - self->file;
    return TM_OK;
}

static tm_status read_model_field(reader *self) {
    TRY(read_key(self));
    if (key_is(self, "vocab"))
        return read_value(self, read_vocab, &self->out->vocab);
    return key_is(self, "merges") ? read_value(self, read_merges, &self->out->merges)
                                  : skip_value(&self->json);
}

static tm_status read_model(reader *self) {
    return read_items(self, '{', '}', read_model_field);
}

static tm_status read_root_field(reader *self) {
    TRY(read_key(self));
    return key_is(self, "model") ? read_value(self, read_model, &self->out->model)
                                 : skip_value(&self->json);
}

tm_status tm_read_model_lists(const uint8_t *file, size_t length, tm_model_lists *lists) {
    reader self = {{file, file + length}, file, .out = lists};
    tm_status status =
        length > UINT32_MAX ? TM_REFUSED : read_items(&self, '{', '}', read_root_field);
    tm_free(self.text.items);
    word_table_free(&self.vocab);
    return status == TM_BAD_MODEL || (status == TM_OK && !lists->vocab.end) ? TM_REFUSED : status;
}

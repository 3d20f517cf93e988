// Reads the two long lists of a tokenizer.json, the model's `vocab` and `merges`, into arrays. As
// Python objects they would take most of the time and the memory of loading.
//
// It reads only what is usual. For anything else it gives TM_REFUSED, and the reference's reader
// takes the whole file, and names what is wrong.
#include "formats/scores.h"
#include "models/word_table.h"

typedef struct {
    cursor json;
    const uint8_t *file;
    tm_model_lists *out;
    tm_bytes text;
    word_table vocab;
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

static tm_status append_id_of(const reader *self, size_t start, size_t end, tm_ids *ids) {
    uint32_t id = find_word(&self->vocab, self->text.items + start, end - start);
    return id == NO_PIECE ? TM_REFUSED : append_ids(ids, &id, 1);
}

// Leaves the two pieces end to end in `text`. A merge is written "a b" or ["a", "b"].
static tm_status read_sides(reader *self, size_t *middle) {
    tm_bytes *text = &self->text;
    bool is_list = take(&self->json, '[');
    text->count = 0;
    TRY(read_string(&self->json, text));
    if (is_list) {
        *middle = text->count;
        TRY(expect(&self->json, ','));
        TRY(read_string(&self->json, text));
        return expect(&self->json, ']');
    }
    uint8_t *space = memchr(text->items, ' ', text->count);
    if (!space ||
        starts_with(text->items, text->count, (substring){(const uint8_t *)"#version", 8}))
        return TM_REFUSED;
    *middle = space - text->items;
    size_t rest = --text->count - *middle;
    return memchr(memmove(space, space + 1, rest), ' ', rest) ? TM_REFUSED : TM_OK;
}

static tm_status read_merge(reader *self) {
    size_t middle;
    TRY(read_sides(self, &middle));
    TRY(append_id_of(self, 0, middle, &self->out->lefts));
    TRY(append_id_of(self, middle, self->text.count, &self->out->rights));
    return append_id_of(self, 0, self->text.count, &self->out->results);
}

static tm_status read_merges(reader *self) {
    const tm_model_lists *out = self->out;
    if (!out->ids.count) // as when the merges come first
        return TM_REFUSED;
    strings pieces = {out->pieces.items, out->offsets.items, out->ids.count};
    TRY(word_table_init(&self->vocab, pieces, out->ids.items));
    add_words(&self->vocab);
    return read_items(self, '[', ']', read_merge);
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

// The twin of Split.before: a word starts at each occurrence of one character, the table mark.
#include "pre_tokenizers/splitter.h"

typedef struct {
    stage base;
    substring mark;
    uint32_t bytes, mask; // to compare four bytes of text at once
} before_mark;

static tm_status build(stage *base, tables *tables) {
    before_mark *self = (before_mark *)base;
    self->mark = read_text(tables, "mark");
    require(tables, count_characters(self->mark.bytes, self->mark.length) == 1);
    TRY(tables_checked(tables));
    memcpy(&self->bytes, self->mark.bytes, self->mark.length);
    memset(&self->mask, 0xFF, self->mark.length);
    return TM_OK;
}

ALWAYS_INLINE bool is_mark(const void *rule, const uint8_t *at, size_t room) {
    const before_mark *self = rule;
    if (UNLIKELY(room < sizeof(uint32_t)))
        return starts_with(at, room, self->mark);
    uint32_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return (bytes & self->mask) == self->bytes;
}

static tm_status find_words(const stage *base, scratch *scratch, segment text, uint32_t from,
                            window *words) {
    *words = split_where(is_mark, base, scratch->ids.items, text, from);
    return TM_OK;
}

STAGE(before_mark, sizeof(before_mark), build, .run = run_splitter, .find_words = find_words);

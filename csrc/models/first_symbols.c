#include "models/first_symbols.h"

static uint32_t *write_unknown(const first_symbols *self, unsigned place, substring character,
                               uint32_t *out) {
    const fallback *fallback = &self->fallback;
    if (fallback->byte_pieces && place & CONTINUES)
        out += write_fallback(fallback, self->prefix.bytes, self->prefix.length, out);
    out += write_fallback(fallback, character.bytes, character.length, out);
    if (fallback->byte_pieces && place & ENDS)
        out += write_fallback(fallback, self->suffix.bytes, self->suffix.length, out);
    return out;
}

tm_status write_symbols(const first_symbols *self, new_word *word) {
    uint32_t *out = word->ids;
    bool after_unknown = false;
    for (uint32_t at = 0, width; at < word->length; at += width) {
        const uint8_t *bytes = word->bytes + at;
        width = self->on_bytes ? 1 : read_character(bytes, word->length - at).width;
        unsigned place =
            (CONTINUES * (at > 0) + ENDS * (at + width == word->length)) & self->affixes;
        uint32_t piece = width == 1 ? self->of_byte[place][*bytes]
                                    : find_word(&self->characters[place], bytes, width);
        if (piece != NO_PIECE)
            *out++ = piece;
        else if (self->refuses_unknown)
            return TM_REFUSED;
        else if (!(self->fuse_unknown && after_unknown))
            out = write_unknown(self, place, (substring){bytes, width}, out);
        after_unknown = piece == NO_PIECE;
    }
    word->count = out - word->ids;
    return TM_OK;
}

tm_status first_symbols_build(first_symbols *self, tables *tables) {
    static const char *const names[PLACES][2] = {
        {"characters", "character_pieces"},
        {"continuing_characters", "continuing_character_pieces"},
        {"ending_characters", "ending_character_pieces"},
        {"continuing_ending_characters", "continuing_ending_character_pieces"},
    };
    self->prefix = read_text(tables, "prefix");
    self->suffix = read_text(tables, "suffix");
    self->affixes = CONTINUES * (self->prefix.length > 0) + ENDS * (self->suffix.length > 0);
    self->fallback = read_fallback(tables);
    self->on_bytes = read_flag(tables, "on_bytes");
    self->fuse_unknown = read_flag(tables, "fuse_unknown") && !self->fallback.byte_pieces;
    self->refuses_unknown = read_flag(tables, "refuses_unknown");
    // A character and its affixes fall back as one, which is simple if every byte has a piece.
    for (int byte = 0; most_extra_symbols(self) && byte < 256; byte++)
        require(tables, self->fallback.byte_pieces[byte] != NO_PIECE);
    for (unsigned place = 0; place < PLACES; place++) {
        word_table *characters = &self->characters[place];
        TRY(word_table_build(characters, tables, names[place][0], names[place][1]));
        for (int byte = 0; byte < 256; byte++)
            self->of_byte[place][byte] = find_word(characters, &(uint8_t){byte}, 1);
    }
    return TM_OK;
}

void first_symbols_free(first_symbols *self) {
    for (unsigned place = 0; place < PLACES; place++)
        word_table_free(&self->characters[place]);
}

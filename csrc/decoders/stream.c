// The twin of reference/streaming.py. Each push gives the very characters that it gives there.
#include "decoders/decoder.h"

struct tm_stream {
    const tm_decoder *decoder;
    unsigned skips;
    bool at_start;
    uint8_t last_traits;
    uint32_t strip_left;
    tm_bytes run;             // bytes that cannot be read as text yet
    size_t waiting_of_prompt; // how many of the next characters to come out are the prompt's
};

static void restart(tm_stream *self) {
    self->at_start = true;
    self->last_traits = 0;
    self->strip_left = self->decoder->strip_most;
    self->run.count = self->waiting_of_prompt = 0;
}

// ---- Runs of bytes

// How many bytes at the end could still become a character.
static size_t unfinished_width(tm_bytes run) {
    for (size_t width = 1; width < WIDEST_CHARACTER && width <= run.count; width++) {
        const uint8_t *start = run.items + run.count - width;
        if (continues_character(*start))
            continue;
        if (width == 1)
            return *start >= 0xC2 && *start <= 0xF4;
        uint8_t completed[WIDEST_CHARACTER] = {0x80, 0x80, 0x80, 0x80};
        memcpy(completed, start, width);
        return valid_width(completed, WIDEST_CHARACTER) > width ? width : 0;
    }
    return 0;
}

// Gives out the run, but for its last `kept` bytes.
static tm_status release(tm_stream *self, size_t kept, tm_bytes *out) {
    tm_bytes certain = {self->run.items, self->run.count - kept, 0};
    if (!certain.count)
        return TM_OK;
    TRY(self->decoder->all_bytes ? append_text(out, (substring){certain.items, certain.count})
                                 : append_repaired(self->decoder, certain, out));
    memmove(self->run.items, self->run.items + certain.count, kept);
    self->run.count = kept;
    return TM_OK;
}

// ---- Pieces

static tm_status add_surface(tm_stream *self, uint32_t piece, tm_bytes *out) {
    const tm_decoder *decoder = self->decoder;
    if (self->at_start) {
        piece += decoder->start_offset;
        self->at_start = decoder->traits[piece] & TM_STAYS_AT_START;
    }
    substring surface = string_at(decoder->surfaces, piece);
    if (!decoder->all_bytes && !(decoder->traits[piece] & TM_IS_BYTES)) {
        TRY(release(self, 0, out));
        return append_text(out, surface);
    }
    TRY(append_text(&self->run, surface));
    if (decoder->broken_utf8 == TM_REPLACE_WHOLE_RUN) // a later byte can spoil all before it
        return TM_OK;
    return release(self, unfinished_width(self->run), out);
}

// The last things done to the new text, out[start:].
static void trim(tm_stream *self, tm_bytes *out, size_t start) {
    if (self->strip_left)
        self->strip_left = strip_start(self->decoder, self->strip_left, out, start);
    size_t end = start;
    for (; self->waiting_of_prompt && end < out->count; self->waiting_of_prompt--)
        do
            end++;
        while (end < out->count && continues_character(out->items[end]));
    if (end > start)
        memmove(out->items + start, out->items + end, out->count - end);
    out->count -= end - start;
}

static tm_status add_piece_to_stream(tm_stream *self, uint32_t piece, tm_bytes *out) {
    const tm_decoder *decoder = self->decoder;
    size_t start = out->count;
    if (decoder->restores_spaces) {
        if (self->last_traits & TM_SPACED_AFTER && decoder->traits[piece] & TM_SPACED_BEFORE)
            TRY(add_surface(self, decoder->space, out));
        self->last_traits = decoder->traits[piece];
    }
    TRY(add_surface(self, piece, out));
    trim(self, out, start);
    return TM_OK;
}

tm_status tm_stream_push(tm_stream *self, uint32_t id, tm_bytes *out) {
    tm_ids found = {&id, 1, 1};
    TRY(find_pieces(self->decoder, &found, self->skips));
    return found.count ? add_piece_to_stream(self, id, out) : TM_OK;
}

tm_status tm_stream_flush(tm_stream *self, tm_bytes *out) {
    size_t start = out->count;
    TRY(release(self, 0, out));
    trim(self, out, start);
    restart(self);
    return TM_OK;
}

// ---- Starting

static tm_status read_prompt(tm_stream *self, tm_ids *prompt, tm_bytes *text, tm_stream **trial) {
    TRY(find_pieces(self->decoder, prompt, self->skips));
    for (size_t i = 0; i < prompt->count; i++, text->count = 0)
        TRY(add_piece_to_stream(self, prompt->items[i], text));
    // The end of the prompt may still wait. A copy that ends here shows how long that is.
    TRY(tm_stream_copy(self, trial));
    (*trial)->run.count -= unfinished_width(self->run);
    TRY(tm_stream_flush(*trial, text));
    self->waiting_of_prompt = text->count ? count_characters(text->items, text->count) : 0;
    return TM_OK;
}

tm_status tm_stream_new(const tm_decoder *decoder, tm_ids *prompt, unsigned skips,
                        tm_stream **stream) {
    *stream = NULL;
    bool lacks_space = decoder->restores_spaces && decoder->space == NO_PIECE;
    if (decoder->steps || decoder->denormalizes || lacks_space)
        return TM_BAD_MODEL;
    tm_stream *self = allocate_zeroed(1, sizeof *self), *trial = NULL;
    if (!self)
        return TM_NO_MEMORY;
    *self = (tm_stream){.decoder = decoder, .skips = skips};
    restart(self);
    tm_bytes text = {0};
    tm_status status = read_prompt(self, prompt, &text, &trial);
    tm_free(text.items);
    tm_stream_free(trial);
    if (status == TM_OK)
        *stream = self;
    else
        tm_stream_free(self);
    return status;
}

tm_status tm_stream_copy(const tm_stream *self, tm_stream **copy) {
    if (!(*copy = allocate_zeroed(1, sizeof **copy)))
        return TM_NO_MEMORY;
    **copy = *self;
    (*copy)->run = (tm_bytes){0};
    tm_status status = append_text(&(*copy)->run, (substring){self->run.items, self->run.count});
    if (status != TM_OK) {
        tm_stream_free(*copy);
        *copy = NULL;
    }
    return status;
}

void tm_stream_free(tm_stream *self) {
    if (self)
        tm_free(self->run.items);
    tm_free(self);
}

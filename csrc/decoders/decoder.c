// The quick path for reference/pipeline/decoders/: the whole chain, on a whole list of pieces.
//
// The decoders that respell each piece have been run beforehand, on every piece. A decoder
// that has steps runs those on the surfaces, in place of the last three lines below.
//
// Tables:
//   surfaces, traits    what each piece prints, and its TM_ flags. With start_differs, a second
//                       half follows, for each piece at the start of the text
//   has_ids, ids        of the pieces, in rising order, unless each one's number is its id
//   all_bytes           the surfaces are bytes, which the caller reads as UTF-8
//   restores_spaces     as CPM-2 does, with the piece space
//   broken_utf8         a tm_broken_utf8
//   strip, strip_most   a character to drop from the start of the text, and how often
//   denormalizes        with the tables of normalizers/sentencepiece.h
#include "decoders/decoder.h"

// ---- Before the pieces are joined

static uint32_t piece_with_id(const tm_decoder *self, uint32_t id) {
    if (id < self->piece_count && (!self->ids || self->ids[id] == id))
        return id;
    uint32_t low = 0, end = self->ids ? self->piece_count : 0;
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (self->ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && self->ids[low] == id ? low : NO_PIECE;
}

tm_status find_pieces(const tm_decoder *self, tm_ids *ids, unsigned skips) {
    if (!self->ids && !skips) { // the usual case, in a loop that the compiler vectorizes
        uint32_t beyond = 0;
        for (size_t i = 0; i < ids->count; i++)
            beyond |= ids->items[i] >= self->piece_count;
        return beyond ? TM_UNKNOWN_ID : TM_OK;
    }
    uint8_t skipped_traits = skips & TM_SKIP_SPECIAL ? TM_IS_SPECIAL : 0;
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++) {
        uint32_t piece = piece_with_id(self, ids->items[i]);
        if (piece == NO_PIECE && !(skips & TM_SKIP_UNKNOWN))
            return TM_UNKNOWN_ID;
        if (piece != NO_PIECE && !(self->traits[piece] & skipped_traits))
            ids->items[kept++] = piece;
    }
    ids->count = kept;
    return TM_OK;
}

static tm_status restore_spaces(const tm_decoder *self, tm_ids *pieces) {
    const uint8_t *traits = self->traits;
    const uint32_t space = self->space;
    tm_ids spaced = {0};
    TRY(reserve_ids(&spaced, 2 * pieces->count));
    uint32_t *end = spaced.items;
    uint8_t before = 0;
    for (const uint32_t *at = pieces->items, *last = at + pieces->count; at < last; at++) {
        uint32_t piece = *at;
        *end = space;
        end += !!(before & TM_SPACED_AFTER) & !!(traits[piece] & TM_SPACED_BEFORE);
        *end++ = piece;
        before = traits[piece];
    }
    spaced.count = end - spaced.items;
    bool lacks_space = space == NO_PIECE && spaced.count > pieces->count;
    tm_free(pieces->items);
    *pieces = spaced;
    return lacks_space ? TM_UNKNOWN_ID : TM_OK;
}

static void use_start_surfaces(const tm_decoder *self, tm_ids *pieces) {
    for (size_t i = 0; i < pieces->count; i++)
        if (!(self->traits[pieces->items[i] += self->start_offset] & TM_STAYS_AT_START))
            break;
}

// ---- Broken UTF-8

tm_status append_repaired(const tm_decoder *self, tm_bytes run, tm_bytes *out) {
    static const substring replacement = {(const uint8_t *)REPLACEMENT_CHARACTER,
                                          REPLACEMENT_WIDTH};
    bool all_lost = self->broken_utf8 == TM_REPLACE_WHOLE_RUN && !is_utf8(run.items, run.count);
    for (size_t at = 0, width; at < run.count; at += width ? width : 1) {
        width = all_lost ? 0 : valid_width(run.items + at, run.count - at);
        TRY(append_text(out, width ? (substring){run.items + at, width} : replacement));
    }
    return TM_OK;
}

static tm_status join_run_by_run(const tm_decoder *self, tm_ids pieces, tm_bytes *run,
                                 tm_bytes *out) {
    for (size_t start = 0, end = 0; start < pieces.count; start = end) {
        uint8_t is_bytes = self->traits[pieces.items[start]] & TM_IS_BYTES;
        while (end < pieces.count && (self->traits[pieces.items[end]] & TM_IS_BYTES) == is_bytes)
            end++;
        run->count = 0;
        TRY(join_pieces(self->surfaces, pieces.items + start, end - start, is_bytes ? run : out));
        TRY(append_repaired(self, *run, out));
    }
    return TM_OK;
}

// A broken run is rare, and it is quicker to look for one in the joined text than among the pieces.
// The text shows them all, unless a piece that prints nothing stands inside a character.
static bool may_be_broken(const tm_decoder *self, tm_ids pieces, substring text) {
    bool has_bytes = false, may_hide = false, after_bytes = false;
    for (size_t i = 0; i < pieces.count; i++) {
        bool is_bytes = self->traits[pieces.items[i]] & TM_IS_BYTES;
        if (UNLIKELY(after_bytes))
            may_hide |= !string_at(self->surfaces, pieces.items[i]).length;
        has_bytes |= after_bytes = is_bytes;
    }
    return has_bytes && (may_hide || !is_regular(text.bytes, text.length));
}

// ---- Decoding

uint32_t strip_start(const tm_decoder *self, uint32_t most, tm_bytes *out, size_t start) {
    size_t end = start;
    for (; most && self->strip.length && end < out->count &&
           starts_with(out->items + end, out->count - end, self->strip);
         most--)
        end += self->strip.length;
    if (end > start)
        memmove(out->items + start, out->items + end, out->count - end);
    out->count -= end - start;
    return out->count > start ? 0 : most;
}

static tm_status join_text(const tm_decoder *self, tm_ids pieces, tm_bytes *work, tm_bytes *out) {
    size_t start = out->count;
    TRY(join_pieces(self->surfaces, pieces.items, pieces.count, out));
    if (self->broken_utf8 != TM_LEAVE_BROKEN && self->has_loose_bytes &&
        may_be_broken(self, pieces, (substring){out->items + start, out->count - start})) {
        out->count = start;
        TRY(join_run_by_run(self, pieces, work, out));
    }
    strip_start(self, self->strip_most, out, start);
    if (!self->denormalizes)
        return TM_OK;
    work->count = 0;
    TRY(append_text(work, (substring){out->items + start, out->count - start}));
    out->count = start;
    return sentencepiece_normalize(&self->denormalizer, work->items, work->count, out);
}

static tm_status join_by_steps(const tm_decoder *self, tm_ids pieces, step_work *work,
                               tm_bytes *out) {
    for (size_t i = 0; i < pieces.count; i++)
        TRY(add_piece(&work->pieces, string_at(self->surfaces, pieces.items[i])));
    TRY(run_steps(self->steps, NULL, ENDS, work));
    return append_text(out, (substring){work->pieces.text.items, work->pieces.text.count});
}

tm_status tm_decode(const tm_decoder *self, tm_ids *pieces, unsigned skips, tm_bytes *out) {
    TRY(find_pieces(self, pieces, skips));
    if (self->restores_spaces && pieces->count)
        TRY(restore_spaces(self, pieces));
    use_start_surfaces(self, pieces);
    step_work work = {0};
    tm_status status = self->steps ? join_by_steps(self, *pieces, &work, out)
                                   : join_text(self, *pieces, work.bytes, out);
    step_work_free(&work);
    return status;
}

// ---- Building

static tm_status build(tm_decoder *self, tables *tables) {
    strings surfaces = read_strings(tables, "surfaces");
    bool start_differs = read_flag(tables, "start_differs");
    self->piece_count = tables->piece_count = surfaces.count / (start_differs ? 2 : 1);
    self->start_offset = start_differs ? self->piece_count : 0;
    self->traits = read_sized(tables, "traits", 1, surfaces.count);
    if (read_flag(tables, "has_ids"))
        self->ids = read_sized(tables, "ids", sizeof *self->ids, self->piece_count);
    self->all_bytes = read_flag(tables, "all_bytes");
    self->restores_spaces = read_flag(tables, "restores_spaces");
    self->space = read_piece(tables, "space");
    self->broken_utf8 = read_number(tables, "broken_utf8", 0, TM_REPLACE_WHOLE_RUN);
    self->strip = read_text(tables, "strip");
    self->strip_most = read_number(tables, "strip_most", 0, UINT32_MAX);
    self->denormalizes = read_flag(tables, "denormalizes");
    TRY(tables_checked(tables));
    for (uint32_t piece = 0; piece < surfaces.count; piece++) {
        substring surface = string_at(surfaces, piece);
        if (self->traits[piece] & TM_IS_BYTES && !is_utf8(surface.bytes, surface.length))
            self->has_loose_bytes = true;
    }
    TRY(piece_table_build(&self->surfaces, surfaces));
    return self->denormalizes ? sentencepiece_build(&self->denormalizer, tables) : TM_OK;
}

tm_status tm_decoder_new(tm_tables given, tm_decoder **decoder) {
    if (!(*decoder = allocate_zeroed(1, sizeof **decoder)))
        return TM_NO_MEMORY;
    tm_status status = build(*decoder, &(tables){.given = given});
    if (status != TM_OK) {
        tm_decoder_free(*decoder);
        *decoder = NULL;
    }
    return status;
}

tm_status tm_decoder_add_step(tm_decoder *decoder, tm_stage step) {
    return add_step(&decoder->steps, step);
}

void tm_decoder_free(tm_decoder *decoder) {
    if (decoder) {
        piece_table_free(&decoder->surfaces);
        sentencepiece_free(&decoder->denormalizer);
        steps_free(decoder->steps);
    }
    tm_free(decoder);
}

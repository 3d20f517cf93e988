// The stage that numbers words, and finds where in its word each of the model's pieces lies.
//
// The cache and the model come after it, and give only ids. Nearly always each piece stands for its
// own text, so the lengths tell the places. No piece stands for less than its `shortest`, so if
// those add up to the whole, each is exact. If not, the pieces are matched with the words' text.
//
// Tables: texts, by piece, as the model's words spell them; prefix and suffix, which a piece may
// have beside its text; unknown and fallback_bytes; on_bytes, if each byte is a character to the
// model; drops, if it leaves out characters that it lacks; unknown_words, if such a character makes
// its whole word unknown; and fuses, if unknown characters in a row are to be one token, with
// fuses_text if the unknown piece's own text joins them. With finds_words, the model is given
// words as one text, since it knows where they start.
#include "models/model.h"
#include "tracing/trace.h"

typedef struct {
    stage base;
    strings texts;
    substring prefix;
    fallback fallback;
    bool on_bytes, drops, finds_words, unknown_words, fuses, fuses_text;
    uint32_t *shortest; // by piece, in bytes
} placer;

static tm_status build(stage *base, tables *tables) {
    placer *self = (placer *)base;
    self->texts = read_strings(tables, "texts");
    self->prefix = read_text(tables, "prefix");
    self->fallback = read_fallback(tables);
    self->on_bytes = read_flag(tables, "on_bytes");
    self->drops = read_flag(tables, "drops");
    self->unknown_words = read_flag(tables, "unknown_words");
    self->finds_words = read_flag(tables, "finds_words");
    self->fuses = read_flag(tables, "fuses");
    self->fuses_text = read_flag(tables, "fuses_text");
    substring suffix = read_text(tables, "suffix");
    require(tables, self->texts.count == tables->piece_count);
    TRY(tables_checked(tables));

    if (!(self->shortest = allocate(self->texts.count + 1, sizeof *self->shortest)))
        return TM_NO_MEMORY;
    for (uint32_t piece = 0; piece < self->texts.count; piece++) {
        substring text = string_at(self->texts, piece);
        size_t length = text.length;
        if (suffix.length && length >= suffix.length &&
            starts_with(text.bytes + length - suffix.length, suffix.length, suffix))
            length -= suffix.length;
        if (self->prefix.length && starts_with(text.bytes, text.length, self->prefix))
            length -= smaller(length, self->prefix.length);
        self->shortest[piece] = length;
    }
    for (int byte = 0; self->fallback.byte_pieces && byte < 256; byte++)
        if (self->fallback.byte_pieces[byte] != NO_PIECE)
            self->shortest[self->fallback.byte_pieces[byte]] = 1;
    if (self->fallback.unknown != NO_PIECE)
        self->shortest[self->fallback.unknown] = 0;
    return TM_OK;
}

static void free_stage(stage *base) {
    tm_free(((placer *)base)->shortest);
}

// Sets `pieces` to those of the words, and makes room for their tokens.
static tm_status find_pieces(const placer *self, call *call, segment text, window words,
                             tm_ids *pieces) {
    tm_ids *tokens = call->out;
    const uint8_t *frame = call->frame;
    pieces->count = 0;
    call->out = pieces, call->frame = NULL;
    segment all = slice(text, words.bounds[0], words.bounds[words.count]);
    tm_status status = self->finds_words ? pass_on(&self->base, call, all)
                                         : pass_words_on(&self->base, call, text, words);
    call->out = tokens, call->frame = frame;
    return status == TM_OK ? reserve_ids(tokens, pieces->count * TOKEN_SIZE) : status;
}

// ---- Matching pieces with the text

static size_t width_at(const placer *self, segment word, size_t at) {
    return self->on_bytes ? 1 : read_character(word.bytes + at, word.length - at).width;
}

// How many bytes from `at` on the piece spells, or 0 if its text is not there.
static size_t spelled_length(const placer *self, uint32_t piece, segment word, size_t at) {
    substring text = string_at(self->texts, piece), prefix = self->prefix;
    if (at && prefix.length && text.length > prefix.length &&
        starts_with(text.bytes, text.length, prefix)) {
        substring bare = {text.bytes + prefix.length, text.length - prefix.length};
        if (starts_with(word.bytes + at, word.length - at, bare))
            return bare.length;
    }
    return starts_with(word.bytes + at, word.length - at, text) ? text.length : 0;
}

// For a model whose pieces cover the whole word.
static void place_covering(const placer *self, call *call, segment word, const tm_ids *pieces) {
    traced_token *token = end_of_tokens(call->out);
    bool after_unknown = false;
    for (size_t i = 0, at = 0, end; i < pieces->count; i++, at = smaller(end, word.length - 1)) {
        uint32_t piece = pieces->items[i];
        size_t length = spelled_length(self, piece, word, at);
        bool is_unknown = piece == self->fallback.unknown && (!length || self->fuses_text);
        if (!length) // it is unknown, or the piece of one byte
            length = is_unknown ? width_at(self, word, at) : 1;
        end = i + 1 < pieces->count ? at + length : word.length;
        traced_token placed = token_for(call, piece, word, at, end);
        if (self->fuses && is_unknown && after_unknown)
            token[-1].end = placed.end;
        else
            *token++ = placed;
        after_unknown = is_unknown;
    }
    keep_tokens_before(call->out, token);
}

// For a model that drops characters. Those are in no piece, so each of a piece's is the next such.
static void place_around_dropped(const placer *self, call *call, segment word,
                                 const tm_ids *pieces) {
    traced_token *token = end_of_tokens(call->out);
    for (size_t i = 0, at = 0; i < pieces->count; i++) {
        substring text = string_at(self->texts, pieces->items[i]);
        size_t start = at;
        for (size_t matched = 0, width; matched < text.length && at < word.length; at += width) {
            width = width_at(self, word, at);
            substring character = {word.bytes + at, width};
            if (starts_with(text.bytes + matched, text.length - matched, character))
                matched += width;
            else if (!matched)
                start = at + width;
        }
        size_t end = text.length ? at : word.length; // a whole word in another spelling
        *token++ = token_for(call, pieces->items[i], word, smaller(start, end - 1), end);
    }
    keep_tokens_before(call->out, token);
}

// The bytes that one byte takes in the word as tokenizers has it, after ByteLevel.
static size_t size_in_tokenizers(const placer *self, uint8_t byte) {
    return 1 + (self->on_bytes && (byte <= ' ' || byte >= 0x7F));
}

// tokenizers lays the pieces end to end, as if nothing had been dropped before them.
static void place_end_to_end(const placer *self, call *call, segment word, const tm_ids *pieces) {
    traced_token *token = end_of_tokens(call->out);
    size_t at = 0, reached = size_in_tokenizers(self, word.bytes[0]), laid = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        substring text = string_at(self->texts, pieces->items[i]);
        while (reached <= laid && at + 1 < word.length)
            reached += size_in_tokenizers(self, word.bytes[++at]);
        size_t start = at;
        for (size_t byte = 0; byte < text.length; byte++)
            laid += size_in_tokenizers(self, text.bytes[byte]);
        while (reached < laid && at + 1 < word.length)
            reached += size_in_tokenizers(self, word.bytes[++at]);
        *token++ =
            token_for(call, pieces->items[i], word, start, text.length ? at + 1 : word.length);
    }
    keep_tokens_before(call->out, token);
}

// ---- Going by the pieces' lengths

// Words with their pieces. If `text` is a copy, `extents` says where the words lie in `traced`.
typedef struct {
    segment text;
    window words;
    const tm_ids *pieces;
    segment traced;
    const extent *extents;
} job;

// The length of a piece that is just its own text, or else is unknown text. It is 0 for any other.
static size_t plain_length(const placer *self, uint32_t piece, segment word, size_t at) {
    if (at >= word.length)
        return 0;
    size_t length = spelled_length(self, piece, word, at);
    if (piece != self->fallback.unknown)
        return length;
    return length ? 0 : self->unknown_words ? word.length - at : width_at(self, word, at);
}

// Returns false, with nothing changed, if the lengths do not add up to the words.
ALWAYS_INLINE bool place_in_turn(const placer *self, call *call, job job, bool reads_text) {
    traced_token *token = end_of_tokens(call->out);
    const uint32_t *next = job.pieces->items, *last = next + job.pieces->count;
    const uint32_t *shortest = self->shortest, *bounds = job.words.bounds;
    const uint32_t offset = job.traced.bytes - call->frame, first_word = call->word;
    size_t at = bounds[0], word = 0;
    for (; next < last && word < job.words.count; next++) {
        size_t piece = *next, start = bounds[word], end = bounds[word + 1];
        size_t length = reads_text
                            ? plain_length(self, piece, slice(job.text, start, end), at - start)
                            : shortest[piece];
        if (UNLIKELY(!length))
            return false;
        size_t place = offset + (job.extents ? job.extents[word].start + at - start : at);
        if (reads_text && self->fuses && at > start && piece == self->fallback.unknown &&
            token[-1].piece == piece)
            token[-1].end = end_of(place + length - 1);
        else
            *token++ = (traced_token){piece, start_of(place), end_of(place + length - 1),
                                      first_word + word};
        at += length;
        word += at == end;
    }
    if (next < last || word < job.words.count)
        return false;
    keep_tokens_before(call->out, token);
    call->word += job.words.count;
    return true;
}

ALWAYS_INLINE bool place_by_length(const placer *self, call *call, job job) {
    return place_in_turn(self, call, job, false) ||
           (!self->drops && place_in_turn(self, call, job, true));
}

static tm_status run(const stage *base, call *call, segment word) {
    const placer *self = (const placer *)base;
    tm_ids *pieces = &scratch_of(base, call)->ids;
    window only = {(uint32_t[]){0, word.length}, 1};
    TRY(find_pieces(self, call, word, only, pieces));
    if (place_by_length(self, call, (job){word, only, pieces, word, NULL}))
        return TM_OK;
    if (!self->drops)
        place_covering(self, call, word, pieces);
    else if (call->flags & TM_AS_TOKENIZERS)
        place_end_to_end(self, call, word, pieces);
    else
        place_around_dropped(self, call, word, pieces);
    call->word++;
    return TM_OK;
}

static tm_status run_words(const stage *base, call *call, segment text, window words) {
    const placer *self = (const placer *)base;
    tm_ids *pieces = &scratch_of(base, call)->ids;
    TRY(find_pieces(self, call, text, words, pieces));
    if (place_by_length(self, call, (job){text, words, pieces, text, NULL}))
        return TM_OK;
    for (size_t i = 0; i < words.count; i++)
        TRY(run(base, call, slice(text, words.bounds[i], words.bounds[i + 1])));
    return TM_OK;
}

// The cache is far quicker on many words at once, and takes them end to end, so they are copied.
static tm_status place_extents(const placer *self, call *call, segment text, const extent *extents,
                               size_t count) {
    enum { SHORT = 16 }; // to copy so many bytes takes no call
    scratch *scratch = scratch_of(&self->base, call);
    tm_bytes *copy = &scratch->texts[0];
    TRY(reserve_bytes(copy, (size_t)extents[count - 1].end - extents[0].start + SHORT));
    uint32_t bounds[MOST_EXTENTS + 1], size = bounds[0] = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t start = extents[i].start, length = extents[i].end - start;
        if (LIKELY(length <= SHORT && text.length - start >= SHORT))
            memcpy(copy->items + size, text.bytes + start, SHORT);
        else
            memcpy(copy->items + size, text.bytes + start, length);
        bounds[i + 1] = size += length;
    }
    segment together = {copy->items, size, false};
    window words = {bounds, count};
    TRY(find_pieces(self, call, together, words, &scratch->ids));
    bool placed = place_by_length(self, call, (job){together, words, &scratch->ids, text, extents});
    return placed ? TM_OK : TM_REFUSED;
}

tm_status pass_extents_on(const stage *stage, call *call, segment text, const extent *words,
                          size_t count) {
    if (count && stage->next->type->run == run) {
        tm_status status = place_extents((const placer *)stage->next, call, text, words, count);
        if (status != TM_REFUSED)
            return status;
    }
    for (size_t i = 0; i < count; i++)
        TRY(pass_on(stage, call, slice(text, words[i].start, words[i].end)));
    return TM_OK;
}

STAGE(place_tokens, sizeof(placer), build, free_stage, .run = run, .run_words = run_words);

#include "pre_tokenizers/by_class.h"

// The last bytes of a window are there to be looked at. Starts among them are found again by the
// next window, which sees what follows.
enum { LOOKAHEAD = 12 };

static tm_status build(stage *base, tables *tables) {
    by_class *self = (by_class *)base;
    const uint8_t *classes = self->classes = read_classes(tables, "classes", TM_OTHER);
    self->numbers = read_number(tables, "numbers", 0, TM_EACH_NUMBER_APART);
    self->contractions = read_flag(tables, "contractions");
    TRY(tables_checked(tables));
    for (int byte = 0; byte < 256; byte++)
        self->byte_marks[byte] = classes[byte] | (byte == ' ' ? MARK_SPACE : 0);
    for (int byte = 0; byte < 128; byte++)
        for (int plane = 0; plane < 2; plane++)
            self->columns[plane][byte % 16] |= (classes[byte] >> plane & 1) << byte / 16;
    return TM_OK;
}

static tm_class class_at(const by_class *splitter, const uint8_t *at, size_t room) {
    return room ? splitter->classes[read_character(at, room).code] : TM_WHITESPACE;
}

// Where the model allows it, a word is also split before a wide character: in Chinese whole words
// seldom recur, but their parts do.
static void mark_wide_characters(const by_class *splitter, const uint8_t *text, size_t room,
                                 const uint64_t *leads, size_t blocks, uint8_t *marks) {
    const uint8_t *classes = splitter->classes;
    const byte_pairs *joined = splitter->base.next->joined;
    for (size_t block = 0; block < blocks; block++) {
        for (uint64_t left = leads[block]; left; left &= left - 1) {
            size_t at = block * 64 + trailing_zeros64(left);
            character wide = read_character(text + at, room - at);
            uint8_t class = classes[wide.code], mark = class | MARK_WIDE;
            bool starts = false;
            if (UNLIKELY(class == TM_WHITESPACE)) {
                size_t next = at + wide.width;
                starts = class_at(splitter, text + next, room - next) != TM_WHITESPACE;
            } else if (joined && at) {
                starts = !has_bit(joined->bits, byte_pair(text[at - 1], text[at]));
            }
            marks[at + wide.width / 2] = marks[at + (wide.width - 1) / 2] = mark;
            marks[at + wide.width - 1] = mark;
            marks[at] = mark | (starts ? MARK_START : 0);
        }
    }
}

static void mark_window(const by_class *splitter, const uint8_t *text, size_t size, size_t room,
                        uint8_t *marks) {
    const kernels *kernels = splitter->base.kernels;
    uint64_t leads[WINDOW / 64];
    size_t blocks = size / 64;
    kernels->classify(splitter, text, blocks, marks, leads);
    if (size % 64) {
        uint8_t tail[64] = {0};
        memcpy(tail, text + blocks * 64, size % 64);
        kernels->classify(splitter, tail, 1, marks + blocks * 64, leads + blocks);
        blocks++;
    }
    mark_wide_characters(splitter, text, room, leads, blocks, marks);
}

static size_t contraction_length(const uint8_t *quote, size_t room) {
    uint8_t first = room > 1 ? quote[1] : 0, second = room > 2 ? quote[2] : 0;
    if (first == 's' || first == 't' || first == 'm' || first == 'd')
        return 2;
    bool is_re_or_ve = (first == 'r' || first == 'v') && second == 'e';
    return is_re_or_ve || (first == 'l' && second == 'l') ? 3 : 0;
}

static void mark_contractions(const uint8_t *text, size_t size, uint64_t *starts) {
    const uint8_t *end = text + size;
    for (const uint8_t *quote = text; (quote = memchr(quote, '\'', end - quote)); quote++) {
        size_t at = quote - text, length = contraction_length(quote, size - at);
        if (length && has_bit(starts, at)) {
            clear_bit(starts, at + 1);
            set_bit(starts, at + length);
        }
    }
}

// For a word that fills a whole window. Past its first bytes it is a run of one class.
static uint32_t end_of_long_word(const by_class *splitter, const uint8_t *text, uint32_t from,
                                 uint32_t length) {
    uint32_t at = from + WINDOW / 2, last = at;
    for (int i = 0; i < 3 && continues_character(text[at]); i++)
        at++;
    tm_class class = class_at(splitter, text + at, length - at);
    while (at < length) {
        character next = read_character(text + at, length - at);
        bool is_apart = splitter->numbers && splitter->classes[next.code] == TM_NUMBER;
        if (splitter->classes[next.code] != class)
            return class == TM_WHITESPACE && !is_apart ? last : at;
        last = at;
        at += next.width;
    }
    return length;
}

static tm_status find_words(const stage *base, scratch *scratch, segment whole, uint32_t from,
                            window *words) {
    enum { MARGIN = 64 }; // on both sides of the marks, for looking at neighbours
    const by_class *splitter = (const by_class *)base;
    const uint8_t *text = whole.bytes;
    uint32_t length = whole.length, *bounds = scratch->ids.items;
    size_t room = length - from, size = smaller(room, WINDOW), blocks = (size + 63) / 64;
    TRY(reserve_bytes(&scratch->work, MARGIN + WINDOW + MARGIN));
    uint8_t *marks = scratch->work.items + MARGIN;
    marks[-2] = marks[-1] = TM_WHITESPACE;
    mark_window(splitter, text + from, size, room, marks);
    marks[size] = TM_WHITESPACE; // the end of the text acts like more whitespace

    uint64_t starts[WINDOW / 64 + 1];
    base->kernels->find_starts(marks, blocks, starts);
    starts[0] |= 1;
    starts[blocks] = 0;
    if (splitter->contractions)
        mark_contractions(text + from, size, starts);
    if (splitter->numbers)
        set_numbers_apart(text + from, marks, size, starts);

    bool is_last = size == room;
    size_t certain = is_last ? size : size - LOOKAHEAD;
    starts[certain / 64] &= ((uint64_t)1 << certain % 64) - 1;
    size_t count = base->kernels->list_bits(starts, blocks, from, bounds);
    if (!is_last && count > 1)
        count--; // the last word may go on in the next window
    else
        bounds[count] = is_last ? length : end_of_long_word(splitter, text, from, length);
    *words = (window){bounds, count};
    return TM_OK;
}

STAGE(by_class, sizeof(by_class), build, .run = run_splitter, .find_words = find_words);

#include "split.h"

// The last bytes of a window are there to be looked at. Starts among them are found again by the
// next window, which sees what follows.
enum { LOOKAHEAD = 12 };

void splitter_init(splitter *splitter, const kernels *kernels, const uint8_t *classes, bool latin1,
                   const byte_pairs *joined) {
    *splitter = (struct splitter){kernels, classes, latin1, .joined = joined};
    for (int byte = 0; byte < 256; byte++)
        splitter->byte_marks[byte] = (classes[byte] & MARK_CLASS) | (byte == ' ' ? MARK_SPACE : 0);
    for (int byte = 0; byte < 128; byte++)
        for (int bit = 0; bit < 2; bit++)
            splitter->columns[bit][byte % 16] |= (classes[byte] >> bit & 1) << byte / 16;
}

ALWAYS_INLINE character character_at(const splitter *splitter, const uint8_t *at, size_t room) {
    return splitter->latin1 ? (character){*at, 1} : read_character(at, room);
}

static tm_class class_at(const splitter *splitter, const uint8_t *at, size_t room) {
    return room ? splitter->classes[character_at(splitter, at, room).code] : TM_WHITESPACE;
}

static void mark_wide_characters(const splitter *splitter, const uint8_t *text, size_t room,
                                 const uint64_t *leads, size_t blocks, uint8_t *marks) {
    const uint8_t *classes = splitter->classes;
    const byte_pairs *joined = splitter->joined;
    for (size_t block = 0; block < blocks; block++) {
        for (uint64_t left = leads[block]; left; left &= left - 1) {
            size_t at = block * 64 + __builtin_ctzll(left);
            character wide = read_character(text + at, room - at);
            uint8_t class = classes[wide.code] & MARK_CLASS, mark = class | MARK_WIDE;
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

static void mark_window(const splitter *splitter, const uint8_t *text, size_t size, size_t room,
                        uint8_t *marks) {
    if (splitter->latin1) {
        for (size_t i = 0; i < size; i++)
            marks[i] = splitter->byte_marks[text[i]];
        return;
    }
    uint64_t leads[WINDOW / 64];
    size_t blocks = size / 64;
    splitter->kernels->classify(splitter, text, blocks, marks, leads);
    if (size % 64) {
        uint8_t tail[64] = {0};
        memcpy(tail, text + blocks * 64, size % 64);
        splitter->kernels->classify(splitter, tail, 1, marks + blocks * 64, leads + blocks);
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
static uint32_t end_of_long_word(const splitter *splitter, const uint8_t *text, uint32_t from,
                                 uint32_t length) {
    uint32_t at = from + WINDOW / 2, last = at;
    for (int i = 0; i < 3 && !splitter->latin1 && continues_character(text[at]); i++)
        at++;
    tm_class class = class_at(splitter, text + at, length - at);
    while (at < length) {
        character next = character_at(splitter, text + at, length - at);
        bool is_apart = splitter->numbers && splitter->classes[next.code] == TM_NUMBER;
        if (splitter->classes[next.code] != class)
            return class == TM_WHITESPACE && !is_apart ? last : at;
        last = at;
        at += next.width;
    }
    return length;
}

size_t split_window(const splitter *splitter, split_scratch *scratch, const uint8_t *text,
                    uint32_t from, uint32_t length) {
    size_t room = length - from, size = smaller(room, WINDOW), blocks = (size + 63) / 64;
    uint8_t *marks = scratch->marks + 64;
    mark_window(splitter, text + from, size, room, marks);
    marks[size] = TM_WHITESPACE; // the end of the text acts like more whitespace

    uint64_t starts[WINDOW / 64 + 1];
    splitter->kernels->find_starts(marks, blocks, starts);
    starts[0] |= 1;
    starts[blocks] = 0;
    if (!splitter->ignores_contractions)
        mark_contractions(text + from, size, starts);
    if (splitter->numbers)
        set_numbers_apart(splitter->numbers, text + from, marks, size, starts);

    bool is_last = size == room;
    size_t certain = is_last ? size : size - LOOKAHEAD;
    starts[certain / 64] &= ((uint64_t)1 << certain % 64) - 1;
    size_t count = splitter->kernels->list_bits(starts, blocks, from, scratch->bounds);
    if (!is_last && count > 1)
        return count - 1;
    scratch->bounds[count] = is_last ? length : end_of_long_word(splitter, text, from, length);
    return count;
}

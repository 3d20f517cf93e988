// The patterns, one word at a time. Each function is a part of the pattern: it returns where that
// part's match ends, and 0 if there is none.
#include "pre_tokenizers/cl100k/cl100k.h"

typedef struct {
    const uint8_t *text, *classes;
    size_t length;
} subject;

typedef struct {
    uint32_t class, width;
} classed;

enum { NOT_SYMBOL = TM_IS_WHITE | TM_IS_NUMBER | TM_IS_LETTER, IS_END = 0x80 };

ALWAYS_INLINE classed at_place(subject s, size_t at) {
    if (UNLIKELY(at >= s.length))
        return (classed){IS_END, 0};
    character c = read_character(s.text + at, s.length - at);
    return (classed){s.classes[c.code], c.width};
}

ALWAYS_INLINE size_t skip_letters(subject s, size_t at, uint8_t class) {
    for (classed c; (c = at_place(s, at)).class & class;)
        at += c.width;
    return at;
}

ALWAYS_INLINE size_t contraction(subject s, size_t at) {
    if (LIKELY(s.length - at < 2 || s.text[at] != '\''))
        return 0;
    uint8_t first = s.text[at + 1] | 0x20, second = s.length - at > 2 ? s.text[at + 2] : 0;
    if (first == 's' || first == 't' || first == 'm' || first == 'd')
        return at + 2;
    bool is_long_s = s.text[at + 1] == 0xC5 && second == 0xBF; // U+017F, whose capital is S
    second |= 0x20;
    bool is_re_or_ve = (first == 'r' || first == 'v') && second == 'e';
    return is_long_s || is_re_or_ve || (first == 'l' && second == 'l') ? at + 3 : 0;
}

// How much of a word's first character goes before its letters.
ALWAYS_INLINE size_t lead_width(subject s, size_t at, classed first) {
    bool leads = !(first.class & (TM_IS_LETTER | TM_IS_NUMBER)) & !is_newline(s.text[at]);
    return leads ? first.width : 0;
}

ALWAYS_INLINE size_t letters(subject s, size_t at, classed first) {
    size_t start = at + lead_width(s, at, first), end = skip_letters(s, start, TM_IS_LETTER);
    return end > start ? end : 0;
}

// Capitals and then at least one small letter, where a letter without case counts as either.
// `capitals_end` is where the capitals alone would end.
ALWAYS_INLINE size_t ending_small(subject s, size_t at, size_t *capitals_end) {
    size_t last_small = 0;
    classed c;
    while ((c = at_place(s, at)).class & TM_IS_UPPER) {
        at += c.width;
        last_small = c.class & TM_IS_LOWER ? at : last_small;
    }
    *capitals_end = at;
    return c.class & TM_IS_LOWER ? skip_letters(s, at, TM_IS_LOWER) : last_small;
}

ALWAYS_INLINE size_t cased_letters(subject s, size_t at, classed first) {
    size_t start = at + lead_width(s, at, first), capitals_end;
    size_t end = ending_small(s, start, &capitals_end);
    if (LIKELY(end))
        return end;
    if (first.class & TM_IS_LOWER) // a mark, which is then no lead but the word's only letter
        return start;
    return capitals_end > start ? capitals_end : 0;
}

ALWAYS_INLINE size_t digits(subject s, size_t at, uint32_t most) {
    for (classed c; most && (c = at_place(s, at)).class & TM_IS_NUMBER; most--)
        at += c.width;
    return at;
}

ALWAYS_INLINE size_t symbols(subject s, size_t at, bool then_slashes) {
    size_t start = at += s.text[at] == ' ';
    for (classed c; !((c = at_place(s, at)).class & (NOT_SYMBOL | IS_END));)
        at += c.width;
    if (at == start)
        return 0;
    while (at < s.length && (is_newline(s.text[at]) || (then_slashes && s.text[at] == '/')))
        at++;
    return at;
}

ALWAYS_INLINE size_t whitespace(subject s, size_t start, bool whole_at_end) {
    size_t at = start, last = start, after_newline = 0;
    for (classed c; (c = at_place(s, at)).class & TM_IS_WHITE; at += c.width) {
        last = at;
        after_newline = is_newline(s.text[at]) ? at + 1 : after_newline;
    }
    if (whole_at_end && at == s.length)
        return at;
    return after_newline ? after_newline : at < s.length && last > start ? last : at;
}

ALWAYS_INLINE size_t end_of_word(const cl100k *self, subject s, size_t at) {
    bool by_case = self->by_case;
    classed first = at_place(s, at);
    size_t end;
    if (by_case && (end = cased_letters(s, at, first))) {
        size_t longer = self->contractions ? contraction(s, end) : 0;
        return longer ? longer : end;
    }
    if (!by_case && ((end = contraction(s, at)) || (end = letters(s, at, first))))
        return end;
    if (first.class & TM_IS_NUMBER)
        return digits(s, at, self->digits);
    return (end = symbols(s, at, by_case)) ? end : whitespace(s, at, self->whole_at_end);
}

size_t match_word(const cl100k *self, segment text, size_t at) {
    size_t end = end_of_word(self, (subject){text.bytes, self->classes, text.length}, at);
    return end > at ? end : at + 1; // with classes that make no sense, no part may match
}

bool starts_contraction(segment text, size_t at) {
    return contraction((subject){text.bytes, NULL, text.length}, at);
}

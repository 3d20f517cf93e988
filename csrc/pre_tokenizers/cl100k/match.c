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

// ---- DeepSeek's pattern. It sees the numbers, the Chinese and kana, and the rest as separate
// texts.

// A character that lies beyond the text which `first` is in counts as its end.
ALWAYS_INLINE classed within(subject s, size_t at, classed first) {
    classed c = at_place(s, at);
    bool is_beyond = c.class & TM_IS_NUMBER || (c.class ^ first.class) & TM_IS_APART;
    return is_beyond ? (classed){IS_END, 0} : c;
}

static size_t skip_within(subject s, size_t at, classed first, uint8_t class) {
    for (classed c; (c = within(s, at, first)).class & class;)
        at += c.width;
    return at;
}

static bool is_symbol(classed c) {
    return !(c.class & (NOT_SYMBOL | TM_IS_UNLISTED | IS_END));
}

static size_t end_of_word_by_script(const cl100k *self, subject s, size_t start) {
    classed first = at_place(s, start);
    if (first.class & TM_IS_NUMBER)
        return digits(s, start, self->digits);
    size_t second = start + first.width, at = second;
    while (is_symbol(first) && s.text[start] < 0x80 && at < s.length &&
           (s.text[at] | 0x20u) - 'a' < 26)
        at++;
    if (at == second && !is_symbol(first) && !is_newline(s.text[start]))
        at = skip_within(s, second, first, TM_IS_LETTER);
    if (at > second || first.class & TM_IS_LETTER)
        return at;

    if (is_symbol(first) || (s.text[start] == ' ' && is_symbol(within(s, second, first)))) {
        for (classed c; is_symbol(c = within(s, at, first));)
            at += c.width;
        while (!(first.class & TM_IS_APART) && at < s.length && is_newline(s.text[at]))
            at++;
        return at;
    }
    if (first.class & TM_IS_WHITE) {
        at = skip_within(s, start, first, TM_IS_WHITE);
        s.length = within(s, at, first).class & IS_END ? at : s.length;
        return whitespace(s, start, false);
    }
    // What no part matches is a word too. It ends before a character that leads letters.
    at = skip_within(s, start, first, TM_IS_UNLISTED);
    return within(s, at, first).class & TM_IS_LETTER ? previous_character(s.text, at) : at;
}

size_t match_word(const cl100k *self, segment text, size_t at) {
    subject s = {text.bytes, self->classes, text.length};
    size_t end = self->by_script ? end_of_word_by_script(self, s, at) : end_of_word(self, s, at);
    return end > at ? end : at + 1; // with classes that make no sense, no part may match
}

bool starts_contraction(segment text, size_t at) {
    return contraction((subject){text.bytes, NULL, text.length}, at);
}

// Finding where words start, in a block of 64 bytes at a time. Each class of character is a mask,
// with a bit for each byte, and the first byte in the lowest bit.
//
// The starts are right up to the first doubt. They are right again from any start of theirs that is
// also a true one, since nothing is remembered across a start.
//
// This is compiled once for each instruction set, around its way to compare 64 bytes.
#ifndef TM_CL100K_STARTS_H
#define TM_CL100K_STARTS_H

#include "pre_tokenizers/cl100k/cl100k.h"

typedef uint64_t bytes_between(const uint8_t *block, uint8_t lowest, uint8_t highest);

typedef enum { BY_LETTERS, BY_CASE, BY_SCRIPT } family;

// The bytes that come right after these. `carry` takes the last one on to the next block.
ALWAYS_INLINE uint64_t after(uint64_t bytes, uint64_t *carry) {
    uint64_t shifted = bytes << 1 | *carry;
    *carry = bytes >> 63;
    return shifted;
}

// The same, except that a bit which lands on a run moves on to the byte after the run. Adding does
// that: the carry ripples through the run, and clears it. No byte may be in both masks.
ALWAYS_INLINE uint64_t ripple(uint64_t bytes, uint64_t run, uint64_t *carry) {
    uint64_t sum, shifted = bytes << 1 | *carry;
    *carry = add_overflows(shifted, run, &sum) | bytes >> 63;
    return sum;
}

ALWAYS_INLINE uint64_t after_run(uint64_t bytes, uint64_t run, uint64_t *carry) {
    return ripple(bytes, run, carry) & ~run;
}

ALWAYS_INLINE uint64_t runs_after(uint64_t bytes, uint64_t run, uint64_t *carry) {
    return ~ripple(bytes, run, carry) & run;
}

// ---- Classes

typedef struct {
    uint64_t white, number, letter, upper, lower, apart, unlisted;
} class_masks;

// The first bytes of U+4E00 to U+9F7F, which are all letters without case, and so need no look-up.
// At the two ends of that range the second byte decides. If it is in the next block, this says no.
ALWAYS_INLINE uint64_t han_leads(bytes_between between, const uint8_t *block) {
    uint64_t first = between(block, 0xE4, 0xE4) & between(block, 0xB8, 0xBF) >> 1;
    uint64_t last = between(block, 0xE9, 0xE9) & between(block, 0x80, 0xBD) >> 1;
    return first | between(block, 0xE5, 0xE8) | last;
}

// Adds the characters of several bytes: first each one's lead, and then the tail that follows it.
ALWAYS_INLINE void add_wide(bytes_between between, family family, const uint8_t *classes,
                            substring rest, const uint8_t *block, uint64_t tails,
                            class_masks *carry, class_masks *is) {
    uint64_t han = between(block, 0xE4, 0xE9) ? han_leads(between, block) : 0;
    class_masks lead = {.letter = han, .upper = han, .lower = han, .apart = han};
    for (uint64_t left = between(block, 0xC0, 0xFF) & ~han; left; left &= left - 1) {
        size_t at = trailing_zeros64(left);
        uint64_t class = classes[read_character(rest.bytes + at, rest.length - at).code];
        lead.white |= (class / TM_IS_WHITE & 1) << at;
        lead.number |= (class / TM_IS_NUMBER & 1) << at;
        lead.letter |= (class / TM_IS_LETTER & 1) << at;
        if (family == BY_CASE) {
            lead.upper |= (class / TM_IS_UPPER & 1) << at;
            lead.lower |= (class / TM_IS_LOWER & 1) << at;
        } else if (family == BY_SCRIPT) {
            lead.apart |= (class / TM_IS_APART & 1) << at;
            lead.unlisted |= (class / TM_IS_UNLISTED & 1) << at;
        }
    }
    is->white |= lead.white | runs_after(lead.white, tails, &carry->white);
    is->number |= lead.number | runs_after(lead.number, tails, &carry->number);
    is->letter |= lead.letter | runs_after(lead.letter, tails, &carry->letter);
    is->upper |= lead.upper | runs_after(lead.upper, tails, &carry->upper);
    is->lower |= lead.lower | runs_after(lead.lower, tails, &carry->lower);
    is->apart |= lead.apart | runs_after(lead.apart, tails, &carry->apart);
    is->unlisted |= lead.unlisted | runs_after(lead.unlisted, tails, &carry->unlisted);
}

// ---- Starts

// A run can cross into the next block. So each call of `after` or of its kin keeps a bit here,
// named for what it follows, which tells the next block whether this one ended within such a run.
typedef struct {
    class_masks tails;
    uint64_t word, numbers[3], symbol, space, lone_symbol, absorbing, absorbed;
    uint64_t blank, white, newline, indent, small, caseless, apart, led_letters;
} carries;

typedef struct {
    uint64_t starts, doubts;
    uint64_t after_blank; // each of these has a start one byte before it
} block_bits;

// A word starts where a run of one class does, unless what comes before takes the run in. `rest` is
// the text from this block on. A *blank* is whitespace other than a newline.
ALWAYS_INLINE block_bits starts_in_block(bytes_between between, family family, const cl100k *self,
                                         substring rest, const uint8_t *block, carries *carry) {
    uint64_t space = between(block, ' ', ' '), tails = 0;
    uint64_t newline = between(block, '\n', '\n') | between(block, '\r', '\r');
    class_masks is = {.white = space | between(block, '\t', '\r'),
                      .number = between(block, '0', '9'),
                      .upper = between(block, 'A', 'Z'),
                      .lower = between(block, 'a', 'z')};
    uint64_t ascii_letter = is.letter = is.upper | is.lower, wide = between(block, 0x80, 0xFF);
    is.unlisted = (between(block, 0, ' ') & ~is.white) | between(block, 0x7F, 0x7F);
    if (wide) {
        tails = between(block, 0x80, 0xBF);
        add_wide(between, family, self->classes, rest, block, tails, &carry->tails, &is);
    }
    uint64_t apart = family == BY_SCRIPT ? is.apart : 0,
             unlisted = family == BY_SCRIPT ? is.unlisted : 0;
    // o200k's words take marks too.
    uint64_t word = family == BY_CASE ? is.upper | is.lower : is.letter & ~apart;
    uint64_t symbol = ~(word | is.number | is.white | apart | unlisted),
             blank = is.white & ~newline;
    uint64_t after_word = after(word, &carry->word), after_symbol = after(symbol, &carry->symbol);
    uint64_t after_blank = after(blank, &carry->blank);

    // Symbols take a space before them. Letters take a blank, or a symbol that starts a word.
    uint64_t starts = symbol & ~after_symbol & ~after(space, &carry->space);
    if (family == BY_SCRIPT) { // where only ASCII leads letters, and only those of ASCII
        uint64_t leads = starts & ~wide;
        starts |= word & ~after_word & ~after_blank & ~after(leads, &carry->lone_symbol);
        starts |= word & after_run(leads, ascii_letter, &carry->led_letters);
    } else {
        starts |=
            word & ~after_word & ~after_blank & ~after_run(starts, tails, &carry->lone_symbol);
    }

    // Most numbers are too short to be split, so the others need no rule here.
    uint64_t second = is.number & after(is.number, &carry->numbers[0]);
    uint64_t third = is.number & after(second, &carry->numbers[1]);
    uint64_t fourth = is.number & after(third, &carry->numbers[2]);
    starts |= self->digits == 1 ? is.number : is.number & ~second;
    uint64_t doubts = self->digits == 1 ? 0 : self->digits == 2 ? third : fourth;

    // Symbols absorb the newlines after them. Other whitespace is split after its last newline.
    uint64_t absorbed = runs_after(symbol, newline, &carry->absorbing);
    uint64_t white = is.white & ~absorbed;
    starts |= (white & ~after(white, &carry->white)) | (blank & after(newline, &carry->newline));
    doubts |= after_run(newline, blank, &carry->indent) & after_blank & newline; // a later newline
    doubts |= is.white & tails; // where the last blank is more than one byte back

    uint64_t quote = between(block, '\'', '\'');
    uint64_t ends_blanks = ~is.white;
    if (family == BY_SCRIPT) {
        starts |= apart & ~after(apart, &carry->apart);
        doubts |= unlisted | (apart & ~is.letter);
        ends_blanks &= ~(is.number | apart); // the pattern sees the text end there
    } else if (family == BY_CASE) {
        // A word ends before a capital that follows a small letter, with any caseless in between.
        uint64_t capital = is.upper & ~is.lower, caseless = is.upper & is.lower;
        starts |= capital & after_run(is.lower & ~is.upper, caseless, &carry->small);
        doubts |= capital & after(caseless, &carry->caseless);
        doubts |= word & ~is.letter & after_symbol; // a mark, which is a symbol too
        doubts |= between(block, '/', '/') & after(absorbed, &carry->absorbed);
        doubts |= self->contractions ? quote & after_word : 0;
    } else {
        doubts |= quote & starts;
    }
    return (block_bits){starts & ~tails, doubts, after_blank & ends_blanks};
}

ALWAYS_INLINE void find_starts_as(bytes_between between, family family, const cl100k *shared,
                                  substring text, size_t size, window_bits *bits) {
    const cl100k self = *shared; // a copy, which the writes below cannot alias
    carries carry = {0};
    uint8_t padded[64];
    uint64_t last_tail = 0; // whether the block before ends within a character
    for (size_t at = 0; at < size; at += 64) {
        const uint8_t *block = text.bytes + at;
        substring rest = {block, text.length - at};
        if (rest.length < 64) // the end of the text acts like more whitespace
            block = memcpy(memset(padded, ' ', 64), block, rest.length);
        block_bits found = starts_in_block(between, family, &self, rest, block, &carry);
        uint64_t tails = between(block, 0x80, 0xBF);
        bits->starts[at / 64] = found.starts | (found.after_blank >> 1 & ~tails);
        bits->doubts[at / 64] = found.doubts;
        if (at)
            bits->starts[at / 64 - 1] |= (found.after_blank & ~last_tail) << 63;
        last_tail = tails >> 63;
    }
}

// Looks at the first `size` bytes of a text that starts with a word. Bits past them mean nothing.
ALWAYS_INLINE void find_cl100k_starts_with(bytes_between between, const cl100k *self,
                                           substring text, size_t size, window_bits *bits) {
    if (self->by_script)
        find_starts_as(between, BY_SCRIPT, self, text, size, bits);
    else if (self->by_case)
        find_starts_as(between, BY_CASE, self, text, size, bits);
    else
        find_starts_as(between, BY_LETTERS, self, text, size, bits);
}

#endif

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

// The characters U+5000 to U+9FFF, which are all letters without case, have these first bytes.
enum { FIRST_HAN_LEAD = 0xE5, LAST_HAN_LEAD = 0xE9 };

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
    *carry = __builtin_add_overflow(shifted, run, &sum) | bytes >> 63;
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
    uint64_t white, number, letter, upper, lower;
} class_masks;

// Adds the characters of several bytes: first each one's lead, and then the tail that follows it.
ALWAYS_INLINE void add_wide(bytes_between between, bool by_case, const uint8_t *classes,
                            substring rest, const uint8_t *block, uint64_t tails,
                            class_masks *carry, class_masks *is) {
    uint64_t han = between(block, FIRST_HAN_LEAD, LAST_HAN_LEAD);
    class_masks lead = {.letter = han, .upper = han, .lower = han};
    for (uint64_t left = between(block, 0xC0, 0xFF) & ~han; left; left &= left - 1) {
        size_t at = __builtin_ctzll(left);
        uint64_t class = classes[read_character(rest.bytes + at, rest.length - at).code];
        lead.white |= (class / TM_IS_WHITE & 1) << at;
        lead.number |= (class / TM_IS_NUMBER & 1) << at;
        lead.letter |= (class / TM_IS_LETTER & 1) << at;
        if (by_case) {
            lead.upper |= (class / TM_IS_UPPER & 1) << at;
            lead.lower |= (class / TM_IS_LOWER & 1) << at;
        }
    }
    is->white |= lead.white | runs_after(lead.white, tails, &carry->white);
    is->number |= lead.number | runs_after(lead.number, tails, &carry->number);
    is->letter |= lead.letter | runs_after(lead.letter, tails, &carry->letter);
    is->upper |= lead.upper | runs_after(lead.upper, tails, &carry->upper);
    is->lower |= lead.lower | runs_after(lead.lower, tails, &carry->lower);
}

// ---- Starts

// What one block hands to the next: a bit for each use of the functions above.
typedef struct {
    class_masks tails;
    uint64_t word, numbers[3], symbol, space, lone_symbol, absorbing, absorbed;
    uint64_t blank, white, newline, indent, small, caseless;
} carries;

typedef struct {
    uint64_t starts, doubts;
    uint64_t after_blank; // each of these has a start one byte before it
} block_bits;

ALWAYS_INLINE block_bits starts_in_block(bytes_between between, bool by_case, const cl100k *self,
                                         substring rest, const uint8_t *block, carries *carry) {
    uint64_t space = between(block, ' ', ' '), tails = 0;
    uint64_t newline = between(block, '\n', '\n') | between(block, '\r', '\r');
    class_masks is = {.white = space | between(block, '\t', '\r'),
                      .number = between(block, '0', '9'),
                      .upper = between(block, 'A', 'Z'),
                      .lower = between(block, 'a', 'z')};
    is.letter = is.upper | is.lower;
    if (between(block, 0x80, 0xFF)) {
        tails = between(block, 0x80, 0xBF);
        add_wide(between, by_case, self->classes, rest, block, tails, &carry->tails, &is);
    }
    uint64_t word = by_case ? is.upper | is.lower : is.letter; // o200k's words take marks too
    uint64_t symbol = ~(word | is.number | is.white), blank = is.white & ~newline;
    uint64_t after_word = after(word, &carry->word), after_symbol = after(symbol, &carry->symbol);
    uint64_t after_blank = after(blank, &carry->blank);

    // Symbols take a space before them. Letters take a blank, or a symbol that starts a word.
    uint64_t starts = symbol & ~after_symbol & ~after(space, &carry->space);
    starts |= word & ~after_word & ~after_blank & ~after_run(starts, tails, &carry->lone_symbol);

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
    if (by_case) {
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
    return (block_bits){starts & ~tails, doubts, after_blank & ~is.white};
}

ALWAYS_INLINE void find_starts_as(bytes_between between, bool by_case, const cl100k *shared,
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
        block_bits found = starts_in_block(between, by_case, &self, rest, block, &carry);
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
    if (self->by_case)
        find_starts_as(between, true, self, text, size, bits);
    else
        find_starts_as(between, false, self, text, size, bits);
}

#endif

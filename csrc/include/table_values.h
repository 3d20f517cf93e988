// What the entries of the stages' tables mean. Also part of the cdef.
#ifndef TM_TABLE_VALUES_H
#define TM_TABLE_VALUES_H

// The flags of an added token.
enum { TM_SPECIAL = 1, TM_SINGLE_WORD = 2, TM_LSTRIP = 4, TM_RSTRIP = 8 };

// What a mapping does with a character: keep it, put spaces around it, or take replacement i for
// the entry TM_FIRST_REPLACEMENT + i.
enum { TM_KEEP, TM_SET_APART, TM_FIRST_REPLACEMENT };

// Above the combining class, for a character that a Unicode form may change or compose.
enum { TM_UNSTABLE = 256 };

// Unicode's grapheme cluster breaks in the low four bits, and its Indic conjunct breaks above.
enum {
    TM_ANY,
    TM_BREAKS_ALWAYS,
    TM_EXTEND,
    TM_ZWJ,
    TM_SPACING_MARK,
    TM_PREPENDED,
    TM_REGIONAL,
    TM_PICTOGRAPH,
    TM_JAMO_L,
    TM_JAMO_V,
    TM_JAMO_T,
    TM_HANGUL_LV,
    TM_HANGUL_LVT,
    TM_CONSONANT = 16,
    TM_LINKER = 32,
    TM_CONJUNCT_EXTEND = 64,
};

// The classes of GPT-2's pattern, and the flags of cl100k's and o200k's.
typedef enum { TM_WHITESPACE, TM_LETTER, TM_NUMBER, TM_OTHER } tm_class;
enum { TM_IS_WHITE = 1, TM_IS_NUMBER = 2, TM_IS_LETTER = 4, TM_IS_UPPER = 8, TM_IS_LOWER = 16 };
// For DeepSeek's: Chinese and kana, which it sets apart, and what its pattern has no class for.
enum { TM_IS_APART = 32, TM_IS_UNLISTED = 64 };

// Whether a `Digits` step has taken the numbers out before GPT-2's pattern sees the text.
typedef enum { TM_NUMBERS_AS_WORDS, TM_EACH_NUMBER_APART } tm_number_rule;

// In what a callback gives. No UTF-8 has these bytes.
enum { TM_OPENS_TEXT = 0xFD, TM_TOKEN = 0xFE, TM_END_OF_WORD = 0xFF };

// The traits of a piece, for CPM-2's spaces and for decoding.
enum {
    TM_SPACED_AFTER = 1,
    TM_SPACED_BEFORE = 2,
    TM_IS_BYTES = 4,
    TM_STAYS_AT_START = 8,
    TM_IS_SPECIAL = 16,
};

// What a step of decoding does, and which pieces it does it to. See decoders/steps.h.
typedef enum {
    TM_STEP_NORMALIZE,
    TM_STEP_SPACE_OUT,
    TM_STEP_START_WORDS,
    TM_STEP_STRIP,
    TM_STEP_UNSPELL,
    TM_STEP_BYTE_FALLBACK,
    TM_STEP_REPAIR_UTF8,
    TM_STEP_FUSE,
    TM_STEP_DROP_REPEATS,
    TM_STEP_DROP_EMPTY,
} tm_step;
typedef enum { TM_ALL, TM_FIRST, TM_ALL_BUT_FIRST, TM_LAST, TM_ALL_BUT_LAST } tm_which_pieces;

// What becomes U+FFFD in a run of bytes that is not UTF-8.
typedef enum { TM_LEAVE_BROKEN, TM_REPLACE_EACH_BYTE, TM_REPLACE_WHOLE_RUN } tm_broken_utf8;

#endif

// The interface of the engine for a tokenizer.json. Also part of the cdef.
//
// What tokenmirror.h says holds here too, but for one thing: a model is borrowed, with all that it
// points to, and must outlive its engine. Tables by code point have an entry for every one.
#ifndef TM_HF_H
#define TM_HF_H

#include "cpm.h"
#include "sentencepiece.h"

typedef struct {
    const uint8_t *bytes;
    size_t length;
} tm_text;

typedef enum {
    TM_REPLACE,
    TM_REPLACE_SPACES, // each run of two or more
    TM_MARK_WHITESPACE,
    TM_PREPEND,
    TM_PREPEND_UNLESS_THERE,
    TM_STRIP_LEFT,
    TM_STRIP_RIGHT,
    TM_MAP,
    TM_UNICODE_FORM,
    TM_PRECOMPILED,
} tm_step_kind;

enum { TM_KEEP, TM_SET_APART, TM_FIRST_REPLACEMENT };
enum { TM_UNSTABLE_STARTER = 255 };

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

typedef struct {
    tm_step_kind kind;
    tm_text old_text, new_text;
    // For TM_MAP, and for the decompositions of TM_UNICODE_FORM: what becomes of each code point.
    const uint16_t *fates;
    tm_strings replacements;
    // For TM_UNICODE_FORM, the combining class; 0 only if the form leaves the character alone and
    // joins it to nothing before it. For TM_PRECOMPILED, the breaks.
    const uint8_t *classes;
    const uint64_t *compositions; // sorted; first << 42 | second << 21 | result
    uint32_t composition_count;
    tm_normalizer rules;
} tm_step;

typedef struct {
    const tm_step *items;
    uint32_t count;
} tm_steps;

enum { TM_SPECIAL = 1, TM_SINGLE_WORD = 2, TM_LSTRIP = 4, TM_RSTRIP = 8 };

typedef struct {
    tm_strings texts;
    const uint32_t *pieces;
    const uint8_t *flags;
    const uint8_t *word_characters; // by code point; only needed with TM_SINGLE_WORD
} tm_added_tokens;

typedef enum {
    TM_SPLIT_NOT,
    TM_SPLIT_BEFORE_MARK,
    TM_SPLIT_AS_GPT2,
    TM_SPLIT_AS_BERT, // TM_OTHER is punctuation, and a TM_NUMBER is any other word by itself
    TM_SPLIT_AS_CL100K,
    TM_SPLIT_AS_O200K,
    // The caller has done all but the last step. Each word is followed by TM_END_OF_WORD. A token
    // is TM_TOKEN and the three bytes of its piece, the lowest first.
    TM_SPLIT_ALREADY,
} tm_split_kind;

enum { TM_TOKEN = 0xFE, TM_END_OF_WORD = 0xFF };
enum { TM_IS_WHITE = 1, TM_IS_NUMBER = 2, TM_IS_LETTER = 4, TM_IS_UPPER = 8, TM_IS_LOWER = 16 };

typedef struct {
    tm_split_kind kind;
    const uint8_t *classes; // a tm_class for GPT-2 and BERT, and TM_IS_ flags for the later two
    // The most in a word. For GPT-2 it is 0, unless digits are cut out first: 1, or more for runs.
    uint32_t digits;
    bool contractions;
    tm_text mark;
} tm_split;

typedef enum { TM_BYTE_BPE, TM_CHARACTER_BPE, TM_WORDPIECE, TM_WORD_UNIGRAM } tm_words_kind;

// 0xFFFFFFFF stands for no piece.
typedef struct {
    tm_words_kind kind;
    // Unigram has only the pieces and the byte pieces. Beyond bytes, those are for falling back.
    tm_byte_bpe_model bpe;
    const uint32_t *vocabulary; // the pieces that text can become; of two alike, the later wins
    uint32_t vocabulary_size, unknown;
    bool fuse_unknown, ignore_merges;
    const uint8_t *left_out; // for TM_BYTE_BPE: 256 flags for the bytes that have no piece, or NULL
    tm_wordpiece_model wordpiece;
    const double *scores;
    double unknown_score;
} tm_words;

typedef struct {
    tm_added_tokens raw_tokens, normalized_tokens;
    tm_steps normalizers, first_markers, later_markers;
    // For TM_SPLIT_AS_BERT: normalizers that may wait until the cache does not know a word.
    tm_steps word_normalizers;
    tm_split split;
    tm_words words;
} tm_hf_model;

// Only an engine of TM_BYTE_BPE decodes. The others have a joiner for that.
tm_status tm_hf_new(const tm_hf_model *model, tm_options options, tm_engine **engine);
// The same engine, but finding special tokens too. It shares all, so `plain` must outlive it.
tm_status tm_hf_parsing_special(tm_engine *plain, tm_engine **engine);

typedef struct {
    tm_strings surfaces; // of each piece after the first of a text, and then of each as the first
    const uint8_t *is_byte; // for each surface
    tm_text strip;
    uint32_t strip_count;
} tm_joiner_model;

// An engine that only decodes.
tm_status tm_joiner_new(const tm_joiner_model *model, tm_options options, tm_engine **engine);

#endif

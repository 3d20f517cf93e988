// CPM-2's part of the interface, and of the cdef. What tokenmirror.h says holds here too.
#ifndef TM_CPM_H
#define TM_CPM_H

#include "tokenmirror.h"

// jieba's segmenter. It never changes, so any number of threads and engines can share one.
typedef struct tm_jieba tm_jieba;

// Tags are in the order B, M, E, S.
typedef struct {
    double start[4];
    double transition[4][4]; // by the tag before, and then by the tag
    const double *emissions; // four for each character from U+4E00 to U+9FD5
} tm_hmm_model;

typedef struct {
    const uint8_t *dictionary; // as in dict.txt: on each line a word, a space and a count
    size_t dictionary_size;
    uint64_t total;           // what the counts are shares of; 0 for their sum
    tm_strings deleted_words; // which the HMM may not make
    tm_hmm_model hmm;
} tm_jieba_model;

// What jieba's `total` and `len(FREQ)` would be.
typedef struct {
    uint64_t total, entries;
} tm_jieba_size;

tm_status tm_jieba_new(const tm_jieba_model *model, tm_jieba **jieba, tm_jieba_size *size);
void tm_jieba_free(tm_jieba *jieba);

// Appends the offset at which each word ends.
tm_status tm_jieba_cut(const tm_jieba *jieba, const uint8_t *text, size_t length, tm_ids *ends);

// String i is the text that piece i matches, at a word's start and further on; empty for none.
typedef struct {
    tm_strings starting, continuing;
    uint32_t unknown;     // the piece for a character at which none starts
    int64_t longest_word; // in characters; a longer word is one unknown piece
} tm_wordpiece_model;

enum { TM_SPACED_AFTER = 1, TM_SPACED_BEFORE = 2 };

typedef struct {
    const tm_jieba *jieba; // borrowed, not copied; with NULL, a text is one word
    tm_wordpiece_model wordpiece;
    tm_strings pieces;      // as they decode
    const uint8_t *spacing; // TM_SPACED_ flags for each piece
    uint32_t space;         // the piece that is dropped and restored; no piece for no filter
} tm_cpm_model;

tm_status tm_cpm_new(const tm_cpm_model *model, tm_options options, tm_engine **engine);

#endif

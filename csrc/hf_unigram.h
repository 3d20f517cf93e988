// The twin of Unigrams in reference/engines/hf_words.py. Each word starts from a score of zero, so
// none of unigram.c's care for the score so far is needed, and every word may be cached.
#ifndef TM_HF_UNIGRAM_H
#define TM_HF_UNIGRAM_H

#include "editor.h"
#include "trie.h"
#include "word_cache.h"

typedef struct {
    const tm_words *given;
    trie trie;
} hf_unigram;

// Free its trie whatever the status.
tm_status hf_unigram_build(hf_unigram *unigram, const tm_words *given);
tm_status hf_unigram_cover(const hf_unigram *unigram, new_word *word, tm_bytes *lattice);

#endif

// The twin of Bpe in reference/engines/hf_words.py. Merging itself is byte_bpe.c's and merge.c's.
#ifndef TM_HF_BPE_H
#define TM_HF_BPE_H

#include "byte_bpe.h"
#include "editor.h"
#include "merge.h"

typedef struct {
    const tm_words *given;
    tm_engine *bytes; // for a byte-level model
    merges merges;    // for any other
    // A hash table of pieces: of all under ignore_merges, and else of the single characters.
    uint32_t *slots, slot_count;
    uint32_t ascii_pieces[128];
    byte_pairs joined;
    bool may_cut; // whether a word may be cut between bytes that are not joined
} hf_bpe;

// Free it whatever the status.
tm_status hf_bpe_build(hf_bpe *bpe, const tm_words *given, tm_options options);
void hf_bpe_free(hf_bpe *bpe);

word_encoder hf_bpe_words(const hf_bpe *bpe);

#endif

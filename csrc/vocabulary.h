// A SentencePiece vocabulary as the algorithms see it, and where it lets a text be cut.
#ifndef TM_VOCABULARY_H
#define TM_VOCABULARY_H

#include "piece_table.h"
#include "sentencepiece.h"
#include "split.h"
#include "trie.h"

typedef struct {
    // As in normalized text. A piece that no text can match is empty.
    piece_table spellings;
    trie trie;
    // Whether a plain space stands for SPACE_MARK, as normalize.h has it. It cannot where the mark
    // may be unknown, because that one byte would then fall back to three ids.
    bool short_marks;
    bool byte_fallback;
    uint32_t byte_pieces[256], unknown;
    // For each pair of bytes, whether a character starts at the second and no piece spans the two.
    // No merge and no edge of a lattice crosses such a cut, so the words between cuts stand alone.
    uint8_t cuts[256 * 256];
} vocabulary;

// Free the vocabulary whatever the status.
tm_status vocabulary_build(vocabulary *vocabulary, const tm_sentencepiece_model *model);
void vocabulary_free(vocabulary *vocabulary);

// As split_window does, for words between cuts.
size_t cut_window(const vocabulary *vocabulary, split_scratch *scratch, const uint8_t *text,
                  uint32_t from, uint32_t length);

// Writes the ids for text that has no piece, and returns how many.
ALWAYS_INLINE uint32_t write_unknown(const vocabulary *vocabulary, const uint8_t *text,
                                     uint32_t length, uint32_t *out) {
    if (!vocabulary->byte_fallback) {
        *out = vocabulary->unknown;
        return 1;
    }
    for (uint32_t i = 0; i < length; i++)
        out[i] = vocabulary->byte_pieces[text[i]];
    return length;
}

#endif

// The twin of WordPieces in reference/engines/hf_words.py, and of BERT's pre-tokenizer.
#ifndef TM_HF_WORDPIECE_H
#define TM_HF_WORDPIECE_H

#include "editor.h"
#include "wordpiece.h"

// The wordpiece's own unknown piece must be one that no text can match.
typedef struct {
    wordpiece wordpiece;
    uint32_t unknown;
} hf_wordpiece;

// Each writes at most one piece for each character that is no whitespace, and returns how many.
uint32_t cover_word(const hf_wordpiece *model, tm_text word, uint32_t *pieces);
uint32_t cover_bert_words(const hf_wordpiece *model, const uint8_t *classes, tm_text text,
                          uint32_t *pieces);

#endif

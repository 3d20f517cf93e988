// The parts of a byte-level BPE engine, for an engine that finds the words itself. Its model then
// needs no classes.
#ifndef TM_BYTE_BPE_H
#define TM_BYTE_BPE_H

#include "engine.h"

word_encoder byte_bpe_words(const tm_engine *engine);
const byte_pairs *byte_bpe_joined(const tm_engine *engine);

#endif

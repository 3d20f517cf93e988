// The SentencePiece engine's interface. Also part of the cdef.
#ifndef TM_SENTENCEPIECE_H
#define TM_SENTENCEPIECE_H

#include "tokenmirror.h"

#endif

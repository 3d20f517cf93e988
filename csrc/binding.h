// Between Python's objects and the core's arrays. Also part of the cdef.
//
// Converting lists and strings through cffi would take longer than the tokenizing, so these take
// the objects themselves, by their id(). They append the result to the list `box` and return true,
// or append the exception and return false. The core still runs without the GIL.
#ifndef TM_BINDING_H
#define TM_BINDING_H

#include "tokenmirror.h"

// How a text becomes bytes.
typedef enum {
    TM_UTF8,
    TM_LATIN1,
    TM_UTF8_WITH_SURROGATES, // three bytes each
    TM_UTF8_OR_BYTES,        // a text may also be bytes, which pass unchecked
} tm_encoding;

// Gives the list of labels[piece] for the text's pieces. `labels` is a tuple; with None in its
// place, the result is only the count.
bool py_encode(tm_engine *engine, tm_encoding encoding, uintptr_t text, uintptr_t labels,
               uintptr_t box);

// `texts` is a tuple. Fills `out` and `ends` as tm_encode_batch does, and gives None.
bool py_encode_batch(tm_engine *engine, tm_encoding encoding, uintptr_t texts, unsigned threads,
                     tm_ids *out, int64_t *ends, uintptr_t box);

// `pieces` is a list of int or a buffer of uint32, each below `limit` or else a LookupError.
bool py_decode(const tm_engine *engine, uintptr_t pieces, uint32_t limit, const char *errors,
               uintptr_t box);

// Gives the list of jieba's words.
struct tm_jieba;
bool py_cut(const struct tm_jieba *jieba, uintptr_t text, uintptr_t box);

#endif

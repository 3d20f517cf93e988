// Between Python's objects and the core's arrays. Also part of the cdef.
//
// Converting lists and strings through cffi would take longer than the tokenizing. So the calls
// that take texts or ids are ordinary Python functions, which fast/_core.pyi describes. The core
// still runs without the GIL.
#ifndef TM_BINDING_H
#define TM_BINDING_H

#include "tokenmirror.h"

// How a text becomes bytes.
typedef enum {
    TM_UTF8,
    TM_UTF8_WITH_SURROGATES, // three bytes each
    TM_UTF8_OR_BYTES,        // a text may also be bytes, which pass unchecked
} tm_encoding;

// Adds those functions to the module with this id(). False means that memory ran out.
bool py_add_functions(uintptr_t module);

// The `run` of a tm_callback whose context is a Python callable. That is given the text as bytes,
// whether it opens the text, and the flags. It returns bytes.
tm_status py_run_stage(void *callable, const uint8_t *text, size_t length, bool opens_text,
                       unsigned flags, tm_bytes *out);

#endif
